"""The syntax of a search: `"a phrase"` must occur, `-word` must not, and `word*` is a prefix."""

import re
from collections.abc import Callable

from msgspec import Struct

from clew.text.patterns import regex
from clew.text.words import LETTER, fold, folded_words, is_unspaced, normalise, terms

# After a digit, the mark stands for inches.
_QUOTED = rf'(?<!{LETTER})(?:"[^"]+"|“[^”]+”)(?!{LETTER})'
# Neither `--force`, nor `-5`, nor `-l` is a word to leave out.
_EXCLUDED = r"-(?![A-Za-z](?!\S))[^\W\d_]\S*"
_OPERATOR = regex(r"""["“”*]|(?<!\S)-""")  # spares most queries the compiling of `_TOKEN`
_TOKEN = regex(
    rf"`[^`]+`|(?<!\S)(?P<excluded>-{_QUOTED}|{_EXCLUDED})|(?P<phrase>{_QUOTED})"
    rf"|(?<![^\s(-])(?P<prefix>{LETTER}{{2,}})\*(?![^\s),?!])"
)


class Phrase(Struct, frozen=True):
    """Words that follow one another, whatever their case and the punctuation between them."""

    text: str
    pattern: re.Pattern[str]

    @classmethod
    def of(cls, written: str) -> "Phrase":
        """Read one. With a star at its end, its last word is a prefix."""
        text = written.strip('"“”')
        words = folded_words(text)
        # Japanese has no spaces, and a line may break anywhere in it.
        parts = [r"\s*".join(w) if is_unspaced(w) else _bounded(w) for w in words]
        if text.endswith("*") and not is_unspaced(words[-1]):
            parts[-1] = f"(?<!{LETTER}){re.escape(words[-1])}"
        return cls(text, re.compile(r"[\W_]*".join(parts)))

    def is_in(self, text: str) -> bool:
        """Tell whether a text holds it."""
        return self.pattern.search(fold(text)) is not None


class Syntax(Struct, frozen=True):
    """A query taken apart. `text` is what is ranked by: all but the stars and the exclusions."""

    text: str
    required: list[Phrase]
    excluded: list[Phrase]
    prefixes: list[str]


def parse(query: str, is_option: Callable[[str], bool] = lambda _: False) -> Syntax:
    """Take a query apart. What is not well formed stays plain words.

    `is_option` tells that a word and the next, such as `rm -rf`, are a command and its option.
    """
    query, required, excluded, prefixes = normalise(query), [], [], []

    def rest(token: re.Match[str]) -> str:
        if not token.lastgroup or not terms(token[0]):
            return token[0]
        if token["prefix"]:
            prefixes.append(fold(token["prefix"]))
            return token["prefix"]
        if token["phrase"]:
            required.append(Phrase.of(token[0]))
            return token[0]
        before = query[: token.start()].split()[-1:]
        if before and is_option(f"{before[0]} {token[0]}"):
            return token[0]
        excluded.append(Phrase.of(token[0][1:]))
        return ""

    text = _TOKEN.sub(rest, query) if _OPERATOR.search(query) else query
    # With nothing else to look for, `-Xmx` is what is looked for.
    return Syntax(text, required, excluded, prefixes) if terms(text) else Syntax(query, [], [], [])


def _bounded(word: str) -> str:
    return rf"(?<!{LETTER}){re.escape(word)}(?!{LETTER}|\+\+)"
