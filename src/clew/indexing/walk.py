"""Lists the readable files under a folder, as git would see them."""

import os
from collections.abc import Container, Iterator
from pathlib import Path

from pathspec import GitIgnoreSpec

from clew.formats.readers import is_supported
from clew.records import Skipped

_Rules = tuple[tuple[Path, GitIgnoreSpec], ...]


def walk(root: Path, leave_out: Container[str]) -> Iterator[Path | Skipped]:
    """Yield supported files in a fixed order, and the folders that cannot be listed."""
    pending = [(root, _inherited_rules(root))]
    visited = set()
    while pending:
        folder, rules = pending.pop()
        try:
            real = folder.resolve()
            # A link into the tree leads to files that are reached anyway, or round in a loop.
            if real in visited or (real != folder and real.is_relative_to(root)):
                continue
            visited.add(real)
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            reason = f"cannot list this folder ({error.strerror}); check its permissions"
            yield Skipped(path=str(folder), reason=reason)
            continue
        rules += _rules_in(folder)
        for entry in entries:
            path = Path(entry.path)
            if entry.name.startswith(".") or entry.path in leave_out:
                continue
            if path.is_dir():
                if not _is_ignored(path, rules, "/"):
                    pending.append((path, rules))
            elif is_supported(path) and not _is_ignored(path, rules, ""):
                yield path


def _rules_in(folder: Path) -> _Rules:
    try:
        lines = (folder / ".gitignore").read_text("utf-8-sig", errors="replace").splitlines()
    except OSError:
        return ()
    return ((folder, GitIgnoreSpec.from_lines(filter(_is_pattern, lines))),)


def _is_pattern(line: str) -> bool:
    """Tell whether a line is valid. Git passes over those that are not."""
    try:
        GitIgnoreSpec.from_lines([line])
    except ValueError:
        return False
    return True


def _inherited_rules(root: Path) -> _Rules:
    """Return the rules of the repository around the root, unless they ignore the root itself."""
    rules: _Rules = ()
    for folder in (root, *root.parents):
        if folder != root:
            rules = _rules_in(folder) + rules
        if os.path.exists(folder / ".git"):
            return () if _is_ignored(root, rules, "/") else rules
    return ()


def _is_ignored(path: Path, rules: _Rules, ending: str) -> bool:
    for folder, spec in reversed(rules):
        verdict = spec.check_file(path.relative_to(folder).as_posix() + ending).include
        if verdict is not None:
            return verdict
    return False
