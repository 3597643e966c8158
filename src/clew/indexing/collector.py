"""Keeps Python's cycle collector from scanning the millions of new objects again and again."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_ALLOCATIONS_BETWEEN_RUNS = 1_000_000


@contextmanager
def rare_collections() -> Iterator[None]:
    """Let it run seldom, but not never: parsers leave cycles behind."""
    before = gc.get_threshold()
    gc.set_threshold(_ALLOCATIONS_BETWEEN_RUNS)
    try:
        yield
    finally:
        if before[0] != _ALLOCATIONS_BETWEEN_RUNS:  # else another thread will restore it
            gc.set_threshold(*before)
