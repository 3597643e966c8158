"""The verdict reads the chain network's scores, so a hop has them however it was found."""

import pytest

from clew.retrieval.corpus import Corpora
from clew.retrieval.query import Query
from clew.retrieval.ranking import as_hop, rank
from clew.store.home import Home


@pytest.fixture
def query(project, notes):
    notes.write("Kiln.md", "Kiln is a build cache. Kiln is maintained by Mika Aoyama.")
    notes.write("Pottery.md", "Clay is fired in a kiln for ten hours.")
    project.index(notes, vectors=False)
    store = Home().open("test")
    with Corpora("test", lambda _: store).current() as corpus:
        yield Query(corpus, "Who maintains Kiln?")
    store.close()


def test_an_offered_passage_scores_as_it_would_in_a_chain_search(query):
    ranking = rank(query, "chain", 3)
    chained = ranking.thread.hops[0]
    offered = as_hop(query, chained.passage, ranking.passages)
    assert chained.step != 0
    assert (offered.step, offered.finish) == pytest.approx((chained.step, chained.finish), abs=1e-4)


def test_a_poor_passage_scores_below_its_rival(query):
    ranked = rank(query, "keyword", 10).passages
    steps = {each.passage.title: as_hop(query, each.passage, ranked).step for each in ranked}
    assert steps["Pottery"] < steps["Kiln"]
