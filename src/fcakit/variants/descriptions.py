"""Names for relational attributes that say what their concept is: ``exist eats.(green, sweet)``.

A concept is described by a few attributes that single out its objects. They are taken from the
round in which it appeared, so that no description refers to itself.
"""

from collections.abc import Mapping
from itertools import chain

import numpy as np

from fcakit.compiled.bitmatrix import BitMatrix
from fcakit.compiled.bits import pointer, popcount
from fcakit.compiled.jit import kernel
from fcakit.compiled.types import Flags, Int64s, Words
from fcakit.core.context import Context
from fcakit.core.inclusion import distinct, maximal, representatives
from fcakit.core.labels import Labels
from fcakit.core.sets import Sets
from fcakit.variants.family import Links
from fcakit.variants.rounds import Growth, RelationalAttributes

_READABLE = 80  # letters; a longer description gives way to a shorter list of the objects


def extended(family: Mapping[str, Growth]) -> dict[str, Context]:
    """Each context with its relational attributes."""
    described: dict[tuple[str, int], list[str]] = {}

    def names(scaled: RelationalAttributes) -> list[str]:
        links = scaled.links
        start = f"{links.quantifier.name} {links.name}."
        return [start + text for text in described[links.target, scaled.round]]

    for round, name in sorted((r, name) for name, g in family.items() for r in g.extents):
        growth = family[name]
        if len(growth.extents[round]):
            earlier = (names(scaled) for scaled in growth.scaled if scaled.round < round)
            attributes = [*growth.context.attributes, *chain.from_iterable(earlier)]
            described[name, round] = _descriptions(name, growth, round, attributes)

    contexts = {}
    for name, growth in family.items():
        attributes, columns = list(growth.context.attributes), [growth.context.to_numpy().T]
        for links in {id(scaled.links): scaled.links for scaled in growth.scaled}.values():
            parts = [scaled for scaled in growth.scaled if scaled.links is links]
            extents = np.vstack([family[links.target].extents[part.round] for part in parts])
            table = np.vstack([part.columns for part in parts])
            kept, texts = _telling(links, extents, table), [*chain.from_iterable(map(names, parts))]
            attributes += map(texts.__getitem__, kept.tolist())
            columns.append(table[kept])
        rows = Sets.from_dense(np.ascontiguousarray(np.vstack(columns).T))
        extension = Context(rows, growth.context._object_labels, attributes)
        contexts[name] = extension if growth.scaled else growth.context
    return contexts


def _telling(links: Links, extents: Flags, columns: Flags) -> Int64s:
    """The attributes of a relation, without each that follows from one with the same objects."""
    quantifier = links.quantifier
    if not quantifier.of_links and quantifier.share < 1:  # no such attribute implies another
        return np.arange(len(columns))
    # A link into a concept is one into each larger concept. To contain one is the reverse.
    strength = Sets.from_dense(extents ^ quantifier.of_links)
    groups = representatives(Sets.from_dense(columns))
    owners = np.r_[strength.owners, np.arange(len(groups))]
    members = np.r_[strength.members, strength.width + groups]  # so only equals are compared
    return maximal(Sets.from_pairs(owners, members, len(groups), strength.width + len(groups)))


def _descriptions(name: str, growth: Growth, round: int, attributes: list[str]) -> list[str]:
    extents, columns = growth.extents[round], growth.columns(round)
    order = np.argsort(list(map(len, attributes)), kind="stable")
    order = order[distinct(Sets.from_dense(columns[order]))]  # of equal ones, the shortest stays
    chosen = np.full((len(extents), 1 + _READABLE // 2), -1, np.int64)
    everything = BitMatrix.from_dense(np.ones((1, extents.shape[1]), np.bool_)).bits[0]
    wanted, given = (BitMatrix.from_dense(table).bits for table in (extents, columns[order]))
    _single_out(wanted, given, everything, everything.copy(), np.empty_like(order), chosen)
    texts, labels = [attributes[m] for m in order.tolist()], growth.context._object_labels
    lists, counts = labels.of_each(Sets.from_dense(extents)), (chosen >= 0).sum(axis=1).tolist()
    return [
        _description(name, [texts[m] for m in row[:count].tolist()], objects, labels)
        for row, count, objects in zip(chosen, counts, lists, strict=True)
    ]


def _description(name: str, attributes: list[str], objects: tuple[str, ...], labels: Labels) -> str:
    if len(objects) in (0, labels.size):
        return f"({'any' if objects else 'no'} {name})"
    text = f"({', '.join(attributes)})"
    if len(text) <= _READABLE:
        return text
    listed = "{" + ", ".join(objects) + "}"
    return listed if len(attributes) > _READABLE // 2 else min(text, listed, key=len)


@kernel
def _single_out(
    extents: Words, columns: Words, everything: Words, others: Words, intent: Int64s, chosen: Int64s
) -> None:
    """For each extent, keep choosing the attribute of its own that excludes most other objects."""
    extent, column, words = pointer(extents), pointer(columns), len(others)
    for i in range(len(extents)):
        size = 0
        for m in range(len(columns)):
            w = 0
            while w < words and not extent[i * words + w] & ~column[m * words + w]:
                w += 1
            intent[size] = m
            size += w == words
        for w in range(words):
            others[w] = everything[w] & ~extent[i * words + w]
        for step in range(chosen.shape[1]):
            best, most = -1, 0
            for k in range(size):
                excluded = 0
                for w in range(words):
                    excluded += popcount(others[w] & ~column[intent[k] * words + w])
                if excluded > most:
                    best, most = intent[k], excluded
            if best < 0:
                break
            chosen[i, step] = best
            for w in range(words):
                others[w] &= column[best * words + w]
