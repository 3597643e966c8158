"""Every tool but `ask`, which the facade adds from above."""

from typing import Any

from clew.records import Depth
from clew.tools import (
    communities,
    context,
    counts,
    cypher,
    diseases,
    entities,
    graph_search,
    proteins,
    relations,
    search,
    x_search,
)
from clew.tools.registry import Arguments, Tool


class AskArguments(Arguments, frozen=True):
    """Arguments of `ask`."""

    question: str
    strategy: str | None = None
    depth: Depth = "balanced"
    k: search.Count = 10


TOOLS: tuple[Tool[Any], ...] = (
    *search.TOOLS,
    *context.TOOLS,
    *counts.TOOLS,
    *entities.TOOLS,
    *relations.TOOLS,
    *communities.TOOLS,
    *graph_search.TOOLS,
    *diseases.TOOLS,
    *proteins.TOOLS,
    *cypher.TOOLS,
    *x_search.TOOLS,
)
