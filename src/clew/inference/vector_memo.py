"""Keeps the vectors of Clew's own fixed texts in the user's cache, so each is embedded once."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from platformdirs import user_cache_path

from clew.inference.embedder import Embedder, Vector


def remembered_queries(embedder: Embedder, texts: Sequence[str]) -> Vector:
    """Return the texts' vectors, as the rows of a matrix."""
    digest = hashlib.sha256(embedder.fingerprint.tobytes() + "\n".join(texts).encode())
    file = user_cache_path("clew") / "vectors" / f"{digest.hexdigest()[:24]}.npy"
    vectors: Vector
    try:
        vectors = np.load(file)
    except (OSError, ValueError, EOFError):
        vectors = np.stack([embedder.query(text) for text in texts])
        with suppress(OSError):  # a read-only cache only costs time
            file.parent.mkdir(parents=True, exist_ok=True)
            draft = file.with_name(f"draft-{os.urandom(8).hex()}.npy")
            np.save(draft, vectors)
            draft.replace(file)
    return vectors
