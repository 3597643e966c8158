"""Finds a model's files, in a folder or on the hub, and makes them runnable."""

import hashlib
import json
import logging
import os
import tempfile
from pathlib import Path
from typing import Any

from msgspec import Struct
from platformdirs import user_cache_path

from clew.errors import ModelError

_GRAPHS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_CHECKPOINT = "model.safetensors"
_SETTINGS = ("config.json", "1_Pooling/config.json", "config_sentence_transformers.json")

_log = logging.getLogger(__name__)


class ModelFiles(Struct, frozen=True):
    """A graph that onnxruntime can run, and how to feed and read it."""

    graph: Path
    tokenizer: Path
    positions: int
    pools_first_token: bool
    query_prefix: str
    passage_prefix: str


def locate(name: str) -> ModelFiles:
    """Return the files of a model folder or hub model. One seen before needs no network."""
    folder = Path(name) if Path(name).is_absolute() else _from_hub(name, (*_GRAPHS, _CHECKPOINT))
    if not (folder / "tokenizer.json").is_file():
        raise ModelError(f"{folder} has no tokenizer.json; name a sentence-transformers model")
    config, pooling, usage = (_settings(folder / file) for file in _SETTINGS)
    # E5 models need these prefixes, but say so only on their cards.
    is_e5 = "e5" in Path(name).name.lower().split("-")
    prompts = usage.get("prompts") or (
        {"query": "query: ", "passage": "passage: "} if is_e5 else {}
    )
    graph = next((folder / file for file in _GRAPHS if (folder / file).is_file()), None)
    return ModelFiles(
        graph or _converted(folder / _CHECKPOINT, config),
        folder / "tokenizer.json",
        config.get("max_position_embeddings", 512),
        pooling.get("pooling_mode_cls_token", False),
        prompts.get("query", ""),
        prompts.get("passage", prompts.get("document", "")),
    )


def locate_cross_encoder(name: str) -> tuple[Path, Path]:
    """Return the graph and the tokenizer of a cross-encoder on the hub.

    The graph is always made from the checkpoint, so that scores do not depend on which exports
    a hub or its mirror offers.
    """
    folder = _from_hub(name, (_CHECKPOINT,))
    graph = _converted(folder / _CHECKPOINT, _settings(folder / "config.json"), cross_encoder=True)
    return graph, folder / "tokenizer.json"


def _from_hub(name: str, usable: tuple[str, ...]) -> Path:
    """Return a hub model's folder, with the first of the `usable` weight files that it offers."""
    # Remembering the folder spares every later start the hub client's import and its request.
    pointer = _cache_file(name, ".location")
    if pointer.is_file():
        folder = Path(pointer.read_text("utf-8"))
        if any((folder / file).is_file() for file in usable):
            return folder

    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import list_repo_files, snapshot_download, try_to_load_from_cache

    try:
        offered = list_repo_files(name)
    except Exception:  # offline: another program may have put the model in the hub's cache
        cached = try_to_load_from_cache(name, "tokenizer.json")
        if not isinstance(cached, str):
            raise
        return Path(cached).parent
    weights = next((file for file in usable if file in offered), None)
    if weights is None:
        raise ModelError(f"{name} has neither ONNX nor safetensors weights; name another model")
    _log.info("Downloading %s (once).", name)
    folder = Path(snapshot_download(name, allow_patterns=[weights, "tokenizer.json", *_SETTINGS]))
    write_atomically(pointer, str(folder).encode())
    return folder


def _converted(checkpoint: Path, config: dict[str, Any], *, cross_encoder: bool = False) -> Path:
    if not checkpoint.is_file() or config.get("model_type") != "bert":
        raise ModelError(
            f"{checkpoint.parent} holds neither an ONNX graph nor a BERT checkpoint; "
            "export the model to onnx/model.onnx"
        )
    stat = checkpoint.stat()
    suffix = ".cross.onnx" if cross_encoder else ".onnx"
    graph = _cache_file(f"{checkpoint} {stat.st_size} {stat.st_mtime_ns}", suffix)
    if not graph.is_file():
        from clew.inference.bert import convert

        write_atomically(graph, convert(checkpoint, config, cross_encoder=cross_encoder))
    return graph


def _settings(file: Path) -> dict[str, Any]:
    return json.loads(file.read_bytes()) if file.is_file() else {}


def _cache_file(identity: str, suffix: str) -> Path:
    name = hashlib.sha256(identity.encode()).hexdigest()[:24]
    return user_cache_path("clew") / "models" / f"{name}{suffix}"


def write_atomically(file: Path, content: bytes) -> None:
    """Write a file so that no reader sees a part of it."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=file.parent, delete=False) as draft:
        draft.write(content)
    Path(draft.name).replace(file)
