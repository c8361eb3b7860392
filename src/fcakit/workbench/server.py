"""The page and its requests over HTTP.

Any web page can send requests to this machine. So each must carry the secret in its path, name this
server as its ``Host``, and come from no other ``Origin``.
"""

import asyncio
import json
import logging
import threading
from collections.abc import AsyncIterator
from concurrent.futures import Future
from pathlib import Path
from secrets import compare_digest, token_urlsafe
from typing import Any

from starlette.requests import Request
from starlette.responses import (
    HTMLResponse,
    PlainTextResponse,
    RedirectResponse,
    Response,
    StreamingResponse,
)
from starlette.types import Receive, Scope, Send

from fcakit.core.errors import FcakitError
from fcakit.core.support import html
from fcakit.core.support.progress import Bar, watcher
from fcakit.diagram.render.explorer import STYLE, inlined
from fcakit.workbench.panels import Json
from fcakit.workbench.session import Session

_PAGE = Path(__file__).with_name("page")
_BEAT = 0.3  # seconds between reports of progress
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'unsafe-inline'; img-src data:; "
    "style-src 'unsafe-inline'; connect-src 'self'; frame-ancestors 'none'; form-action 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Application:
    def __init__(self, session: Session, host: str, token: str) -> None:
        self._session, self._host, self._path = session, host, f"/{token}/".encode()
        self._single_use: set[bytes] = set()

    def single_use_address(self) -> str:
        """It leads to the page once. Other users can read a browser's command line."""
        self._single_use.add((path := f"/{token_urlsafe(24)}").encode())
        return f"http://{self._host}{path}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        response = await self._respond(Request(scope, receive))
        response.headers.update(_HEADERS)
        await response(scope, receive, send)

    async def _respond(self, request: Request) -> Response:
        own, headers, path = f"http://{self._host}", request.headers, request.scope["raw_path"]
        local = headers.get("host") == self._host and headers.get("origin", own) == own
        if local and path in self._single_use:
            self._single_use.remove(path)
            return RedirectResponse(self._path.decode(), 303)
        if not (local and compare_digest(path, self._path)):
            return PlainTextResponse("Use the address that `fcakit open` printed.", 403)
        if request.method == "GET":
            styles = "".join(path.read_text("utf-8") for path in (STYLE, _PAGE / "workbench.css"))
            parts = {"style": styles, "script": inlined(_PAGE / "workbench.js")}
            return HTMLResponse(html.render(__package__, "page/workbench.html", **parts))
        try:
            action = (arguments := await request.json()).pop("action")
        except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
            return PlainTextResponse("A request is a JSON object with an action.", 400)
        job = RequestThread(self._session, str(action), arguments)
        return StreamingResponse(job.lines(), media_type="application/x-ndjson")


class Cancelled(BaseException):
    """Ends a job that nobody waits for. Like Ctrl-C, it passes the library's handlers."""


class RequestThread:
    """A request on a thread of its own. The page cancels it by closing the connection."""

    def __init__(self, session: Session, action: str, arguments: Json) -> None:
        self._request = session, action, arguments
        self._progress: Json = {"share": None, "text": ""}
        self._cancelled = False
        self._outcome: Future[str] = Future()

    async def lines(self) -> AsyncIterator[str]:
        """Lines of JSON: the progress while it lasts, and then an answer or an error."""
        outcome = asyncio.wrap_future(self._outcome)
        threading.Thread(target=self._run, name="fcakit", daemon=True).start()
        try:
            while not (await asyncio.wait([outcome], timeout=_BEAT))[0]:
                yield _line(progress=self._progress)
            yield outcome.result()
        finally:
            self._cancelled = True

    def _watch(self, bar: Bar) -> None:
        if self._cancelled:
            raise Cancelled
        self._progress = {"share": bar.share and float(bar.share), "text": bar.text}

    def _run(self) -> None:
        watcher.set(self._watch)
        session, action, arguments = self._request
        try:
            line = _line(answer=session.answer(action, arguments))
        except Cancelled:
            line = ""
        except (FcakitError, OSError) as error:
            line = _line(error=str(error))
        except Exception as error:  # the work is unsaved, so the server must go on
            logging.getLogger("fcakit").debug("%s failed", action, exc_info=True)
            line = _line(error=f"{action} failed: {error!r}")
        self._outcome.set_result(line)


def _line(**content: Any) -> str:
    return json.dumps(content, allow_nan=False) + "\n"
