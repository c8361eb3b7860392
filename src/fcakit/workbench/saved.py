"""Opening a file, and saving the work in a file beside it. The original is never written."""

import json
from dataclasses import replace
from hashlib import sha256
from itertools import accumulate, count
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.sets import Sets
from fcakit.core.support.envelope import Envelope
from fcakit.core.support.files import File, replacing
from fcakit.formats.api import source_of
from fcakit.formats.layouts.table import scaled
from fcakit.formats.reading import content_of
from fcakit.workbench.work import WorkState, arrange, empty_context, rescale

ENVELOPE = Envelope("workbench", 1)
_ENDING = ".workbench.json"


class Document(NamedTuple):
    name: str
    path: Path
    """Where the work is saved."""
    original: Context | None
    """As its file has it; None if the saved work is all that there is."""
    notes: list[str]

    def save(self, work: WorkState) -> None:
        """The context is held only if no other file has it."""
        content: dict[str, Any] = {"places": work.places, "accepted": work.accepted}
        if work.scaling:
            content["scales"] = work.scales
        elif (context := work.context) != self.original:
            content["context"] = _fields(context)
            content["original"] = self.original and _fingerprint(self.original)
        ENVELOPE.require_replaceable(self.path)
        with replacing(self.path) as file:
            file.write(json.dumps(ENVELOPE.wrap(content), ensure_ascii=False).encode() + b"\n")


def opened(source: File | Context | None, reading: dict[str, Any]) -> tuple[Document, WorkState]:
    if source is None or isinstance(source, Context):
        return _untitled([]), WorkState(source or empty_context())
    path = Path(source).absolute()
    if ENVELOPE.recognises(path):
        document = Document(path.name.removesuffix(_ENDING), path, None, [])
        return document, _restored(document, None, True)
    work, notes = _read(source, **reading)
    if not (path.is_file() or path.is_dir()):  # a pipe, which cannot be read again
        return _untitled(notes), WorkState(work.context)
    path = path.resolve() if path.name == ".." else path
    sheet = f".{quote(str(reading['sheet']), ' ')}" if reading.get("sheet") else ""
    document = Document(path.name, path.with_name(path.name + sheet + _ENDING), work.context, notes)
    if ENVELOPE.recognises(document.path):
        work = _restored(document, work, not reading.get("scales"))
        notes.append(f"this goes on from the work saved in {document.path.name}")
    return document, work


def _untitled(notes: list[str]) -> Document:
    paths = (Path(f"untitled{f'-{k}' * (k > 1)}{_ENDING}").absolute() for k in count(1))
    path = next(path for path in paths if not path.exists())
    return Document(path.name.removesuffix(_ENDING), path, None, notes)


def _read(
    path: File, format: str | None = None, scales: Any = None, texts: Any = None, **hints: Any
) -> tuple[WorkState, list[str]]:
    source = source_of(path, hints, scales, texts)  # type: ignore[arg-type]
    content, _ = content_of(source, format)
    if isinstance(content, Context):
        return WorkState(content), source.notes
    context, scaling, layout = scaled(content, source)
    return WorkState(context) if layout == "cross" else WorkState(
        context, content, scaling
    ), source.notes


def _restored(document: Document, work: WorkState | None, with_scales: bool) -> WorkState:
    path = document.path
    try:
        saved = json.loads(path.read_bytes())
        with ENVELOPE.opened(saved):
            outdated = (
                work and "context" in saved and saved["original"] != _fingerprint(work.context)
            )
            if "context" in saved:
                work = WorkState(_context(**saved["context"]))
            elif work and work.table is not None and saved.get("scales") and with_scales:
                work = rescale(work, saved["scales"])
            if work:
                accepted = tuple((list(left), list(right)) for left, right in saved["accepted"])
                work = replace(arrange(work, saved["places"]), accepted=accepted)
                work = work.with_context(work.context)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {error}; move it away to start anew") from None
    if work is None:
        raise InputError(f"{path} holds no context of its own; open {document.name}")
    if outdated:
        raise InputError(
            f"{path} holds edits to another version of {document.name}; open that file for the "
            "edited context, or move it away to start anew"
        )
    return work


def _fields(context: Context) -> dict[str, Any]:
    rows = [row.tolist() for row in context._rows]
    return {"objects": context.objects, "attributes": context.attributes, "rows": rows}


def _context(objects: list[str], attributes: list[str], rows: list[list[int]]) -> Context:
    offsets, members = [0, *accumulate(map(len, rows))], [m for row in rows for m in row]
    return Context(Sets.checked(offsets, members, len(attributes)), objects, attributes)


def _fingerprint(context: Context) -> str:
    return sha256(json.dumps(_fields(context)).encode()).hexdigest()
