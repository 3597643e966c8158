"""Clew answers questions from your notes, with checked quotes, or says what is missing.

`__all__` is the whole public API. Every submodule is internal.
"""

from clew.errors import (
    ClewError,
    EntityError,
    ModelError,
    ProjectNotFoundError,
    QueryError,
    SourceError,
    StoreError,
    UsageError,
)
from clew.project import Clew
from clew.records import (
    Answer,
    Citation,
    CommunityDetails,
    EntityDetails,
    EntityRecord,
    Gap,
    Hit,
    ImportedFile,
    ImportReport,
    IndexReport,
    Relation,
    Rows,
    Skipped,
    Source,
    Status,
    Step,
    ToolInfo,
    Unresolved,
    Via,
)

__all__ = [
    "Answer",
    "Citation",
    "Clew",
    "ClewError",
    "CommunityDetails",
    "EntityDetails",
    "EntityError",
    "EntityRecord",
    "Gap",
    "Hit",
    "ImportReport",
    "ImportedFile",
    "IndexReport",
    "ModelError",
    "ProjectNotFoundError",
    "QueryError",
    "Relation",
    "Rows",
    "Skipped",
    "Source",
    "SourceError",
    "Status",
    "Step",
    "StoreError",
    "ToolInfo",
    "Unresolved",
    "UsageError",
    "Via",
]
