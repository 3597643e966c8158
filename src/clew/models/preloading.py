"""Loads a first question's models while the rest of Clew starts up and searches.

Whoever needs a model meets any failure again, and tells it. The models that choose quotes are not
downloaded here, since the question may turn out not to need them.
"""

from concurrent.futures import Executor

from clew.models.cross_encoder import cross_encoder_for, load_cross_encoder
from clew.models.embedder import is_served, load_embedder
from clew.models.model_files import is_downloaded
from clew.models.reader import READER, load_reader


def preload(
    executor: Executor, embedder: tuple[str, str] | None, *, reads: bool, is_english: bool
) -> None:
    """Start on an embedder, given by its name and revision, and on the models that read."""

    def in_turn() -> None:  # all at once, they would crowd out the search
        if embedder and not is_served(embedder[0]):
            load_embedder(*embedder)
        if reads and is_downloaded(cross_encoder_for(is_english=is_english), "relevance"):
            load_cross_encoder(is_english=is_english)

    def reader() -> None:  # which takes as long as those two
        if reads and is_english and is_downloaded(READER, "span"):
            load_reader()

    executor.submit(in_turn)
    executor.submit(reader)
