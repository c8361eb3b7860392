"""Counting, keeping and streaming the concepts of a context."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any, overload

from fcakit.core.concepts import Concept, Concepts
from fcakit.core.labels import Names
from fcakit.mining.encoded import Decoding, Encoded, Job
from fcakit.mining.methods import METHODS, MethodName
from fcakit.mining.options import Options
from fcakit.mining.partitioned.api import ContextOrFiles, begin
from fcakit.mining.problem import OrderChoice
from fcakit.mining.rrfca.api import PrimedConcepts
from fcakit.mining.run import Run


@overload
def mine(context: ContextOrFiles, *arguments: Any, **options: Any) -> Concepts: ...
@overload
def mine(context: Encoded[Decoding], *arguments: Any, **options: Any) -> Decoding: ...
def mine(
    context: ContextOrFiles | Encoded[Any],
    min_support: int = 0,
    jobs: int | None = None,
    method: MethodName = "auto",
    *,
    min_frequency: float = 0.0,
    order: OrderChoice = "auto",
    start: Names | None = None,
    stop: Names | None = None,
    progress: bool | None = None,
    max_memory: int | None = None,
    client: Any = None,
    force: bool = False,
    partitioned: bool = False,
    **others: Any,
) -> Any:
    """The concepts of a context, top and bottom included, in lectic order.

    :param context: the context to mine, or with ``partitioned``, the files that hold its rows.
        A `FuzzyContext`, `IntervalContext` or `TriadicContext` has concepts of its own kind.
    :param min_support: keep concepts with at least this many objects.
    :param jobs: the number of threads; by default, one for each core.
    :param method: ``"auto"``, which is the fastest, ``"rrfca"``, ``"boxes"`` or ``"nextclosure"``.
    :param min_frequency: keep concepts with at least this fraction of the objects.
    :param order: ``"auto"`` for the order that mines fastest, ``"given"`` for the context's own
        order of attributes, a list of all attributes with the most significant first,
        or the ``order`` of an earlier result. In one order, the result is
        the same sequence for every method and number of threads.
    :param start: begin at this set of attributes, or at the first concept after it.
    :param stop: end before this set of attributes.
    :param progress: whether a long run shows a bar; by default, only on a terminal.
    :param max_memory: the bytes that the result may take; by default, half of what is free.
    :param client: a Dask ``Client``, to mine on its cluster instead of on threads.
    :param force: go on even if the job looks too large or too long.
    :param partitioned: have each worker of the ``client`` read and keep only its own files.
        The concepts then have intents and supports, but no extents.
    :param others: for ``"rrfca"``, the ``rank`` and other parameters of `leads`. Without
        ``start`` and ``stop``, the result is then `PrimedConcepts`, which has the ``leads``.
        With ``partitioned``, the arguments of `read`, whose ``format`` is ``from_format`` here.
    :return: the concepts, in about 20 bytes each.
    :raises TooManyConceptsError: if the result would outgrow ``max_memory``, or take over a day.
        The message gives a minimum support that works.

    >>> concepts = fcakit.mine(fcakit.read("examples/animals.csv"), min_support=5)
    >>> [concept.intent for concept in concepts]
    [(), ('hunts',)]
    """
    given = locals() | others
    del given["context"], given["others"]
    with closing(job := job_of("mine", context, given)):
        concepts = job.concepts()
    if isinstance(job, Run) and job.partition and not job.options.is_partial:
        return PrimedConcepts(concepts, job.partition, job.options)
    return concepts


def count(
    context: ContextOrFiles | Encoded[Any],
    min_support: int = 0,
    jobs: int | None = None,
    method: MethodName = "auto",
    **options: Any,
) -> int:
    """Count the concepts of a context. This visits each one and keeps none.

    :param context: the context to mine, or with ``partitioned``, the files that hold its rows.
        A `FuzzyContext`, `IntervalContext` or `TriadicContext` has concepts of its own kind.
    :param min_support: count concepts with at least this many objects.
    :param jobs: the number of threads; by default, one for each core.
    :param method: as for `mine`.
    :param options: the other arguments of `mine`, except ``max_memory``.
    :return: the number of concepts that `mine` would give.
    :raises TooManyConceptsError: within seconds, if counting would take over a day.

    >>> fcakit.count(fcakit.read("examples/animals.csv"), min_frequency=0.5)
    5
    """
    options |= {"min_support": min_support, "jobs": jobs, "method": method}
    with closing(job_of("count", context, options)) as job:
        return job.count()


@overload
def stream(context: ContextOrFiles, *arguments: Any, **options: Any) -> Iterator[Concept]: ...
@overload
def stream(context: Encoded[Any], *arguments: Any, **options: Any) -> Iterator[Any]: ...
def stream(
    context: ContextOrFiles | Encoded[Any],
    min_support: int = 0,
    jobs: int | None = None,
    method: MethodName = "auto",
    **options: Any,
) -> Iterator[Any]:
    """Go through the concepts of a context in bounded memory, however many there are.

    :param context: the context to mine, or with ``partitioned``, the files that hold its rows.
        A `FuzzyContext`, `IntervalContext` or `TriadicContext` has concepts of its own kind.
    :param min_support: give concepts with at least this many objects.
    :param jobs: the number of threads; by default, one for each core.
    :param method: as for `mine`, except ``"boxes"``.
    :param options: the other arguments of `mine`, except ``max_memory``.
    :return: the concepts that `mine` would give, one at a time.

    >>> next(c for c in fcakit.stream(fcakit.read("examples/animals.csv")) if c.support == 5)
    Concept(extent={bat, eagle, otter, penguin, platypus}, intent={hunts})
    """
    options |= {"min_support": min_support, "jobs": jobs, "method": method}
    job = job_of("stream", context, options)
    METHODS[method].require_lectic("stream")
    return _streamed(job)


def _streamed(job: Job[Any]) -> Iterator[Any]:
    with closing(job):
        for batch in job.batches(lambda batch: batch):
            yield from batch


def job_of(caller: str, source: Any, given: dict[str, Any]) -> Job[Any]:
    """Check what a user gave to the function ``caller``, and plan. The job is to be closed."""
    if isinstance(source, Encoded):
        return source._job(caller, given)
    return begin(source, Options.of(caller, ["max_memory"] * (caller != "mine"), **given))
