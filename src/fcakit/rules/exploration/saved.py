"""A saved exploration: JSON with a line for each example and implication."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from fcakit.core.errors import InputError
from fcakit.core.support.envelope import Envelope
from fcakit.core.support.files import File, replacing
from fcakit.formats.source import Source, naming
from fcakit.rules.exploration.examples import Example
from fcakit.rules.implication import Implication
from fcakit.rules.text.reading import names_in, sides_of

EXPLORATION = Envelope("exploration", 2)

_json = json.JSONEncoder(ensure_ascii=False).encode


ExpertAnswer = Implication | Example


class Transcript(NamedTuple):
    """How an exploration began, and its answers so far."""

    attributes: tuple[str, ...]
    examples: Iterable[Example]
    background: Iterable[Implication]
    answers: Iterable[ExpertAnswer]

    def save(self, path: File) -> None:
        EXPLORATION.require_replaceable(path)
        with replacing(path) as file:
            file.writelines(text.encode(errors="backslashreplace") for text in self._texts())

    def _texts(self) -> Iterator[str]:
        head = EXPLORATION.wrap({"attributes": self.attributes})
        yield "{" + ",\n ".join(f'"{key}": {_json(value)}' for key, value in head.items())
        for key in self._fields[1:]:
            yield f',\n "{key}": ['
            for k, entry in enumerate(getattr(self, key)):
                yield f"{',' * (k > 0)}\n  {_json(_record(entry))}"
            yield "]"
        yield "}\n"


@contextmanager
def opened(path: File) -> Iterator[Transcript]:
    """What a file holds. An error within the block counts as damage to the file."""
    with naming(source := Source(path)):
        try:
            saved = json.loads(source.text.decode())
        except (ValueError, RecursionError) as error:
            raise InputError(f"this is no saved exploration, or a damaged one ({error})") from None
        with EXPLORATION.opened(saved) as version:
            transcript = Transcript(
                tuple(names_in(saved["attributes"])),
                list(map(_example, saved["examples"])),
                list(map(_rule, saved["background"])),
                [
                    _example(entry) if "object" in entry else _rule(entry)
                    for entry in saved["answers"]
                ],
            )
            yield _from_version_1(transcript) if version == 1 else transcript


def _from_version_1(old: Transcript) -> Transcript:
    """There ⊥ meant all attributes, so a first example with them all could stand beside it."""
    if not any(set(example.attributes) >= set(old.attributes) for example in old.examples):
        return old
    rules = [
        Implication(rule.premise, old.attributes) if rule.contradictory else rule
        for rule in old.background
    ]
    return old._replace(background=rules)


def _record(entry: ExpertAnswer) -> dict[str, Any]:
    if isinstance(entry, Example):
        unknown = {"unknown": entry.unknown} if entry.unknown else {}
        return {"object": entry.name, "attributes": entry.attributes, **unknown}
    conclusion = None if entry.contradictory else entry.conclusion
    return {"premise": entry.premise, "conclusion": conclusion}


def _example(entry: Any) -> Example:
    attributes, unknown = names_in(entry["attributes"]), names_in(entry.get("unknown", []))
    return Example(str(entry["object"]), tuple(attributes), tuple(unknown))


def _rule(entry: Any) -> Implication:
    premise, conclusion = sides_of(entry)
    return Implication(premise, conclusion or (), None, conclusion is None)
