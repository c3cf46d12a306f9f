"""`/reenact`, for programs that use gradio_client."""

from collections.abc import Iterator

import gradio as gr

from signreenactor.disguise import DEFAULT_STRENGTH
from signreenactor.errors import InputError
from signreenactor.review.page import fragment
from signreenactor.target.store import DEFAULT_TARGET
from signreenactor.ui.reenacting import QUEUE, reenact_upload
from signreenactor.ui.run import Run
from signreenactor.ui.signers import Signers
from signreenactor.ui.visits import visit_of


def add_endpoint(signers: Signers) -> None:
    def reenact(
        request: gr.Request,
        video: str | None = None,
        target: str = DEFAULT_TARGET,
        mirror: bool = False,
        keep_audio: bool = False,
        label: bool = True,
        disguise: float = DEFAULT_STRENGTH,
        pose: str | None = None,
        other_target: str = "",
    ) -> Iterator[tuple[str | None, str]]:
        """The new video and its report; or None and a message."""

        def work(run: Run) -> str:
            if not (source := pose or video):
                raise InputError("Give a video, or a .pose file as pose.")
            name = (other_target or "").strip() or target or DEFAULT_TARGET
            settings = {"mirror": mirror, "keep_audio": keep_audio, "label": label}
            output = run.new_folder() / "reenacted.mp4"
            result = reenact_upload(
                run, signers, source, name, output, disguise=disguise, **settings
            )
            run.updates[made] = str(result.path)
            return fragment(result.report)

        run = Run(visit_of(request.session_hash), {})
        for report in run.perform(work):
            yield run.updates.get(made) if report else None, report or run.status

    with gr.Column(visible=False):  # gr.Video, unlike gr.File, takes a file and leaves no copy
        inputs = [gr.Video(), gr.Textbox(DEFAULT_TARGET), gr.Checkbox(), gr.Checkbox()]
        inputs += [gr.Checkbox(True), gr.Number(DEFAULT_STRENGTH), gr.Video(), gr.Textbox("")]
        made, report = gr.File(), gr.HTML()
        gr.Button().click(reenact, inputs, [made, report], api_name="reenact", concurrency_id=QUEUE)
