// The browser's half of ui/edit_session.py. The server holds the edits; spans are [first, stop) frames.
const USUAL_SPAN = 0.5, LEAD = 0.4; // seconds: chosen around the frame shown; played around a span
const SLOW = 0.4, CHOICES_WAIT_MS = 200;
const EDIT_WORDS = {
  trim: ["cut", "Kept only this"],
  remove: ["cut", "Cut out"],
  redact: ["hide", "Hidden"],
  handshape: ["hand", "Handshape"],
  reading: ["hand", "Other hand pose"],
  "turn over": ["turn", "Turned over"],
  face: ["face", "Face"],
  retake: ["again", "Signed again"],
};
const MAKE_AGAIN = '<p class="message hint">Your changes are not in a video yet.</p><div class="actions">' +
  '<button type="button" class="action primary" data-job="report" data-argument="">Make the new video</button></div>';

const icon = name => `<svg class="icon" aria-hidden="true"><use href="#icon-${name}"/></svg>`;
const sleep = ms => new Promise(resolve => setTimeout(resolve, ms));

function tile(picture, label, onclick, properties = {}) {
  const image = make("img", { src: picture, alt: "", draggable: false });
  const settings = { type: "button", className: "tile", ariaLabel: label, title: label, onclick };
  return make("button", { ...settings, ...properties }, image);
}

const editor = {
  state: null,
  frame: 0,
  span: [0, 1],
  pinned: false, // the span stays where she put it, and does not follow the frame shown
  tool: "hand",
  changes: Promise.resolve(),

  attach(element) {
    this.dialog = element.querySelector("dialog");
    this.find = selector => this.dialog.querySelector(selector);
    this.all = selector => [...this.dialog.querySelectorAll(selector)];
    this.all("[data-icon]").forEach(one => one.insertAdjacentHTML("afterbegin", icon(one.dataset.icon)));
    this.strips = [".whole", ".near"].map((name, near) => new Strip(this.find(name), this, near));
    this.panes = this.all(".pane").map(pane => new Pane(pane, span => this.ask(pane.dataset.pane, { span })));
    this.dialog.onclick = ({ target }) => {
      const { act, pick, edit } = target.closest("button")?.dataset ?? {};
      if (act === "close") this.close();
      else if (act && this.state) this.actions[act]();
      else if (pick) this.pick(pick);
      else if (edit) this.add({ do: edit });
    };
    this.dialog.onkeydown = event => this.key(event);
    this.dialog.oncancel = event => event.target === this.dialog && (event.preventDefault(), this.close());
    this.dialog.onclose = () => this.session && !this.dialog.open && this.close();
  },

  actions: {
    undo: () => editor.change("undo"),
    redo: () => editor.change("redo"),
    back: () => (editor.pause(), editor.go(editor.frame - 1)),
    on: () => (editor.pause(), editor.go(editor.frame + 1)),
    from: () => editor.mark(0),
    to: () => editor.mark(1),
    play: () => (editor.playing ? editor.pause() : editor.play()),
    slow: () => (editor.find("[data-act=slow]").ariaPressed = editor.slow = !editor.slow),
    doubt: () => editor.nextDoubt(),
    join: () => editor.trackTake(),
    save: () => editor.save(),
  },

  get count() {
    return this.state.times.length - 1;
  },

  get needsWhose() {
    return this.tool === "hand" || (this.state.people.length > 1 && ["face", "again"].includes(this.tool));
  },

  framesIn(seconds) {
    return Math.max(Math.round((seconds * this.count) / this.state.times.at(-1)), 1);
  },

  async ask(action, question = {}) {
    const session = this.session, body = JSON.stringify({ session, ...question });
    const { answer, problem } = await fetch(address(`editor/${action}`), {
      method: "POST", headers: { "X-Visit": visit.key }, body,
    }).then(reply => reply.json()).catch(() => ({ problem: message("problem", LOST) }));
    if (session !== this.session) throw new Unanswered();
    if (!problem) return answer;
    this.find(".said").innerHTML = problem;
    throw new Unanswered();
  },

  async open(session, tool) {
    for (const slot of this.all("[data-slot]")) slot.append(document.getElementById(slot.dataset.slot));
    Job.all.report.onreset = () => this.leave();
    Job.all.retaking.onresult = () => this.joinTake();
    FileBox.all.edits.ongiven = ([path]) => (this.change("load", { path }), FileBox.all.edits.clear());
    const video = document.querySelector("#result video"), seconds = video.currentTime;
    video.pause();
    Object.assign(this, { session, state: null, pinned: false, outdated: false, whose: null });
    this.panes.forEach(pane => pane.clear());
    this.find(".said").innerHTML = "";
    this.pick(tool || this.tool);
    this.dialog.showModal();
    this.find(".panels").inert = true;
    const state = await this.ask("state");
    this.frame = state.times.findLastIndex(time => time <= seconds);
    if (video.ended) this.frame = 0;
    const shown = this.take(state);
    this.offerSoon(0);
    this.find(".panels").inert = false;
    await shown;
    if (!this.find("[data-chart] .tile")) await this.fillCharts();
  },

  // The video is made again if anything was changed, once every change has reached the server.
  async close() {
    await this.changes;
    const outdated = this.session && this.outdated;
    this.leave();
    if (outdated) Job.all.report.start();
  },

  leave() {
    if (!this.session) return;
    this.pause();
    this.session = this.state = null;
    this.panes.forEach(pane => pane.clear());
    this.all(".whose, .readings, .changes").forEach(part => part.replaceChildren());
    FileBox.all.retake.clear();
    Job.all.retaking.reset();
    this.dialog.close();
  },

  // Download goes before the server is asked, so that no video outlasts what is on screen.
  change(action, question = {}, then = () => {}) {
    this.pause();
    this.outdated = true;
    Job.all.report.finish(MAKE_AGAIN);
    this.find(".said").innerHTML = "";
    const asked = this.state;
    this.changes = this.changes.then(async () => {
      const moved = String(asked?.times) !== String(this.state?.times);
      const stale = question.span ? moved : "number" in question && asked !== this.state;
      if (!this.state || stale) return; // a second tap would hit what has taken the first one's place
      this.dialog.ariaBusy = true;
      const state = await this.ask(action, { version: this.state.version, ...question }).then(
        state => (then(state), state), () => this.ask("state"));
      this.take(state).catch(rethrowFaults);
    }).catch(rethrowFaults).finally(() => (this.dialog.ariaBusy = false));
  },

  add(edit, span = this.span) {
    if (!this.state) return;
    this.change("add", { span, edit }, state => {
      const [first, stop] = state.edits.at(-1).span, gone = edit.do === "remove";
      Object.assign(this, { span: [first, stop], pinned: !gone && edit.do !== "trim", used: true });
      const moved = state.times.length !== this.state.times.length;
      if (moved || this.frame < first || this.frame >= stop) this.frame = (first + stop) >> 1;
    });
  },

  take(state) {
    if (Job.all.retaking.run && String(state.times) !== String(this.state?.times)) Job.all.retaking.stop();
    this.state = state;
    this.panes.forEach(pane => pane.forget());
    this.find("[data-act=undo]").disabled = !state.undo;
    this.find("[data-act=redo]").disabled = !state.redo;
    this.find("[data-act=doubt]").disabled = !state.doubts.length;
    this.find("[data-act=save]").disabled = !state.edits.length;
    this.find("[data-pick=list]").dataset.count = state.edits.length || "";
    this.dialog.classList.toggle("pair", state.people.length > 1);
    this.find(".changes").replaceChildren(...state.edits.map((edit, number) => this.listed(edit, number)));
    const first = clamp(this.span[0], 0, this.count - 1);
    this.span = [first, clamp(this.span[1], first + 1, this.count)];
    return this.go(this.frame);
  },

  listed(edit, number) {
    const [picture, words] = EDIT_WORDS[edit.do];
    const who = this.state.people.length > 1 && edit.person && `signer on the ${edit.person}`;
    const about = [who, edit.hand && `${edit.hand} hand`, edit.part, edit.shape].filter(Boolean).join(", ");
    const text = `${this.clock(edit.span[0])} ${words}${about && ": "}${about}`;
    const button = properties => make("button", { type: "button", ...properties });
    const look = button({ className: "action pictured", innerHTML: icon(picture) });
    const drop = button({ className: "action", innerHTML: icon("drop"), ariaLabel: `Take back ${text}` });
    look.append(text);
    look.onclick = () => this.choose(edit.span);
    drop.onclick = () => this.change("drop", { number });
    return make("li", {}, look, drop);
  },

  clock(frame) {
    const seconds = this.state.times[frame];
    return `${Math.floor(seconds / 60)}:${(seconds % 60).toFixed(2).padStart(5, "0")}`;
  },

  // A span that has been edited lets go when she moves on, so that the next edit lands where she looks.
  async go(frame) {
    this.frame = frame = clamp(frame, 0, this.count - 1);
    const outside = frame < this.span[0] || frame >= this.span[1];
    if (outside && this.used && !this.playing) Object.assign(this, { pinned: false, used: false, whose: null });
    if (!this.pinned) {
      const half = this.framesIn(USUAL_SPAN / 2);
      this.span = [Math.max(frame - half, 0), Math.min(frame + half + 1, this.count)];
    }
    this.find(".clock").value = this.clock(frame);
    this.strips.forEach(strip => strip.render());
    const [source, result] = this.panes.map(pane => pane.show(frame).catch(rethrowFaults));
    if (this.wanted !== this.offered) this.withdraw();
    await result;
    if (!this.playing) this.offerSoon();
    await source;
  },

  choose([first, stop]) {
    this.pause();
    first = Math.min(first, this.count - 1);
    Object.assign(this, { span: [first, Math.max(stop, first + 1)], pinned: true, used: true });
    this.go((first + stop) >> 1);
  },

  // Start here, or End here. The other end keeps its place, if it can.
  mark(end) {
    this.pause();
    const span = [...this.span], half = this.framesIn(USUAL_SPAN);
    span[end] = this.frame + end;
    if (span[0] >= span[1]) span[1 - end] = clamp(span[end] + (end ? -half : half), 0, this.count);
    Object.assign(this, { span, pinned: true, used: false });
    this.go(this.frame);
  },

  moveEnd(end, frame) {
    const span = [...this.span];
    span[end] = end ? clamp(frame, span[0] + 1, this.count) : clamp(frame, 0, span[1] - 1);
    Object.assign(this, { span, pinned: true, used: false });
    this.go(span[end] - end);
  },

  nextDoubt() {
    const { doubts } = this.state, at = doubts.findLastIndex(({ span }) => String(span) === String(this.span));
    const next = at < 0 ? doubts.find(({ span }) => span[1] > this.frame) : doubts[at + 1];
    this.check(next ?? doubts[0]);
  },

  check({ span, person, hand }) {
    this.whose = { person, hand: hand ?? "right" };
    this.choose(span);
    if (["hand", "face"].includes(this.tool)) this.pick(hand ? "hand" : "face");
  },

  key(event) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key], end = event.target.dataset.end;
    if (!by || !this.state || event.target.closest("video")) return;
    event.preventDefault();
    this.pause();
    if (end) this.moveEnd(Number(end), this.span[end] + by);
    else this.go(this.frame + by);
  },

  // A span that she chose is played again and again; otherwise the rest of the video is, once.
  async play() {
    const playing = (this.playing = {}), lead = this.framesIn(LEAD), { times } = this.state;
    const looped = this.pinned && this.frame >= this.span[0] - lead && this.frame < this.span[1] + lead;
    const first = looped ? Math.max(this.span[0] - lead, 0) : 0;
    const stop = looped ? Math.min(this.span[1] + lead, this.count) : this.count;
    this.find("[data-act=play] use").setAttribute("href", "#icon-pause");
    let frame = looped || this.frame >= stop - 1 ? first : this.frame, due = 0;
    try {
      while (this.playing === playing && frame < stop) {
        const load = at => at < stop && this.panes.map(pane => pane.load(at, Math.min(at + RUN, stop)));
        const now = load(frame);
        load(frame + RUN);
        await Promise.all([...now, sleep(due - performance.now())]);
        if (this.playing !== playing) return;
        this.go(frame);
        const shown = (1000 * (times[frame + 1] - times[frame])) / (this.slow ? SLOW : 1);
        due = Math.max(due, performance.now() - shown) + shown;
        frame = looped && frame + 1 === stop ? first : frame + 1;
      }
    } catch (error) {
      rethrowFaults(error);
    }
    if (this.playing === playing) this.pause();
  },

  pause() {
    if (!this.playing) return;
    this.playing = null;
    this.find("[data-act=play] use").setAttribute("href", "#icon-play");
    this.offerSoon();
  },

  pick(tool) {
    this.tool = this.dialog.dataset.tool = tool;
    this.all("[data-pick]").forEach(tab => (tab.ariaPressed = tab.dataset.pick === tool));
    this.all("[data-panel]").forEach(panel => (panel.hidden = panel.dataset.panel !== tool));
    this.find(".panels").scrollTop = 0;
    if (tool !== "again" && FileBox.all.retake.camera) FileBox.all.retake.clear();
    this.find(".whose").replaceChildren();
    this.withdraw();
    this.offerSoon(0);
  },

  get wanted() {
    return String([this.state?.version, this.span, this.tool, this.whose?.person, this.whose?.hand]);
  },

  // Readings of another span must not be pressed, nor a shape while it is unknown whose it is.
  withdraw() {
    this.offered = null;
    this.find(".readings").inert = true;
    const known = this.whose && this.find(".whose .tile");
    this.find(`[data-panel=${this.tool}]`).inert = this.state && this.needsWhose && !known;
  },

  offerSoon(wait = CHOICES_WAIT_MS) {
    const { wanted } = this;
    if (!this.state || wanted === this.offered) return;
    this.withdraw();
    this.offered = wanted;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.offer(() => this.offered === wanted).catch(rethrowFaults), wait);
  },

  // Whose hand or face is meant, and that hand's other readings.
  async offer(current) {
    const { span, tool } = this, hands = tool === "hand";
    if (!this.state || !this.needsWhose) return;
    const all = await this.ask("parts", { span });
    if (!current()) return;
    const likeliest = all.filter(part => part.hand).reduce((a, b) => (b.likelihood > a.likelihood ? b : a));
    const { person, hand } = (this.meant = this.whose ?? likeliest);
    const isMeant = part => part.person === person && (!hands || part.hand === hand);
    const parts = all.filter(part => Boolean(part.hand) === hands && (!part.below || isMeant(part)));
    this.all("section").forEach(panel => (panel.inert = false));
    this.find(".whose").replaceChildren(...parts.map(part => {
      const who = this.state.people.length > 1 && `Signer on the ${part.person}`;
      const label = [who, part.hand && `${part.hand} hand`].filter(Boolean).join(", ");
      const ariaPressed = isMeant(part);
      const button = tile(part.picture, label, () => this.mean({ hand, ...part }, button), { ariaPressed });
      return button;
    }));
    if (!hands) return;
    this.find("[data-chart=hand]").classList.toggle("left", (hand === "left") !== this.state.mirror);
    const readings = await this.ask("readings", { span, person, hand });
    if (!current()) return;
    this.find(".readings").replaceChildren(...readings.map(({ edit, picture }, number) => {
      const button = tile(picture, number ? `Other pose ${number}` : "Turn over", () => this.addFor(edit));
      if (!number) button.insertAdjacentHTML("beforeend", icon("turn"));
      return button;
    }));
    this.find(".readings").inert = false;
  },

  mean({ person, hand }, button) {
    this.whose = this.meant = { person, hand };
    this.all(".whose .tile").forEach(one => (one.ariaPressed = one === button));
    this.offerSoon(0);
  },

  // For the person, or the hand, whose picture is ringed.
  addFor(edit) {
    const pair = this.state?.people.length > 1, hand = edit.do === "handshape";
    if (!this.state) return;
    const person = pair ? this.meant.person : this.state.people[0];
    if (pair || edit.hand || hand) this.whose = this.meant;
    this.add({ person, ...(hand && { hand: this.meant.hand }), ...edit });
  },

  async fillCharts() {
    for (const [part, shapes] of Object.entries(await this.ask("charts"))) {
      this.find(`[data-chart=${part}]`).replaceChildren(...Object.entries(shapes).map(([shape, picture]) => {
        const edit = part === "hand" ? { do: "handshape", shape } : { do: "face", part, shape };
        return tile(picture, `${part}: ${shape}`, () => this.addFor(edit));
      }));
    }
  },

  // It goes where she asked for it, wherever she looks meanwhile.
  trackTake() {
    const { people } = this.state;
    this.retake = { span: this.span, person: people.length > 1 ? this.meant.person : people[0] };
    Job.all.retaking.start(this.session);
  },

  joinTake() {
    const take = this.find("[data-take]")?.dataset.take;
    if (!take) return;
    this.add({ do: "retake", take, person: this.retake.person }, this.retake.span);
    FileBox.all.retake.clear();
    Job.all.retaking.reset();
  },

  async save() {
    await this.changes;
    const href = URL.createObjectURL(new Blob([await this.ask("text")], { type: "application/json" }));
    make("a", { href, download: "edits.json" }).click();
    URL.revokeObjectURL(href);
  },
};

// A question that failed has been put into words already, or is of no more interest.
class Unanswered extends Error {}

function rethrowFaults(error) {
  if (!(error instanceof Unanswered)) throw error;
}

addEventListener("unhandledrejection", event => event.reason instanceof Unanswered && event.preventDefault());
document.addEventListener("click", ({ target }) => {
  const { session, tool } = target.closest?.("[data-session]")?.dataset ?? {};
  if (session) editor.open(session, tool).catch(rethrowFaults);
});
