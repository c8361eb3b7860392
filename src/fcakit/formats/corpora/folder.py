"""A folder of texts, in which each subfolder is a class."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.support.display import visible
from fcakit.core.support.files import File
from fcakit.formats.corpora.corpus import Corpus, FileTexts
from fcakit.formats.corpora.documents import Annotation, check_annotation, text_of_file
from fcakit.formats.limits import MAX_BYTES
from fcakit.formats.source import STORE_MANIFEST, Source, naming, remark, suffix_of

TABLE_ENDINGS = {".csv", ".tsv", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".parquet"}

_OTHERS = TABLE_ENDINGS | {
    *(".json", ".model", ".zip", ".py", ".ipynb", ".bak", ".lnk", ".css", ".js"),
    *(".xsl", ".xslt", ".xsd", ".dtd", ".rng", ".rnc"),
    *(".png", ".jpg", ".jpeg", ".gif", ".svg", ".tif", ".tiff", ".mp3", ".wav", ".mp4"),
}
_ABOUT = {"readme", "license", "licence", "copying"}
_SYSTEM = {"thumbs.db", "desktop.ini", "__macosx", "__pycache__"}
_OWN_PAGE = b'<meta name="generator" content="fcakit'
# Of one text in several formats, the first of these is read.
_BEST_FIRST = [".txt", ".conllu", ".xml", ".fb2", ".docx", ".html", ".htm", ".pdf"]
_SHOWN = 3


def read_texts(
    folder: File, *, encoding: str | None = None, annotation: Annotation = "forms"
) -> Corpus:
    """Read the texts in a folder and all its subfolders.

    A text is plain, or TEI or other XML, HTML, FB2, ``.docx``, PDF or CoNLL-U. A file that
    cannot be read is left out, with a remark.

    :param folder: its path.
    :param encoding: that of every text. By default it is found for each file.
    :param annotation: what to read of CoNLL-U: ``"forms"``, ``"lemmas"`` or ``"pos"``.
    :return: the texts, their paths within the folder, and their subfolders as classes.

    >>> fcakit.read_texts("examples/texts/genres")
    <Corpus: 7 chronicle, 7 epic, 7 fable>
    """
    source = Source(folder, encoding=encoding)
    with naming(source):
        corpus = _corpus_of(source, annotation)
    remark(source)
    return corpus


def read_text(path: File, *, encoding: str | None = None, annotation: Annotation = "forms") -> str:
    """The text in one file."""
    source = Source(path, encoding=encoding)
    check_annotation(annotation)
    with naming(source):
        text = text_of_file(source, annotation)
    remark(source)
    return text


def read(source: Source) -> Context:
    from fcakit.scaling.texts.api import scale_texts

    options = dict(source.texts or {})
    corpus = _corpus_of(source, options.pop("annotation", "forms"))
    return scale_texts(corpus.by_name(), **options)


def texts_of_files(
    paths: Mapping[str, Path], holder: Source, annotation: Annotation
) -> tuple[FileTexts, dict[str, str]]:
    """The texts by name, and the error for each of the others. Remarks go to the `holder`."""
    from fcakit.scaling.texts.spelling import mixed_words

    check_annotation(annotation)
    texts, errors, size = FileTexts(), {}, 0
    notes, mixed = defaultdict(list), []
    for name, path in paths.items():
        source = Source(path, encoding=holder.encoding)
        try:
            with naming(Source(name)):
                texts[name] = text_of_file(source, annotation)
        except (InputError, OSError) as error:
            errors[name] = f"{name}: {error.strerror}" if isinstance(error, OSError) else str(error)
            continue
        for note in source.notes:
            notes[note].append(name)
        if word := next(mixed_words(texts[name]), None):
            mixed.append(f"{name} ({word})")
        if (size := size + max(len(source.data), len(texts[name]))) > MAX_BYTES:
            raise InputError(f"the texts hold more than {MAX_BYTES >> 30} GiB, which is the limit")
    reasons = defaultdict(list)
    for name, message in errors.items():
        reasons[message.removeprefix(name)].append(name)
    holder.notes += [f"left out {some(names)}{reason}" for reason, names in reasons.items()]
    holder.notes += [f"{some(names)}: {note}" for note, names in notes.items()]
    if mixed:
        holder.notes.append(f"Latin letters in Cyrillic words count as Cyrillic: {some(mixed)}")
    return texts, errors


def _corpus_of(folder: Source, annotation: Annotation) -> Corpus:
    root = Path(folder.path)
    if (root / STORE_MANIFEST).exists():
        raise InputError("this is a store of concepts, which `fcakit search` and open_store read")
    paths = dict(_files(root, "", set()))
    wanted = {name: path for name, path in paths.items() if is_text(path)}
    others = [name for name in paths if name not in wanted]
    copies = _copies(wanted, annotation)
    wanted = {name: path for name, path in wanted.items() if name not in copies}
    texts, errors = texts_of_files(wanted, folder, annotation)
    labels = [_label(name) for name in texts]
    # A whole class must not vanish.
    empty = {_label(name) for name in paths} - {None, *labels} if texts else {None}
    if empty:
        label = min(empty, key=str)
        lost = [name for name in paths if label in (None, _label(name))]
        why = next((f": {errors[n]}" for n in lost if n in errors), f", only {some(lost)}")
        raise InputError(f"{label or 'the folder'} holds no readable text" + why * bool(lost))
    if others:
        folder.notes.append(f"left out what is no text, or is about them: {some(others)}")
    if copies:
        folder.notes.append(f"left out other formats of the same texts: {some(copies)}")
    return Corpus(list(texts), list(texts.values()), labels)


def _label(name: str) -> str | None:
    return name.partition("/")[0] if "/" in name else None


def _copies(names: Iterable[str], annotation: Annotation) -> dict[str, None]:
    """The files that differ from a better one only in their format."""
    endings = _BEST_FIRST if annotation == "forms" else [".conllu", *_BEST_FIRST]
    formats = defaultdict(list)
    for name in names:
        stem, dot, ending = name.rpartition(".")
        if (ending := dot + ending.lower()) in endings:
            formats[stem].append((endings.index(ending), name))
    return dict.fromkeys(name for found in formats.values() for _, name in sorted(found)[1:])


def is_text(path: Path) -> bool:
    """Whether a file in a folder is meant as one of its texts."""
    if (suffix := suffix_of(path)) == ".html" and os.access(path, os.R_OK):
        with path.open("rb") as file:
            if _OWN_PAGE in file.read(1000):  # a report that was saved among the texts
                return False
    is_other = suffix in _OTHERS and not path.name.lower().endswith(".fb2.zip")
    return not is_other and path.stem.lower() not in _ABOUT


def some(names: Iterable[str]) -> str:
    """The first few names, and how many more there are."""
    names = list(names)
    more = f" and {len(names) - _SHOWN:,} more" if len(names) > _SHOWN else ""
    return ", ".join(map(visible, names[:_SHOWN])) + more


def _files(folder: Path, prefix: str, seen: set[Path]) -> Iterator[tuple[str, Path]]:
    """Each file's name within the first folder, and its path."""
    seen.add(folder.resolve())  # a link may lead back to a folder above
    with os.scandir(folder) as found:
        entries = sorted(((_spelled(e.name), e) for e in found), key=lambda pair: pair[0])
    for name, entry in entries:
        if name.startswith((".", "~$")) or name.endswith("~") or name.lower() in _SYSTEM:
            continue
        path = folder / entry.name
        if entry.is_dir():
            # A browser saves the parts of page.html in page_files.
            page = entry.name.removesuffix("_files")
            saved = page != entry.name and any(
                (folder / (page + e)).exists() for e in (".html", ".htm")
            )
            if not saved and path.resolve() not in seen:
                yield from _files(path, f"{prefix}{name}/", seen)
        elif entry.is_file() or not path.exists():  # a broken link is reported; a pipe is not read
            yield prefix + name, path


def _spelled(name: str) -> str:
    """macOS decomposes the letters of a name, and an old archive leaves bytes that are no UTF-8."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="backslashreplace"))
