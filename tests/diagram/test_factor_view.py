"""What a large scaled table shows when nothing is asked of it."""

import numpy as np

import fcakit


def birds(count):
    """Three species, none of which has half the rows, and four columns of noise."""
    random = np.random.default_rng(0)
    kind = np.arange(count) % 3
    table = {"species": np.array(["auk", "gull", "tern"])[kind]}
    for name in "wing", "bill", "mass":
        table[name] = random.permutation(3)[kind] * 10 + random.random(count).round(2)
    return fcakit.scale(table | {f"noise{k}": random.random(count).round(2) for k in range(4)})


def test_its_groups_are_drawn_with_all_that_they_share():
    diagram = fcakit.draw(context := birds(300))
    intents = {frozenset(concept.intent) for concept in diagram.poset}
    assert {"species=auk", "species=gull", "species=tern"} <= set().union(*intents)
    assert all(one & other in intents for one in intents for other in intents)
    assert diagram.caption.startswith(f"{len(intents)} of {fcakit.count(context):,} concepts")
    assert diagram.poset.supports.min() >= 15


def test_an_iceberg_is_drawn_on_request_and_of_other_contexts():
    context = birds(300)
    for source, asked in [
        (context, {"show": "iceberg"}),
        (context, {"max_concepts": 30}),
        (context, {"min_support": 100}),
        (birds(99), {}),
        (fcakit.Context(context.to_numpy()), {}),
    ]:
        assert "factors" not in fcakit.draw(source, **asked).caption
