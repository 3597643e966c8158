"""Whether a text uses a word or a name, allowing for the ways in which people vary them."""

import re

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from clew.text.words import FUNCTION_WORDS, is_katakana, is_unspaced, normalise, stem, words

# Words that may come and go inside a name: "University of Michigan", "Michigan University".
_FILLERS = frozenset({"of", "the", "for", "and", "s", "de", "la", "von", "van", "の"})
_MOST_MIDDLE_NAMES = 2
_SHARED_ROOT = 5
_KANA_LIKENESS = 85
_LONG_VOWEL = re.compile("ー(?![ァ-ヺ])")


class Wording:
    """The words of a text, ready to be searched for one phrase after another."""

    def __init__(self, text: str) -> None:
        self.words = words(normalise(text))
        self.stems = [stem(word.folded) for word in self.words]
        self._vocabulary = set(self.stems)
        self._roots = {word.folded[:_SHARED_ROOT] for word in self.words}
        self._joined = "".join(word.folded for word in self.words if word.folded != "の")

    def has_word(self, folded: str) -> bool:
        """Tell whether the word occurs in some form: "director" does in "directed"."""
        if is_unspaced(folded):
            return self._has_unspaced(folded)
        if stem(folded) in self._vocabulary:
            return True
        is_long = len(folded) > _SHARED_ROOT and folded.isalpha()
        return (is_long and self._has_root(folded)) or self._has_rejoined(folded)

    def has_name(self, name: "Wording") -> bool:
        """Tell whether the name occurs: respaced, reordered, with middle names or a small slip."""
        wanted = [s for s in name.stems if s not in _FILLERS] or name.stems
        if any(is_unspaced(word.folded) for word in name.words):
            spaced = [word.folded for word in name.words if not is_unspaced(word.folded)]
            return self._has_unspaced(name._joined) and all(map(self.has_word, spaced))
        if self._has_rejoined(name._joined):
            return True
        return any(
            self._has_run(wanted, start) for start, s in enumerate(self.stems) if s in wanted
        )

    def modifiers_of(self, folded: str) -> set[str]:
        """Return the content words that stand right before a word: "spare" in "spare key"."""
        if is_unspaced(folded):
            return {
                word.folded.partition(folded)[0]
                for word in self.words
                if folded in word.folded[1:] and not word.folded.startswith(folded)
            }
        root = stem(folded)
        return {
            before.folded
            for before, word, word_stem in zip(self.words, self.words[1:], self.stems[1:], strict=False)
            if word_stem == root and word.start - before.end == 1
            if before.folded not in FUNCTION_WORDS
        }

    def _has_unspaced(self, folded: str) -> bool:
        short = _LONG_VOWEL.sub("", folded)  # サーバー is also written サーバ
        if short in _LONG_VOWEL.sub("", self._joined) or short in self._joined:
            return True
        is_long_loanword = len(folded) > _SHARED_ROOT and is_katakana(folded)
        return is_long_loanword and fuzz.partial_ratio(folded, self._joined) >= _KANA_LIKENESS

    def _has_root(self, folded: str) -> bool:
        root = stem(folded)
        return folded[:_SHARED_ROOT] in self._roots and any(
            len(other) >= _SHARED_ROOT and (root.startswith(other) or other.startswith(root))
            for other in self._vocabulary
            if abs(len(other) - len(root)) <= 3 and other.isalpha()
        )

    def _has_rejoined(self, joined: str) -> bool:
        """Match "wifi" with "Wi-Fi", and "Graph RAG" with "GraphRAG"."""
        if joined not in self._joined:
            return False
        for start in range(len(self.words)):
            run = ""
            for word in self.words[start : start + len(joined)]:
                run += word.folded
                if run in (joined, f"{joined}s"):
                    return True
                if not joined.startswith(run):
                    break
        return False

    def _has_run(self, wanted: list[str], start: int) -> bool:
        missing, middle_names = list(wanted), 0
        for word, word_stem in zip(self.words[start:], self.stems[start:], strict=True):
            if found := [w for w in missing if w == word_stem or _is_slip(w, word_stem)]:
                missing.remove(found[0])
            elif word.text.istitle() and middle_names < _MOST_MIDDLE_NAMES and wanted[0] not in missing:
                middle_names += 1
            elif word_stem not in _FILLERS or word_stem == "and":
                return False
            if not missing:
                return True
        return False


def _is_slip(typed: str, written: str) -> bool:
    is_long = min(len(typed), len(written)) >= _SHARED_ROOT and (typed + written).isalpha()
    return is_long and typed[0] == written[0] and OSA.distance(typed, written) == 1
