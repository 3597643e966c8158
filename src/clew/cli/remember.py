"""The `clew remember` command."""

import sys
from typing import Annotated

import typer

from clew.cli.options import FREE_TEXT, AsJson, NoVectors, Project, open_project
from clew.cli.terminal import show, show_json
from clew.errors import SourceError, UsageError

commands = typer.Typer()


@commands.command(context_settings=FREE_TEXT)
def remember(
    text: Annotated[str, typer.Argument(help="Markdown. With -, it is read from stdin.")],
    title: Annotated[str | None, typer.Option(help="Default: its first words.")] = None,
    namespace: Annotated[str | None, typer.Option(help="Default: _semantic/knowledge.")] = None,
    tags: Annotated[list[str] | None, typer.Option("--tag", help="Repeat it for each.")] = None,
    supersedes: Annotated[
        str | None, typer.Option(metavar="ID", help="The memory that this one corrects.")
    ] = None,
    no_vectors: NoVectors = False,
    project: Project = None,
    as_json: AsJson = False,
) -> None:
    """Write a memory file, and index it."""
    with open_project(project) as clew:
        stored = clew.remember(
            _from_stdin() if text == "-" else text,
            title=title,
            namespace=namespace,
            tags=tags or (),
            supersedes=supersedes,
            vectors=not no_vectors,
        )
    if as_json:
        show_json(stored.to_dict())
    else:
        show(f"{'Remembered' if stored.is_new else 'Already remembered'} as {stored.id}")
        show(stored.path, dim=True)


def _from_stdin() -> str:
    from clew.formats.decoding import decode

    try:
        return decode(sys.stdin.buffer.read())
    except SourceError as error:
        raise UsageError(f"The input is {error}.") from None
