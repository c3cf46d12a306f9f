// The browser's half of ui/file_box.py. The server alone judges what a file is.
class FileBox {
  static all = {};
  static each = act => Object.values(FileBox.all).forEach(act);
  static anyBusy = () => Object.values(FileBox.all).some(box => box.pending);

  // Resolves when no box in this part of the page is still sending.
  static async settled(part) {
    for (const box of Object.values(FileBox.all)) {
      while (box.pending && part?.contains(box.element)) await box.pending;
    }
  }

  pending = null;

  constructor({ element, trigger, props, watch }, limits) {
    Object.assign(this, { element, trigger, props, limits });
    FileBox.all[limits.name] = this;
    this.input = element.querySelector("input");
    this.input.onchange = () => {
      const files = [...this.input.files];
      this.input.value = ""; // so that the same file can be chosen again
      if (files.length) this.give(files);
    };
    element.onclick = ({ target }) => this[target.closest("[data-do]")?.dataset.do]?.();
    element.querySelector(".label").onclick = () => this.choose();
    element.ondragover = event => event.preventDefault();
    element.ondrop = event => {
      event.preventDefault();
      const files = [...event.dataTransfer.files];
      if (files.length) this.give(this.input.multiple ? files : files.slice(0, 1));
    };
    watch("value", () => this.render());
    queueMicrotask(() => this.render());
  }

  choose() {
    this.input.click();
  }

  clear() {
    this.request?.abort();
    this.pending = null;
    this.say("");
    if (this.props.value?.length) this.set([]);
    this.render();
  }

  // `files` may be a promise. The box is empty from now until they have arrived.
  give(files) {
    this.clear();
    const current = () => this.pending === pending;
    const pending = (this.pending = Promise.resolve(files)
      .then(files => current() && this.send(files))
      .then(paths => current() && (this.say(""), this.set(paths)))
      .catch(error => current() && this.say(message("problem", error.message)))
      .then(() => {
        if (current()) this.pending = null;
        this.render();
        visit.poll();
      }));
    this.render();
  }

  send(files) {
    if (files.some(file => file.size > this.limits.bytes)) throw new Error(this.limits.tooLarge);
    const request = (this.request = new XMLHttpRequest()), form = new FormData();
    files.forEach(file => form.append("files", file));
    this.say('<label class="message working">Uploading…<progress></progress></label>');
    const bar = this.element.querySelector("progress");
    request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
    request.open("POST", address("gradio_api/upload"));
    request.setRequestHeader("X-Visit", visit.key);
    return new Promise((resolve, reject) => {
      request.onloadend = () => {
        if (request.status === 200) resolve(JSON.parse(request.responseText));
        const failed = "The upload failed. Give files, not a folder, and check the connection.";
        reject(new Error(request.status === 413 ? this.limits.tooLarge : failed));
      };
      request.send(form);
    });
  }

  set(paths) {
    this.props.value = paths;
    this.trigger("input");
    if (paths.length) this.ongiven?.(paths);
  }

  say(html) {
    this.element.querySelector(".note").innerHTML = html;
  }

  render() {
    const paths = this.props.value ?? [];
    const names = paths.map(path => path.split(/[/\\]/).pop());
    this.element.querySelector(".names").textContent = names.join(", ");
    this.element.querySelector("[data-do=clear]").hidden = !(paths.length || this.pending);
  }
}
