// One of the editor's two pictures. Frames come from the server, and are kept only in memory.
const RUN = 12, MOST_KEPT = 900; // frames

class Pane {
  constructor(element, ask) {
    Object.assign(this, { element, ask, image: element.querySelector("img") });
    element.onclick = ({ clientX, clientY }) => { // a closer look at what was tapped
      const { left, top } = element.getBoundingClientRect();
      if (element.classList.toggle("zoomed")) {
        this.image.style.transformOrigin = `${clientX - left}px ${clientY - top}px`;
      }
    };
    this.forget();
  }

  forget() {
    this.frames = new Map(); // promises of data URLs
  }

  clear() {
    this.forget();
    this.wanted = null;
    this.image.removeAttribute("src");
    delete this.element.dataset.frame;
    this.element.classList.remove("zoomed");
    this.element.ariaBusy = true;
  }

  load(first, stop = first + 1) {
    if (this.frames.size > MOST_KEPT) this.forget();
    const frames = this.frames;
    if (!frames.has(first)) {
      const urls = this.ask([first, stop]);
      for (let frame = first; frame < stop; frame++) {
        const url = urls.then(all => all[frame - first]);
        url.catch(() => frames.delete(frame));
        frames.set(frame, url);
      }
    }
    return frames.get(first);
  }

  // While one frame is on its way, only the last that is wanted waits its turn.
  async show(frame) {
    this.wanted = frame;
    this.element.ariaBusy = true;
    if (this.showing) return this.showing;
    return (this.showing = this.catchUp().finally(() => (this.showing = null)));
  }

  async catchUp() {
    while (this.wanted !== null) {
      const { wanted, frames } = this, url = await this.load(wanted);
      if (frames !== this.frames) continue; // it is from before an edit
      if (url) this.image.src = url;
      else this.image.removeAttribute("src");
      this.element.dataset.frame = wanted;
      if (wanted === this.wanted) return (this.element.ariaBusy = false);
    }
  }
}
