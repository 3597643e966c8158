"""What every way of routing shares: the result, the bars to clear, and the masking."""

import re
from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from clew.agent.routing.intents import MASK, OTHER, judge
from clew.agent.routing.spots import Spot
from clew.retrieval.corpus import Corpus
from clew.text.language import language_of
from clew.text.patterns import regex
from clew.text.words import Word

# An intent must score more than `OTHER`, and this much; the second where no entity vouches for it.
LIKELY, CLEAR = 0.3, 0.5
# The price of taking an ordinary word, or one that the graph lacks, for a name.
DOUBT = 0.3
WHOLE_GRAPH = ("count", "list", "statistics")
MASKS = regex(rf"\b{MASK}\b", re.A)
NEGATION = regex(r"\b(?:not|never|without|except|excluding)\b|\w+n['’]t\b|以外|ない", re.I)


class Route(Struct, frozen=True):
    """A call that may answer a question. `names` are the things that it is about.

    `condition` has the words of the question that the call cannot take into account.
    """

    intent: str
    tool: str
    arguments: dict[str, Any]
    names: tuple[str, ...] = ()
    score: float = 1.0
    condition: str = ""


def best_intent(
    corpus: Corpus, masked: str, intents: tuple[str, ...], bar: float
) -> tuple[str, float] | None:
    """Return the likeliest of the intents and its score, if it clears the bar."""
    scores = judge(masked, intents, corpus.embedder_for(language_of(masked)))
    best = max(scores, key=scores.__getitem__)
    return (best, scores[best]) if best != OTHER and scores[best] >= bar else None


def mask(text: str, spans: Sequence[Spot | Word]) -> str:
    """Put a mask in the place of each span, as the examples have one for each entity."""
    for span in reversed(spans):
        text = text[: span.start] + MASK + text[span.end :]
    return text
