"""The FILE argument, and the options that say how to read it."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click


def reads_context(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the FILE argument and the reading options, and pass it ``context``."""

    @click.argument("file")
    @wraps(command)
    def run(file: str, **others: Any) -> None:
        from fcakit.formats.api import read

        command(context=read(file), **others)

    return run
