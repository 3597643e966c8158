"""How well a text answers a query, by a model that reads the two together."""

from collections.abc import Sequence
from functools import lru_cache

from clew.arrays import np
from clew.models.model_files import locate_with_head
from clew.models.runtime import load_once, on_all_cores, open_model

ENGLISH_CROSS_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"
MULTILINGUAL_CROSS_ENCODER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"

# For a pair. The longer text loses its end, so a query is cut only beyond half of this.
_MOST_TOKENS = 320


class CrossEncoder:
    """One model, safe to share between threads.

    As in `Embedder`, pairs run one at a time, so that no score depends on its neighbours.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        files = locate_with_head(name, "relevance")
        self._tokenizer, self._session = open_model(*files, _MOST_TOKENS)
        self._remembered = lru_cache(maxsize=4096)(self.score)

    def scores(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """Score each query and text, on all cores."""
        return on_all_cores(self._remembered, pairs)

    def score(self, pair: tuple[str, str]) -> float:
        """Return a logit: from about -11 if the text is unrelated to 10 if it is the answer."""
        encoded = self._tokenizer.encode(pair)
        inputs = {
            "input_ids": np.array([encoded.ids], np.int64),
            "token_type_ids": np.array([encoded.type_ids], np.int64),
        }
        return float(self._session.run(None, inputs)[0].item())


def cross_encoder_for(*, is_english: bool) -> str:
    """Name the small English model, or the one for Japanese and other languages."""
    return ENGLISH_CROSS_ENCODER if is_english else MULTILINGUAL_CROSS_ENCODER


def load_cross_encoder(*, is_english: bool) -> CrossEncoder:
    """Load the model for a language, once in a process."""
    return load_once(CrossEncoder, cross_encoder_for(is_english=is_english))
