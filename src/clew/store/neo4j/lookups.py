"""Reads by key, which are remembered for a revision and travel together where they can."""

import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Self, TypeVar

from clew.store.neo4j.server import Server
from clew.text.patterns import regex

# In keys, of which a row in an answer counts as thirty. It comes to about 100 MB.
_MOST_REMEMBERED = 300_000
_ROW = 30
_PARAMETER = regex(r"\$\w+")

_T = TypeVar("_T")


def _unchanged(value: Any) -> Any:
    return value


def _nothing(_: Any) -> tuple[()]:
    return ()


@dataclass(frozen=True)
class Lookup(Generic[_T]):
    """A subquery from `key`, and its `options` as parameters, to at most one `answer`.

    `send` gives a key as the server has it. `implies` gives other lookups' keys and answers.
    """

    query: str
    decode: Callable[[Any], _T] = field(default=_unchanged, compare=False)
    implies: "Callable[[_T], Iterable[Answer]]" = field(default=_nothing, compare=False)
    send: Callable[[Any], Any] = field(default=_unchanged, compare=False)
    options: tuple[tuple[str, Hashable], ...] = ()

    def using(self, **options: Hashable) -> Self:
        """Return the lookup with values for its parameters."""
        return replace(self, options=tuple(options.items()))


Answer = tuple[Lookup[Any], Hashable, Any]
_Wanted = dict[Lookup[Any], dict[Hashable, None]]


class Memory:
    """The answers so far. A key that has none is remembered as None."""

    def __init__(self) -> None:
        self.answers: defaultdict[Lookup[Any], dict[Hashable, Any]] = defaultdict(dict)
        self._size = 0

    @property
    def is_full(self) -> bool:
        """Whether the next request should start with a new one."""
        return self._size > _MOST_REMEMBERED

    def put(self, lookup: Lookup[Any], answers: dict[Hashable, Any]) -> None:
        """Remember answers, and what they imply."""
        self.answers[lookup].update(answers)
        for answer in answers.values():
            self._size += 1 + _ROW * (len(answer) if isinstance(answer, list) else bool(answer))
            if answer is not None:
                self.take(lookup.implies(answer))

    def take(self, answers: Iterable[Answer]) -> None:
        """Remember answers that came along with others."""
        for lookup, key, answer in answers:
            self.answers[lookup][key] = answer

    def offer(self, answers: list[Answer]) -> None:
        """Remember answers that may never be asked for, while there is room."""
        if not self.is_full:
            self._size += _ROW * len(answers)
            self.take(answers)


class _Missed(BaseException):
    """Ends a read that `prefetch` is trying out, at the first thing that it lacks."""

    def __init__(self, wanted: _Wanted) -> None:
        self.wanted = wanted


class _Thread(threading.local):
    memory: Memory | None = None
    is_trying = False


class Lookups:
    """Nothing is remembered outside `remembering`, or inside a write transaction."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._thread = _Thread()

    @property
    def memory(self) -> Memory | None:
        """What this thread's reads may go by."""
        return None if self._server.is_writing else self._thread.memory

    @contextmanager
    def remembering(self, memory: Memory) -> Iterator[None]:
        """Let this thread's reads use a memory, and add to it."""
        self._thread.memory = memory
        try:
            yield
        finally:
            self._thread.memory = None

    def forget(self) -> None:
        """Drop this thread's memory, as after a write."""
        self._thread.memory = self._thread.memory and Memory()

    def get(self, lookup: Lookup[_T], keys: Collection[Any]) -> dict[Any, _T]:
        """Return the answer to each key that has one."""
        memory = self.memory or Memory()
        known = memory.answers[lookup]
        if missing := {key: None for key in keys if key not in known}:
            if self._thread.is_trying:
                raise _Missed({lookup: missing})
            self._fetch({lookup: missing}, memory)
        return {key: known[key] for key in keys if known[key] is not None}

    def one(self, lookup: Lookup[_T], key: Hashable = "") -> _T:
        """Return the answer of a lookup that always has one."""
        return self.get(lookup, [key])[key]

    def prefetch(self, *reads: Callable[[], object]) -> None:
        """Try the reads out, fetch at once all that they lack, and repeat until none lacks any."""
        if (memory := self.memory) is None:
            return
        while True:
            reads, wanted = self._try(reads)
            if not wanted:
                return
            if self._thread.is_trying:
                raise _Missed(wanted)
            self._fetch(wanted, memory)

    def _try(self, reads: Iterable[Callable[[], object]]) -> tuple[tuple[Any, ...], _Wanted]:
        was_trying, self._thread.is_trying = self._thread.is_trying, True
        unfinished = []
        wanted: _Wanted = {}
        try:
            for read in reads:
                try:
                    read()
                except _Missed as missed:
                    unfinished.append(read)
                    for lookup, keys in missed.wanted.items():
                        wanted.setdefault(lookup, {}).update(keys)
        finally:
            self._thread.is_trying = was_trying
        return tuple(unfinished), wanted

    def _fetch(self, wanted: _Wanted, memory: Memory) -> None:
        # In a fixed order, so that the server plans each combination once.
        lookups = sorted(wanted, key=lambda lookup: lookup.query)
        parts = []
        parameters: dict[str, Any] = {}
        for number, lookup in enumerate(lookups):
            part = f"""UNWIND range(0, size($keys) - 1) AS at WITH at, $keys[at] AS key
                       CALL (key) {{ {lookup.query} }}
                       RETURN collect([at, answer]) AS answers{number}"""
            parts.append(_PARAMETER.sub(rf"\g<0>_{number}", f"CALL () {{ {part} }}"))
            given = (("keys", list(map(lookup.send, wanted[lookup]))), *lookup.options)
            parameters |= {f"{name}_{number}": value for name, value in given}
        columns = ", ".join(f"answers{number}" for number in range(len(lookups)))
        (row,) = self._server.rows(f"{' '.join(parts)} RETURN {columns}", **parameters)
        for lookup, answers in zip(lookups, row, strict=True):
            keys = list(wanted[lookup])
            found = {keys[at]: lookup.decode(answer) for at, answer in answers}
            memory.put(lookup, wanted[lookup] | found)
