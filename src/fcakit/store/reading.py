"""Opening a store."""

import os
from pathlib import Path
from typing import Any

from fcakit.core.concepts import Concepts
from fcakit.core.errors import StoreError
from fcakit.store.layout import CONTEXT, VERSION, Manifest, Survey, read_context
from fcakit.store.parts import PartFile, damaged


class Store(Concepts):
    """The `Concepts` of a complete store. They stay on disk, and are read as they are needed."""

    path: Path
    min_support: int
    """The support that they were mined with."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).absolute()
        manifest, survey = Manifest.read(Path(path)), Survey.of(Path(path), thorough=False)
        if survey.faults:
            raise damaged(survey.faults[0])
        if not survey.complete:
            raise StoreError(
                f"{path} is incomplete, with {survey.concepts:,} concepts so far; "
                "the command that began it goes on from there"
            )
        if (context := read_context(self.path, manifest)) is None:
            raise damaged(f"{Path(path, CONTEXT)} is damaged")
        folder = survey.folder.absolute()
        files = (PartFile(folder, part, context, manifest.order) for part in survey.parts)
        super().__init__(context, manifest.order, [b for file in files for b in file.blocks()])
        self.min_support = manifest.min_support

    def __reduce__(self) -> tuple[Any, ...]:
        return Store, (self.path,)


def open_store(path: str | os.PathLike[str]) -> Store:
    """The concepts of a store, with the interface of `Concepts`.

    :raises StoreError: if the store is incomplete, or as soon as a damaged part is read.
    """
    return Store(path)


def describe(path: Path) -> dict[str, Any]:
    """Facts about a store in any state. This checks every byte of it."""
    manifest, survey = Manifest.read(path), Survey.of(path, thorough=True)
    context = read_context(path, manifest)
    return {
        "format": "store",
        "version": VERSION,
        "objects": context and context.shape[0],
        "attributes": len(manifest.attributes),
        "crosses": context and context.crosses,
        "min_support": manifest.min_support,
        "concepts": survey.concepts,
        "parts": sum(bool(part.file) for part in survey.parts),
        "bytes": sum(part.size for part in survey.parts),
        "complete": survey.complete and context is not None,
        "damaged": survey.faults + [f"{path / CONTEXT} is missing or damaged"] * (context is None),
    }
