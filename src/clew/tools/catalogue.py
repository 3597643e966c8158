"""Every tool but the searches, `ask` and `remember`, which the facade has at hand."""

from typing import Any

from clew.tools import (
    communities,
    context,
    counts,
    cypher,
    diseases,
    entities,
    graph_search,
    memory,
    memory_server,
    proteins,
    relations,
    sources,
    subgraph,
    x_search,
)
from clew.tools.registry import Tool

TOOLS: tuple[Tool[Any], ...] = (
    *memory.TOOLS,
    *sources.TOOLS,
    *context.TOOLS,
    *counts.TOOLS,
    *entities.TOOLS,
    *relations.TOOLS,
    *communities.TOOLS,
    *subgraph.TOOLS,
    *graph_search.TOOLS,
    *memory_server.TOOLS,
    *diseases.TOOLS,
    *proteins.TOOLS,
    *cypher.TOOLS,
    *x_search.TOOLS,
)
