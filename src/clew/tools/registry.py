"""The typed operations that the facade and the strategies share."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, Generic, Literal, TypeVar

import msgspec

from clew.errors import UsageError
from clew.records import Hit, ToolInfo
from clew.retrieval.corpus import Corpora, Corpus
from clew.retrieval.ranking import Scored, Thread
from clew.store.graph_rows import Excerpt
from clew.text.dates import parse_day

Effect = Literal["read", "write", "external"]


class Arguments(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Base of each tool's arguments, from which its checks and its schema follow."""


A = TypeVar("A", bound=Arguments)


@dataclass(frozen=True, slots=True)
class Findings:
    """What a tool found: `data` or else `hits` for the caller, and what is behind them.

    `passages` and `excerpts` go into the ledger, and are all that an answer may cite. A tool
    that asks an LLM gives the `tokens` in and out, and says what it `dropped` of the reply.
    """

    hits: list[Hit] = field(default_factory=list)
    passages: list[Scored] = field(default_factory=list)
    thread: Thread | None = None
    data: dict[str, Any] | None = None
    excerpts: list[Excerpt] = field(default_factory=list)
    tokens: tuple[int | None, int | None] = (None, None)
    dropped: list[str] = field(default_factory=list)
    error: str | None = None

    @property
    def size(self) -> int:
        """How many things it found."""
        return len((self.data or {}).get("results") or self.hits or self.excerpts or self.passages)

    def to_dict(self) -> dict[str, Any]:
        """Return the tool's result as a JSON value."""
        return {"results": [h.to_dict() for h in self.hits]} if self.data is None else self.data


@dataclass(frozen=True)
class Tool(Generic[A]):
    """The docstring of `run` describes it. `counted`: a call uses up a strategy's search."""

    name: str
    arguments: type[A]
    run: Callable[[Corpora, A], Findings]
    effect: Effect = "read"
    counted: bool = True

    def info(self) -> ToolInfo:
        """Describe the tool to a caller."""
        (_,), schemas = msgspec.json.schema_components([self.arguments])
        schema = schemas[self.arguments.__name__]
        return ToolInfo(
            name=self.name,
            description=" ".join((self.run.__doc__ or "").split()),
            effect=self.effect,
            input_schema={k: v for k, v in schema.items() if k not in ("title", "description")},
        )


def reading(
    run: Callable[[Corpus, A], Findings], arguments: type[A], *, counted: bool = True
) -> Tool[A]:
    """Make a tool, named after the function, that runs on one revision of the project."""

    @wraps(run)
    def held(corpora: Corpora, given: A) -> Findings:
        with corpora.current() as corpus:
            return run(corpus, given)

    return Tool(run.__name__, arguments, held, counted=counted)


class Registry:
    """Tools by name, over one project."""

    def __init__(self, corpora: Corpora, tools: Iterable[Tool[Any]]) -> None:
        self.corpora = corpora
        self._tools = {tool.name: tool for tool in tools}

    def __iter__(self) -> Iterator[Tool[Any]]:
        return iter(self._tools.values())

    def __getitem__(self, name: str) -> Tool[Any]:
        if name not in self._tools:
            raise UsageError(
                f"No tool is called {name!r}. The tools are: {', '.join(self._tools)}."
            )
        return self._tools[name]

    def without_writes(self, *more: Tool[Any]) -> "Registry":
        """Return the tools that a strategy may use, with some of its own."""
        return Registry(self.corpora, (*(tool for tool in self if tool.effect != "write"), *more))

    def on(self, as_of: str | None) -> "Registry":
        """Return the same tools over what was true on a day."""
        return Registry(self.corpora.on(as_of and checked_day(as_of)), self)

    def call(self, name: str, arguments: object) -> Findings:
        """Check the arguments, and run the tool."""
        tool = self[name]
        try:
            checked = msgspec.convert(arguments, tool.arguments)
        except msgspec.ValidationError as error:
            takes = ", ".join(tool.arguments.__struct_fields__) or "no arguments"
            raise UsageError(f"Bad arguments for {name}: {error}. It takes {takes}.") from None
        return tool.run(self.corpora, checked)


def checked_day(written: str) -> str:
    """Return a day that a caller gave as YYYY-MM-DD."""
    try:
        return parse_day(written)
    except ValueError as error:
        raise UsageError(f"{error}.") from None
