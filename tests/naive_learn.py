"""The strict rule from the paper's definitions. A class is a list of rows, and a row a set."""


def intents(rows):
    """The intents of the concepts that have an object."""
    found = set()
    for row in rows:
        found |= {row} | {row & other for other in found}
    return found


def hypotheses(own, others):
    rivals = intents(others)
    return {b for b in intents(own) if not any(b <= rival for rival in rivals)}


def minimal(sets):
    return {b for b in sets if not any(other < b for other in sets)}


def decide(hypotheses_of, x):
    """The class and the outcome, given the hypotheses of each class."""
    matching = [label for label, sets in hypotheses_of.items() if any(b <= x for b in sets)]
    if len(matching) != 1:
        return None, "contradictory" if matching else "undetermined"
    negative = len(hypotheses_of) == 2 and matching[0] == min(hypotheses_of)
    return matching[0], "negative" if negative else "positive"
