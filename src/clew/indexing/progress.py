"""How long work reports on itself."""

from collections.abc import Callable

# Called with the stage's name, the units done and their total.
Progress = Callable[[str, int, int], None]


def silent(_stage: str, _done: int, _total: int) -> None:
    """Report nothing."""
