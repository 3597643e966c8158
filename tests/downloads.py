"""Fetches Clew's default models, so that no test waits for one or prints its progress."""

from clew.models.cross_encoder import ENGLISH_CROSS_ENCODER, MULTILINGUAL_CROSS_ENCODER
from clew.models.embedder import ENGLISH_MODEL, MULTILINGUAL_MODEL
from clew.models.model_files import locate, locate_with_head
from clew.models.reader import READER

if __name__ == "__main__":
    locate(MULTILINGUAL_MODEL)
    locate_with_head(MULTILINGUAL_CROSS_ENCODER, "relevance")
    locate(ENGLISH_MODEL)
    locate_with_head(ENGLISH_CROSS_ENCODER, "relevance")
    locate_with_head(READER, "span")
