"""The `clew` command."""

import io
import logging
import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from clew.cli import entity, graph, render, x_search
from clew.cli.batch import run_batch
from clew.cli.options import (
    FREE_TEXT,
    AsJson,
    AsOf,
    Batch,
    NoCommunities,
    NoVectors,
    Project,
    WithArchived,
    open_project,
)
from clew.cli.terminal import Notices, progress_bars, show, show_json, tell
from clew.errors import ClewError, UsageError
from clew.project import Clew
from clew.records import Depth, HitKind, SearchMode

app = typer.Typer(
    help="Ask your notes a question. Get checked quotes, or be told what is missing.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
projects = typer.Typer(help="List, set up and delete projects.", no_args_is_help=True)
app.add_typer(graph.commands)
app.add_typer(x_search.commands)
app.add_typer(entity.commands, name="entity")
app.add_typer(projects, name="project")


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        show(f"clew {version('clew-search')}")
        raise typer.Exit


@app.callback()
def _options(
    _version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


@app.command()
def index(
    paths: Annotated[list[Path] | None, typer.Argument(help="Default: all known paths.")] = None,
    no_vectors: NoVectors = False,
    no_communities: NoCommunities = False,
    model: Annotated[
        str | None, typer.Option(help="A hub name, a folder, english, multilingual or auto.")
    ] = None,
    reembed: Annotated[bool, typer.Option("--reembed", help="Make all vectors again.")] = False,
    llm: Annotated[
        str | None,
        typer.Option(metavar="[PROVIDER:MODEL]", help="Have it write the communities' summaries."),
    ] = None,
    project: Project = None,
    as_json: AsJson = False,
) -> None:
    """Sync files and folders: add, update, and drop what is gone."""
    with open_project(project) as clew, progress_bars() as advance:
        report = clew.index(
            *paths or (),
            vectors=not no_vectors,
            model=model,
            reembed=reembed,
            communities=not no_communities,
            llm=llm,
            on_progress=advance,
        )
    render.skipped(report.skipped)
    if as_json:
        show_json(report.to_dict())
    else:
        render.index_report(report)
    raise typer.Exit(1 if report.skipped else 0)


@app.command()
def remove(
    paths: Annotated[list[Path], typer.Argument(help="Indexed or imported files, or folders.")],
    project: Project = None,
    as_json: AsJson = False,
) -> None:
    """Forget sources. The files themselves are not touched."""
    with open_project(project) as clew:
        removed = clew.remove(*paths)
    if as_json:
        show_json({"removed": removed})
    else:
        show(f"Forgotten. Documents: {removed} removed.")


@app.command(context_settings=FREE_TEXT)
def ask(
    question: Annotated[str | None, typer.Argument(help="In English or Japanese.")] = None,
    strategy: Annotated[
        str | None, typer.Option(help="auto, two-phase, dynamic, hybrid or react.")
    ] = None,
    depth: Annotated[
        Depth, typer.Option(help="One search, up to five, or wider ones.")
    ] = "balanced",
    k: Annotated[int, typer.Option("-k", min=1, help="The most passages of evidence.")] = 10,
    as_of: AsOf = None,
    llm: Annotated[
        str | None, typer.Option(metavar="PROVIDER:MODEL", help="Default: CLEW_LLM, or none.")
    ] = None,
    external: Annotated[
        bool, typer.Option("--external", help="Allow a search of X for recent events.")
    ] = False,
    max_tokens: Annotated[
        int | None, typer.Option(min=1, help="Compress the evidence to about this size.")
    ] = None,
    trace: Annotated[bool, typer.Option("--trace", help="Show each step and its reason.")] = False,
    batch: Batch = None,
    project: Project = None,
    as_json: AsJson = False,
) -> None:
    """Answer a question with cited quotes, or say what is missing. Several -p search them all."""
    with open_project(project and project[:1]) as clew:
        on_step = render.step if trace else None
        asking = partial(
            clew.ask,
            strategy=strategy,
            depth=depth,
            k=k,
            as_of=as_of,
            llm=llm,
            external=external,
            max_tokens=max_tokens,
            also=project or (),
            on_step=on_step,
        )
        text = _one_query(question, batch, lambda text: asking(text).to_dict())
        if as_json:
            show_json(asking(text).to_dict())
        else:
            render.answer(asking(text), names_projects=len(set(project or ())) > 1)


@app.command(context_settings=FREE_TEXT)
def search(
    query: Annotated[str | None, typer.Argument(help="Any text with a word in it.")] = None,
    type: Annotated[HitKind, typer.Option("--type", "-t", help="What to return.")] = "chunk",
    mode: Annotated[SearchMode, typer.Option(help="How to rank.")] = "hybrid",
    k: Annotated[int, typer.Option("-k", "--top", min=1, help="The most results.")] = 10,
    as_of: AsOf = None,
    with_archived: WithArchived = False,
    batch: Batch = None,
    project: Project = None,
    as_json: AsJson = False,
) -> None:
    """Run one search over chunks, documents, entities or communities."""
    with open_project(project) as clew:
        searching = partial(
            clew.search, type=type, mode=mode, k=k, as_of=as_of, include_archived=with_archived
        )

        def results(text: str) -> dict[str, Any]:
            return {"query": text, "results": [hit.to_dict() for hit in searching(text)]}

        text = _one_query(query, batch, results)
        if as_json:
            show_json(results(text))
        else:
            render.hits(searching(text))


@app.command()
def status(project: Project = None, as_json: AsJson = False) -> None:
    """Show what a project holds."""
    with open_project(project) as clew:
        state = clew.status()
    if as_json:
        show_json(state.to_dict())
    else:
        render.status(state)


@projects.command("list")
def list_projects(project: Project = None, as_json: AsJson = False) -> None:
    """List the projects."""
    names = Clew.projects()
    if as_json:
        show_json({"projects": names})
    elif names:
        show("\n".join(names))
    else:
        tell("There are no projects yet. Create one with `clew index PATH`.")


@projects.command("set")
def set_up_project(
    strategy: Annotated[str, typer.Option(help="The strategy that `clew ask` uses by default.")],
    project: Project = None,
    as_json: AsJson = False,
) -> None:
    """Change a project's defaults."""
    with open_project(project) as clew:
        clew.set_strategy(strategy)
        chosen = clew.status().strategy
    if as_json:
        show_json({"strategy": chosen})
    else:
        show(f"The project {clew.name} now asks with {chosen}.")


@projects.command("delete")
def delete_project(
    name: Annotated[str | None, typer.Argument(help="The project; or use -p.")] = None,
    project: Project = None,
    as_json: AsJson = False,
) -> None:
    """Delete a project's index. The indexed files are not touched."""
    if not (name or project):
        raise UsageError("Name the project to delete: `clew project delete NAME`.")
    clew = open_project([name] if name else project)
    clew.delete()
    if as_json:
        show_json({"deleted": clew.name})
    else:
        show(f"Deleted the project {clew.name}.")


def main() -> None:
    """Run the command. An error becomes one message and an exit code."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # for a terminal that is not UTF-8
    log = logging.getLogger("clew")
    log.setLevel(logging.INFO)
    log.addHandler(Notices())
    try:
        app(_with_default_llm(sys.argv[1:]), prog_name="clew")
    except (ClewError, OSError) as error:
        tell(f"Error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)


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


def _one_query(
    text: str | None, batch: Path | None, respond: Callable[[str], dict[str, Any]]
) -> str:
    """Return the single query, or run the batch and exit."""
    if text is not None and batch is None:
        return text
    if batch is None or text is not None:
        raise UsageError("Give either one query, in quotes, or --batch FILE.")
    raise typer.Exit(0 if run_batch(batch, respond) else 1)
