"""Folders that only the user can enter."""

from pathlib import Path


def make_private(folder: Path) -> None:
    """Create a folder, and any that are missing above it. One that exists keeps its mode."""
    if not folder.parent.exists():
        make_private(folder.parent)
    folder.mkdir(mode=0o700, exist_ok=True)
