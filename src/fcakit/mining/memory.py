"""Refusing an allocation that will not fit in memory."""

from fcakit.core.errors import TooManyConceptsError
from fcakit.core.support.display import in_bytes
from fcakit.core.support.machine import free_memory

SMALL = 64 << 20  # results up to this size are not worth a look at the machine


def require_memory(size: float, subject: str, advice: str) -> None:
    """Refuse to take this many more bytes unless they are free."""
    if size > SMALL and size > (free := free_memory()):
        raise TooManyConceptsError(
            f"{subject} would take about {in_bytes(size)} of memory, "
            f"and {in_bytes(free)} are free. " + advice
        )
