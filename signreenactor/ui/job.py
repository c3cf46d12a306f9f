"""Work behind a button, and the place for its progress, its Stop button and its result.

A result belongs to the inputs on screen. Each run has an id, the browser shows only the latest
run's messages, and it ends that run when an input changes: see assets/page/job.js.
"""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import gradio as gr
from gradio.events import Dependency

from signreenactor.ui.run import Run, Values, Work
from signreenactor.ui.visits import visit_of

PRIVATE: dict[str, Any] = {"api_visibility": "private", "show_progress": "hidden"}
TEMPLATE = """<div class="status"></div>
<button type="button" class="action stop" data-stop>Stop</button><div class="detail"></div>"""


class Job:
    """name       the id of its element. A button in any result can start it: `messages.button`
    idle       HTML for when there is no result
    automatic  it runs again by itself when an input changes
    at_once    it runs when it is first shown
    lasting    it changes something outside the page, so it still reports after it is stopped
    """

    def __init__(self, name: str, idle: str = "", **options: bool) -> None:
        self.name = name
        settings = json.dumps({"name": name, "idle": idle} | options)
        self._view = gr.HTML(
            html_template=TEMPLATE,
            js_on_load=f"new Job({{element, trigger, props, watch}}, {settings})",
            apply_default_css=False,
            elem_id=name,
            elem_classes="job",
        )
        self._lasting = options.get("lasting", False)

    def does(
        self,
        work: Work,
        inputs: Sequence[Any] = (),
        unwatched: Sequence[Any] = (),
        outputs: Sequence[Any] = (),
        **event: Any,
    ) -> Dependency:
        """A change of any of `inputs` outdates the result. `work` can read `unwatched` too."""
        given = [*inputs, *unwatched]

        def handle(ticket: gr.EventData, *values: Any) -> Iterator[Values]:
            by_component = dict(zip(given, values, strict=True))
            run = Run(visit_of(ticket.visit), by_component, ticket.run, ticket.argument)
            for result in run.perform(work):
                if run.stopped and (result is None or not self._lasting):
                    yield gr.skip()
                elif result is None:
                    yield {self._view: {"run": run.id, "status": run.status, "detail": run.detail}}
                else:
                    yield run.updates | {self._view: {"run": run.id, "result": result}}

        watched = f"values.slice(0, {len(inputs)})"
        sent = f"values.slice(0, {len(given)})"
        running = self._view.submit(
            handle,
            given,
            [self._view, *outputs],
            js=f"(...values) => ({self._call('began', watched)}, {sent})",
            preprocess=False,  # Gradio's own refusals, as of an empty number box, are tracebacks
            trigger_mode="multiple",
            **PRIVATE | event,
        )
        running.failure(None, js=f"() => {{ {self._call('fail')} }}")
        if inputs:
            changed = f"(...values) => {{ {self._call('changed', watched)} }}"
            gr.on([each.change for each in inputs], None, list(inputs), js=changed)
        return running

    def starts_on(self, *triggers: Any) -> None:
        for trigger in triggers:
            trigger(None, js=f"() => {{ {self._call('start')} }}")

    def _call(self, method: str, arguments: str = "") -> str:
        """A job in a tab that has not been opened does not exist yet."""
        return f"Job.all['{self.name}']?.{method}({arguments})"
