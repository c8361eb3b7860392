"""What every command has in common: help in sections, and no output that replaces an input."""

import os
import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from stat import S_ISREG
from typing import Any

import click

OUTPUT = click.Path(allow_dash=True, path_type=Path)
"""The type of each parameter that names something to write."""
objections: list[Callable[[], str]] = []
"""Each is asked before Ctrl-C ends the command, and may give a reason to go on."""
_FILES = "file", "files", "more", "saved"


class _Sectioned(click.Option):
    def __init__(self, *arguments: Any, section: str, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self.section = section


def section(title: str) -> Callable[..., Any]:
    """Like ``click.option``, for options that the help lists under a title of their own."""
    return partial(click.option, cls=_Sectioned, section=title)


class _Command(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Options": []}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (record := parameter.get_help_record(ctx)):
                sections.setdefault(getattr(parameter, "section", "Options"), []).append(record)
        for title, records in sections.items():
            with formatter.section(title):
                formatter.write_dl(records)

    def invoke(self, ctx: click.Context) -> Any:
        inputs = [
            value
            for p in self.params
            if p.type is not OUTPUT and (p.metavar in ("FILE", "RULES") or p.name in _FILES)
            for value in _each(ctx.params[str(p.name)])
        ]
        if "" in inputs:  # as from a shell variable that is not set
            raise click.UsageError("the name of a file is empty")
        if inputs.count("-") > 1:
            raise click.UsageError("standard input can be read only once")
        files = ("/dev/stdin" if name == "-" else name for name in inputs)
        if lost := next((name for name in files if _is_open_as(sys.stdout, name)), None):
            raise click.UsageError(f"standard output leads to {lost}, which is the input")
        for parameter in self.params:
            if parameter.type is OUTPUT:
                output = ctx.params[str(parameter.name)]
                if output == Path("-") and isinstance(parameter, click.Option):
                    raise click.BadParameter("this needs a file's name, not -", ctx, parameter)
                others = (value for name, value in ctx.params.items() if name != parameter.name)
                spare(output, (value for other in others for value in _each(other)))
        return super().invoke(ctx)


def _each(value: object) -> tuple[object, ...]:
    return value if isinstance(value, tuple) else (value,)


def command(summary: str) -> Callable[[Callable[..., None]], click.Command]:
    return click.command(cls=_Command, short_help=summary)


def spare(output: Path | None, arguments: Iterable[object]) -> None:
    """Refuse to write over a file that another argument names, or a text in a folder it names."""
    if output is None or output == Path("-") or (output.exists() and not output.is_file()):
        return
    target = output.resolve()
    for argument in arguments:
        if isinstance(argument, Path):
            lost = argument.resolve() in (target, *target.parents)  # a store is a folder
        elif argument == "-":
            lost = _is_open_as(sys.stdin, target)
        elif isinstance(argument, str) and output.exists():
            lost = _holds(argument, target) or _holds(argument.partition("=@")[2], target)
        else:
            continue
        if lost:
            raise click.UsageError(f"{output} is needed for something else, and would be lost")


def _is_open_as(stream: Any, name: Any) -> bool:
    """Whether the shell has connected a standard stream to the plain file of this name."""
    try:
        status = os.fstat(stream.fileno())
        return S_ISREG(status.st_mode) and os.path.samestat(status, Path(name).stat())
    except (AttributeError, OSError, TypeError, ValueError):  # no such stream, or no such file
        return False


def _holds(name: str, target: Path) -> bool:
    from os.path import isdir, isfile  # unlike Path's methods, they take any text

    if isdir(name) and Path(name).resolve() in target.parents:  # noqa: PTH112
        from fcakit.formats.corpora.folder import is_text

        return is_text(target)
    return isfile(name) and target.samefile(name)  # noqa: PTH113
