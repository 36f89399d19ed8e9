"""The routes: the briefings, and the corrections that their pages send."""

import logging
from pathlib import Path
from typing import Annotated, Literal

from fastapi import FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, HTMLResponse, JSONResponse, PlainTextResponse
from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, model_validator

from cli.web.guard import Guard
from sitrep.briefing.labels import Labels
from sitrep.briefing.page import as_served
from sitrep.interface.errors import SitrepError
from sitrep.interface.pages import templates
from warehouse.outputs.served_corrections import ServedCorrections
from warehouse.store.workspace import Workspace

log = logging.getLogger(__name__)

_OFFERED = (".html", ".docx", ".md", ".jsonl")
_MOST_CHARACTERS = 20_000
Name = Annotated[str, Field(max_length=1000)]
Sentences = Annotated[str, Field(min_length=1, max_length=_MOST_CHARACTERS)]


class Posted(BaseModel):
    """A line of a file of reports. A `decision` is about the correction that it `follows`."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    correction_id: str = Field(pattern=r"^[0-9A-Za-z][0-9A-Za-z_-]{0,63}$")
    author: str = Field(min_length=1, max_length=80)
    source: Name = ""
    exercise_id: Name = ""
    report_id: Name = Field(min_length=1)
    written_at: AwareDatetime | None = None
    follows: str = Field("", max_length=_MOST_CHARACTERS)
    decision: Literal["accept", "refuse"] | None = None
    report: Sentences
    based_on: Sentences

    @model_validator(mode="after")
    def _decides_one(self) -> "Posted":
        if self.decision and len(self.follows.split()) != 1:
            raise ValueError("a decision follows one correction")
        return self


def make_app(workspace: Workspace, token: str = "") -> FastAPI:
    app = FastAPI(openapi_url=None)  # its pages of documentation load from outside hosts
    app.middleware("http")(Guard(token).check)
    corrections, folder = ServedCorrections(workspace), workspace.out / "briefings"
    say = Labels(workspace.settings.briefing.language)

    def offered() -> dict[str, Path]:
        return {path.name: path for path in sorted(folder.glob("*")) if path.suffix in _OFFERED}

    def page(path: Path | None) -> Response:
        if not path or not path.exists():
            return PlainTextResponse(say("no_page"), 404)
        if path.suffix == ".html":
            return HTMLResponse(as_served(path.read_bytes()))
        return FileResponse(path, filename=path.name)

    @app.get("/")
    def latest() -> Response:
        return page(workspace.out / "briefing.html")

    @app.get("/briefings")
    def days() -> Response:
        listing = templates("cli.web").get_template("briefings.html.jinja")
        return HTMLResponse(listing.render(files=offered(), say=say))

    @app.get("/briefings/{name}")
    def day(name: str) -> Response:
        return page(offered().get(name))

    @app.get("/changes")
    def changes(
        page: Annotated[str, Query(pattern=r"^[\w-]{0,40}$")], version: str = ""
    ) -> Response:
        found = corrections.changes(page, version)
        return JSONResponse(found) if found else Response(status_code=204)

    @app.post("/corrections")
    def save(posted: Posted) -> dict[str, str]:
        corrections.store(posted.model_dump(mode="json", exclude_none=True))
        try:
            row = corrections.state_of(posted.follows if posted.decision else posted.correction_id)
        except (SitrepError, OSError) as error:
            log.warning(
                "%s is in the inbox, and could not be checked: %s", posted.correction_id, error
            )
            row = None
        return {
            "state": row["status"] if row else "received",
            "reason": row["reason"] if row else "",
        }

    @app.exception_handler(RequestValidationError)
    def mistaken(_: Request, error: RequestValidationError) -> Response:
        faults = (f"{one['loc'][-1]!r}: {one['msg']}" for one in error.errors())
        return PlainTextResponse("; ".join(faults), 422)

    @app.exception_handler(SitrepError)
    @app.exception_handler(OSError)
    def unable(_: Request, error: Exception) -> Response:
        log.warning("%s", error)
        return PlainTextResponse(str(error), 503)

    return app
