"""The addresses that the page's scripts call, and a guard on Gradio's own."""

import hashlib
import json
from contextlib import suppress
from typing import Any

from fastapi import Depends, HTTPException, Request
from gradio.route_utils import upload_fn
from gradio_client.utils import is_file_obj, is_http_url_like, traverse
from starlette.formparsers import MultiPartException
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from signreenactor.pipeline import EXAMPLE
from signreenactor.ui.editor_routes import editor_route
from signreenactor.ui.hosting import Hosting
from signreenactor.ui.visits import Visit, visit_of

NO_URLS = "This page fetches no addresses. Upload the file instead."


def app_settings(hosting: Hosting) -> dict[str, Any]:
    """For FastAPI. These routes come before Gradio's, whose uploads visitors would share."""

    async def upload(request: Request) -> Response:
        visit = _visit(request)
        visit.touch()
        try:
            with visit.new_folder() as folder:
                paths, _, _ = await upload_fn(request, str(folder), hosting.megabytes << 20, None)
        except MultiPartException:
            return PlainTextResponse(hosting.too_large, 413)
        visit.touch()
        return JSONResponse(paths)

    routes = [
        Route("/gradio_api/upload", upload, methods=["POST"]),
        Route("/visit", _status, methods=["GET", "POST", "DELETE"]),
        Route("/visit/stop/{run}", _stop, methods=["POST"]),
        editor_route(),
        Route("/example.mp4", lambda _: FileResponse(EXAMPLE)),
    ]
    return {"routes": routes, "dependencies": [Depends(_refuse_urls)]}


def _visit(request: Request) -> Visit:
    """By a header, since a Space in a frame may be refused cookies."""
    return visit_of(request.headers.get("X-Visit"))


async def _status(request: Request) -> Response:
    """POST says that the page is in use. `epoch` changes whenever the visit's files are deleted."""
    visit = _visit(request)
    if request.method == "POST":
        visit.touch()
    if request.method == "DELETE":
        visit.delete()
    epoch = hashlib.sha256(visit.folder.name.encode()).hexdigest()
    return JSONResponse(
        {"files": visit.folder.exists(), "epoch": epoch}, headers={"Cache-Control": "no-store"}
    )


async def _stop(request: Request) -> Response:
    _visit(request).stopped.add(request.path_params["run"])
    return Response()


async def _refuse_urls(request: Request) -> None:
    """Gradio would fetch, with no limit, an address in a file's path or in any input's value."""
    if request.headers.get("Content-Type", "").lower().startswith("multipart/"):
        raise HTTPException(415, "Files go to gradio_api/upload.")
    paths = [request.path_params.get(name, "") for name in ("path_or_url", "path")]
    with suppress(ValueError):
        traverse(json.loads(await request.body()), lambda f: paths.append(f["path"]), is_file_obj)
    if any(map(is_http_url_like, paths)):
        raise HTTPException(422, [{"__type__": "validate", "is_valid": False, "message": NO_URLS}])
