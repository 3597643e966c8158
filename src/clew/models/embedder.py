"""Text into unit vectors, through onnxruntime or a server."""

import re
import threading
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache

from clew.arrays import Vector, np
from clew.errors import ModelError
from clew.models.model_files import ModelFiles, locate
from clew.models.runtime import on_all_cores, open_model

ENGLISH_MODEL = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_MOST_TOKENS = 256
# Below 1, because int8 arithmetic differs a little between processors.
_SAME_MODEL_COSINE = 0.97
_UNRELATED_TEXTS = (
    "The ferry leaves the harbour at seven.",
    "Whisk two eggs into the flour.",
    "Interest rates rose again in the spring quarter.",
    "This function returns a sorted list.",
    "Her second novel won a prize.",
    "Liver enzymes were normal in all patients.",
)

_SERVED = ("ollama:", "openai:", "local:", "http://", "https://")
_INSTRUCTION = "Represent this sentence for searching relevant passages: "
# What a model's card says to put before a query and a passage. Servers leave that to the client.
_PREFIXES = {
    r"nomic-embed": ("search_query: ", "search_document: "),
    r"\be5-(?:small|base|large)(?!-instruct)": ("query: ", "passage: "),
    r"embeddinggemma": ("task: search result | query: ", "title: none | text: "),
    r"arctic-embed(?:2|-\w+-v2)": ("query: ", ""),
    r"mxbai-embed-large|arctic-embed|bge-(?:small|base|large)(?!-zh)": (_INSTRUCTION, ""),
}
_REMEMBERED = 8192  # texts

_loading = threading.Lock()


class Embedder(ABC):
    """One model, safe to share between threads."""

    def __init__(self, name: str, revision: str, query_prefix: str, passage_prefix: str) -> None:
        self.name, self.revision = name, revision
        self._query_prefix, self._passage_prefix = query_prefix, passage_prefix
        self._remembered = lru_cache(_REMEMBERED)(self._embed)

    def query(self, text: str) -> Vector:
        """Embed a question or a phrase."""
        return self._remembered(self._query_prefix + text)

    def passage(self, text: str) -> Vector:
        """Embed one text that may hold an answer."""
        return self._remembered(self._passage_prefix + text)

    def passages(self, texts: Sequence[str]) -> Vector:
        """Embed many texts on all cores, as the rows of a matrix."""
        prefixed = [self._passage_prefix + text for text in texts]
        return self._embed_many(prefixed, may_recur=False)

    def together(self, queries: Sequence[str], passages: Sequence[str]) -> tuple[Vector, Vector]:
        """Return `query` of some texts and `passage` of others, as rows, using all cores."""
        prefixed = [self._query_prefix + text for text in queries]
        prefixed += [self._passage_prefix + text for text in passages]
        vectors = self._embed_many(prefixed, may_recur=True)
        return vectors[: len(queries)], vectors[len(queries) :]

    @cached_property
    def fingerprint(self) -> Vector:
        """A fixed text's vector, which tells whether the weights behind a name have changed."""
        return self.passage(_UNRELATED_TEXTS[0])

    def check_unchanged(self, fingerprint: Sequence[float]) -> None:
        """Raise unless this is the model that once gave `fingerprint`."""
        mine = self.fingerprint
        if len(mine) != len(fingerprint) or mine @ np.array(fingerprint) < _SAME_MODEL_COSINE:
            raise ModelError(
                f"The model {self.name} has changed since it made this project's vectors. "
                "Run `clew index --reembed` to make them again."
            )

    def baseline(self) -> float:
        """Return the cosine of unrelated texts: near 0 for MiniLM, but above 0.7 for E5."""
        cosines = np.stack([self.query(text) for text in _UNRELATED_TEXTS]) @ (
            self.passages(_UNRELATED_TEXTS).T
        )
        return float(cosines[~np.eye(len(cosines), dtype=bool)].mean())

    @abstractmethod
    def _embed(self, text: str) -> Vector: ...

    @abstractmethod
    def _embed_many(self, texts: Sequence[str], *, may_recur: bool) -> Vector: ...


class _OnnxEmbedder(Embedder):
    """A model in this process.

    Texts run one at a time: int8 activations are scaled per call, so in a batch a text's vector
    would depend on its neighbours. Threads take the place of batches, and nothing is padded.
    """

    def __init__(self, name: str, files: ModelFiles) -> None:
        super().__init__(name, files.revision, files.query_prefix, files.passage_prefix)
        self._files = files
        most_tokens = min(_MOST_TOKENS, files.positions)
        self._tokenizer, self._session = open_model(files.graph, files.tokenizer, most_tokens)
        self._inputs = [argument.name for argument in self._session.get_inputs()]

    def _embed_many(self, texts: Sequence[str], *, may_recur: bool) -> Vector:
        return np.stack(on_all_cores(self._remembered if may_recur else self._embed, texts))

    def _embed(self, text: str) -> Vector:
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids)}
        inputs = {name: feed.get(name, np.zeros_like(ids)) for name in self._inputs}
        tokens: Vector = self._session.run(None, inputs)[0][0]
        pooled: Vector = tokens[0] if self._files.pools_first_token else tokens.mean(axis=0)
        return pooled / np.float32(np.linalg.norm(pooled))


class _ServedEmbedder(Embedder):
    """A model on a server. Each load is a new one, since a server may stop or change its model."""

    def __init__(self, name: str) -> None:
        from clew.services.embedding_server import EmbeddingServer  # its client is slow to import

        self._server = EmbeddingServer(name)
        known = (p for of, p in _PREFIXES.items() if re.search(of, self._server.model.lower()))
        super().__init__(name, "", *next(known, ("", "")))

    def _embed_many(self, texts: Sequence[str], *, may_recur: bool) -> Vector:
        return self._server.embed(texts)

    def _embed(self, text: str) -> Vector:
        vector: Vector = self._server.embed([text], is_patient=False)[0]
        return vector


def is_served(name: str) -> bool:
    """Tell whether a model's name is that of one on a server."""
    return name.startswith(_SERVED)


def load_embedder(name: str, revision: str = "") -> Embedder:
    """Reach a server, or load a hub model or a folder: once in a process, whoever asks."""
    if is_served(name):
        return _ServedEmbedder(name)
    try:
        files = locate(name, revision)  # outside the lock: a download holds up no other model
        with _loading:
            return _loaded(name, files)
    except ModelError:
        raise
    except Exception as error:  # JSON, safetensors, tokenizers and onnxruntime share no base class
        reason = str(error).strip().partition("\n")[0]
        raise ModelError(
            f"Cannot load the model {name}: a file of it is damaged or incomplete ({reason}). "
            "Delete the model from the Hugging Face cache, or name another with --model."
        ) from error


_loaded = cache(_OnnxEmbedder)
