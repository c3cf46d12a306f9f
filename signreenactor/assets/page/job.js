// The browser's half of ui/job.py. Only the latest run is shown, and only while its inputs stand.
const WAITING = '<label class="message working">Waiting for your turn…<progress></progress></label>';
const STOPPING = "Stopping. This takes a moment, and you can leave it to finish.";
const BUSY = "It did not work. The server may be busy, or out of reach. Please try again.";
const SETTLE_MS = 250; // that an automatic job waits for a slider to stop

class Job {
  static all = {};
  static each = act => Object.values(Job.all).forEach(act);
  static anyRunning = () => Object.values(Job.all).some(job => job.run);

  run = null; // the id of the run that is awaited
  inputs = null; // as JSON, those of that run or of the result
  notice = false; // whether a message about deleted files stands in place of a result

  constructor({ element, trigger, props, watch }, { name, idle, automatic, at_once, lasting }) {
    Object.assign(this, { element, trigger, idle, automatic, lasting, atOnce: at_once });
    Job.all[name] = this;
    element.querySelector("[data-stop]").onclick = () => this.stop();
    watch("value", () => this.receive(props.value));
    this.show(automatic ? "" : idle);
    if (at_once) this.start();
  }

  async start(argument = "") {
    if (this.lasting && this.run && !this.stopping) return; // a second press
    const ending = this.end(), run = (this.run = newKey());
    Object.assign(this, { inputs: null, stopping: false, notice: false });
    this.show(WAITING);
    this.reveal();
    await ending;
    await FileBox.settled(this.element.closest("[role=tabpanel]"));
    await new Promise(resolve => setTimeout(resolve, this.automatic ? SETTLE_MS : 0));
    if (this.run === run) this.trigger("submit", { visit: visit.key, run, argument });
  }

  began(values) {
    this.inputs = JSON.stringify(values);
  }

  changed(values) {
    const unread = this.run && this.inputs === null;
    if (unread || JSON.stringify(values) === this.inputs) return;
    if (this.automatic && !visit.resting) this.start();
    else if (!(this.notice && visit.resting)) this.outdate();
  }

  outdate() {
    if (this.lasting && this.run) this.stop();
    else this.reset();
  }

  receive(report) {
    if (!this.run || report?.run !== this.run) return;
    if (!("result" in report)) return this.stopping || this.show(report.status, report.detail);
    const { top, bottom } = this.element.getBoundingClientRect();
    this.run = null;
    this.show(report.result || (this.stopping ? message("hint", "Stopped.") : ""));
    if (top < innerHeight && bottom > 0) this.reveal();
    visit.poll();
    this.onresult?.();
  }

  stop() {
    if (!this.lasting || this.inputs === null) return this.finish(message("hint", "Stopped."));
    this.stopping = true;
    this.show(message("hint", STOPPING));
    this.end();
  }

  fail() {
    if (this.run) this.finish(message("problem", visit.failures ? LOST : BUSY));
  }

  // `notice` takes the place of a result that offered a file.
  reset(notice) {
    this.notice = Boolean(notice && this.element.querySelector("a[download]"));
    this.finish(this.notice ? notice : this.idle);
    this.inputs = null;
    this.onreset?.();
  }

  finish(html) {
    this.end();
    this.run = null;
    this.show(html);
  }

  end() {
    return this.run && visit.call("POST", `visit/stop/${this.run}`).catch(() => {});
  }

  show(status, detail = "") {
    this.shown ??= {};
    for (const [part, html] of Object.entries({ status, detail })) {
      if (this.shown[part] !== html) this.element.querySelector(`.${part}`).innerHTML = html;
      this.shown[part] = html;
    }
    this.element.querySelector("[data-stop]").hidden = !this.run || this.stopping;
  }

  reveal() {
    const block = this.element.offsetHeight > innerHeight ? "start" : "nearest";
    if (!this.automatic && !this.atOnce) this.element.scrollIntoView({ block });
  }
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest?.("[data-job]");
  if (button) Job.all[button.dataset.job].start(button.dataset.argument);
});
addEventListener("pagehide", () => Job.each(job => job.run && job.finish(job.idle)));
