"""`open_workbench`, and the running server that it gives."""

import secrets
import socket
import threading
import webbrowser
from collections.abc import Mapping
from os import PathLike
from typing import Any, Self, Unpack

import uvicorn

from fcakit.core.constructions.base import require_context
from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.inputs.arguments import whole
from fcakit.core.support.files import File
from fcakit.formats.api import Hints
from fcakit.scaling.fitted import Scales, Scaling
from fcakit.workbench.saved import opened
from fcakit.workbench.server import Application
from fcakit.workbench.session import Session

_HOST = "127.0.0.1"


class Workbench:
    """A running workbench. It comes from `open_workbench`, and is not made by hand.

    As a context manager, it closes at the end of the block.

    >>> with fcakit.open_workbench("examples/animals.csv", browser=False) as workbench:
    ...     workbench.context
    <Context: 7 objects × 6 attributes, 23 crosses>
    """

    address: str
    """The page's address. Whoever has it, on this machine, can read and change the work."""

    def __init__(self, session: Session, port: int) -> None:
        try:
            listener = socket.create_server((_HOST, port))
        except OSError as error:
            raise InputError(f"cannot listen on port {port}: {error.strerror}") from None
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        host, token = f"{_HOST}:{listener.getsockname()[1]}", secrets.token_urlsafe(24)
        self.address, self._session = f"http://{host}/{token}/", session
        self._application = Application(session, host, token)
        self._objected = session.saved
        config = uvicorn.Config(
            self._application,
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            timeout_graceful_shutdown=1,
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()

    @property
    def context(self) -> Context:
        """The context as it now is in the page."""
        return self._session.work.context

    def wait(self) -> None:
        """Keep a script running until Ctrl-C, or until another thread calls `close`.

        >>> workbench = fcakit.open_workbench(browser=False)
        >>> workbench.close()
        >>> workbench.wait()
        """
        while self._thread.is_alive():
            self._thread.join(0.2)  # Windows delivers no signal to an endless wait

    def close(self) -> None:
        """Stop the server. Nothing is saved.

        >>> fcakit.open_workbench(browser=False).close()
        """
        self._server.should_exit = True
        self.wait()

    def _objection(self) -> str:
        """Why not to stop yet. It is said once for each state of the work."""
        if (work := self._session.work) in (self._session.saved, self._objected):
            return ""
        self._objected = work
        return "The page has unsaved work. Press Save there, or Ctrl-C again to drop it."

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Workbench at {self.address}>"


def open_workbench(
    source: File | Context | None = None,
    format: str | None = None,
    *,
    port: int = 0,
    browser: bool = True,
    scales: Scales | Scaling | None = None,
    texts: Mapping[str, Any] | None = None,
    **hints: Unpack[Hints],
) -> Workbench:
    """Serve a page on this machine, for browsing, scaling, editing and exploring a context.

    :param source: a file as in `read`, saved work, or a context. By default, an empty context.
    :param format: as in `read`.
    :param port: the port on 127.0.0.1; by default, any free one.
    :param browser: whether to open the page in the default browser.
    :param scales: as in `read`. They take the place of those in the saved work.
    :param texts: as in `read`.
    :param hints: the other keyword arguments of `read`.
    :return: the workbench, which runs in the background until it is closed or Python ends.

    >>> with fcakit.open_workbench("examples/hikes.csv", browser=False) as workbench:
    ...     workbench.address
    'http://127.0.0.1:...'
    """
    port = whole("port", port, 0, 65535)
    if not (source is None or isinstance(source, str | PathLike)):
        require_context(source)
    reading = {"format": format, "scales": scales, "texts": texts, **hints}
    workbench = Workbench(Session(*opened(source, reading)), port)
    if browser:  # on a thread, since a browser in the terminal would not return
        address = workbench._application.single_use_address()
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    return workbench
