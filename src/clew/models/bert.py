"""Turns a BERT or RoBERTa checkpoint into an int8 graph for onnxruntime, without torch."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from clew.long_steps import Advance
from clew.models import onnx_format as onnx

Head = Literal["none", "relevance", "span"]

# Weights use 7 of their 8 bits: on CPUs without VNNI, sums of full-range products saturate.
_WEIGHT_RANGE = 63
_EMBEDDING_RANGE = 127
_ALIGNMENT = 64  # bytes
_FUSED = "com.microsoft"
_POSITIONS = "embeddings.position_embeddings.weight"
_RESERVED_POSITIONS = 2  # RoBERTa counts from its padding token


def convert(
    checkpoint: Path, config: Mapping[str, Any], head: Head, matrices: str, advance: Advance
) -> tuple[bytes, bytes]:
    """Serialise a graph that takes one unpadded sequence, and the file of its `matrices`.

    The sequence is `input_ids`. With a head it is a pair of texts, told apart by `token_type_ids`.
    """
    weights = {_renamed(name): array for name, array in load_file(checkpoint).items()}
    if config["model_type"] != "bert":
        weights[_POSITIONS] = weights[_POSITIONS][_RESERVED_POSITIONS:]
    graph = _Graph(weights, config["num_attention_heads"], config["layer_norm_eps"], matrices)
    hidden = graph.text_embeddings() if head == "none" else graph.pair_embeddings()
    *layers, last = (f"encoder.layer.{n}" for n in range(config["num_hidden_layers"]))
    for done, layer in enumerate(layers):
        advance("converting layers", done, len(layers) + 1)
        hidden = graph.encoder_layer(hidden, hidden, layer)
    if head == "relevance":
        # Only the first token is classified, so the last layer need not work out the others.
        first = graph.encoder_layer(graph.first_token(hidden), hidden, last)
        return graph.serialise(graph.classifier(first), "logits")
    hidden = graph.encoder_layer(hidden, hidden, last)
    if head == "span":
        return graph.serialise(graph.span_edges(hidden), "logits")
    return graph.serialise(hidden, "last_hidden_state")


def _renamed(name: str) -> str:
    """Give RoBERTa's weights the names of BERT's."""
    name = name.removeprefix("bert.").removeprefix("roberta.")
    return name.replace("classifier.dense", "pooler.dense").replace(".out_proj", "")


def _quantise(
    matrix: NDArray[np.float32], axis: int, limit: int
) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    scale = np.maximum(np.abs(matrix).max(axis=axis, keepdims=True), 1e-12) / limit
    return np.rint(matrix / scale).astype(np.int8), scale.astype(np.float32)


class _Graph:
    def __init__(
        self, weights: Mapping[str, NDArray[Any]], heads: int, epsilon: float, file: str
    ) -> None:
        self._weights = weights
        self._heads = heads
        self._epsilon = epsilon
        self._file = file
        self._matrices = bytearray()
        self._inputs: list[bytes] = []
        self._nodes: list[bytes] = []
        self._constants: list[bytes] = []

    def text_embeddings(self) -> str:
        ids = self._input("input_ids")
        # A single text has token type 0 throughout, so that row is folded into the positions.
        table = self._table("position") + self._table("token_type")[0]
        words, positions = self._words(ids), self._positions(ids, table)
        return self._add_and_normalise(words, positions, "embeddings.LayerNorm")

    def pair_embeddings(self) -> str:
        ids = self._input("input_ids")
        types = self._op("Gather", self._table("token_type"), self._input("token_type_ids"))
        places = self._op("Add", self._positions(ids, self._table("position")), types)
        return self._add_and_normalise(self._words(ids), places, "embeddings.LayerNorm")

    def encoder_layer(self, hidden: str, context: str, layer: str) -> str:
        query, key, value = (
            self._dense(values, f"{layer}.attention.self.{part}")
            for part, values in (("query", hidden), ("key", context), ("value", context))
        )
        attended = self._op(
            "MultiHeadAttention", query, key, value, domain=_FUSED, num_heads=self._heads
        )
        projected = self._dense(attended, f"{layer}.attention.output.dense")
        hidden = self._add_and_normalise(projected, hidden, f"{layer}.attention.output.LayerNorm")
        wide = self._op("Gelu", self._dense(hidden, f"{layer}.intermediate.dense"), domain=_FUSED)
        narrow = self._dense(wide, f"{layer}.output.dense")
        return self._add_and_normalise(narrow, hidden, f"{layer}.output.LayerNorm")

    def first_token(self, hidden: str) -> str:
        return self._op("Gather", hidden, np.array([0]), axis=1)

    def span_edges(self, hidden: str) -> str:
        product = self._op("MatMul", hidden, self._weight("qa_outputs.weight").T)
        return self._op("Add", product, self._weight("qa_outputs.bias"))

    def classifier(self, first_token: str) -> str:
        pooled = self._op("Tanh", self._dense(first_token, "pooler.dense"))
        return self._dense(pooled, "classifier")

    def serialise(self, result: str, name: str) -> tuple[bytes, bytes]:
        self._nodes.append(onnx.node("Identity", [result], name))
        output = onnx.value_info(name, onnx.FLOAT)
        graph = onnx.graph("bert", self._nodes, self._constants, self._inputs, output)
        return onnx.model(graph, {"": 17, _FUSED: 1}), bytes(self._matrices)

    def _words(self, ids: str) -> str:
        table, scales = _quantise(self._table("word"), 1, _EMBEDDING_RANGE)
        rows = self._op("Cast", self._op("Gather", table, ids), to=onnx.FLOAT)
        return self._op("Mul", rows, self._op("Gather", scales, ids))

    def _positions(self, ids: str, table: NDArray[np.float32]) -> str:
        length = self._op("Shape", ids, start=1)
        return self._op("Slice", table[None], np.array([0]), length, np.array([1]))

    def _dense(self, values: str, name: str) -> str:
        matrix, scales = _quantise(self._weight(f"{name}.weight").T, 0, _WEIGHT_RANGE)
        bias = self._weight(f"{name}.bias")
        no_zero_point = ""
        return self._op(
            "DynamicQuantizeMatMul", values, matrix, scales[0], no_zero_point, bias, domain=_FUSED
        )

    def _add_and_normalise(self, values: str, skip: str, name: str) -> str:
        gain, bias = self._weight(f"{name}.weight"), self._weight(f"{name}.bias")
        return self._op(
            "SkipLayerNormalization", values, skip, gain, bias, domain=_FUSED, epsilon=self._epsilon
        )

    def _table(self, kind: str) -> NDArray[np.float32]:
        return self._weight(f"embeddings.{kind}_embeddings.weight")

    def _weight(self, name: str) -> NDArray[np.float32]:
        return self._weights[name].astype(np.float32, copy=False)

    def _input(self, name: str) -> str:
        self._inputs.append(onnx.value_info(name, onnx.INT64, [1, "tokens"]))
        return name

    def _op(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [item if isinstance(item, str) else self._constant(item) for item in inputs]
        output = f"value{len(self._nodes)}"
        self._nodes.append(onnx.node(operator, names, output, **attributes))
        return output

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"constant{len(self._constants)}"
        if array.ndim < 2:
            self._constants.append(onnx.tensor(name, array))
            return name
        # onnxruntime maps such a file into memory, which loads thrice as fast as parsing it.
        self._constants.append(onnx.external_tensor(name, array, self._file, len(self._matrices)))
        self._matrices += array.tobytes() + bytes(-array.nbytes % _ALIGNMENT)
        return name
