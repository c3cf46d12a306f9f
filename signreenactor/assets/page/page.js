// The source follows the result, so that the two can be compared sign by sign.
const DRIFT = 0.25; // seconds
for (const kind of ["play", "pause", "seeked", "ratechange", "timeupdate"]) {
  document.addEventListener(kind, ({ target: result }) => {
    const source = document.querySelector("#source video[src]"), place = result.closest("#result");
    if (!source || !place) return;
    source.muted = true;
    source.playbackRate = result.playbackRate;
    // Each piece is a start and an end in the source, and the same in the result.
    const now = result.currentTime, pieces = JSON.parse(place.dataset.pieces);
    const [start, end, from, to] = pieces.findLast(piece => piece[2] <= now);
    const wanted = start + ((now - from) * (end - start)) / (to - from);
    const retaken = Math.abs(end - start - (to - from)) > DRIFT;
    if (kind !== "timeupdate" || Math.abs(source.currentTime - wanted) > DRIFT) source.currentTime = wanted;
    if (result.paused || retaken) source.pause();
    else source.play().catch(() => {}); // a browser cannot play every format that we read
  }, true);
}

function playOrPause() {
  const result = document.querySelector("#result video");
  if (result.paused) result.play();
  else result.pause();
}

function tryTheExample() {
  const example = fetch(address("example.mp4")).then(reply => reply.blob());
  FileBox.all.source.give(example.then(blob => [new File([blob], "example.mp4")]));
  Job.all.report.start();
}

// A yes is one person's, for the videos that they saw. Gradio's own input event misses some edits.
const clearAgreement = () => document.querySelector("#agree input:checked")?.click();
document.addEventListener("input", ({ target }) => {
  if (target.closest("#footage-folder, #form-name")) clearAgreement();
});

// The Create a target tab's boxes, which a reload keeps. An empty date becomes today's.
const draft = {
  save(values) {
    if (this.restored) tabStorage.draft = JSON.stringify(values);
  },
  restore(values, count, date) {
    const kept = JSON.parse(tabStorage.draft ?? "null");
    values = kept?.length === count ? kept : values.slice(0, count);
    values[date] ||= new Date().toLocaleDateString("sv"); // Swedish writes year-month-day
    this.restored = true;
    return values;
  },
};

// Gradio gives each radio button a group of its own, so the arrow keys would do nothing.
const ARROWS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
document.addEventListener("keydown", event => {
  if (event.target.type !== "radio" || !ARROWS[event.key]) return;
  event.preventDefault();
  const group = [...event.target.closest("fieldset").querySelectorAll("input[type=radio]")];
  const next = group.at((group.indexOf(event.target) + ARROWS[event.key]) % group.length);
  next.focus();
  next.click();
});

// Gradio's drop-down answers Tab by opening its list again, after the focus has left it.
document.addEventListener("keydown", event => {
  if (event.key !== "Tab" || !event.target.closest(".secondary-wrap")) return;
  event.stopPropagation();
  document.querySelectorAll("ul.options").forEach(list => (list.tabIndex = -1));
}, true);
