"""`--batch`: questions in and results out, as JSON Lines."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from clew.cli.terminal import show_json, tell
from clew.errors import SourceError, UsageError
from clew.formats.decoding import decode, unfenced
from clew.formats.jsonl import numbered_records, record_id
from clew.formats.sizes import load


def run_batch(file: Path, respond: Callable[[str], dict[str, Any]]) -> bool:
    """Print a line for each line of the file, in order. Tell whether all of them were usable."""
    try:
        text = unfenced(decode(load(file)))
    except OSError as error:
        raise SourceError(f"Cannot read {file} ({error.strerror}). Check the path.") from error
    except SourceError as error:
        raise SourceError(f"{file}: {error}.") from error
    all_usable = True
    for line, record in numbered_records(text):
        name = None
        try:
            if isinstance(record, SourceError):
                raise record
            name = record_id(record)
            result = respond(record["text"])
        except (SourceError, UsageError) as error:
            tell(f"Skipped {file}, line {line}: {error}")
            result, all_usable = {"error": str(error)}, False
        show_json({"id": str(line) if name is None else name, **result})
    return all_usable
