import subprocess
import sys
from pathlib import Path

import numpy as np

from benchmarks.fitting.choice import Choice
from benchmarks.fitting.learner import train
from clew.inference.network import Network


def test_a_beir_folder_is_scored_beside_bm25(notes, tmp_path):
    notes.write_records(
        "corpus.jsonl",
        {"_id": "d1", "title": "Builds", "text": "Builds are cached by Kiln."},
        {"_id": "d2", "title": "Kiln", "text": "Mika looks after it."},
        *({"_id": f"x{n}", "title": "", "text": f"Builds have step {n}."} for n in range(8)),
    )
    notes.write_records(
        "queries.jsonl", {"_id": "q", "text": "Who runs the cache that builds use?"}
    )
    notes.write("qrels/test.tsv", "query-id\tcorpus-id\tscore\nq\td1\t1\nq\td2\t1\n")
    command = [sys.executable, "-m", "benchmarks.run", notes, "--home", tmp_path / "kept"]
    table = subprocess.check_output(command, cwd=Path(__file__).parents[1], text=True)
    (row,) = [line for line in table.splitlines() if "recall@5" in line]
    assert row.endswith("| 100.0 | 50.0 | 1 |")


def test_the_learner_fits_what_no_linear_model_can():
    rows = np.array([[0, 0], [0, 1], [1, 0], [1, 1]], np.float32)
    differs = rows[:, 0] != rows[:, 1]
    examples = [
        Choice(row[None], np.zeros(2, bool), np.array([not label, label]), 1.0)
        for row, label in zip(rows, differs, strict=True)
    ]
    weights = train(examples * 8, ("a", "b"), outputs=2, hidden=8, epochs=150)
    assert Network(weights, ("a", "b"))(rows).argmax(axis=1).tolist() == differs.tolist()
