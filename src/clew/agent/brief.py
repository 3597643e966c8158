"""What the caller wants of an answer, beside the question."""

from dataclasses import dataclass

from clew.inference.llm import Llm
from clew.records import Depth


@dataclass(frozen=True, slots=True)
class Brief:
    """`hits` caps the evidence, and `most_tokens` its size. `external` allows a search of X."""

    depth: Depth = "balanced"
    hits: int = 10
    llm: Llm | None = None
    external: bool = False
    most_tokens: int | None = None
