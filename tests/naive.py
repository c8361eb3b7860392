"""Oracles written from the definitions. A table is a Boolean array; sets hold positions."""


def extent(table, attributes):
    return frozenset(g for g in range(len(table)) if all(table[g, m] for m in attributes))


def intent(table, objects):
    return extent(table.T, objects)


def intents(table):
    """Every intersection of rows, the empty intersection being all attributes."""
    found = {frozenset(range(table.shape[1]))}
    for g in range(len(table)):
        row = intent(table, [g])
        found |= {row & other for other in found}
    return found


def lectic_key(members, sequence):
    """Of two sets, the later is the one that holds the first element on which they differ."""
    return [element in members for element in sequence]


def concepts(table, min_support=0):
    """The (extent, intent) pairs, in lectic order of the intents."""
    columns = [extent(table, [m]) for m in range(table.shape[1])]
    everything = frozenset(range(len(table)))
    ordered = sorted(intents(table), key=lambda b: lectic_key(b, range(table.shape[1])))
    pairs = [(everything.intersection(*(columns[m] for m in b)), b) for b in ordered]
    return [(a, b) for a, b in pairs if len(a) >= min_support]
