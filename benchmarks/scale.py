"""Buries one set in more and more filler, and times indexing it and asking it.

python -m benchmarks.scale SET

The filler and its entities get random vectors in the place of the model's. The set's own passages
keep their real ones. Times are the processor's, on all cores together.
"""

import json
import resource
import shutil
import statistics
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np

from benchmarks import datasets, measures
from benchmarks.cpu import cpu_seconds
from benchmarks.datasets import Dataset
from benchmarks.filler import HUB, RARE, Filler
from clew import Clew
from clew.arrays import Vector
from clew.models.embedder import Embedder
from clew.store.home import Home

_WARM_UP = 10  # questions
_QUESTIONS = 60
_FILTERED = 20
_ABOUT_THE_HUB = 20
_KEPT = "kept"  # the tag of the set's own passages, and of a hundredth of the filler
PROJECT = "scale"


def main() -> None:
    """Print a row for each size."""
    parser = datasets.argument_parser(__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--keep", type=Path, help="build in this folder, and leave it there")
    options = parser.parse_args()
    dataset = datasets.chosen(parser, options)[0]
    _apart(index_alone, dataset, options.home)
    print(
        "| Passages | Index, s | Vectors, s | Peak MB | `ask`, ms | Filtered, ms | Hub, ms "
        "| Rare, ms | Peak MB | Recall@5 |"
    )
    print("|--:" * 10 + "|")
    for size in options.sizes:
        with tempfile.TemporaryDirectory() as scratch:
            folder = (options.keep or Path(scratch)) / str(size)
            _apart(write, dataset, folder / "files", size)
            _apart(_tag, folder / "files")
            text, for_text = _apart(index, folder)
            vectors, for_vectors = _apart(give_vectors, dataset, options.home, folder)
            (*asks, recall), asking = _apart(_ask, dataset, folder)
            cells = (size, text, vectors, max(for_text, for_vectors), *asks, asking, recall)
            print("".join(f"| {cell:,.0f} " for cell in cells) + "|", flush=True)


def _apart(work: Callable[..., Any], *arguments: object) -> tuple[Any, float]:
    """Run in a new process. Return the result, and the most megabytes that were resident."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        result = process.submit(work, *arguments).result()
        usage = process.submit(resource.getrusage, resource.RUSAGE_SELF).result()
    return result, usage.ru_maxrss / 1024


def index_alone(dataset: Dataset, home: Path) -> None:
    """Index the set by itself, for its real vectors."""
    with Clew(dataset.project, home=home) as project:
        project.index(dataset.source)


def write(dataset: Dataset, folder: Path, size: int) -> None:
    """Write the set, and filler up to `size` passages."""
    folder.mkdir(parents=True)
    real = Path(shutil.copy(dataset.source, folder)).read_text("utf-8").strip().split("\n")
    count = size - len(real)
    Filler(real).write(folder, count, hub_share=size / 10 / max(1, count))


def _tag(folder: Path) -> None:
    for file in folder.iterdir():
        lines = file.read_text("utf-8").strip().split("\n")
        step = 100 if file.name.startswith("filler-") else 1
        lines[::step] = [json.dumps(json.loads(line) | {"tags": [_KEPT]}) for line in lines[::step]]
        file.write_text("\n".join(lines), "utf-8")


def index(folder: Path, model: str | None = None) -> float:
    """Index what was written, with vectors if a model is named. Return the seconds."""
    started = cpu_seconds()
    with Clew(PROJECT, home=folder) as project:
        project.index(folder / "files", vectors=bool(model), model=model)
    return cpu_seconds() - started


def give_vectors(dataset: Dataset, home: Path, folder: Path) -> float:
    """Run the vector stage with the set's real vectors and else random ones. Return the seconds."""
    alone = Home(home).open(dataset.project)
    real, random = alone.vectors(), np.random.default_rng(0)

    def made_up(embedder: Embedder, texts: dict[str, str], _kind: str) -> dict[str, Vector]:
        rows = random.standard_normal((len(texts), len(embedder.fingerprint)), np.float32)
        vectors = dict(zip(texts, rows / np.linalg.norm(rows, axis=1, keepdims=True), strict=True))
        return vectors | {key: np.frombuffer(real[key], "<f2") for key in texts if key in real}

    with mock.patch("clew.indexing.vectors._vectors", made_up):
        return index(folder, alone.model().name)


def _ask(dataset: Dataset, folder: Path) -> tuple[float, ...]:
    """Return the median ms of plain questions, of filtered ones and of those with a name added."""
    questions = [question for question in dataset.questions if question.is_held_out]
    taken: dict[str, list[float]] = {"": [], _KEPT: [], HUB: [], RARE: []}
    with Clew(PROJECT, home=folder) as project:

        def ask(text: str, name: str = "", tag: str | None = None) -> list[str]:
            started = cpu_seconds()
            answer = project.ask(f"{text} {name}", llm="", tag=tag)
            taken[tag or name].append(1000 * (cpu_seconds() - started))
            return list(dict.fromkeys(hit.record for hit in answer.evidence))

        plain, others = questions[: _WARM_UP + _QUESTIONS], questions[_WARM_UP + _QUESTIONS :]
        scores = [measures.of_ranking(question, ask(question.text)) for question in plain]
        del taken[""][:_WARM_UP]
        for question in others[:_FILTERED]:
            ask(question.text, tag=_KEPT)
        for number, question in enumerate(others[-_ABOUT_THE_HUB:]):
            for name in (HUB, RARE)[:: 1 if number % 2 else -1]:  # the second finds warm caches
                ask(question.text, name)
    recall = 100 * statistics.mean(score["recall@5"] for score in scores)
    return *map(statistics.median, taken.values()), recall


if __name__ == "__main__":
    main()
