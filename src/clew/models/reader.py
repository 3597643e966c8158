"""The words of a text that answer a question, by an extractive model. It knows only English."""

from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from clew.arrays import Array, np
from clew.models.model_files import locate_with_head
from clew.models.runtime import load_once, open_model

READER = "deepset/tinyroberta-squad2"

_MOST_TOKENS = 512
_LONGEST_QUESTION = 96  # tokens
_LONGEST_SPAN = 30
_NO_SPAN = -30.0


class Extract(NamedTuple):
    """The best span of a text. `margin` is its logit less that of "no answer"."""

    text: str
    margin: float


class Reader:
    """One model, safe to share between threads."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._tokenizer, self._session = open_model(*locate_with_head(name, "span"), _MOST_TOKENS)
        self.extracts = lru_cache(maxsize=256)(self.read)

    def read(self, question: str, texts: tuple[str, ...]) -> list[Extract]:
        """Read the texts as one context, so that their spans compete, and return each one's best.

        The tokenizer gives no offsets, so each text is encoded by itself.
        """
        start, separator, *_ = self._tokenizer.encode("").ids
        opening = [start, *self._ids(question)[:_LONGEST_QUESTION], separator, separator]
        pieces = [self._ids(f" {text}") for text in texts]
        ids = [*opening, *(each for piece in pieces for each in piece)][: _MOST_TOKENS - 1]
        given = np.array([[*ids, separator]], np.int64)
        inputs = {"input_ids": given, "token_type_ids": np.zeros_like(given)}
        logits: Array = self._session.run(None, inputs)[0][0, :-1]
        no_answer = float(logits[0].sum())
        edges = pairwise(accumulate(map(len, pieces), initial=len(opening)))
        return [self._best(ids[a:b], logits[a:b], no_answer) for a, b in edges]

    def _ids(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def _best(self, ids: list[int], logits: Array, no_answer: float) -> Extract:
        if not ids:
            return Extract("", _NO_SPAN)
        places = np.arange(len(ids))
        length = places[None] - places[:, None]
        is_span = (length >= 0) & (length < _LONGEST_SPAN)
        spans = np.where(is_span, logits[:, :1] + logits[:, 1], -np.inf)
        first, last = divmod(int(spans.argmax()), len(ids))
        text = self._tokenizer.decode(ids[first : last + 1]).strip()
        return Extract(text, float(spans[first, last]) - no_answer)


def load_reader() -> Reader:
    """Load the model, once in a process."""
    return load_once(Reader, READER)
