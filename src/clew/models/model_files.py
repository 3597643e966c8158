"""Finds a model's files, in a folder or on the hub, and makes them runnable."""

import hashlib
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from platformdirs import user_cache_path

from clew import long_steps
from clew.atomic import write_atomically
from clew.errors import ModelError
from clew.models.hub import Wanted, cached, fetch

if TYPE_CHECKING:
    from clew.models.bert import Head

_CONVERTIBLE = ("bert", "roberta", "xlm-roberta")
_GRAPHS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
# A quarter of the size, and it runs on any CPU. Of graphs that are already at hand it comes last,
# so that a project stays on the one that made its vectors.
_INT8_EXPORT = "onnx/model_quint8_avx2.onnx"
_CHECKPOINT = "model.safetensors"
_SETTINGS = ("config.json", "1_Pooling/config.json", "config_sentence_transformers.json")


class ModelFiles(Struct, frozen=True):
    """A graph that onnxruntime can run, and how to feed and read it."""

    graph: Path
    tokenizer: Path
    positions: int
    pools_first_token: bool
    query_prefix: str
    passage_prefix: str
    revision: str  # empty for a model that is a folder


class _ToInt8(Struct, frozen=True):
    """The `Conversion` of a checkpoint into a graph of a quarter of its size."""

    head: "Head"
    source: str = _CHECKPOINT

    @property
    def target(self) -> str:
        return f"clew-int8-{self.head}.onnx"  # to be renamed if ever the graph is built otherwise

    @property
    def outputs(self) -> tuple[str, ...]:
        return self.target, _matrices(Path(self.target)).name

    def run(self, weights: Path, target: Path, advance: long_steps.Advance) -> None:
        from clew.models.bert import convert

        config = _settings(weights.with_name("config.json"))
        if not weights.is_file() or config.get("model_type") not in _CONVERTIBLE:
            raise ModelError(
                f"{weights.parent} holds neither an ONNX graph nor a BERT checkpoint; "
                "export the model to onnx/model.onnx"
            )
        graph, matrices = convert(weights, config, self.head, _matrices(target).name, advance)
        write_atomically(_matrices(target), matrices)
        write_atomically(target, graph)


def locate(name: str, revision: str = "") -> ModelFiles:
    """Return the files of a model folder or hub model. One seen before needs no network."""
    is_folder, offers = Path(name).is_absolute(), (_GRAPHS[0], _INT8_EXPORT, *_GRAPHS[1:])
    folder = Path(name) if is_folder else fetch(_wanted(name, offers, "none", revision))
    if not (folder / "tokenizer.json").is_file():
        raise ModelError(f"{folder} has no tokenizer.json; name a sentence-transformers model")
    config, pooling, usage = (_settings(folder / file) for file in _SETTINGS)
    # E5 models need these prefixes, but say so only on their cards.
    is_e5 = "e5" in Path(name).name.lower().split("-")
    prompts = usage.get("prompts") or (
        {"query": "query: ", "passage": "passage: "} if is_e5 else {}
    )
    graph = next(filter(Path.is_file, map(folder.joinpath, (*_GRAPHS, _INT8_EXPORT))), None)
    return ModelFiles(
        graph or _converted(folder, "none"),
        folder / "tokenizer.json",
        config.get("max_position_embeddings", 512),
        pooling.get("pooling_mode_cls_token", False),
        prompts.get("query", ""),
        prompts.get("passage", prompts.get("document", "")),
        "" if is_folder else folder.name,
    )


def locate_with_head(name: str, head: "Head") -> tuple[Path, Path]:
    """Return the graph and the tokenizer of a cross-encoder or a reader on the hub.

    The graph is always made from the checkpoint, so that scores do not depend on which exports
    a hub or its mirror offers.
    """
    folder = fetch(_wanted(name, (), head))
    return _converted(folder, head), folder / "tokenizer.json"


def is_downloaded(name: str, head: "Head") -> bool:
    """Tell whether `locate_with_head` would do without the network."""
    return cached(_wanted(name, (), head)) is not None


def _wanted(name: str, graphs: tuple[str, ...], head: "Head", revision: str = "") -> Wanted:
    conversion = _ToInt8(head)
    weights = (*graphs, conversion.target, _CHECKPOINT)
    return Wanted(name, weights, _SETTINGS[1:], revision, conversion)


def _converted(folder: Path, head: "Head") -> Path:
    """Return the graph that a download left, or else make one of a checkpoint that is not ours."""
    conversion, checkpoint = _ToInt8(head), folder / _CHECKPOINT
    if (graph := folder / conversion.target).is_file():
        return graph
    stamp = checkpoint.is_file() and f"{(stat := checkpoint.stat()).st_size} {stat.st_mtime_ns}"
    graph = _cache_file(f"{checkpoint} {stamp}", ".onnx" if head == "none" else f".{head}.onnx")
    if not graph.is_file():
        with long_steps.display() as advance:
            conversion.run(checkpoint, graph, advance)
    return graph


def _matrices(graph: Path) -> Path:
    return graph.with_suffix(".data")


def _settings(file: Path) -> dict[str, Any]:
    return json.loads(file.read_bytes()) if file.is_file() else {}


def _cache_file(identity: str, suffix: str) -> Path:
    name = hashlib.sha256(identity.encode()).hexdigest()[:24]
    return user_cache_path("clew") / "models" / f"{name}{suffix}"
