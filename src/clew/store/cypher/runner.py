"""Runs queries on an open snapshot. Only the worker imports this."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any, cast

import kglite
import msgspec

from clew.errors import QueryError
from clew.store.cypher.brackets import parse
from clew.store.cypher.columns import column_names
from clew.store.cypher.dialect import translate
from clew.store.cypher.messages import Query
from clew.store.cypher.property_graph import Table
from clew.store.cypher.values import SUFFIX, from_engine

MOST_BYTES = 16 * 2**20

# With these, kglite can count wrongly: `MATCH (a {name: 'x'})-[*2]-(b) RETURN count(b)` gives 0.
_UNSOUND_PASSES = [name for name in kglite.cypher_pass_names() if name.startswith("fuse")]


class Runner:
    """One snapshot, in kglite's read-only mode."""

    def __init__(self, snapshot: bytes) -> None:
        self._graph = kglite.from_bytes(snapshot)
        self._graph.read_only(True)

    def run(self, query: Query) -> Table:
        """Return as many rows as the caps allow."""
        parts = parse(query.text)
        translation = translate(parts, query.parameters)
        self._allow_properties(translation.map_keys)
        try:
            result = self._cypher(translation.text, translation.parameters, query.most_rows + 1)
        except kglite.KgError as error:
            raise QueryError(_reason(error)) from None
        node = cache(self._node)
        rows = _fitting(
            [from_engine(row[column], node) for column in result.columns]
            for row in result.head(query.most_rows)
        )
        return Table(column_names(parts, result.columns), rows, len(rows) < len(result))

    def _cypher(self, text: str, parameters: dict[str, Any], rows: int) -> kglite.ResultView:
        result = self._graph.cypher(
            text,
            params=parameters,
            row_limit=rows,
            timeout_ms=0,  # the parent keeps the time
            disabled_passes=_UNSOUND_PASSES,
            hide_structural_keys=True,
        )
        if not isinstance(result, kglite.ResultView):
            raise QueryError("FORMAT CSV is not Cypher. Remove it.")
        return result

    def _allow_properties(self, keys: set[str]) -> None:
        """Make `(:Label {key: 1})` match nothing, and not fail, if no such node has the key."""
        fields = {"optional": sorted(keys)}
        self._graph.define_schema({"nodes": dict.fromkeys(self._graph.node_types, fields)})

    def _node(self, number: int) -> dict[str, Any]:
        found = self._cypher("MATCH (n {id: $number}) RETURN n", {"number": number}, 1)
        return cast(dict[str, Any], from_engine(found.scalar(), self._node))


def _fitting(rows: Iterable[list[Any]]) -> list[list[Any]]:
    kept: list[list[Any]] = []
    size = 0
    for row in rows:
        size += len(msgspec.json.encode(row))
        if size > MOST_BYTES:
            if kept:
                break
            raise QueryError(
                f"The first row is larger than {MOST_BYTES >> 20} MB. "
                "Return fewer properties, or rows in place of one list."
            )
        kept.append(row)
    return kept


def _reason(error: Exception) -> str:
    """Drop the column and the excerpt from kglite's message: they refer to the translation."""
    first_line = str(error).partition("\n")[0]
    return re.sub(r", col \d+| at position \d+", "", first_line).replace(SUFFIX, "")
