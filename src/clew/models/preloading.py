"""Loads a first question's models while the rest of Clew starts up and searches."""

from contextlib import suppress

from clew.errors import ModelError
from clew.models.cross_encoder import cross_encoder_for, load_cross_encoder
from clew.models.embedder import is_served, load_embedder
from clew.models.model_files import is_downloaded
from clew.models.reader import READER, load_reader


def preload(embedder: tuple[str, str] | None, *, reads: bool, is_english: bool) -> None:
    """Load an embedder by its name and revision, then the models that choose quotes.

    One loads at a time, to leave a core for the search. The latter are not downloaded, since the
    question may turn out not to need them.
    """
    with suppress(ModelError):  # whoever needs the model meets the error again, and tells it
        if embedder and not is_served(embedder[0]):
            load_embedder(*embedder)
        if reads and is_downloaded(cross_encoder_for(is_english=is_english), "relevance"):
            load_cross_encoder(is_english=is_english)
        if reads and is_english and is_downloaded(READER, "span"):
            load_reader()
