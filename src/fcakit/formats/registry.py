"""Finding the formats that the modules of three folders declare."""

from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from fcakit.core.errors import InputError
from fcakit.formats.format import Format

SIGNED = "contexts", "datasets"  # rows of cells have no signature, and take longer to import


def formats(folders: tuple[str, ...] = (*SIGNED, "layouts")) -> Iterator[Format]:
    """The formats. A module is imported only when the search gets to it."""
    for folder in folders:
        for module in _modules(f"fcakit.formats.{folder}"):
            yield from _declared(module)


@cache
def _modules(package: str) -> list[str]:
    found = iter_modules(import_module(package).__path__)
    return [f"{package}.{module.name}" for module in found if not module.name.startswith("_")]


@cache
def _declared(module: str) -> list[Format]:
    return [value for value in vars(import_module(module)).values() if isinstance(value, Format)]


def format_named(name: str) -> Format:
    if found := next((format for format in formats() if format.name == name), None):
        return found
    names = ", ".join(format.name for format in formats())
    raise InputError(f"there is no format {name!r}; the formats are {names}")


def format_ending(suffix: str) -> Format | None:
    return next((format for format in formats() if suffix in format.endings), None)
