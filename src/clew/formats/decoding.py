"""Bytes into text."""

import codecs

from clew.errors import SourceError

# The encodings that English and Japanese notes come in. Left free, detection picks exotic ones.
_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp932", "euc_jp", "cp1252"]


def decode(data: bytes) -> str:
    """Return the text with every line ending as a newline."""
    try:
        text = data.removeprefix(codecs.BOM_UTF8).decode()
    except UnicodeDecodeError:
        text = _guessed(data)
    if _is_binary(text):
        text = _guessed(data)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _guessed(data: bytes) -> str:
    from charset_normalizer import from_bytes

    guess = from_bytes(data, cp_isolation=_ENCODINGS).best()
    if guess is None or _is_binary(str(guess)):
        raise SourceError("not text in an encoding that Clew knows; save it as UTF-8")
    return str(guess)


def _is_binary(text: str) -> bool:
    """Tell UTF-16 and binary data, which are full of NULs, from text with a stray one."""
    return text.count("\0") > max(2, len(text) // 100)
