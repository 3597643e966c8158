"""Clew's own words in an answer, in the question's language."""

from dataclasses import dataclass

from clew.text.language import Language


@dataclass(frozen=True, slots=True)
class Messages:
    """Templates for `str.format`."""

    separator: str
    empty_project: str
    missing_concept: str
    related: str
    unanswered: str
    broken_chain: str
    broken_at: str
    respelled: str
    needs_model: str
    answered: str
    partial: str
    not_found: str
    sources: str
    stale: str


_ENGLISH = Messages(
    separator=", ",
    empty_project='The project "{0}" is empty. Add to it with `clew index PATH -p {0}`.',
    missing_concept='Nothing was found on "{}".',
    related="Related, but not the same: {}.",
    unanswered='Nothing was found that answers "{}".',
    broken_chain='The evidence stops here: nothing was found on "{rest}".',
    broken_at='The chain stops at {end}: nothing found about it covers "{rest}".',
    respelled='("{}" was read as "{}".)',
    needs_model="To search across languages, run `clew index --model multilingual --reembed`.",
    answered="Answered",
    partial="Partly answered",
    not_found="Not found",
    sources="Sources",
    stale="changed since it was indexed",
)
_JAPANESE = Messages(
    separator="、",
    empty_project="プロジェクト「{0}」は空です。`clew index PATH -p {0}` で追加してください。",
    missing_concept="「{}」についての記述は見つかりませんでした。",
    related="関連はありますが別のものです: {}。",
    unanswered="「{}」に答える記述は見つかりませんでした。",
    broken_chain="根拠はここまでです。「{rest}」についての記述は見つかりませんでした。",
    broken_at="手がかりは{end}で途切れました。その先の「{rest}」についての記述は見つかりませんでした。",
    respelled="(「{}」は「{}」として検索しました。)",
    needs_model="言語をまたぐ検索には `clew index --model multilingual --reembed` が必要です。",
    answered="回答",
    partial="一部のみ回答",
    not_found="見つかりません",
    sources="出典",
    stale="索引の作成後に変更されています",
)


def messages_in(language: Language) -> Messages:
    """Return the Japanese messages for Japanese, else the English ones."""
    return _JAPANESE if language == "ja" else _ENGLISH
