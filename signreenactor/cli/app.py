"""The command `app`."""

import argparse
from typing import Any


def add_commands(commands: Any) -> None:
    about = "open the web page, by default for this computer only"
    app = commands.add_parser("app", help=about, description=about)
    add = app.add_argument
    add("--port", type=int, help="default: the first free one from 7860")
    add("--no-browser", action="store_true", help="only print the address")
    add("--host", default="127.0.0.1", help="the address to listen on; any other implies --public")
    add("--public", action="store_true", help="serve strangers: lower limits, no folders, no token")
    app.set_defaults(run=_serve)


def _serve(args: argparse.Namespace) -> None:
    from signreenactor.ui.hosting import PUBLIC, hosting_at
    from signreenactor.ui.page import build, serve

    page = build(PUBLIC if args.public else hosting_at(args.host))
    serve(page, server_name=args.host, server_port=args.port, inbrowser=not args.no_browser)
