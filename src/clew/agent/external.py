"""When a question may leave the machine for X, and what X's reply adds to the answer."""

import os
from dataclasses import replace

from clew.agent.brief import Brief
from clew.agent.citations import Citable
from clew.agent.draft import Draft, Section, Statement
from clew.agent.ledger import Call, Entry
from clew.records import Citation
from clew.text.x_cues import handles_in, is_about_x, recent_days

_MOST_STATEMENTS = 8
# The words are xAI's summary of the posts, which Clew cannot read.
_CONFIDENCE = 0.6


def x_call(draft: Draft, brief: Brief) -> Call | None:
    """Return the one search of X that a question may have, if it may."""
    question, days = draft.question, recent_days(draft.question)
    if is_about_x(question) and (draft.gaps or os.environ.get("XAI_API_KEY")):
        why = "It asks about X."
    elif days and draft.gaps and brief.external:
        why = "It is about recent events, the project has no answer, and X is allowed."
    else:
        return None
    given = {"query": question, "days": days, "handles": handles_in(question)}
    return Call("x_search", {name: value for name, value in given.items() if value}, why, "inform")


def with_posts(draft: Draft, entry: Entry) -> Draft:
    """Put what X says, where it cites a source, before the project's own answer or in its place."""
    citations = [
        Citation(
            n=0, quote=each.text, title="X search", project=entry.step.project or "", path=None,
            record=None, lines=None, url=each.url, origin="external",
        )
        for each in entry.findings.excerpts[:_MOST_STATEMENTS]
    ]  # fmt: skip
    draft = replace(draft, steps=[*draft.steps, entry.step])
    if not citations:
        return draft
    posts = Section(None, [Statement(c.quote, c) for c in citations], [], [], _CONFIDENCE)
    answered = [section for section in draft.sections if not section.gaps]
    citable = [*map(Citable, citations), *draft.citable]
    return replace(draft, sections=[posts, *answered], citable=citable, stop_reason="sufficient")
