"""Bytes into text.

English and Japanese files come in few encodings. Trying just those misreads far fewer short files
than the general detectors do.
"""

import codecs
import re
from contextlib import suppress

from clew.errors import SourceError
from clew.text.patterns import regex

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf_32"),
    (codecs.BOM_UTF32_BE, "utf_32"),
    (codecs.BOM_UTF16_LE, "utf_16"),
    (codecs.BOM_UTF16_BE, "utf_16"),
)
_AS_ON_WINDOWS = {"shift_jis": "cp932", "iso8859-1": "cp1252", "ascii": "cp1252"}
_LEGACY = ("cp1252", "cp932", "euc_jp")  # the first wins a tie
_SAMPLE = 2000  # runs of characters beyond ASCII
_BEYOND_ASCII = regex(r"[^\x00-\x7f]{1,100}")
_ODD_IN_THE_WEST = regex("[‚ƒ†‡ˆ‰‹˜›¤¦¨¬¯¸]|(?<=.).")
_FENCED = regex(r"\A(\s*+)```\w*[ \t]*(\n.*\n)```\s*\Z", re.S)


def decode(data: bytes, declared: str | None = None) -> str:
    """Return the text with every line ending as a newline. It may have `declared` its encoding."""
    text = _unicode(data)
    if text is None:
        text = _as_declared(data, declared) or _likeliest(data)
    if text is None or text.count("\0") > max(2, len(text) // 100):
        raise SourceError("not text in an encoding that Clew knows; save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def unfenced(text: str) -> str:
    """Blank the code fence with which data comes out of a chat or a README."""
    return _FENCED.sub(r"\1\2", text)


def _unicode(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    if b"\0" in data:
        for encoding in ("utf_16_le", "utf_16_be"):
            text = _tried(data, encoding)
            spaces = text.count(" ") + text.count("\n")
            if spaces > (data.count(b" ") + data.count(b"\n")) / 2:
                return text
    text = data.decode("utf_8_sig", "replace")
    # A file that is cut short, or has a stray byte, is UTF-8 all the same.
    broken = text.count("\ufffd") - data.count("\ufffd".encode())
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore")) if broken else 0
    return text if beyond_ascii >= 3 * broken else None


def _as_declared(data: bytes, declared: str | None) -> str:
    with suppress(LookupError, ValueError):
        name = codecs.lookup(declared or "").name
        if not name.startswith("utf"):
            return data.decode(_AS_ON_WINDOWS.get(name, name)).encode().decode()
    return ""


def _likeliest(data: bytes) -> str | None:
    readings = (text for encoding in _LEGACY if (text := _tried(data, encoding)))
    best = min(readings, key=_oddness, default=None)
    return best if best and _oddness(best) <= 0.5 else None


def _tried(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return ""


def _oddness(text: str) -> float:
    """Return the share of the characters beyond ASCII that would surprise a reader."""
    runs = [run[0] for run, _ in zip(_BEYOND_ASCII.finditer(text), range(_SAMPLE), strict=False)]
    letters = "".join(runs)
    if _tried(letters.encode("cp1252", "ignore"), "cp1252") == letters:
        odd: float = sum(len(_ODD_IN_THE_WEST.findall(run)) for run in runs)
    else:
        odd = sum(map(_oddness_in_japanese, letters))
    return odd / (len(letters) or 1)


def _oddness_in_japanese(letter: str) -> float:
    if "\uff61" <= letter <= "\uff9f":  # half-width katakana, which banks' exports still have
        return 0.4
    # JIS puts signs, kana and everyday kanji first, and rare kanji after them.
    return not b"\x81" <= letter.encode("cp932", "ignore") < b"\x98\x9f"
