"""The command `app`."""

import argparse
from typing import Any


def add_commands(commands: Any) -> None:
    about = "open the web page, for this computer only"
    app = commands.add_parser("app", help=about, description=about)
    app.add_argument("--port", type=int, help="default: the first free one from 7860")
    app.add_argument("--no-browser", action="store_true", help="only print the address")
    app.set_defaults(run=_serve)


def _serve(args: argparse.Namespace) -> None:
    from signreenactor.ui.page import build, launch

    launch(build(), server_name="127.0.0.1", server_port=args.port, inbrowser=not args.no_browser)
