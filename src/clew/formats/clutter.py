"""What lies in people's folders, but is not theirs: dependencies, build output and lock files."""

import os
import re
from contextlib import suppress
from pathlib import Path

from clew.text.patterns import regex

_FOLDERS = frozenset(
    ("node_modules", "bower_components", "site-packages", "__pycache__", "__MACOSX")
)
# A virtual environment, a conda one, a cache such as Cargo's, and a CMake build.
_MARKERS = ("pyvenv.cfg", "conda-meta", "CACHEDIR.TAG", "CMakeCache.txt")
# Notes may be filed under such names too, so these count only beside a manifest.
_OUTPUT = frozenset(("build", "_build", "dist", "out", "target", "vendor", "coverage", "htmlcov"))
_MANIFESTS = (
    "package.json", "pyproject.toml", "setup.py", "Cargo.toml", "go.mod", "pom.xml",
    "build.gradle", "build.gradle.kts", "composer.json", "Gemfile", "mix.exs", "conf.py",
)  # fmt: skip
_FILE = regex(
    r"~\$.*"  # Office's mark on an open file
    r"|.*\.log"
    r"|.*[-.]lock\.(?:json|ya?ml|toml)|npm-shrinkwrap\.json|pylock\..*toml"
    r"|.*[.-](?:min|bundle|chunk)\.(?:[cm]?js|css)"
    r"|.*(?:_pb2(?:_grpc)?\.pyi?|\.pb\.(?:go|cc|h)|\.g\.dart)",
    re.I,
)
_MINIFIABLE = (".js", ".mjs", ".cjs", ".css")
_EXPORT = b'{"clew_export"'  # which would bring back all that has been deleted since
_SAMPLE = 16_384
_MINIFIED_LINE = 500  # bytes, on average


def is_clutter_folder(path: Path) -> bool:
    """Tell whether a tool filled a folder."""
    if path.name in _FOLDERS or path.name.endswith((".egg-info", ".dist-info")):
        return True
    if path.name in _OUTPUT and _holds(path.parent, *_MANIFESTS):
        return True
    page = path.name.removesuffix("_files")  # where a browser saves a page's scripts
    is_saved_page = page != path.name and _holds(path.parent, f"{page}.html", f"{page}.htm")
    return is_saved_page or _holds(path, *_MARKERS)


def is_clutter_file(path: Path) -> bool:
    """Tell whether a tool wrote a file for its own use."""
    if _FILE.fullmatch(path.name):
        return True
    suffix = path.suffix.lower()
    if suffix == ".json":
        return _opening(path).startswith(_EXPORT)
    if suffix in _MINIFIABLE:
        opening = _opening(path)
        return len(opening) > _MINIFIED_LINE * (opening.count(b"\n") + 2)
    return False


def _opening(path: Path) -> bytes:
    with suppress(OSError):
        if path.is_file():  # a pipe would block
            with path.open("rb") as file:
                return file.read(_SAMPLE)
    return b""


def _holds(folder: Path, *names: str) -> bool:
    return any(os.path.exists(folder / name) for name in names)
