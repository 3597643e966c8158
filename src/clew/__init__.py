"""Clew answers questions from your notes, with checked quotes, or says what is missing.

`__all__` is the whole public API. Every submodule is internal.
"""

from clew.errors import (
    ClewError,
    ModelError,
    ProjectNotFoundError,
    SourceError,
    StoreError,
    UsageError,
)
from clew.project import Clew
from clew.records import (
    Answer,
    Citation,
    EntityDetails,
    Gap,
    Hit,
    IndexReport,
    Relation,
    Skipped,
    Source,
    Status,
    Step,
    Via,
)

__all__ = [
    "Answer",
    "Citation",
    "Clew",
    "ClewError",
    "EntityDetails",
    "Gap",
    "Hit",
    "IndexReport",
    "ModelError",
    "ProjectNotFoundError",
    "Relation",
    "Skipped",
    "Source",
    "SourceError",
    "Status",
    "Step",
    "StoreError",
    "UsageError",
    "Via",
]
