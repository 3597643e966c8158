"""The tool that runs read-only Cypher."""

from functools import partial
from typing import Annotated, Any

from msgspec import Meta, field

from clew.graph.view import property_graph
from clew.retrieval.corpus import Corpus
from clew.tools.listing import Text
from clew.tools.registry import Arguments, Findings, reading

MOST_SECONDS = 30.0
DEFAULT_ROWS = 1000


class CypherArguments(Arguments, frozen=True):
    """Arguments of `run_cypher_query`."""

    query: Text
    parameters: dict[str, Any] = field(default_factory=dict)
    timeout: Annotated[float, Meta(gt=0, le=MOST_SECONDS)] = MOST_SECONDS
    limit: Annotated[int, Meta(ge=1, le=100_000)] = DEFAULT_ROWS


def run_cypher_query(corpus: Corpus, arguments: CypherArguments) -> Findings:
    """Run read-only Cypher, in Neo4j's dialect, over the whole graph."""
    table = corpus.store.cypher(
        arguments.query,
        arguments.parameters,
        graph=partial(property_graph, corpus.store),
        seconds=arguments.timeout,
        most_rows=arguments.limit,
    )
    return Findings(data=table._asdict())


TOOLS = (reading(run_cypher_query, CypherArguments),)
