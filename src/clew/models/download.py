"""Downloads a model's files into the hub's cache, going on from where an earlier attempt stopped.

The hub's own client starts a file afresh in each process. An MCP client that ends its server after
every conversation would then never get a large model.
"""

import hashlib
import logging
from collections.abc import Iterator, Sequence
from http import HTTPStatus
from pathlib import Path

from filelock import FileLock
from huggingface_hub import (
    HfFileMetadata,
    constants,
    get_hf_file_metadata,
    get_session,
    hf_hub_url,
    model_info,
)
from huggingface_hub.errors import RevisionNotFoundError
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

from clew.errors import ModelError
from clew.long_steps import Advance
from clew.models.hub import Conversion, Wanted

# HF_HUB_ETAG_TIMEOUT may be set far higher, for a mirror that first fetches each file itself.
_MOST_SECONDS_FOR_A_LISTING = 30
_SHA256_DIGITS = 64
_MEGABYTE = 10**6

_log = logging.getLogger(__name__)


def download(wanted: Wanted, essentials: Sequence[str], snapshots: Path, advance: Advance) -> Path:
    """Fetch those of the small files that the model has, and its weights. Return the folder."""
    name, revision, conversion = wanted.name, wanted.revision, wanted.conversion
    weights = [file for file in wanted.weights if not (conversion and file == conversion.target)]
    try:
        timeout = min(constants.HF_HUB_ETAG_TIMEOUT, _MOST_SECONDS_FOR_A_LISTING)
        listing = model_info(name, revision=revision or None, timeout=timeout)
        offered = {file.rfilename for file in listing.siblings or ()}
        best = next((file for file in weights if file in offered), None)
        if best is None:
            raise ModelError(f"{name} has no {' or '.join(weights)}. Name another model.")
        folder = snapshots / str(listing.sha)
        _log.info("Downloading %s (once).", name)
        # The weights come last, so that a snapshot which has them is whole.
        for file in filter(offered.__contains__, (*essentials, *wanted.extras)):
            _fetch(hf_hub_url(name, file, revision=listing.sha), folder / file)
        _fetch(
            hf_hub_url(name, best, revision=listing.sha),
            folder / best,
            lambda step, done, total: advance(f"{name}, {step}", done, total),
            conversion if conversion and conversion.source == best else None,
        )
    except ModelError:
        raise
    except RevisionNotFoundError as error:
        raise ModelError(
            f"The hub has no revision {revision} of the model {name}, which made this project's "
            "vectors. Run `clew index --reembed` to make them again."
        ) from error
    except Exception as error:  # the hub client and its transport share no base class
        reason = str(error).strip().partition("\n")[0] or type(error).__name__
        arrived = sum(part.stat().st_size for part in snapshots.rglob("*.part"))
        remedy = (
            f"Its download stopped after {arrived / _MEGABYTE:.1f} MB, and will go on from there."
            if arrived
            else "Check the name and the network: it is downloaded once, and then works offline."
        )
        raise ModelError(f"Cannot load the model {name} ({reason}). {remedy}") from error
    return folder


def _fetch(
    url: str, target: Path, advance: Advance | None = None, conversion: Conversion | None = None
) -> None:
    """Weights to be converted never get their own name, so no other program comes to use them."""
    remote = get_hf_file_metadata(url, timeout=constants.HF_HUB_ETAG_TIMEOUT)
    size = remote.size or 0
    part = target.with_name(f"{target.name}.part")
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_name(f"{target.name}.lock")):
        if target.is_file() and target.stat().st_size == size:
            return
        if conversion and target.with_name(conversion.target).is_file():
            return  # the process that had the lock before has done it
        _complete(url, part, size, advance)
        if not _is_intact(part, remote):
            part.unlink()
            raise OSError(f"{target.name} was damaged on the way")
        if conversion and advance:
            conversion.run(part, target.with_name(conversion.target), advance)
            part.unlink()
        else:
            part.replace(target)


def _complete(url: str, part: Path, size: int, advance: Advance | None) -> None:
    part.touch()
    while (before := part.stat().st_size) < size:
        try:
            for done in _append(url, part):
                if advance:
                    advance("MB", done // _MEGABYTE, size // _MEGABYTE)
            if part.stat().st_size <= before:
                raise OSError(f"the hub sent only a part of {part.stem}")
        except Exception:
            if part.stat().st_size <= before:  # a broken line is tried for as long as it yields
                raise


def _append(url: str, part: Path) -> Iterator[int]:
    """Add what the file lacks, and yield its size as it grows."""
    headers = build_hf_headers() | {"Accept-Encoding": "identity"}
    if start := part.stat().st_size:
        headers["Range"] = f"bytes={start}-"
    timeout = constants.HF_HUB_DOWNLOAD_TIMEOUT
    with get_session().stream("GET", url, headers=headers, timeout=timeout) as response:
        response.raise_for_status()
        with part.open("ab" if response.status_code == HTTPStatus.PARTIAL_CONTENT else "wb") as out:
            for chunk in response.iter_bytes():
                out.write(chunk)
                yield out.tell()


def _is_intact(file: Path, remote: HfFileMetadata) -> bool:
    """Compare sizes and, for a large file, whose ETag is its SHA-256, contents."""
    if remote.etag and len(remote.etag) == _SHA256_DIGITS:
        with file.open("rb") as content:
            return hashlib.file_digest(content, "sha256").hexdigest() == remote.etag
    return file.stat().st_size == remote.size
