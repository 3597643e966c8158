"""Meaningless passages whose words and names are as frequent as real ones."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import wordfreq

HUB = "Veldane Authority"  # named in a tenth of the passages
RARE = "Osmerin Authority"  # named in ten of them

_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+(?: [A-Z][a-z]+)+")
_NAMES = 5_000_000
_SENTENCES, _WORDS_PER_CLAUSE, _CLAUSES = 3, 6, 3
_PASSAGES_PER_FILE = 10_000


class Filler:
    """Words follow English. Names follow Zipf's law: the real texts' first, then invented ones."""

    def __init__(self, real_texts: list[str]) -> None:
        self._random = np.random.default_rng(0)
        frequencies = wordfreq.get_frequency_dict("en", "large")
        self._words = np.array(list(frequencies), object)
        self._word_odds = np.cumsum(list(frequencies.values()))
        names = Counter(name for text in real_texts for name in _NAME.findall(text))
        self._real = [name for name, count in names.most_common() if count > 1]
        self._parts = sorted({part for name in names for part in name.split()})
        # The offset gives the commonest name a twentieth of the passages, as in Wikipedia.
        self._name_odds = np.cumsum(1 / (np.arange(_NAMES) + 13))

    def write(self, folder: Path, count: int, hub_share: float) -> None:
        """Write passages as JSON Lines. `hub_share` of them name the hub."""
        for first in range(0, count, _PASSAGES_PER_FILE):
            numbers = range(first, min(count, first + _PASSAGES_PER_FILE))
            lines = (json.dumps(record) + "\n" for record in self._records(numbers, hub_share))
            (folder / f"filler-{first}.jsonl").write_text("".join(lines), "utf-8")

    def _records(self, numbers: range, hub_share: float) -> Iterator[dict[str, str]]:
        shape = len(numbers), _SENTENCES * _CLAUSES
        words = self._words[self._draw(self._word_odds, (*shape, _WORDS_PER_CLAUSE))].tolist()
        ranks = self._draw(self._name_odds, shape).tolist()
        for number, clauses, drawn in zip(numbers, words, ranks, strict=True):
            names = [self._name(len(self._real) + number), *map(self._name, drawn[1:])]
            if number < 10 or self._random.random() < hub_share:
                names[-1] = RARE if number < 10 else HUB
            said = [" ".join([name, *clause]) for name, clause in zip(names, clauses, strict=True)]
            sentences = (" ".join(said[n : n + _CLAUSES]) for n in range(0, len(said), _CLAUSES))
            yield {"_id": f"filler-{number}", "title": names[0], "text": ". ".join(sentences) + "."}

    def _draw(self, odds: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
        return np.searchsorted(odds, self._random.random(shape) * odds[-1])

    def _name(self, rank: int) -> str:
        if rank < len(self._real):
            return self._real[rank]
        turn, place = divmod(rank, len(self._parts))
        return f"{self._parts[place]} {self._parts[(7 * place + turn + 1) % len(self._parts)]}"
