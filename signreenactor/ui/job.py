"""Long work behind a button: its progress, its Stop button and its message when it fails."""

import json
import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextvars import copy_context
from pathlib import Path
from typing import Any

import gradio as gr
from gradio.events import Dependency

from signreenactor.errors import InputError
from signreenactor.progress import Item, Progress
from signreenactor.ui import messages, storage

Updates = dict[Any, Any]  # new values, by component
TICK = 0.5  # seconds between reports
PRIVATE: dict[str, Any] = {"api_visibility": "private", "show_progress": "hidden"}
FAILED = "Something went wrong on our side. Please try again."


class Stopped(Exception):
    """Raised inside work that nobody is waiting for any more."""


class Watcher:
    """A `Progress` that another thread reads, and can stop."""

    def __init__(self) -> None:
        self.status = messages.working("Getting ready")
        self.stopped = False

    def __call__(self, items: Iterable[Item], stage: str, total: int) -> Iterator[Item]:
        for count, item in enumerate(items):
            if self.stopped:
                raise Stopped
            self.status = messages.working(stage, min(count / total, 1) if total else None)
            yield item
        self.status = messages.working("Working")


def explained(error: BaseException) -> str:
    if isinstance(error, InputError):
        return messages.problem(storage.without_folders(str(error)))
    if isinstance(error, OSError) and error.strerror:  # as when a disk is full
        return messages.problem(f"{FAILED} ({error.strerror})")
    if isinstance(error, gr.Error):  # ZeroGPU's, as when a visitor's GPU time is used up
        return messages.problem(error.message)
    logging.getLogger(__name__).error("a job failed", exc_info=error)
    return messages.problem(FAILED)


def after(*events: Dependency) -> Any:
    """A trigger for when one of these events has ended, which `gr.on` has no other way to take."""
    count = gr.State(0)
    for event in events:
        event.success(lambda so_far: so_far + 1, count, count, **PRIVATE)
    return count.change


class Job:
    """A place for messages, with a Stop button that shows beside a progress bar."""

    def __init__(self, name: str, hint: str = "", stoppable: bool = False) -> None:
        self.idle = messages.hint(hint) if hint else ""
        with gr.Column(elem_id=name, elem_classes="job"):
            self.status = gr.HTML(self.idle, apply_default_css=False, js_on_load=None)
            self._stop = gr.Button(
                "Stop", variant="stop", visible=stoppable, elem_classes="stop-job"
            )
        self._name = name

    def on(
        self,
        triggers: Sequence[Any],
        handler: Callable[..., Iterator[Updates]],
        inputs: Sequence[Any] | set[Any],
        outputs: Sequence[Any],
        **event: Any,
    ) -> Dependency:
        """`handler` yields from `run`. The status is the last output."""
        waiting = json.dumps(messages.working("Waiting for your turn"))
        show = f"document.getElementById('{self._name}').scrollIntoView({{block: 'nearest'}})"
        scroll = show if self._stop.visible else ""
        gr.on(triggers, None, None, self.status, js=f"() => {{ {scroll}; return {waiting} }}")
        running = gr.on(triggers, handler, inputs, [*outputs, self.status], **PRIVATE | event)
        # Gradio counts Stop, a full queue and a lost connection as failures. None leaves a bar.
        stopped = json.dumps(messages.hint("Stopped."))
        settle = f"shown => shown.includes('<progress') ? {stopped} : shown"
        running.failure(None, self.status, self.status, js=settle)
        self._stop.click(None, self.status, self.status, js=settle, cancels=running)
        return running

    def run(
        self,
        work: Callable[[Progress], Updates],
        using: Sequence[str | Path | None] = (),
        meanwhile: Callable[[], Updates] = dict,
        otherwise: Updates | None = None,
    ) -> Iterator[Updates]:
        """Does the work in a thread, which stops when Gradio closes this generator.

        Gradio does that on Stop, and when the visitor leaves. `using` is kept from deletion.
        `meanwhile` gives what to show with the progress, and `otherwise` with a failure.
        """
        watcher, thread = Watcher(), ThreadPoolExecutor(1)
        storage.keep(using)
        outcome = thread.submit(copy_context().run, work, watcher)
        try:
            while not wait([outcome], TICK).done:
                storage.keep(using)
                yield meanwhile() | {self.status: watcher.status}
        finally:
            watcher.stopped = True
            thread.shutdown(wait=False)
        if error := outcome.exception():
            yield (otherwise or {}) | {self.status: explained(error)}
        else:
            yield outcome.result()
