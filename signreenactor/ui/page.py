"""The page as a whole, and the server that keeps it private."""

import signal
from pathlib import Path
from typing import Any

import gradio as gr
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware

from signreenactor.errors import InputError
from signreenactor.ui import visits
from signreenactor.ui.create_tab import create_tab
from signreenactor.ui.endpoint import add_endpoint
from signreenactor.ui.hosting import LOOPBACK, Hosting, hosting_at
from signreenactor.ui.identity_tab import IdentityTab
from signreenactor.ui.job import PRIVATE
from signreenactor.ui.reenact_tab import ReenactTab
from signreenactor.ui.routes import app_settings
from signreenactor.ui.signers import Signers

ASSETS = Path(__file__).parents[1] / "assets" / "page"
SCRIPTS = ["visit.js", "job.js", "files.js", "camera.js", "page.js"]
SCRIPTS += ["strip.js", "panes.js", "editor.js"]
AT_ONCE, MOST_WAITING = 4, 64  # visitors whose work runs, and requests in the queue
OWN_COMPUTER = (
    '<p class="notice">This page runs on <b>your computer</b>. Your videos stay here.</p>'
)
SOMEONE_ELSES = (
    '<p class="notice public">This page runs on <b>someone else\'s computer</b>. Your video is '
    "sent there, and its owner could see it. For a private video, install signreenactor and "
    "use it on your own computer.</p>"
)
DELETE = """<div class="note" role="status"></div>
<button type="button" class="action" hidden>Delete my videos now</button>"""


def build(hosting: Hosting | None = None) -> gr.Blocks:
    """By default the page is public on a Space, and wherever it listens beyond loopback."""
    hosting = hosting or hosting_at()
    visits.use_private_folder(hosting.kept_minutes)
    kept = (60, 60 * hosting.kept_minutes)
    with gr.Blocks(title="signreenactor", analytics_enabled=False, delete_cache=kept) as page:
        notice = SOMEONE_ELSES if hosting.public else OWN_COMPUTER
        gr.HTML(f"<header><h1>signreenactor</h1>{notice}</header>", apply_default_css=False)
        _delete_button(hosting)
        signers = Signers(hosting)
        with gr.Tab("Reenact"):
            picker = ReenactTab(signers).picker
        with gr.Tab("Identity"):
            IdentityTab(hosting)
        if not hosting.public:
            with gr.Tab("Create a target"):
                create_tab(page, picker)
            page.load(picker.with_own_targets, picker.cards, picker.outputs, **PRIVATE)
        add_endpoint(signers)
        gr.Markdown(_footnote(hosting), elem_id="footnote")
    page.hosting = hosting  # type: ignore[attr-defined]
    return page.queue(max_size=MOST_WAITING, default_concurrency_limit=AT_ONCE, api_open=False)


def launch(page: gr.Blocks, **server: Any) -> None:
    """Nothing is shared, counted or remembered. Without `server`, Gradio listens on loopback."""
    hosting: Hosting = page.hosting  # type: ignore[attr-defined]
    if hosting_at(server.get("server_name")).public and not hosting.public:
        raise InputError("this page can read your folders; build it as public to serve others")
    # A site that points its own name at this computer, or a proxy, gets no local page.
    own_names = Middleware(TrustedHostMiddleware, allowed_hosts=LOOPBACK)
    scripts = "\n".join((ASSETS / name).read_text("utf-8") for name in SCRIPTS)
    page.launch(
        max_file_size=f"{hosting.megabytes}mb",
        run_history=False,
        enable_monitoring=False,
        share=False,
        ssr_mode=False,
        mcp_server=False,
        footer_links=[],
        theme=_theme(),
        css_paths=[ASSETS / "page.css", ASSETS / "editor.css"],
        head=f"<script>{scripts}</script>",
        app_kwargs=app_settings(hosting) | {"middleware": [] if hosting.public else [own_names]},
        **server,
    )


def serve(page: gr.Blocks, **server: Any) -> None:
    """Until the process is interrupted or terminated. Either way, visitors' files are deleted."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    launch(page, **server)


def _delete_button(hosting: Hosting) -> None:
    """For the files of every tab: see assets/page/visit.js."""
    stays = "" if hosting.public else " What training has saved on this computer stays."
    gr.HTML(
        html_template=DELETE,
        js_on_load=f"visit.attach(element, {hosting.kept_minutes}, {stays!r})",
        apply_default_css=False,
        elem_id="visit",
    )


def _footnote(hosting: Hosting) -> str:
    return (
        f"A file can be up to {hosting.size} and {hosting.length} long. Files that you give, and "
        f"results, are deleted {hosting.kept_minutes} minutes after you last use this page. "
        "This page does not track you."
    )


def _theme() -> gr.Theme:
    """Large type, and help text as dark as the rest. The font is served from this computer."""
    return gr.themes.Base(text_size="lg").set(
        body_text_color_subdued="*neutral_600",
        body_text_color_subdued_dark="*neutral_300",
        block_title_text_color="*body_text_color",
        block_title_text_weight="600",
        button_primary_background_fill="*primary_700",
        button_primary_background_fill_hover="*primary_600",
        checkbox_label_background_fill="*background_fill_secondary",
        input_border_width="1px",
        input_border_color="*neutral_400",
        checkbox_border_color="*neutral_500",
        checkbox_border_color_dark="*neutral_300",
        checkbox_border_color_hover_dark="*neutral_100",
        checkbox_border_width="2px",
        checkbox_border_width_dark="2px",
        input_border_width_dark="1px",
        input_border_color_dark="*neutral_500",
    )
