"""Loads a first question's models while the rest of Clew starts up and searches."""

from concurrent.futures import Executor

from clew.models.cross_encoder import cross_encoder_for, load_cross_encoder
from clew.models.model_files import is_downloaded
from clew.models.reader import READER, load_reader


def preload_readers(executor: Executor, *, is_english: bool) -> None:
    """Start to load the models that choose quotes. A failure is met again by whoever needs them.

    None is downloaded, since the question may turn out not to need it.
    """
    if is_english and is_downloaded(READER, "span"):
        executor.submit(load_reader)
    if is_downloaded(cross_encoder_for(is_english=is_english), "relevance"):
        executor.submit(load_cross_encoder, is_english=is_english)
