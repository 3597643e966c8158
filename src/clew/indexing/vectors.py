"""The vector stage: choosing the model, and embedding what has no vector yet."""

import logging
from pathlib import Path

import numpy as np

from clew.arrays import Vector
from clew.errors import ModelError
from clew.indexing.progress import Progress
from clew.models.embedder import ENGLISH_MODEL, MULTILINGUAL_MODEL, Embedder, load_embedder
from clew.store.embedding_text import chunk_text
from clew.store.protocol import Store
from clew.store.rows import Embedded, ModelRecord, content_id
from clew.text.turns import turns

AUTOMATIC = "auto"
_ALIASES = {"english": ENGLISH_MODEL, "multilingual": MULTILINGUAL_MODEL}
# The multilingual model is slower, and weaker in English: a stray quotation must not bring it in.
_FOREIGN_SHARE = 0.02
_TEXTS_PER_TRANSACTION = 128
_WITHOUT_MODEL = "%s Until then, new text is searched by words and links only."

_log = logging.getLogger(__name__)


def model_name(given: str) -> str:
    """Return the name under which a model is recorded. A folder gets its absolute path."""
    folder = Path(given).expanduser()
    return _ALIASES.get(given) or (str(folder.resolve()) if folder.is_dir() else given)


def check_model_change(store: Store, name: str) -> None:
    """Refuse to mix the vectors of two models."""
    current = store.model()
    if current and name not in (current.name, AUTOMATIC) and store.counts().vectors:
        raise ModelError(
            f"This project's vectors were made by {current.name}, and those of {name} cannot be "
            f"compared with them. To replace them all, run `clew index --model {name} --reembed`."
        )


def embed(store: Store, name: str | None, reembed: bool, progress: Progress) -> None:
    """Embed chunks, communities and entities. Each batch is committed, so a stopped run resumes.

    Without a model Clew warns and goes on, unless the user has just asked for one.
    """
    if name is None and not (store.extent().chunks or store.entity_types()):
        return
    try:
        embedder, model = _prepare(store, name, reembed)
    except ModelError as error:
        if name or reembed:
            raise
        if not (store.model() or store.setting("awaits_model")):
            store.set_setting("awaits_model", "yes")  # or it would pass for one without vectors
        _log.warning(_WITHOUT_MODEL, error)
        return
    for kind in ("chunk", "community", "entity"):
        keys = store.unembedded(kind)
        for start in range(0, len(keys), _TEXTS_PER_TRANSACTION):
            batch = keys[start : start + _TEXTS_PER_TRANSACTION]
            if texts := store.texts_to_embed(kind, batch):
                store.add_vectors(model, _vectors(embedder, texts, kind))
            progress(f"{kind} vectors", start + len(batch), len(keys))


def embed_file(store: Store, path: str) -> None:
    """Embed one file's chunks with the project's model, and leave all else that is pending."""
    if not (model := store.model()):
        return
    try:
        embedder = load_embedder(model.name, model.revision)
        embedder.check_unchanged(model.fingerprint)
    except ModelError as error:
        _log.warning(_WITHOUT_MODEL, error)
        return
    texts = [chunk_text(c.context, c.text) for each in store.documents(path) for c in each.chunks]
    store.add_vectors(model, _vectors(embedder, {content_id(t): t for t in texts}, "chunk"))


def _vectors(embedder: Embedder, texts: dict[str, str], kind: Embedded) -> dict[str, Vector]:
    """Embed texts by key. A piece of a chat gets its turns' vectors after its own."""
    parts = [[text, *(turns(text) if kind == "chunk" else ())] for text in texts.values()]
    rows = embedder.passages([part for each in parts for part in each])
    stacks = np.split(rows, np.cumsum([len(each) for each in parts[:-1]], dtype=int))
    return {key: stack.ravel() for key, stack in zip(texts, stacks, strict=True)}


def _prepare(store: Store, name: str | None, reembed: bool) -> tuple[Embedder, ModelRecord]:
    current = store.model()
    chosen = name != AUTOMATIC if name else bool(current and current.chosen)
    if name is None and current and (current.chosen or current.name == MULTILINGUAL_MODEL):
        name = current.name
    elif name is None or name == AUTOMATIC:
        name = _model_for_text(store)
    if current and current.name == name and not reembed:
        embedder = load_embedder(name, current.revision)
        embedder.check_unchanged(current.fingerprint)
        model = ModelRecord(name, chosen, current.baseline, current.fingerprint, embedder.revision)
        if model != current:
            store.set_model(model, keep_vectors=True)
        return embedder, model
    embedder = load_embedder(name)
    reason = " because some of the text is not English" * (not chosen and name != ENGLISH_MODEL)
    _log.info(
        "%s with %s%s.", "Embedding everything again" if current else "Embedding", name, reason
    )
    fingerprint = embedder.fingerprint.tolist()
    model = ModelRecord(name, chosen, embedder.baseline(), fingerprint, embedder.revision)
    store.set_model(model, keep_vectors=False)
    return embedder, model


def _model_for_text(store: Store) -> str:
    extent = store.extent()
    foreign = extent.chunks - extent.languages.get("en", 0)
    return MULTILINGUAL_MODEL if foreign > _FOREIGN_SHARE * extent.chunks else ENGLISH_MODEL
