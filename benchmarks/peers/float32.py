"""The English model as most programs run it: in float32, in padded batches of 32, on all cores."""

import os
from collections.abc import Sequence

import numpy as np
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer, Truncation

from clew.arrays import Vector
from clew.models.embedder import ENGLISH_MODEL

_BATCH = 32
_MOST_TOKENS = 256


class Float32Embedder:
    """onnxruntime at its defaults."""

    def __init__(self) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        tokenizer = Tokenizer.from_file(hf_hub_download(ENGLISH_MODEL, "tokenizer.json"))
        tokenizer.padding, tokenizer.truncation = None, Truncation(_MOST_TOKENS)
        self._tokenizer = tokenizer.compile()
        self._session = onnxruntime.InferenceSession(
            hf_hub_download(ENGLISH_MODEL, "onnx/model.onnx")
        )

    def passages(self, texts: Sequence[str]) -> Vector:
        """Embed texts in the order given."""
        return np.concatenate(
            [self._batch(texts[n : n + _BATCH]) for n in range(0, len(texts), _BATCH)]
        )

    def _batch(self, texts: Sequence[str]) -> Vector:
        rows = [self._tokenizer.encode(text).ids for text in texts]
        width = max(map(len, rows))
        ids = np.array([[*row, *[0] * (width - len(row))] for row in rows])
        mask = (np.arange(width) < np.array(list(map(len, rows)))[:, None]).astype(np.int64)
        feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        pooled = (self._session.run(None, feed)[0] * mask[:, :, None]).sum(axis=1)
        return (pooled / np.linalg.norm(pooled, axis=1, keepdims=True)).astype(np.float32)
