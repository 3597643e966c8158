"""How much of a long run goes into one commit."""

_GROWTH = 10


def batch_size(done: int, usual: int) -> int:
    """Return a tenth of the work done so far, between the usual size and ten times that.

    A commit rewrites index pages all over the file, so it costs more as the project grows. The
    ceiling bounds the memory that a batch takes, and how long other writers wait for it.
    """
    return min(max(usual, done // _GROWTH), _GROWTH * usual)
