"""Unanswerable questions, made from answerable ones by taking their documents away."""

import json
import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.datasets import Dataset, Question
from benchmarks.projects import index_with_vectors_of

STRAY = "stray"
_STRAYS = 40
_STRAYS_FROM_EACH = 120
_FEWEST_DOCUMENTS = 1000
# The share of questions that lose only their answer, in each copy. Those are the hard ones to tell.
_BROKEN_SHARES = (0.55, 0.9)


def strays(dataset: Dataset, sets: list[Dataset]) -> list[Question]:
    """Return questions about other collections, to learn what an unrelated question looks like."""
    others = [
        question
        for other in sets
        # The vaults are translations of each other, and other large sets overlap.
        if other.project != dataset.project and (dataset.is_small or other.is_small)
        for question in other.questions[:_STRAYS_FROM_EACH]
        if not question.is_held_out
    ]
    picked = random.Random(dataset.name).sample(others, min(len(others), _STRAYS))
    unanswerable = {"gold": frozenset(), "answers": (), "expect": "absent", "kind": STRAY}
    return [replace(question, **unanswerable) for question in picked if dataset.has_gaps]


def with_gaps(dataset: Dataset, home: Path) -> Iterator[Dataset]:
    """Index copies of a large set that lack questions' gold documents, or those that answer."""
    if dataset.has_gaps or not any(question.answers for question in dataset.questions):
        return
    lines = dataset.source.read_text("utf-8").strip().split("\n")
    records = {str(record["_id"]): record for record in map(json.loads, lines)}
    if len(records) < _FEWEST_DOCUMENTS:
        return
    chance = random.Random(dataset.name)
    for copy, broken_share in enumerate(_BROKEN_SHARES):
        removed = set()
        questions = [q for q in dataset.questions if not q.is_held_out and chance.random() < 0.7]
        for question in questions:
            answering = {
                d for d in question.gold if any(a in records[d]["text"] for a in question.answers)
            }
            removed |= answering if answering and chance.random() < broken_share else question.gold
        name = f"{dataset.project}-without-{copy}"
        source = home.resolve() / f"{name}.jsonl"
        kept = (json.dumps(record) + "\n" for key, record in records.items() if key not in removed)
        source.write_text("".join(kept), "utf-8")
        labelled = [
            replace(q, expect="absent" if q.gold <= removed else "broken_chain") for q in questions
        ]
        thinned = Dataset(name, name, source, labelled)
        index_with_vectors_of([dataset], thinned, home)
        yield thinned
