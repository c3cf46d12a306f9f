"""What the editor's script calls. Pictures go inside the answers, and into no file."""

from pathlib import Path
from typing import Any

from anyio import CapacityLimiter, to_thread
from pydantic import BaseModel, ValidationError
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from signreenactor.editing.edits import Side
from signreenactor.errors import InputError
from signreenactor.ui.charts import charts
from signreenactor.ui.edit_history import OTHER_TAB
from signreenactor.ui.edit_session import EditSession
from signreenactor.ui.errors import explained
from signreenactor.ui.visits import Visit, owner_of, visit_of

AT_ONCE = 6  # requests that are worked on


class Question(BaseModel):
    session: str
    version: str = ""
    span: tuple[int, int] = 0, 1
    person: Side | None = None
    hand: Side = "right"
    edit: dict[str, Any] = {}
    number: int = 0
    path: str = ""


def editor_route() -> Route:
    limiter = CapacityLimiter(AT_ONCE)

    async def respond(request: Request) -> Response:
        visit = visit_of(request.headers.get("X-Visit"))
        try:
            question = Question.model_validate_json(await request.body())
        except ValidationError:
            return Response(status_code=422)
        asked = visit, request.path_params["action"], question
        try:
            body = {"answer": await to_thread.run_sync(_answer, *asked, limiter=limiter)}
        except Exception as error:
            body = {"problem": explained(error)}
        return JSONResponse(body, headers={"Cache-Control": "no-store"})

    return Route("/editor/{action}", respond, methods=["POST"])


def _answer(visit: Visit, action: str, asked: Question) -> Any:
    session = EditSession.of(visit, asked.session)
    visit.touch()
    match action:
        case "state":
            return session.state()
        case "charts":
            return charts()
        case "result":
            return session.result(asked.span)
        case "source":
            return session.source(asked.span)
        case "parts":
            return session.parts(asked.span)
        case "readings":
            return session.readings(asked.span, asked.person, asked.hand)
        case "text":
            return session.text()
    with session.history.lock:
        if asked.version != session.history.version:
            raise InputError(OTHER_TAB)
        _change(session, action, asked)
        return session.state()


def _change(session: EditSession, action: str, asked: Question) -> None:
    match action:
        case "add":
            session.add(asked.span, asked.edit)
        case "drop":
            session.drop(asked.number)
        case "undo" | "redo":
            session.move(-1 if action == "undo" else 1)
        case "load":
            owner_of(asked.path)
            session.load(Path(asked.path))
