import pytest

from clew import Clew
from clew.errors import ModelError
from clew.inference import reranker
from clew.inference.reranker import load_reranker
from clew.records import Via
from clew.retrieval.ranking import Hop, Scored, Thread
from clew.retrieval.reranking import rerank
from clew.store.home import Home
from clew.text.words import terms
from tests.conftest import Folder

BERLIN = "How many people live in Berlin?"
POPULATION = (
    "Berlin had a population of 3,520,031 registered inhabitants "
    "in an area of 891.82 square kilometers."
)
MUSEUMS = "Berlin is well known for its museums."
DIRECTOR = "Where was the director of Salt Harbour born?"
NOTES = {
    "Census": POPULATION,
    "Museums": MUSEUMS,
    "Salt Harbour": "Salt Harbour is a 1998 film. Its director was Ines Varga.",
    "Ines Varga": "Ines Varga is a native of Szeged, Hungary.",
    "Varga Prize": "Each spring, Ines Varga hands a prize to some young poet.",
    "Reviews": "Critics said that the director of Salt Harbour was born to make films.",
    "東京": "東京の人口は約千四百万人です。",
    "京都": "京都には古いお寺がたくさんあります。",
    **{f"Soup {n}": f"Simmer {n} onions in stock." for n in range(30)},
}
SOUPS = [title for title in NOTES if title.startswith("Soup")]
LEAD = Via(entity="Ines Varga", from_="Salt Harbour")


@pytest.fixture(scope="module")
def passages(tmp_path_factory):
    home, notes = tmp_path_factory.mktemp("home"), Folder(tmp_path_factory.mktemp("notes"))
    for title, text in NOTES.items():
        notes.write(f"{title}.md", text)
    with Clew("test", home=home) as project:
        project.index(notes, vectors=False)
    store = Home(home).open("test", create=False)
    found = store.matching([terms(" ".join(NOTES.values()))], len(NOTES))
    store.close()
    return {passage.title: passage for passage in found}


@pytest.fixture
def ranking(passages):
    """Makes a ranking of (title, score) or (title, score, via)."""
    return lambda *rows: [Scored(passages[title], *rest) for title, *rest in rows]


def titles(ranked):
    return [scored.passage.title for scored in ranked]


def thread_of(*hops):
    return Thread([Hop(scored.passage) for scored in hops])


def test_scores_agree_with_the_model_card():
    scores = load_reranker().scores(BERLIN, [POPULATION, MUSEUMS])
    assert scores.tolist() == pytest.approx([8.6071, -4.3201], abs=0.3)


def test_a_score_does_not_depend_on_the_other_texts():
    scores = load_reranker().scores
    assert scores(BERLIN, [POPULATION])[0] == scores(BERLIN, [MUSEUMS, POPULATION])[1]
    assert scores(BERLIN, []).shape == (0,)


def test_a_long_passage_loses_its_end_and_the_query_does_not():
    scores = load_reranker().scores
    preamble, long = "Please tell me this. " * 15, POPULATION + " It rains in spring." * 200
    cut, cut_sooner = scores(preamble + BERLIN, [long + MUSEUMS, long])
    assert cut == cut_sooner > scores(preamble + "Who wrote Emma?", [long])[0]
    assert scores(long, [long]).shape == (1,)


def test_a_model_that_cannot_load_names_the_remedy(monkeypatch):
    def offline(name):
        raise OSError("no route to host")

    monkeypatch.setattr(reranker, "locate_cross_encoder", offline)
    with pytest.raises(ModelError, match=r"no route to host.*Check the network"):
        load_reranker.__wrapped__()


def test_a_relevant_passage_rises(ranking):
    reranked = rerank(BERLIN, ranking(("Museums", 0.6), ("Soup 1", 0.3), ("Census", 0.1)), None)
    assert titles(reranked) == ["Census", "Museums", "Soup 1"]
    assert [scored.score for scored in reranked] == [0.6, 0.3, 0.1]


def test_a_clear_answer_rises_from_the_end_of_other_searches(ranking):
    by_chains = [(title, 0.05) for title in SOUPS[:20]]
    others = [(title, 0.0) for title in [*SOUPS[20:], "Census"]]
    reranked = rerank(BERLIN, ranking(*by_chains, *others), None)
    assert titles(reranked) == ["Census", *SOUPS]
    assert reranked[0].score > 0


def test_a_second_hop_that_shares_no_word_with_the_question_stays(ranking):
    assert not set(terms(DIRECTOR)) & set(terms(NOTES["Ines Varga"])) - {"of"}
    alone, decoy = load_reranker().scores(DIRECTOR, [NOTES["Ines Varga"], NOTES["Reviews"]])
    assert alone < -5 < 0 < decoy
    ranked = ranking(("Salt Harbour", 0.99), ("Ines Varga", 0.5, LEAD), ("Reviews", 0.4))
    assert rerank(DIRECTOR, ranked, thread_of(*ranked[:2])) == ranked


def test_a_hop_outside_the_thread_is_asked_what_its_predecessor_left_open(ranking):
    ranked = ranking(
        ("Salt Harbour", 0.99),
        ("Varga Prize", 0.6, LEAD),
        ("Soup 1", 0.2),
        ("Ines Varga", 0.1, LEAD),
    )
    reranked = rerank(DIRECTOR, ranked, thread_of(*ranked[:2]))
    assert (reranked[2].passage.title, reranked[2].via) == ("Ines Varga", LEAD)


def test_a_japanese_question_is_left_alone(ranking):
    ranked = ranking(("Museums", 0.4), ("京都", 0.3), ("Census", 0.2), ("東京", 0.1))
    assert rerank("Berlinの人口は何人ですか？", ranked, None) == ranked


def test_a_japanese_passage_keeps_its_place(ranking):
    ranked = ranking(("京都", 0.4), ("Museums", 0.3), ("東京", 0.2), ("Census", 0.1))
    assert titles(rerank(BERLIN, ranked, None)) == ["京都", "Census", "東京", "Museums"]


def test_an_empty_ranking_stays_empty():
    assert rerank(BERLIN, [], None) == []
