"""How well a text answers a query, by a cross-encoder that reads the two together."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from clew.errors import ModelError
from clew.inference.embedder import Vector
from clew.inference.model_files import locate_cross_encoder
from clew.inference.runtime import on_all_cores, open_model

RERANKER_MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"

# For a pair. The longer text loses its end, so a query is cut only beyond half of this.
_MOST_TOKENS = 256


class Reranker:
    """One model, safe to share between threads. It knows only English.

    As in `Embedder`, pairs run one at a time, so that no score depends on its neighbours.
    """

    def __init__(self, name: str) -> None:
        self._tokenizer, self._session = open_model(*locate_cross_encoder(name), _MOST_TOKENS)

    def scores(self, query: str, texts: Sequence[str]) -> Vector:
        """Return a logit for each text: from about -11 if unrelated to 10 if it is the answer."""
        return self.pair_scores([(query, text) for text in texts])

    def pair_scores(self, pairs: Sequence[tuple[str, str]]) -> Vector:
        """Score texts that each have a query of their own, on all cores."""
        return np.array(on_all_cores(self._score, pairs), np.float32)

    def _score(self, pair: tuple[str, str]) -> float:
        encoded = self._tokenizer.encode(pair)
        inputs = {
            "input_ids": np.array([encoded.ids], np.int64),
            "token_type_ids": np.array([encoded.type_ids], np.int64),
        }
        return float(self._session.run(None, inputs)[0].item())


@cache
def load_reranker() -> Reranker:
    """Load the model, once in a process."""
    try:
        return Reranker(RERANKER_MODEL)
    except Exception as error:  # the hub client, tokenizers and onnxruntime share no base class
        reason = str(error).strip().partition("\n")[0]
        raise ModelError(
            f"Cannot load the re-ranking model {RERANKER_MODEL} ({reason}). "
            "Check the network: the model is downloaded once, and then works offline."
        ) from error
