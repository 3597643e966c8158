"""Fits Clew's three networks on the questions that are not held out, and saves the weights.

python -m benchmarks.fit DATA benchmarks/questions/small
"""

import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks import datasets
from benchmarks.datasets import Dataset, Question
from benchmarks.fitting import chain, choice
from benchmarks.fitting.learner import Example, save, train
from clew import Clew
from clew.agent import reading, sentences
from clew.agent.verdict import OUTCOMES
from clew.inference.network import Network, Weights
from clew.retrieval.corpus import Corpora, Corpus
from clew.retrieval.features import FEATURES
from clew.store.home import Home

# Each round learns from the wrong chains that the round before it preferred.
_CHAIN_ROUNDS = 3


def main() -> None:
    """Fit in the order of dependence: quotes are chosen from chains, and verdicts read both."""
    parser = datasets.argument_parser(__doc__)
    parser.add_argument("--keep-chain", action="store_true", help="refit only quotes and verdicts")
    options = parser.parse_args()
    sets = datasets.chosen(parser, options)
    for dataset in sets:
        with Clew(dataset.project, home=options.home) as project:
            project.index(dataset.source)
    gather = partial(_gather, sets, options.home)

    if not options.keep_chain:
        weights, examples = chain.first_guess(), []
        for _ in range(_CHAIN_ROUNDS):
            examples += gather(partial(_chain_examples, weights))
            weights = train(examples, FEATURES, outputs=2, hidden=24, epochs=10, decay=0.01)
        save("chain", weights)
    searches = gather(_searches)
    examples = gather(partial(_read, choice.quote_example), searches)
    save("quote", train(examples, sentences.FEATURES, outputs=1, hidden=12, epochs=25, decay=0.01))
    examples = gather(partial(_read, choice.verdict_example), searches)
    outputs = len(OUTCOMES)
    save(
        "verdict",
        train(examples, reading.FEATURES, outputs=outputs, hidden=16, epochs=30, decay=0.01),
    )


def _gather(sets: list[Dataset], home: Path, make: Callable, items: list | None = None) -> list:
    """Call `make` on each set's questions, or on its share of `items`, in parallel processes."""
    shares = [
        [q for q in dataset.questions if not q.is_held_out]
        if items is None
        else [item for item in items if item.dataset.name == dataset.name]
        for dataset in sets
    ]
    with ProcessPoolExecutor() as pool:
        made = [x for each in pool.map(partial(_run, make, home), sets, shares) for x in each]
    print(f"{len(made)} examples", file=sys.stderr)
    return made


def _run(make: Callable, home: Path, dataset: Dataset, items: list) -> list:
    with Corpora(dataset.project, Home(home).open(dataset.project)).current() as corpus:
        return [made for item in items for made in make(corpus, dataset, item) if made]


def _chain_examples(
    weights: Weights, corpus: Corpus, dataset: Dataset, question: Question
) -> Iterator[Example | None]:
    if question.gold and question.expect == "answered":
        yield chain.example(corpus, dataset, question, Network(weights, FEATURES))


def _searches(corpus: Corpus, dataset: Dataset, question: Question) -> Iterator[choice.Search]:
    # A set with neither answers nor gaps says nothing about quotes or verdicts.
    if question.answers or question.expect != "answered":
        yield from choice.searches(corpus, dataset, question)


def _read(
    make: Callable, corpus: Corpus, _dataset: Dataset, search: choice.Search
) -> Iterator[Example | None]:
    yield make(corpus, search)


if __name__ == "__main__":
    main()
