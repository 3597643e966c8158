"""Gives the folder of a model on the Hugging Face hub. One that is cached needs no network."""

import os
import threading
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Protocol
from urllib.parse import quote

import msgspec
from msgspec import Struct
from platformdirs import user_cache_path

from clew import long_steps
from clew.atomic import write_atomically
from clew.errors import ModelError

_ESSENTIALS = ("tokenizer.json", "config.json")
# One question asks for a model many times, and must not wait for a time-out at each.
_SECONDS_BETWEEN_ATTEMPTS = 60


class NotDownloadedError(ModelError):
    """The model is not on this machine yet, and a later attempt may find it there."""


class Conversion(Protocol):
    """Turns one kind of weights, as they arrive, into the files that are kept in their place."""

    @property
    def source(self) -> str:
        """The name of the weights on the hub."""

    @property
    def target(self) -> str:
        """The name of the main file that is kept. It is written last."""

    @property
    def outputs(self) -> tuple[str, ...]:
        """The names of all the files that are kept."""

    def run(self, weights: Path, target: Path, advance: long_steps.Advance) -> None:
        """Write those files. The model's other files lie beside the weights."""


class Wanted(Struct, frozen=True):
    """The first of `weights` that a model offers, its tokenizer and config, and any `extras`.

    Without a `revision`, the one that this machine first had is kept.
    """

    name: str
    weights: tuple[str, ...]
    extras: tuple[str, ...] = ()
    revision: str = ""
    conversion: Conversion | None = None  # its target must be among the `weights`


class Policy(Struct):
    """How this process downloads."""

    waits: bool = True


class _Manifest(Struct, frozen=True):
    """A snapshot that was whole. It spares every later start the hub client's import."""

    folder: str
    sizes: dict[str, int]

    def holds(self, wanted: Wanted) -> bool:
        return not self.sizes.keys().isdisjoint(wanted.weights) and (
            _sizes(Path(self.folder), *self.sizes) == self.sizes
        )


policy = Policy()

_turns: defaultdict[Wanted, threading.Lock] = defaultdict(threading.Lock)
_failures: dict[Wanted, tuple[float, str]] = {}


def fetch(wanted: Wanted) -> Path:
    """Return the model's folder, whose name is its revision, or raise `ModelError`.

    If the `policy` is not to wait, a missing model is downloaded in the background.
    """
    if folder := cached(wanted):
        return folder
    if policy.waits:
        return _download(wanted)
    _raise_recent_failure(wanted)
    if not _turns[wanted].locked():
        threading.Thread(target=_download_unattended, args=[wanted], daemon=True).start()
    raise NotDownloadedError(
        f"The model {wanted.name} is being downloaded in the background. Try again in a minute."
    )


def cached(wanted: Wanted) -> Path | None:
    """Return the model's folder, if all of it is on this machine."""
    manifest = _manifest(wanted)
    if manifest and manifest.holds(wanted):
        return Path(manifest.folder)
    # Another program, or an older Clew, may have downloaded it.
    for folder in sorted(_snapshots(wanted).glob("*"), key=os.path.getmtime, reverse=True):
        is_damaged = manifest is not None and manifest.folder == str(folder)
        is_whole = _sizes(folder, *wanted.weights) and all(_sizes(folder, f) for f in _ESSENTIALS)
        if is_whole and not is_damaged and wanted.revision in ("", folder.name):
            return _recorded(wanted, folder)
    return None


def _download(wanted: Wanted) -> Path:
    with _turns[wanted]:
        from clew.models.download import download

        if folder := cached(wanted):  # by the thread that had the turn before
            return folder
        _raise_recent_failure(wanted)
        _discard_damaged_conversion(wanted)
        try:
            with long_steps.display() as advance:
                folder = download(wanted, _ESSENTIALS, _snapshots(wanted), advance)
        except ModelError as error:
            _failures[wanted] = (time.monotonic(), str(error))
            raise NotDownloadedError(error) from error
        return _recorded(wanted, folder)


def _discard_damaged_conversion(wanted: Wanted) -> None:
    """Go by the manifest, since the hub does not know the size of a converted file."""
    if wanted.conversion and (manifest := _manifest(wanted)):
        folder, outputs = Path(manifest.folder), wanted.conversion.outputs
        recorded = {file: size for file, size in manifest.sizes.items() if file in outputs}
        if _sizes(folder, *recorded) != recorded:
            (folder / wanted.conversion.target).unlink(missing_ok=True)


def _download_unattended(wanted: Wanted) -> None:
    with suppress(ModelError):  # the next call that wants the model is told
        _download(wanted)


def _raise_recent_failure(wanted: Wanted) -> None:
    when, message = _failures.get(wanted, (0, ""))
    if message and time.monotonic() - when < _SECONDS_BETWEEN_ATTEMPTS:
        raise NotDownloadedError(message)


def _recorded(wanted: Wanted, folder: Path) -> Path:
    files = *wanted.weights, *_ESSENTIALS, *wanted.extras
    converted = wanted.conversion.outputs if wanted.conversion else ()
    manifest = _Manifest(str(folder), _sizes(folder, *files, *converted))
    with suppress(OSError):  # a read-only cache only costs time
        for each in {wanted, msgspec.structs.replace(wanted, revision=folder.name)}:
            write_atomically(_manifest_file(each), msgspec.json.encode(manifest))
    return folder


def _sizes(folder: Path, *files: str) -> dict[str, int]:
    return {file: (folder / file).stat().st_size for file in files if (folder / file).is_file()}


def _manifest(wanted: Wanted) -> _Manifest | None:
    try:
        return msgspec.json.decode(_manifest_file(wanted).read_bytes(), type=_Manifest)
    except (OSError, msgspec.DecodeError):
        return None


def _manifest_file(wanted: Wanted) -> Path:
    name = quote(f"{wanted.name}@{wanted.revision}", safe="@")
    return user_cache_path("clew") / "models" / f"{name}.json"


def _snapshots(wanted: Wanted) -> Path:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # read on the client's first import
    from huggingface_hub import constants

    return Path(constants.HF_HUB_CACHE, f"models--{wanted.name.replace('/', '--')}", "snapshots")
