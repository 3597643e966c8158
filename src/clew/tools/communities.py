"""The tool that sums up a topic, or a whole project."""

import msgspec

from clew.retrieval.corpus import Corpus
from clew.retrieval.nodes import rank_communities
from clew.retrieval.query import Query
from clew.store.graph_rows import COARSEST
from clew.tools.hits import community_hit
from clew.tools.listing import Paged
from clew.tools.registry import Findings, reading

_MOST_MATCHES = 20


class SummaryArguments(Paged, frozen=True):
    """Arguments of `get_community_summary`."""

    query: str = ""


def get_community_summary(corpus: Corpus, arguments: SummaryArguments) -> Findings:
    """Summarise the communities that match a name or a topic; with no query, the largest ones."""
    wanted = max(_MOST_MATCHES, arguments.page().stop)
    if arguments.query.strip():
        ranked = rank_communities(Query(corpus, arguments.query), "keyword", wanted)
    else:
        largest = corpus.store.communities(COARSEST, wanted)
        ranked = [(community, community.size / largest[0].size) for community in largest]
    page = ranked[arguments.page()]
    hits = [community_hit(corpus, *each) for each in page]
    rows = []
    for hit in hits:
        row = {"name": hit.title, "id": hit.id, "summary": hit.text, "score": hit.score}
        row |= msgspec.to_builtins(hit.community)
        row["provenance"] = row.pop("sources")
        rows.append(row)
    return Findings(
        hits,
        data={"results": rows, "total": len(ranked)},
        excerpts=[each for community, _ in page for each in community.excerpts],
    )


TOOLS = (reading(get_community_summary, SummaryArguments),)
