"""Times Clew beside its peers on one set, taking turns, and prints the ratios of the medians.

python -m benchmarks.speed SET
"""

import compileall
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from itertools import cycle
from pathlib import Path
from subprocess import PIPE
from typing import Any

import numpy as np

import clew
from benchmarks import datasets
from benchmarks.datasets import Dataset
from benchmarks.peers import bm25
from benchmarks.processes import CLEW, in_new_process, run_clew
from clew import Clew
from clew.arrays import Vector
from clew.models.cross_encoder import ENGLISH_CROSS_ENCODER
from clew.models.embedder import ENGLISH_MODEL, load_embedder
from clew.models.reader import READER
from clew.store.home import Home

_INDEX_RUNS = 3
_COLD_RUNS = 21
_WARM_UP = 10  # questions
_QUESTIONS = 100
_EMBEDDED = 2000  # passages, beside the questions' gold ones
_RERANKED = 20  # passages
_FILES = 10_000

Row = tuple[str, str, float, float]


def main() -> None:
    """Print a row for each kind of work."""
    parser = datasets.argument_parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=_WORK, default=_WORK)
    options = parser.parse_args()
    # As an install does. Under PYTHONDONTWRITEBYTECODE, each process would compile Clew anew.
    compileall.compile_dir(Path(clew.__file__).parent, quiet=1)
    print("| Set | Work | Against | Clew, ms | Peer, ms | Ratio |\n|---|---|---|--:|--:|--:|")
    for dataset in datasets.chosen(parser, options):
        for name in options.only:
            # Or one kind of work would find another's questions in a cache.
            in_new_process(_print_rows, name, dataset, options.home)


def _print_rows(name: str, dataset: Dataset, home: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for work, peer, ours, theirs in getattr(Race(dataset, home, Path(scratch)), name)():
            cells = f"{ours * 1000:.0f} | {theirs * 1000:.0f} | {ours / theirs:.2f}"
            print(f"| {dataset.name} | {work} | {peer} | {cells} |", flush=True)


class Race:
    """Each kind of work is a method that yields rows."""

    def __init__(self, dataset: Dataset, home: Path, scratch: Path) -> None:
        self._dataset, self._home, self._scratch = dataset, home, scratch
        self._questions = [question.text for question in dataset.questions]

    def index(self) -> Iterator[Row]:
        """Time the command, start-up included, against the library's two calls alone."""
        texts = list(bm25.documents(self._dataset).values())
        runs = (
            (
                partial(
                    run_clew,
                    self._scratch / f"index-{n}",
                    "index",
                    self._dataset.source,
                    "--no-vectors",
                ),
                partial(bm25.build, texts),
            )
            for n in range(_INDEX_RUNS)
        )
        yield "`index --no-vectors`", "bm25s", *_medians(runs)

    def embedding(self) -> Iterator[Row]:
        """Time both on the same passages, and score each one's vectors alone."""
        from benchmarks.peers.float32 import Float32Embedder

        questions = [question for question in self._dataset.questions if question.gold]
        gold = {name for question in questions for name in question.gold}
        every = enumerate(bm25.documents(self._dataset).items())
        chosen = {name: text for n, (name, text) in every if n < _EMBEDDED or name in gold}
        names, seconds, recalls = np.array(list(chosen)), [], []
        for model in (load_embedder(ENGLISH_MODEL), Float32Embedder()):
            elapsed, vectors = _timed(partial(model.passages, list(chosen.values())))
            asked: Vector = model.passages([question.text for question in questions])
            best = names[np.argsort(-asked @ vectors.T)[:, :5]]
            found = (
                len(q.gold.intersection(row)) / len(q.gold)
                for q, row in zip(questions, best, strict=True)
            )
            seconds.append(elapsed)
            recalls.append(100 * statistics.mean(found))
        work = f"Embedding {len(chosen)} passages (recall@5 {recalls[0]:.1f})"
        yield work, f"float32 ({recalls[1]:.1f})", *seconds

    def search(self) -> Iterator[Row]:
        """Give each mode its own questions, so that neither finds the other's work in a cache."""
        with Clew(self._indexed, home=self._home) as project:
            for number, mode in enumerate(("hybrid", "chain")):
                ours = partial(project.search, mode=mode)
                times = _warm_medians(self._questions[number::2], ours, self._lance)
                yield f"Warm `search --mode {mode}`", "LanceDB hybrid search", *times

    def ask(self) -> Iterator[Row]:
        """Time it against the usual pipeline of a search, a reranker and a reader."""
        script = Path(__file__).parent / "peers" / "reading.py"
        command = [CLEW.with_name("uv"), "run", "--script", script, ENGLISH_CROSS_ENCODER, READER]
        with (
            Clew(self._indexed, home=self._home) as project,
            subprocess.Popen(command, stdin=PIPE, stdout=PIPE, text=True) as reading,
        ):

            def theirs(question: str) -> str:
                request = [question, self._lance(question, _RERANKED)]
                print(json.dumps(request), file=reading.stdin, flush=True)
                return json.loads(reading.stdout.readline())

            times = _warm_medians(self._questions, partial(project.ask, llm=""), theirs)
        yield "Warm `ask`", "LanceDB, then the same models in float32", *times

    def cold(self) -> Iterator[Row]:
        """Time whole processes, after one of each has filled the disk's cache."""
        questions = self._questions[: _COLD_RUNS + 1]

        def command(*arguments: str) -> None:
            run_clew(self._home, *arguments, "-p", self._indexed)

        ours = partial(command, "search", "--mode", "keyword")
        times = _warm_medians(questions, ours, lambda _: _python("import numpy"), warm_up=1)
        yield "Cold `clew search --mode keyword`", "`import numpy`", *times
        with Clew(self._indexed, home=self._home) as project:

            def theirs(question: str) -> None:
                _python("import numpy, onnxruntime")
                project.ask(question, llm="")

            times = _warm_medians(questions, partial(command, "ask"), theirs, warm_up=1)
        yield "Cold `clew ask`", "a warm `ask`, and `import numpy, onnxruntime`", *times

    def reindex(self) -> Iterator[Row]:
        """Write the set as files, index them, and then change one at a time."""
        folder, home = self._scratch / "files", self._scratch / "reindex"
        records = cycle(map(json.loads, self._dataset.source.read_text("utf-8").splitlines()))
        files = [folder / f"{n // 100}" / f"{n}.md" for n in range(_FILES)]
        for file, record in zip(files, records, strict=False):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(f"# {record.get('title') or file.stem}\n\n{record['text']}\n", "utf-8")
        index = partial(run_clew, home, "index", folder, "--no-vectors")
        first, again = _timed(index)[0], []
        for file, other in zip(files[:: _FILES // 5], files[1:], strict=False):
            file.write_bytes(file.read_bytes() + other.read_bytes())
            again.append(_timed(index)[0])
        yield (
            "Re-index of 10,000 files, one changed",
            "their first index",
            statistics.median(again),
            first,
        )

    @cached_property
    def _indexed(self) -> str:
        with Clew(self._dataset.project, home=self._home) as project:
            project.index(self._dataset.source)
        return self._dataset.project

    @cached_property
    def _lance(self) -> Callable[..., list[str]]:
        from benchmarks.peers import lance

        return lance.searcher(Home(self._home).open(self._indexed), self._scratch / "lance")


_WORK = ["index", "embedding", "search", "ask", "cold", "reindex"]


def _python(code: str) -> None:
    variables = os.environ | {"ORT_DISABLE_TELEMETRY": "1"}
    subprocess.run([sys.executable, "-c", code], env=variables, check=True, capture_output=True)


def _timed(work: Callable[[], Any]) -> tuple[float, Any]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def _warm_medians(
    questions: list[str], ours: Callable, theirs: Callable, warm_up: int = _WARM_UP
) -> tuple[float, float]:
    runs = [(partial(ours, text), partial(theirs, text)) for text in questions]
    _medians(runs[:warm_up])
    return _medians(runs[warm_up:][:_QUESTIONS])


def _medians(runs: Iterable[tuple[Callable, Callable]]) -> tuple[float, float]:
    ours, theirs = zip(*((_timed(one)[0], _timed(other)[0]) for one, other in runs), strict=True)
    return statistics.median(ours), statistics.median(theirs)


if __name__ == "__main__":
    main()
