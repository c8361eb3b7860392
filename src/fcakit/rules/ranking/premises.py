"""A depth-first search for the premises of one length for one conclusion, for compiled code.

An object with the premise is a hit if it has the conclusion, and otherwise a miss. A node has an
entry for each attribute that may follow: one that leaves enough hits, and is of some use. For a
productive rule, which is surer than every shorter one (Webb 2007), it must remove a miss. For
a minimal generator it must remove any object.
"""

from math import lgamma, log
from typing import NamedTuple

from fcakit.compiled.bits import each_bit, holds, pointers, popcount
from fcakit.compiled.jit import inline, kernel, routine
from fcakit.compiled.types import Int64s, Words
from fcakit.core.derivation import Lines, restrict
from fcakit.rules.ranking.measures import measured

# The state of a search: its depth, a step's budget in words, the premises that the step found,
# and whether any premise of the length could grow.
DEPTH, WORK, FOUND, GROWING = range(4)
# The columns of an entry, and of a premise's record, which then lists its attributes.
KEY = ATTRIBUTE = 0
HITS, MISSES, MEMBERS = 1, 2, 3

_measured = inline(measured)
_MIX = 0x2545F4914F6CDD1D


class Demands(NamedTuple):
    """What a rule must reach."""

    least: int  # hits
    confidence: float
    by: int
    value: float  # it must exceed this, or equal it with more than
    hits: int
    productive: bool
    log_p: float  # if under 0, the logarithm of the p-value against each shorter rule
    concluding: int  # the objects that have the conclusion
    objects: int


class Stack(NamedTuple):
    entries: Int64s  # three numbers each
    nexts: Int64s  # depth d still has the entries nexts[d] to lasts[d] to visit
    lasts: Int64s
    extents: Words  # for each depth its hits and its misses, and then two such pairs as scratch
    premise: Int64s
    records: Int64s
    state: Int64s
    length: int
    required: int  # the first entries of the root, which every premise holds
    room: int  # for records


@kernel
def step(columns: Lines, stack: Stack, demands: Demands) -> None:
    """Go on while the budget and the room last."""
    lines, s = pointers(columns), pointers(stack)
    depth, pair = s.state[DEPTH], 2 * lines.words
    while depth >= 0 and s.state[WORK] > 0 and s.state[FOUND] < s.room:
        entry, last = s.nexts[depth], s.lasts[depth]
        if entry == last:
            depth -= 1
            continue
        s.nexts[depth] = last if depth < s.required else entry + 1
        attribute, hits, misses = _entry(s, entry)
        s.state[WORK] -= 8
        if hits < demands.least or (depth < s.required and attribute != s.premise[depth]):
            continue
        s.premise[depth] = attribute
        if depth + 1 == s.length:
            s.state[GROWING] |= (entry + 1 < last) & ((misses > 0) | (not demands.productive))
            if _reaches(demands, hits, misses) and _is_needed(lines, s, demands, hits, misses):
                _record(lines, s, hits, misses)
        elif last - entry >= s.length - depth:
            _restrict(lines, s, attribute, depth * pair, (depth + 1) * pair)
            depth += 1
            s.nexts[depth], s.lasts[depth] = last, _open(lines, s, demands, depth, entry, last)
    s.state[DEPTH] = depth


@inline
def _entry(s: Stack, entry: int) -> tuple[int, int, int]:
    at = 3 * entry
    return s.entries[at + ATTRIBUTE], s.entries[at + HITS], s.entries[at + MISSES]


@inline
def _reaches(d: Demands, hits: int, misses: int) -> bool:
    value = _measured(d.by, hits, hits + misses, d.concluding, d.objects)
    better = value > d.value or (value == d.value and hits > d.hits)
    return bool(better and hits / (hits + misses) >= d.confidence)


@routine
def _restrict(lines: Lines, s: Stack, attribute: int, source: int, target: int) -> None:
    for side in 0, lines.words:
        restrict(lines, attribute, s.extents, source + side, target + side, lines.words)
    s.state[WORK] -= 2 * lines.words


@inline
def _count(lines: Lines, s: Stack, attribute: int, extent: int) -> int:
    """How many objects of an extent have an attribute."""
    at, count = lines.bits_at[attribute], 0
    first, last = lines.offsets[attribute], lines.offsets[attribute + 1]
    if at >= 0:
        for w in range(lines.words):
            count += popcount(s.extents[extent + w] & lines.bits[at + w])
    else:
        for k in range(first, last):
            count += holds(s.extents, extent, lines.members[k])
    s.state[WORK] -= 16 + (lines.words if at >= 0 else 4 * (last - first))
    return count


@routine
def _open(lines: Lines, s: Stack, demands: Demands, depth: int, entry: int, last: int) -> int:
    """Make entries for an entry's node from its later siblings, and return where they end."""
    (_, own_hits, own_misses), end, extent = _entry(s, entry), last, 2 * depth * lines.words
    for sibling in range(entry + 1, last if own_misses or not demands.productive else 0):
        attribute, its_hits, its_misses = _entry(s, sibling)
        hits = _count(lines, s, attribute, extent) if its_hits >= demands.least else 0
        if hits < demands.least:
            continue
        misses = _count(lines, s, attribute, extent + lines.words)
        if _is_useful(demands, own_hits - hits, own_misses - misses) and _is_useful(
            demands, its_hits - hits, its_misses - misses
        ):
            s.entries[3 * end + ATTRIBUTE] = attribute
            s.entries[3 * end + HITS], s.entries[3 * end + MISSES] = hits, misses
            end += 1
    return end


@inline
def _is_useful(demands: Demands, lost_hits: int, lost_misses: int) -> bool:
    return lost_misses > 0 or (lost_hits > 0 and not demands.productive)


@routine
def _is_needed(lines: Lines, s: Stack, demands: Demands, hits: int, misses: int) -> bool:
    """Whether the premise is productive, or minimal. Most fail without just one attribute."""
    everything = (1 << s.length) - 1
    # If each of those has a miss and the premise has none, no smaller subset is as sure either.
    every_subset = demands.productive and (misses > 0 or demands.log_p < 0)
    for n in range(s.length + everything * every_subset):
        subset = everything ^ 1 << n if n < s.length else n - s.length
        extent = _extent(lines, s, subset)
        its_hits = its_misses = 0
        for w in range(lines.words):
            its_hits += popcount(s.extents[extent + w])
            its_misses += popcount(s.extents[extent + lines.words + w])
        if demands.productive and its_hits * misses >= hits * its_misses:
            return False
        if its_hits == hits and its_misses == misses:
            return False
        if demands.log_p < 0 and _log_p(hits, misses, its_hits, its_misses) > demands.log_p:
            return False
    return True


@inline
def _log_p(hits: int, misses: int, all_hits: int, all_misses: int) -> float:
    """Fisher's exact test, for a part of some objects that has more than its share of the hits.

    The tail is bounded by the geometric series that starts with its first two terms.
    """
    first = _log_choices(all_hits, hits) + _log_choices(all_misses, misses)
    first -= _log_choices(all_hits + all_misses, hits + misses)
    return first - log(1 - misses * (all_hits - hits) / ((hits + 1) * (all_misses - misses + 1)))


@inline
def _log_choices(n: int, k: int) -> float:
    return lgamma(n + 1.0) - lgamma(k + 1.0) - lgamma(n - k + 1.0)


@routine
def _extent(lines: Lines, s: Stack, subset: int) -> int:
    """Where the hits and misses of some of the premise's attributes lie, once they are found."""
    shared, pair = 0, 2 * lines.words
    while subset >> shared & 1 and shared + 1 < s.length:  # the path has these already
        shared += 1
    extent, scratch = shared * pair, s.length * pair
    for k in each_bit(subset >> shared, shared):
        target = scratch + pair * (extent == scratch)
        _restrict(lines, s, s.premise[k], extent, target)
        extent = target
    return extent


@routine
def _record(lines: Lines, s: Stack, hits: int, misses: int) -> None:
    """Write down the premise, with a hash of its objects as its key."""
    extent, key = _extent(lines, s, (1 << s.length) - 1), 0
    for w in range(2 * lines.words):
        key = (key ^ s.extents[extent + w]) * _MIX
        key = (key ^ (key >> 32 & 0xFFFFFFFF)) * _MIX + 1
    at = s.state[FOUND] * (MEMBERS + s.length)
    s.records[at + KEY], s.records[at + HITS], s.records[at + MISSES] = key, hits, misses
    for k in range(s.length):
        s.records[at + MEMBERS + k] = s.premise[k]
    s.state[FOUND] += 1
