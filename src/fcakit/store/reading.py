"""Opening a store."""

from pathlib import Path
from typing import Any

from fcakit.core.concepts import Concepts
from fcakit.core.errors import StoreError
from fcakit.core.orientation import Orientation
from fcakit.core.support.display import plural
from fcakit.core.support.files import File
from fcakit.store.context import checked_context, open_context
from fcakit.store.layout import CONTEXT, Manifest, Survey, damaged
from fcakit.store.parts import PartFile


class Store(Concepts):
    """The `Concepts` of a complete store. They stay on disk, and are read as they are needed.

    :param path: the store's folder.

    >>> _ = fcakit.write_store(fcakit.read("examples/animals.csv"), "often.fca", min_support=4)
    >>> store = fcakit.Store("often.fca")
    >>> len(store), store.min_support
    (5, 4)
    """

    path: Path
    """Its folder."""
    min_support: int
    """The support that they were mined with."""

    _from_the_top = True

    def __init__(self, path: File) -> None:
        self.path, manifest = Path(path).absolute(), Manifest.read(Path(path))
        survey = Survey.of(Path(path), manifest, thorough=False)
        if survey.faults:
            raise damaged(survey.faults[0])
        if not survey.complete:
            raise StoreError(
                f"{path} is incomplete, with {plural(survey.concepts, 'concept')} so far; "
                "the command that began it goes on from there"
            )
        context = open_context(Path(path), manifest)
        folder, orientation = survey.folder.absolute(), Orientation(context, manifest.order)
        files = (PartFile(folder, part, orientation) for part in survey.parts)
        super().__init__(context, manifest.order, [b for file in files for b in file.blocks()])
        self.min_support = manifest.min_support

    def __reduce__(self) -> tuple[Any, ...]:
        return Store, (self.path,)


def open_store(path: File) -> Store:
    """Open a store that `write_store` has finished.

    :param path: its folder.
    :return: its concepts, which stay on disk.
    :raises StoreError: if the store is incomplete, or as soon as a damaged part is read.

    >>> _ = fcakit.write_store(fcakit.read("examples/animals.csv"), "all.fca")
    >>> fcakit.open_store("all.fca").find("has feathers").support
    3
    """
    return Store(path)


def describe_store(path: File) -> dict[str, Any]:
    """Check every byte of a store in any state, and change nothing.

    :param path: its folder.
    :return: the facts that ``fcakit info --json`` prints. ``damaged`` lists the faults.

    >>> _ = fcakit.write_store(fcakit.read("examples/animals.csv"), "all.fca")
    >>> facts = fcakit.describe_store("all.fca")
    >>> facts["concepts"], facts["complete"], facts["damaged"]
    (23, True, [])
    """
    manifest = Manifest.read(folder := Path(path))
    survey, context = Survey.of(folder, manifest, thorough=True), checked_context(folder, manifest)
    lost = [f"{folder / CONTEXT} is missing or damaged"] * (context is None)
    return {
        "format": "store",
        "version": manifest.version,
        "objects": context and context.shape[0],
        "attributes": len(manifest.attributes),
        "crosses": context and context.crosses,
        "min_support": manifest.min_support,
        "concepts": survey.concepts,
        "parts": sum(bool(part.file) for part in survey.parts),
        "bytes": sum(part.size for part in survey.parts),
        "complete": survey.complete and context is not None,
        "damaged": survey.faults + lost,
    }
