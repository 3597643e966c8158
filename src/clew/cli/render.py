"""Results as people read them."""

import textwrap
from pathlib import Path

from clew.agent.messages import messages_in
from clew.cli.terminal import show, tell
from clew.records import Answer, Citation, Hit, IndexReport, Status, Step
from clew.text.language import language_of

_EXCERPT = 240  # characters
_MOST_NEIGHBOURS = 8
_COLOURS = {"answered": "green", "partial": "yellow", "not_found": "red"}


def answer(result: Answer) -> None:
    """Show the verdict, the quotes and where each is from."""
    say = messages_in(language_of(result.question))
    heading = getattr(say, result.status)
    if result.status == "answered":
        heading += f" ({min(result.confidence, 0.99):.0%})"
    show(heading, colour=_COLOURS[result.status], bold=True)
    show(result.answer)
    if result.citations:
        show()
        show(say.sources, bold=True)
    for citation in result.citations:
        note = f" ({say.stale})" if citation.stale else ""
        show(f"[{citation.n}] {_place(citation)}  {citation.title}{note}".rstrip())


def step(taken: Step) -> None:
    """Show one step of a trace."""
    arguments = ", ".join(f"{name}={value!r}" for name, value in taken.args.items())
    outcome = taken.error or f"{taken.found} found, {taken.new} new: {taken.verdict}"
    tell(f"* {taken.why}\n  {taken.tool}({arguments})\n  {outcome} ({taken.ms} ms)")


def hits(found: list[Hit]) -> None:
    """Show each hit's title, place and opening words."""
    if not found:
        show("Nothing matches.")
    for rank, hit in enumerate(found, 1):
        title = " > ".join(filter(None, [hit.title or hit.record, *hit.headings]))
        show(f"{rank}. {title}  ({hit.score:.2f})", bold=True)
        via = (
            f"  via {hit.via.entity}, from {hit.via.from_ or 'an untitled record'}"
            if hit.via
            else ""
        )
        show(f"   {_place(hit)}{via}", dim=True)
        text = " ".join(hit.text.split())
        show(textwrap.indent(text[:_EXCERPT] + "…" * (len(text) > _EXCERPT), "   "))
        if hit.entity and hit.entity.aliases:
            show(f"   Also called: {', '.join(hit.entity.aliases)}")
        if hit.entity and hit.entity.relations:
            names = [relation.name for relation in hit.entity.relations[:_MOST_NEIGHBOURS]]
            show(f"   Relates to: {', '.join(names)}")


def index_report(report: IndexReport) -> None:
    """Show what a sync did."""
    show(
        f"Documents: {report.added} added, {report.updated} updated, {report.removed} removed, "
        f"{report.unchanged} unchanged."
    )


def status(state: Status) -> None:
    """Show what a project holds."""
    vectors = f"{state.vectors} by {state.model}" if state.model else "none"
    if state.vectors_pending:
        vectors += f"; `clew index` will add {state.vectors_pending}"
    rows = {
        "Project": f"{state.project} ({state.location}, format {state.format})",
        "Paths": "\n           ".join(state.paths) or "none",
        "Documents": f"{state.documents} in {state.files} files, as {state.chunks} chunks",
        "Graph": f"{state.entities} entities, {state.mentions} mentions, {state.links} links",
        "Vectors": vectors,
    }
    for label, value in rows.items():
        show(f"{label:<10} {value}")


def _place(item: Hit | Citation) -> str:
    path = Path(item.path or "")
    place = str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
    if item.lines:
        first, last = item.lines
        place += f":{first}" if first == last else f":{first}-{last}"
    return f"{place} (record {item.record})" if item.record else place
