"""Runs the commands that the manual shows in its `console` blocks.

Each page starts with no projects, in a folder that holds only a copy of `example/`. Clew's own
commands run in this process, so that the models are loaded once.
"""

import gc
import io
import logging
import os
import re
import shutil
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from unittest import mock

from clew import long_steps
from clew.cli.app import main

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

BLOCK = re.compile(r"(?<=^```console\n).*?(?=^```$)", re.M | re.S)
COMMAND = re.compile(r"^\$ (.*)\n", re.M)
CONFIDENCE = re.compile(r"(?<=Answered \()\d+(?=%\))")
# What differs between runs or processors: confidences, scores, timings, ids, and the present.
# Every date in `example/` is before 2026, so a later one comes from the clock.
_VARYING = re.compile(
    rf"{CONFIDENCE.pattern}|(?<=  \()\d\.\d\d(?=\))|\d+(?= ms\b)"
    r"|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b[0-9a-f]{20}\b"
    r"|\b20(?:2[6-9]|[3-9]\d)-\d\d-\d\d(?:T[\d:]+Z)?"
)
# In percentage points, which leaves room for other processors and for a new fit of the networks.
_TOLERANCE = 20


def with_transcripts():
    """Return the pages that show commands with their output."""
    return [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))]


def rerun(text, folder):
    """Return a page's text with the output that its commands give now, in an empty folder."""
    work = folder.resolve() / "clew"
    shutil.copytree(ROOT / "example", work / "example")
    home = work.with_name("home")

    def block(found):
        runs = [(command, _run(command)) for command in COMMAND.findall(found[0])]
        shown = "".join(f"$ {command}\n{output}" + "\n" * bool(output) for command, output in runs)
        return shown.rstrip("\n") + "\n"

    # A reader has `clew` on the PATH, and none of the settings of whoever runs this.
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("CLEW_", "XAI_"))}
    path = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    environment |= {"CLEW_HOME": str(home), "PATH": path, "COLUMNS": "100"}
    with chdir(work), mock.patch.dict(os.environ, environment, clear=True):
        text = BLOCK.sub(block, text)
    text = text.replace(str(home), "/home/you/.local/share/clew")
    return text.replace(str(work), "/home/you/clew")


def steady(text):
    """Return the text without what differs from run to run."""
    return _VARYING.sub("?", text)


def distant_confidences(shown, real, tolerance=_TOLERANCE):
    """Return the pairs of confidences that are too far apart, in two versions of a page."""
    pairs = zip(CONFIDENCE.findall(shown), CONFIDENCE.findall(real), strict=True)
    return [pair for pair in pairs if abs(int(pair[0]) - int(pair[1])) > tolerance]


def _run(command):
    if setting := re.fullmatch(r"(?:export|unset) (\w+)=?(\w*)", command):
        os.environ[setting[1]] = setting[2]  # Clew takes an empty variable for an unset one
        return ""
    if not command.startswith("clew "):
        return _shell(command)
    # The shell takes off the quotes and expands the globs, as it does for a reader.
    words = _shell(rf"printf '%s\0' {command}").split("\0")[:-1]
    screen = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)
    log, status = logging.getLogger("clew"), 0
    level = log.level
    with (
        mock.patch.object(sys, "argv", words),
        mock.patch.object(log, "handlers", []),
        mock.patch.object(long_steps, "display"),
        redirect_stdout(screen),
        redirect_stderr(screen),
    ):
        try:
            main()
        except SystemExit as end:
            status = end.code
        finally:  # `main` expects the process to end with it
            log.setLevel(level)
            gc.unfreeze()
    output = screen.buffer.getvalue().decode().replace("\r\n", "\n")
    assert not status, f"{command}\n{output}"
    # A download, or a slow stage on a busy machine, reports its progress.
    return re.sub(r"(?m)^.*: \d+/\d+(?:, [\d:]+ left)?\n|^Downloading .*\n| +$", "", output)


def _shell(command):
    return subprocess.run(
        command, shell=True, check=True, stdout=subprocess.PIPE, encoding="utf-8"
    ).stdout
