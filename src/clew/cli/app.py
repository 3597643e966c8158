"""The `clew` command."""

import gc
import io
import logging
import os
import re
import sys
from contextlib import nullcontext
from importlib import import_module
from typing import Annotated

import typer

from clew import long_steps
from clew.cli.terminal import Notices, progress, show, tell
from clew.errors import ClewError, UsageError
from clew.indexing.collector import rare_collections

# The modules of `clew.cli` that have commands, each with the word that those stand under.
_MODULES = dict.fromkeys(
    ("asking", "documents", "sources", "remember", "graph", "x_search", "mcp", "serve")
)
_MODULES |= {"entity": "entity", "projects": "project", "skill": "skill"}
# Scripts and agents run these all day, so each loads its own module alone.
_FREQUENT = {"ask": "asking", "search": "asking", "index": "sources", "remember": "remember"}
_FREQUENT |= {"list": "documents", "read": "documents", "cypher": "graph"}


def create_app(command: str = "") -> typer.Typer:
    """Return a parser that knows at least this command."""
    app = typer.Typer(
        help="Ask your notes a question. Get checked quotes, or be told what is missing.",
        callback=_options,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for module in [_FREQUENT[command]] if command in _FREQUENT else _MODULES:
        app.add_typer(import_module(f"clew.cli.{module}").commands, name=_MODULES[module])
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        show(f"clew {version('clew-search')}")
        raise typer.Exit


def _options(
    _version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    """Run the command. An error becomes one message and an exit code."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # for a terminal that is not UTF-8
    # Clew's matrices are small, and OpenBLAS's idle threads would spin on the cores of the models.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    log = logging.getLogger("clew")
    log.setLevel(logging.INFO)
    log.addHandler(Notices())
    long_steps.display = progress
    command = "".join(sys.argv[1:2])
    # Imports make many objects, and no garbage.
    with rare_collections() if command in _FREQUENT else nullcontext():
        try:
            arguments = _with_query_last(_with_default_llm(sys.argv[1:]))
            create_app(command)(arguments, prog_name="clew")
        except (ClewError, OSError) as error:
            tell(f"Error: {error}")
            sys.exit(2 if isinstance(error, UsageError) else 1)
        finally:
            gc.freeze()  # or Python would search every object for cycles before it exits


def _with_query_last(arguments: list[str]) -> list[str]:
    """Put a query such as "-legacy deploy" after `--`, or its "p" would be taken for -p."""
    queries = [each for each in arguments if re.match(r"-[^-\s]\S*\s", each)]
    if arguments[:1] != ["search"] or "--" in arguments or not queries:
        return arguments
    return [*(each for each in arguments if each not in queries), "--", *queries]


def _with_default_llm(arguments: list[str]) -> list[str]:
    """Let a bare `index --llm` mean CLEW_LLM, since the parser has no optional values."""
    if arguments[:1] != ["index"] or "--llm" not in arguments:
        return arguments
    after = arguments.index("--llm") + 1
    if any(":" in value and not os.path.exists(value) for value in arguments[after:][:1]):
        return arguments
    if not (name := os.environ.get("CLEW_LLM")):
        raise UsageError("Name the LLM, as in `--llm ollama:llama3.2`, or set CLEW_LLM.")
    return [*arguments[:after], name, *arguments[after:]]
