"""The typed operations that the facade and the strategies share."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

import msgspec

from clew.errors import UsageError
from clew.records import Hit
from clew.retrieval.corpus import Corpora, Corpus
from clew.retrieval.ranking import Scored, Thread

Effect = Literal["read", "write", "external"]


class Arguments(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Base of each tool's arguments, from which its checks and its schema follow."""


A = TypeVar("A", bound=Arguments)


@dataclass(frozen=True, slots=True)
class Findings:
    """What a tool found: `hits` for the caller, and the passages behind them for the ledger."""

    hits: list[Hit] = field(default_factory=list)
    passages: list[Scored] = field(default_factory=list)
    thread: Thread | None = None
    counts: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Tool(Generic[A]):
    """`counted`: a call uses up one of a strategy's searches."""

    name: str
    arguments: type[A]
    run: Callable[[Corpus, A], Findings]
    effect: Effect = "read"
    counted: bool = True


class Registry:
    """Tools by name, over one project."""

    def __init__(self, corpora: Corpora, tools: Iterable[Tool[Any]]) -> None:
        self.corpora = corpora
        self._tools = {tool.name: tool for tool in tools}

    def __getitem__(self, name: str) -> Tool[Any]:
        if name not in self._tools:
            raise UsageError(
                f"No tool is called {name!r}. The tools are: {', '.join(self._tools)}."
            )
        return self._tools[name]

    def without_writes(self) -> "Registry":
        """Return the tools that a strategy may use."""
        return Registry(self.corpora, (t for t in self._tools.values() if t.effect != "write"))

    def call(self, name: str, arguments: Mapping[str, Any]) -> Findings:
        """Check the arguments, and run the tool on one revision of the project."""
        tool = self[name]
        try:
            checked = msgspec.convert(arguments, tool.arguments)
        except msgspec.ValidationError as error:
            takes = ", ".join(tool.arguments.__struct_fields__) or "no arguments"
            raise UsageError(f"Bad arguments for {name}: {error}. It takes {takes}.") from None
        with self.corpora.current() as corpus:
            return tool.run(corpus, checked)
