// This tab's visit: its key, whether the server holds files of it, and the Delete button.
const newKey = () => crypto.getRandomValues(new BigUint64Array(3)).join("-");
const address = path => `${window.gradio_config.root.replace(/\/$/, "")}/${path}`;

// What a reload must not lose. A browser may refuse storage to a page inside a frame.
const tabStorage = (() => {
  try { return sessionStorage } catch { return {} }
})();

function message(kind, text) {
  const line = Object.assign(document.createElement("p"), { className: `message ${kind}` });
  if (kind === "problem") line.role = "alert";
  line.textContent = text;
  return line.outerHTML;
}

const POLL_MS = 2000, PATIENCE_MS = 20000;
const LOST = "The page has lost its server. Check that it is running, then try again.";

const visit = {
  key: (tabStorage.visit ??= newKey()),
  status: null,
  used: true, // since the last poll
  resting: false, // from a deletion until the visitor acts, so that nothing makes new files
  failures: 0,
  deletions: 0,

  async call(method, path = "visit") {
    const headers = { "X-Visit": this.key }, signal = AbortSignal.timeout(PATIENCE_MS);
    const reply = await fetch(address(path), { method, headers, signal, keepalive: true });
    if (!reply.ok) throw new Error(reply.statusText);
    return reply;
  },

  async attach(element, keptMinutes, whatStays) {
    this.note = element.querySelector(".note");
    this.button = element.querySelector("button");
    this.button.onclick = () => this.delete();
    this.deleted = `Every file that you gave this page, and every result, is deleted.${whatStays}`;
    this.expired = `Your files are deleted, because this page was not used for ${keptMinutes} ` +
      "minutes or its server started again. Please give them again.";
    for (const kind of ["pointerdown", "keydown", "input", "drop", "play"]) {
      addEventListener(kind, () => Object.assign(this, { used: true, resting: false }), true);
    }
    for (;;) {
      await this.poll();
      await new Promise(resolve => setTimeout(resolve, POLL_MS));
    }
  },

  // Whether the server answers, and still has what it had.
  async poll() {
    const method = this.used || Job.anyRunning() || FileBox.anyBusy() ? "POST" : "GET";
    const deletions = this.deletions;
    let status;
    this.used = false;
    try {
      status = await (await this.call(method)).json();
    } catch {
      if (++this.failures === 2) Job.each(job => job.fail());
      if (this.failures >= 2) this.say("problem", LOST);
      return false;
    }
    if (deletions !== this.deletions) return false; // this answer is older than a Delete
    if (this.failures >= 2) this.note.innerHTML = "";
    this.failures = 0;
    const before = this.status, changed = before && before.epoch !== status.epoch;
    this.show(status);
    if (changed) Job.each(job => job.fail());
    if (changed && before.files) {
      this.clear(message("problem", this.expired));
      this.say("caution", this.expired);
    }
    return !changed;
  },

  async delete() {
    this.clear();
    this.deletions++;
    this.status = null;
    try {
      const status = await (await this.call("DELETE")).json();
      this.deletions++;
      this.show(status);
      this.say("done", this.deleted);
      this.note.scrollIntoView({ block: "nearest" });
    } catch {
      this.say("problem", `Nothing was deleted. ${LOST}`);
    }
  },

  clear(notice) {
    this.resting = true;
    FileBox.each(box => box.clear());
    Job.each(job => job.lasting || job.atOnce || job.reset(notice));
  },

  show(status) {
    this.status = status;
    this.button.hidden = !status.files;
    if (status.files) this.note.innerHTML = "";
  },

  say(kind, text) {
    if (this.note.textContent !== text) this.note.innerHTML = message(kind, text);
  },
};

// A link to a file that has gone would fail without a word.
document.addEventListener("click", async event => {
  const link = event.target.closest?.(".job a[download]");
  if (!link) return;
  event.preventDefault();
  const found = await fetch(link.href, { method: "HEAD", cache: "no-store" }).catch(() => null);
  if (found?.ok) {
    Object.assign(document.createElement("a"), { href: link.href, download: link.download }).click();
    return;
  }
  const why = found ? visit.expired : LOST;
  await visit.poll();
  if (link.isConnected) link.parentNode.insertAdjacentHTML("afterend", message("problem", why));
});
