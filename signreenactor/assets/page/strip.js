// The editor's timeline: marks, the chosen span with a handle at each end, and the frame shown.
const NEAR_SECONDS = 4, SHORT_SECONDS = 7; // a short clip needs only one strip
const TAP_PIXELS = 8; // a finger that moves further is dragging

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

class Strip {
  view = [0, 1]; // the frames that it covers

  // A `near` one covers a few seconds, so that a finger can pick a frame, and has the handles.
  constructor(element, editor, near) {
    Object.assign(this, { element, editor, near });
    this.marks = make("div", { className: "marks" });
    this.chosen = make("div", { className: "span" });
    this.head = make("div", { className: "head" });
    this.handles = (near ? ["Start", "End"] : []).map((ariaLabel, end) => {
      const handle = make("div", { className: "handle", role: "slider", tabIndex: 0, ariaLabel });
      handle.dataset.end = end;
      this.chosen.append(handle);
      return handle;
    });
    element.append(this.marks, this.chosen, this.head);
    element.onpointerdown = event => this.drag(event);
  }

  drag(down) {
    const { element, editor } = this, { left, width } = element.getBoundingClientRect();
    const [first, stop] = this.view, end = down.target.dataset.end;
    const place = event => first + ((event.clientX - left) / width) * (stop - first);
    const doubt = down.target.closest(".doubt")?.mark;
    if (!editor.state) return;
    const grip = end && editor.span[end] - place(down);
    const move = event => {
      if (end) editor.moveEnd(Number(end), Math.round(place(event) + grip));
      else editor.go(Math.floor(place(event)));
    };
    editor.pause();
    element.setPointerCapture(down.pointerId);
    this.held = true;
    element.onpointermove = move;
    element.onpointerup = element.onpointercancel = up => {
      element.onpointermove = element.onpointerup = null;
      this.held = false;
      if (doubt && Math.abs(up.clientX - down.clientX) < TAP_PIXELS) editor.check(doubt);
      this.render();
    };
    move(down);
  }

  render() {
    const { state, frame, span, count } = this.editor, before = String(this.view);
    const short = state.times.at(-1) < SHORT_SECONDS;
    const size = this.near && !short ? this.editor.framesIn(NEAR_SECONDS) : count;
    this.element.hidden = short && !this.near;
    const [first, stop] = this.view, margin = size / 10;
    const inside = frame >= first + margin && frame < stop - margin;
    if (stop - first !== size || stop > count || !(inside || this.held)) {
      const start = clamp(Math.round(frame - size / 2), 0, count - size);
      this.view = [start, start + size];
    }
    if (state !== this.state || before !== String(this.view)) {
      const kinds = {
        blank: state.hidden.map(span => ({ span })),
        edited: state.edits.filter(edit => edit.do !== "trim"),
        doubt: state.doubts,
      };
      this.marks.replaceChildren(...Object.entries(kinds).flatMap(([className, marks]) =>
        marks.filter(({ span }) => span[1] >= this.view[0] && span[0] <= this.view[1])
          .map(mark => this.lay(make("i", { className, mark }), mark.span))));
      this.state = state;
    }
    this.lay(this.chosen, span);
    this.lay(this.head, [frame, frame + 1]);
    this.handles.forEach((handle, end) => {
      handle.hidden = span[end] < this.view[0] || span[end] > this.view[1];
      Object.assign(handle, { ariaValueNow: span[end], ariaValueMin: 0, ariaValueMax: count });
    });
  }

  lay(element, span) {
    const [first, stop] = this.view;
    const [left, right] = span.map(frame => clamp((100 * (frame - first)) / (stop - first), 0, 100));
    Object.assign(element.style, { left: `${left}%`, width: `${right - left}%` });
    return element;
  }
}
