// A file box that plays its video, and can record one. It never asks for the microphone.
const RECORDING_TYPES = ["video/webm;codecs=vp8", "video/mp4"];
const BITS_A_SECOND = 5e6;
const RUN_ON_MS = 500; // after Stop, for frames that the camera and the encoder still hold
const CAMERA_FAULTS = {
  NotAllowedError: "The browser may not use the camera. Allow it for this page, or upload a video.",
  NotFoundError: "No camera was found. Upload a video instead.",
  NotReadableError: "The camera cannot start. Close other programs that use it.",
};
const fileAddress = path => address(`gradio_api/file=${path.split("/").map(encodeURIComponent).join("/")}`);

class VideoBox extends FileBox {
  camera = null;
  recorder = null;

  // A recording cannot be given again, so the source outlasts a reload while the server has it.
  constructor(...settings) {
    super(...settings);
    if (this.limits.name !== "source" || !tabStorage.source) return;
    const path = tabStorage.source;
    fetch(fileAddress(path), { method: "HEAD", cache: "no-store" }).then(({ ok }) => {
      if (ok && tabStorage.source === path && !this.pending && !this.camera) this.set([path]);
    }, () => {});
  }

  set(paths) {
    if (this.limits.name === "source") tabStorage.source = paths[0] ?? "";
    super.set(paths);
  }

  async openCamera() {
    let camera;
    try {
      const video = { facingMode: "user", width: 1280, height: 720, frameRate: 30 };
      camera = await navigator.mediaDevices.getUserMedia({ video, audio: false });
    } catch (error) {
      const insecure = "The camera works only on an https address. Upload a video instead.";
      const fault = isSecureContext ? CAMERA_FAULTS[error.name] ?? error.message : insecure;
      return this.say(message("problem", fault));
    }
    this.clear();
    this.camera = camera;
    this.render();
  }

  record() {
    const mimeType = RECORDING_TYPES.find(type => MediaRecorder.isTypeSupported(type));
    const options = { mimeType, videoBitsPerSecond: BITS_A_SECOND };
    const recorder = (this.recorder = new MediaRecorder(this.camera, options)), parts = [];
    const name = `recording.${recorder.mimeType.includes("mp4") ? "mp4" : "webm"}`;
    const limit = setTimeout(() => this.finish(), 1000 * (this.limits.seconds - 1));
    recorder.ondataavailable = ({ data }) => parts.push(data);
    recorder.onstop = () => { // the last part comes just before this
      clearTimeout(limit);
      if (this.recorder === recorder) this.give([new File(parts, name)]);
      this.ended?.();
    };
    recorder.start();
    this.say(message("caution", "Recording, with no sound."));
    this.render();
  }

  finish() {
    const recorder = this.recorder;
    this.pending ??= new Promise(resolve => (this.ended = resolve));
    setTimeout(() => recorder.stop(), RUN_ON_MS);
    this.render();
  }

  closeCamera() {
    this.clear();
  }

  clear() {
    this.camera?.getTracks().forEach(track => track.stop());
    this.camera = this.recorder = null;
    super.clear();
  }

  render() {
    super.render();
    const { camera, recorder, pending } = this;
    const shown = {
      choose: !camera,
      openCamera: !camera,
      record: camera && !recorder,
      finish: recorder && !pending,
      closeCamera: camera,
    };
    for (const [action, visible] of Object.entries(shown)) {
      this.element.querySelector(`[data-do=${action}]`).hidden = !visible;
    }
    const source = camera ?? this.props.value?.[0];
    if (source !== this.source) this.play((this.source = source));
  }

  // Only the live camera is mirrored, as people expect. A recording plays as others see it.
  play(source) {
    this.element.querySelector("video")?.remove();
    this.element.classList.remove("cannot-play");
    if (!source) return;
    const video = Object.assign(document.createElement("video"), { playsInline: true });
    if (source === this.camera) {
      Object.assign(video, { srcObject: source, className: "live", muted: true, autoplay: true });
    } else {
      Object.assign(video, { src: fileAddress(source), controls: true });
      video.onerror = video.onloadedmetadata = () => {
        if (video.isConnected) this.element.classList.toggle("cannot-play", !video.videoWidth);
      };
    }
    this.element.querySelector(".screen").append(video);
  }
}
