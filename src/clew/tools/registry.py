"""The typed operations that the facade and the strategies share."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial, wraps
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

import msgspec
from msgspec import Struct, field

from clew.errors import DamagedError, UsageError
from clew.records.answers import Table
from clew.records.hits import Hit
from clew.records.record import Record
from clew.records.reports import ToolInfo
from clew.search.corpus import Corpora, Corpus
from clew.search.scored import BestChain, Scored
from clew.store.filters import Filter
from clew.store.graph_rows import Excerpt
from clew.text.dates import parse_day

if TYPE_CHECKING:  # a search must not wait for the parser to be imported
    from clew.query.interpretation import Interpretation

Effect = Literal["read", "write", "external"]


class Arguments(Struct, frozen=True, forbid_unknown_fields=True):
    """Base of each tool's arguments, from which its checks and its schema follow."""


class Hits(Record, frozen=True, kw_only=True):
    """The result of a search."""

    results: list[Hit]


A = TypeVar("A", bound=Arguments)


class Findings(Struct, frozen=True):
    """What a tool found: `data` or else `hits` for the caller, and what is behind them.

    `passages` and `excerpts` go into the ledger, and are all that an answer may cite. A tool
    that asks an LLM gives the `tokens` in and out, and says what it `dropped` of the reply. One
    that reads a question as a query gives its `interpretation` and, if there is a query, a `table`.
    """

    hits: list[Hit] = field(default_factory=list)
    passages: list[Scored] = field(default_factory=list)
    best_chain: BestChain | None = None
    data: dict[str, Any] | None = None
    excerpts: list[Excerpt] = field(default_factory=list)
    tokens: tuple[int | None, int | None] = (None, None)
    dropped: list[str] = field(default_factory=list)
    error: str | None = None
    interpretation: "Interpretation | None" = None
    table: Table | None = None

    @property
    def size(self) -> int:
        """How many things it found."""
        if self.table:
            return self.table.total
        return len((self.data or {}).get("results") or self.hits or self.excerpts or self.passages)

    def to_dict(self) -> dict[str, Any]:
        """Return the tool's result as a JSON value."""
        return {"results": [h.to_dict() for h in self.hits]} if self.data is None else self.data


class Tool(Struct, Generic[A], frozen=True):
    """The docstring of `run` describes it, and `result` is the shape of what a caller gets.

    `counted`: a call uses up a strategy's search. `idempotent`: a second call changes nothing.
    `dated`: it can read the project as it was on a day.
    """

    name: str
    arguments: type[A]
    run: Callable[[Corpora, A], Findings]
    effect: Effect = "read"
    counted: bool = True
    result: Any = dict[str, Any]
    idempotent: bool = True
    dated: bool = True

    def info(self) -> ToolInfo:
        """Describe the tool to a caller."""
        return ToolInfo(
            name=self.name,
            description=" ".join((self.run.__doc__ or "").split()),
            effect=self.effect,
            idempotent=self.idempotent,
            input_schema={k: v for k, v in _schema(self.arguments).items() if k != "description"},
            output_schema=_schema(self.result),
        )


def reading(
    run: Callable[[Corpus, A], Findings],
    arguments: type[A],
    result: Any = dict[str, Any],
    *,
    counted: bool = True,
    dated: bool = True,
) -> Tool[A]:
    """Make a tool, named after the function, that runs on one revision of the project."""

    @wraps(run)
    def held(corpora: Corpora, given: A) -> Findings:
        with corpora.current() as corpus:
            return run(corpus, given)

    return Tool(run.__name__, arguments, held, counted=counted, result=result, dated=dated)


class Registry:
    """Tools by name, over one project. The `rest` are slow to import, so they come on demand."""

    def __init__(
        self,
        corpora: Corpora,
        tools: Iterable[Tool[Any]],
        rest: Callable[[], Iterable[Tool[Any]]] = tuple,
    ) -> None:
        self.corpora = corpora
        self._tools = tuple(tools)
        self._rest = rest

    def __iter__(self) -> Iterator[Tool[Any]]:
        yield from self._tools
        yield from self._rest()

    def __getitem__(self, name: str) -> Tool[Any]:
        if found := next((tool for tool in self if tool.name == name), None):
            return found
        names = ", ".join(tool.name for tool in self)
        raise UsageError(f"No tool is called {name!r}. The tools are: {names}.")

    def without_writes(self, *more: Tool[Any]) -> "Registry":
        """Return the tools that a strategy may use. Its own replace any of the same name."""
        own = {tool.name for tool in more}
        harmless = partial(filter, lambda tool: tool.effect != "write" and tool.name not in own)
        return Registry(
            self.corpora, (*harmless(self._tools), *more), lambda: harmless(self._rest())
        )

    def on(self, as_of: str | None, wanted: Filter | None = None) -> "Registry":
        """Return the same tools over what was true on a day, and what a filter keeps."""
        corpora = self.corpora.on(as_of and checked_day(as_of), wanted)
        return Registry(corpora, self._tools, self._rest)

    def call_on(self, as_of: str | None, name: str, arguments: object) -> Findings:
        """Run a tool for a caller, who must not take today's result for that of another day."""
        if as_of and not (self[name].dated and self[name].effect == "read"):
            raise UsageError(f"{name} does not go by a date. Leave out as_of (--as-of).")
        return self.on(as_of).call(name, arguments)

    def call(self, name: str, arguments: object) -> Findings:
        """Check the arguments, and run the tool."""
        tool = self[name]
        try:
            checked = msgspec.convert(arguments, tool.arguments)
        except msgspec.ValidationError as error:
            takes = _usage(tool.info().input_schema)
            raise UsageError(f"Bad arguments for {name}: {error}. It takes {takes}.") from None
        try:
            return tool.run(self.corpora, checked)
        except DamagedError:
            if tool.effect != "read":
                raise
            return tool.run(self.corpora, checked)  # on the salvaged copy, which opens from now on


def _usage(schema: dict[str, Any]) -> str:
    """List the arguments of an input schema, each with its choices if it has any."""
    told = []
    for name, rule in schema["properties"].items():
        choices = [each for option in rule.get("anyOf", [rule]) for each in option.get("enum", ())]
        told.append(f"{name} ({'|'.join(map(str, choices))})" if choices else name)
    return ", ".join(told) or "no arguments"


def _schema(shape: Any) -> dict[str, Any]:
    """Return a JSON Schema with no references, which some clients of tools cannot follow."""
    (root,), named = msgspec.json.schema_components([shape], ref_template="{name}")

    def inlined(value: Any) -> Any:
        if isinstance(value, list):
            return [inlined(item) for item in value]
        if not isinstance(value, dict):
            return value
        whole = named.get(value.get("$ref", ""), {}) | value
        # A property may be called "title" too, but its schema is no string.
        noise = {key for key in ("$ref", "title") if isinstance(whole.get(key), str)}
        return {key: inlined(inner) for key, inner in whole.items() if key not in noise}

    schema: dict[str, Any] = inlined(root)
    return schema


def checked_day(written: str) -> str:
    """Return a day that a caller gave as YYYY-MM-DD."""
    try:
        return parse_day(written)
    except ValueError as error:
        raise UsageError(f"{error}.") from None
