"""Attribute exploration (Ganter 1984), with background implications (Stumme 1996).

The questions are the canonical basis of the examples so far, in lectic order. A counterexample
leaves the accepted ones as they are, so the search goes on from where it stands.

The search takes only complete rows. An example with unknown attributes narrows its questions
instead, and each intent that is settled in that way becomes a row of the search alone.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Self

from fcakit.core.context import Context
from fcakit.core.errors import InputError
from fcakit.core.labels import Names
from fcakit.core.sets import Sets, joined
from fcakit.core.support.display import plural
from fcakit.core.support.files import File
from fcakit.rules.exploration.examples import Example, conflict, inferred, narrowed, refutes
from fcakit.rules.exploration.inquiry import Inquiry
from fcakit.rules.exploration.saved import ExpertAnswer, Transcript, opened
from fcakit.rules.implication import Implication, SomeImplications
from fcakit.rules.implications import Implications
from fcakit.rules.text.notation import listed


class Exploration:
    """An exploration that is answered one question at a time.

    :param start: the attributes, or a context of first examples.
    :param background: implications that are known, and so are not asked.
    :param force: go on even if the examples have too many concepts to come to an end.

    >>> fcakit.Exploration(fcakit.read("examples/animals.csv")).question
    <Implication: has feathers → lays eggs (3 objects)>
    """

    background: Implications
    """The implications that were known from the start."""

    _answers: list[ExpertAnswer]
    _known: list[Implication]  # the background, and then the accepted ones
    _accepted: set[Implication]
    _examples: Context  # those that were given with nothing unknown
    _partial: dict[str, Example]  # the others, with what has been inferred
    _inquiry: Inquiry | None
    _question: Implication | None

    def __init__(
        self,
        start: Context | Iterable[object],
        background: SomeImplications = (),
        *,
        force: bool = False,
    ) -> None:
        if not isinstance(start, Context):
            # A frame would pass for the names of its columns, and its examples would be lost.
            whole = isinstance(start, str) or len(getattr(start, "shape", ())) > 1
            if whole or hasattr(start, "context") or not isinstance(start, Iterable):
                kind = type(start).__name__
                raise InputError(f"expected a list of attributes or a Context, not {kind}")
            names = list(map(str, start))
            if twice := [name for k, name in enumerate(names) if name in names[:k]]:
                raise InputError(f"the attribute {twice[0]!r} is named twice")
            start = Context(Sets.from_lists([], len(names)), [], names)
        self._start, self._force = start, force
        self.background = Implications(background, start.attributes)
        self.background._require_valid(start)
        self._restart([])

    @property
    def attributes(self) -> tuple[str, ...]:
        """The attributes that are explored."""
        return self._start.attributes

    @property
    def examples(self) -> Context:
        """The first examples and the counterexamples so far, but not the `partial_examples`."""
        decided = [example for example in self._partial.values() if not example.unknown]
        return self._extended(self._examples, decided) if decided else self._examples

    @property
    def partial_examples(self) -> dict[str, tuple[tuple[str, ...], tuple[str, ...]]]:
        """For each counterexample that the implications do not complete: the attributes that it
        has, and those that are still unknown."""
        return {name: (has, unknown) for name, has, unknown in self._partial.values() if unknown}

    @property
    def accepted(self) -> Implications:
        """The implications accepted so far. In the end they are the canonical basis of the
        domain, or the least that it takes to complete the background."""
        return Implications(self._known[len(self.background) :], self.attributes)

    @property
    def answers(self) -> int:
        """The number of questions answered."""
        return len(self._answers)

    @property
    def question(self) -> Implication | None:
        """The implication to accept or reject, or None at the end. Its support is among the
        examples, which all obey it."""
        if self._question is None:
            inquiry, self._inquiry = self._inquiry, None  # one that is interrupted is of no use
            inquiry = inquiry or Inquiry(self._examples, self.background, self._force)
            self._question, self._inquiry = self._search(inquiry), inquiry
        return self._question

    def accept(self) -> None:
        """Confirm that the question holds for every object.

        :raises InputError: if an example would then contradict some implication, whatever its
            unknown attributes are. Nothing changes then.

        >>> exploration = fcakit.Exploration(fcakit.read("examples/animals.csv"))
        >>> exploration.accept()
        >>> exploration.accepted[0]
        <Implication: has feathers → lays eggs>
        """
        question = self._asked()
        rule = Implication(question.premise, question.conclusion, None, question.contradictory)
        for example in self._partial.values():
            if (k := conflict(example, rules := [*self._known, rule])) is not None:
                raise InputError(f"then {example.name!r} would contradict {rules[k]}")
        self._answers.append(rule)
        self._known.append(rule)
        self._accepted.add(rule)
        self._infer()

    def reject(self, name: object, attributes: Names, unknown: Names = ()) -> None:
        """Refute the question by an object. Any that has the premise refutes ⊥.

        :param name: a new name, or that of one of the `partial_examples` to say more about.
        :param attributes: the attributes that the object has.
        :param unknown: those that it may have or lack. It lacks all others.
        :raises InputError: if the object obeys the question, or contradicts an accepted or
            background implication. Nothing changes then.

        >>> exploration = fcakit.Exploration(fcakit.read("examples/animals.csv"))
        >>> exploration.reject("rooster", ["has feathers"])
        >>> exploration.examples.objects[-1]
        'rooster'
        """
        question, example = self._asked(), self._example(name, attributes, unknown)
        example = self._merged(example)
        k = conflict(example, self._known)
        fuller = inferred(example, self._known, self.attributes) if k is None else example
        if not refutes(fuller, question):
            raise InputError(f"{example.name!r} is no counterexample: {_excuse(fuller, question)}")
        if k is not None:
            kind = "background" if k < len(self.background) else "accepted"
            raise InputError(
                f"{example.name!r} contradicts the {kind} implication {self._known[k]}"
            )
        if example.name in self._partial:
            self._restart([*self._answers, example])
            return
        self._answers.append(example)
        if example.unknown:
            self._partial[example.name] = example
        else:
            self._examples = self._extended(self._examples, [example])
            if self._inquiry:
                self._inquiry.add(self._start._attribute_labels.one_set(example.attributes))
        self._infer()

    def undo(self) -> None:
        """Take back the last answer.

        >>> exploration = fcakit.Exploration(fcakit.read("examples/animals.csv"))
        >>> exploration.accept()
        >>> exploration.undo()
        >>> exploration.answers
        0
        """
        if not self._answers:
            raise InputError("there is no answer to take back")
        self._restart(self._answers[:-1])

    def save(self, path: File) -> None:
        """Write everything as JSON, whole or not at all.

        :param path: a new file, or a saved exploration to replace.

        >>> fcakit.Exploration(["even", "odd"]).save("numbers.json")
        """
        start = self._start
        first = map(Example, start.objects, start._attribute_labels.of_each(start._rows))
        Transcript(self.attributes, first, self.background, self._answers).save(path)

    @classmethod
    def load(cls, path: File, *, force: bool = False) -> Self:
        """Read what `save` wrote.

        :param path: the file.
        :param force: as for a new exploration.
        :return: the exploration, at the question where it stood.

        >>> fcakit.Exploration(["even", "odd"]).save("numbers.json")
        >>> fcakit.Exploration.load("numbers.json").attributes
        ('even', 'odd')
        """
        with opened(path) as saved:
            self = cls(saved.attributes)
            first = [self._example(*example) for example in saved.examples]
            if any(example.unknown for example in first):
                raise InputError("only a counterexample may have unknown attributes")
            self = cls(self._extended(self._start, first), saved.background, force=force)
            self._restart(
                [self._example(*a) if isinstance(a, Example) else a for a in saved.answers]
            )
            for known in self.background, self.accepted:
                known._require_valid(self._examples)
        return self

    def resumed(self, path: File) -> Self:
        """Continue from a file, if it exists.

        :param path: a saved exploration that began like this one.
        :return: the saved exploration, or this one if there is no such file.

        >>> fcakit.Exploration(["even", "odd"]).resumed("numbers.json")
        <Exploration: 0 accepted, 0 examples>
        """
        if not Path(path).exists():
            return self
        saved = self.load(path, force=self._force)
        if saved.attributes != self.attributes or (
            self._start.shape[0] and saved._start != self._start
        ):
            raise InputError(
                f"{path} began with other attributes or examples; save to another file"
            )
        if len(self.background) and set(saved.background) != set(self.background):
            raise InputError(f"{path} began with another background; save to another file")
        return saved

    def __repr__(self) -> str:
        accepted = len(self._known) - len(self.background)
        examples = self._examples.shape[0] + len(self._partial)
        return f"<Exploration: {accepted:,} accepted, {plural(examples, 'example')}>"

    def _restart(self, answers: list[ExpertAnswer]) -> None:
        """Stand where these answers lead. The search will pass over what they settle."""
        accepted = Implications([a for a in answers if isinstance(a, Implication)], self.attributes)
        latest = {a.name: a for a in answers if isinstance(a, Example)}.values()
        self._answers, self._accepted = answers, set(accepted)
        self._known = [*self.background, *accepted]
        self._examples = self._extended(self._start, [e for e in latest if not e.unknown])
        self._partial = {example.name: example for example in latest if example.unknown}
        for example in self._partial.values():
            if (k := conflict(example, self._known)) is not None:
                raise InputError(f"{example.name!r} contradicts the implication {self._known[k]}")
        self._inquiry = None
        self._infer()

    def _infer(self) -> None:
        """After an answer, fill in the unknown attributes that the implications decide."""
        for name, example in self._partial.items():
            self._partial[name] = inferred(example, self._known, self.attributes)
        self._question = None

    def _search(self, inquiry: Inquiry) -> Implication | None:
        """Go on to the first question that has no answer."""
        while (suggested := inquiry.next()) is not None:
            question = suggested
            if self._partial:
                support = len(self._examples.extent(suggested.premise))
                question = narrowed(suggested, support, self._partial.values())
            if question.conclusion and question not in self._accepted:
                return question
            if (question, question.contradictory) == (suggested, suggested.contradictory):
                inquiry.accept()
            else:  # this is an intent, and with it as a row the search suggests no more than holds
                intent = question.premise + question.conclusion
                inquiry.add(self._start._attribute_labels.one_set(intent))
        return None

    def _asked(self) -> Implication:
        if self.question is None:
            raise InputError("the exploration is finished")
        return self.question

    def _example(self, name: object, attributes: Names, unknown: Names) -> Example:
        labels = self._start._attribute_labels
        having, unsure = (labels.of(labels.one_set(some).members) for some in (attributes, unknown))
        if both := [m for m in unsure if m in having]:
            raise InputError(f"{str(name)!r} cannot both have {listed(both)} and leave it unknown")
        return Example(str(name), having, unsure)

    def _merged(self, example: Example) -> Example:
        """The example with what is known about its name, if that is nothing to the contrary."""
        if old := self._partial.get(example.name):
            having = {*example.attributes, *old.attributes}
            possible = {*example.attributes, *example.unknown} & {*old.attributes, *old.unknown}
            if having <= possible:
                return self._example(example.name, having, possible - having)
        if old or example.name in self._examples.objects:
            raise InputError(f"there is an example named {example.name!r} already")
        return example

    def _extended(self, context: Context, examples: list[Example]) -> Context:
        labels = self._start._attribute_labels
        rows = (labels.locate(example.attributes).tolist() for example in examples)
        table = joined([context._rows, Sets.from_lists(rows, labels.size)], labels.size)
        names = [*context.objects, *(example.name for example in examples)]
        return Context(table, names, self.attributes) if examples else context


def _excuse(example: Example, question: Implication) -> str:
    """Why an example does not refute a question."""
    missing = [m for m in question.premise if m not in example.attributes]
    sure = set(missing or question.conclusion).isdisjoint(example.unknown)
    if missing:
        return f"it {'lacks' if sure else 'may lack'} {listed(missing)}"
    return f"it {'has' if sure else 'may have'} {listed(question.conclusion)}"
