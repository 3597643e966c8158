"""What a question says about a search of X: whether it wants one, of whom, and how far back.

A search is paid for and sends the question away, so a doubtful cue counts as none.
"""

import math
import re

from clew.text.patterns import regex
from clew.text.words import normalise

MOST_DAYS = 10_000  # X is younger than this


def _any_of(*patterns: str) -> re.Pattern[str]:
    # With ASCII, `\b` also falls between a Latin letter and a kana.
    return regex("|".join(f"(?:{each})" for each in patterns), re.IGNORECASE | re.ASCII)


# Not an address, a package's scope (@types/node), a dotted decorator or a call.
_HANDLE = regex(r"(?<![\w.+@`/-])@(\w{1,15})(?![\w@/(`]|[.-]\w)", re.ASCII)
_DECORATOR = _any_of(
    r"@\w+ ?(?:decorator|annotation|デコレータ|アノテーション)",
    r"(?:decorator|annotation|デコレーター?|アノテーション) ?@\w+",
)
_ELSEWHERE = _any_of(
    r"\b(?:on|in) (?:the )?(?:slack|discord|github|gitlab|teams|instagram|mastodon|bluesky|reddit"
    r"|#\w|(?:meeting|stand-?up|review|pr|pull request|issue|ticket|chat|channel)s?\b)",
    r"(?:slack|discord|github|teams|instagram|インスタ|会議|チャット|レビュー)(?:上)?[でのに]",
)

# Most questions have none, and are spared the compiling of the patterns below.
_ANY_CUE = _any_of(r"x\b|twitter|tweet|ツイ|@")
_TWITTER = r"(?:\btwitter\b|ツイッター)"
# X counts only where its phrase ends: not in "on X chromosome", "on X-ray" or "on X = 2".
_X = (
    r"x(?:\.com)?(?=\s*(?:$|[?!,;:)]|\.(?!\w))|\s+(?:about|regarding|concerning|by|from|for|in|over"
    r"|since|during|this|last|past|today|yesterday|tonight|recently|lately|right|now|these|that|who"
    r"|are|is|was|were|have|has|do|does|say\w*|said|think\w*|talk\w*|discuss\w*|react\w*"
    r"|mention\w*|feel\w*|around|after|of|and)\b)"
)
_JAPANESE_X = r"(?<![\w.-])(?-i:X) ?"
_ANOTHER_X = _any_of(
    r"\b(?:os|malcolm|model|iphone|series|project|generation|gen|space|planet) x\b",
    r"(?:[ァ-ヶー・]|変数 ?|関数 ?|物質|化合物)x\b",
)
_TALK = _any_of(
    r"\b(?:say(?:s|ing)?|said|post(?:s|ed|ing)?|talk(?:s|ed|ing)?|discuss\w*|react(?:ed|ing|ions?)"
    r"|trending|viral|buzz|sentiment|chatter|people|announc\w+|complain\w*|happening"
    r"|think\w*|feel\w*|opinions?|popular)\b",
    "投稿|ポスト|つぶや|呟|発言|言って|言われ|話題|評判|反応|口コミ|トレンド|バズ|炎上",
)
_SPEECH = _any_of(
    r"\b(?:say(?:s|ing)?|said|(?-i:[Pp]ost)(?:s|ed|ing)?|announc\w+|talking|tweet\w*)\b",
    "投稿|ポスト|つぶや|呟|発言|言って|発表",
)
_ASKS_FOR_POSTS = _any_of(
    r"\b(?:re)?tweet(?:ed|ing)\b",
    r"\b(?:re)?tweets? (?:about|on|from|by|of|regarding|mention\w*|say\w*|that|with|today)\b",
    r"(?:\b(?:latest|recent|last|top|viral|popular|any|find|search|show)|['’]s) (?:re)?tweets?\b",
    r"\bdid (?:\S+ ){1,3}(?:re)?tweet\b",
    rf"\b(?:search|check) (?:on )?(?:twitter\b(?!['’]s)|{_X})",
    r"\b(?:twitter|(?-i:X)) (?:posts?|threads? (?:about|on)|reactions?|sentiment|buzz)\b",
    r"\b(?:latest|new|news|anything) on x (?:about|regarding)\b",
    r"\bx ?[/(] ?twitter\b|\btwitter ?/ ?x\b|\bx \(?(?:formerly |旧)twitter\b",
    r"\b(?:what(?:['’]s| is| does)) twitter (?:say|think)",
    r"ツイート(?!数|機能|ボタン)",
    rf"(?:{_TWITTER}|{_JAPANESE_X})[でを](?:検索|調べ|探)",
)
_ON_TWITTER = _any_of(r"\b(?:on|across) twitter\b(?!['’]s)", rf"{_TWITTER} ?(?:上|で(?!働))")
_ON_X = _any_of(
    rf"\b(?:on|across) {_X}",
    rf"\b(?:posts?|threads?) from {_X}",
    r"\b(?:twitter|(?-i:X)) users\b",
    rf"(?:{_TWITTER} ?|{_JAPANESE_X})(?:上|で|に投稿|の(?:投稿|ポスト|反応|評判|トレンド|声))",
    r"\bx ?\(旧ツイッター\)",
)
_NOT_THE_SITE = _any_of(
    r"\b(?:depend\w*|effects?|impacts?|based|conditional|conditioned|regress\w*|defined) on x\b",
    r"\b(?:variables?|axis|equation|matrix|(?-i:Y))\b",
)
_THE_COMPANY = _any_of(
    r"\b(?:founded|founders?|acquired|bought|renamed|rebranded|headquarter\w*|ipo|invented)\b"
    r"(?: \S+){0,3} twitter\b",
    r"\btwitter(?:['’]s)? (?:\S+ )?(?:founded|founders?|acquired|renamed|rebranded|history|api)\b",
    r"\bwork(?:s|ed)? (?:on|at|for) twitter\b",
    r"\bhistory of twitter\b|\bfirst(?:[ -]ever)? tweet\b|\bcharacter limit\b",
    rf"{_TWITTER}社?[のはをが](?:歴史|創業|設立|買収|本社)|最初のツイート",
)
_HOW_TO = _any_of(
    r"\bhow (?:to|(?:do|can|should) (?:i|we)) (?!find|see|search)", "(?:投稿|ツイート)する方法"
)
_OWN_NOTES = _any_of(
    r"\b(?:my|our) (?:\w+ ){0,2}(?:notes?|docs|documents?|files?|vault|journal|bookmarks?|archive"
    r"|drafts?|policy|guidelines)\b",
    r"\b(?:in|from|to) the (?:notes|docs|documents)\b",
    r"\b(?:i|we) (?:have )?(?:saved?|noted?|write|wrote|written|bookmark(?:ed)?|clip(?:ped)?)\b",
    r"(?:私|僕|自分|うち)の(?:メモ|ノート|資料)|(?<![ァ-ヶー])(?:メモ|ノート|議事録)(?:に|から|では|の中)",
    "(?:保存|メモ|ブックマーク)し(?:た|て)",
)

_NUMBERS = {
    word: number
    for words in (
        "one two three four five six seven eight nine ten",
        "一 二 三 四 五 六 七 八 九 十",
    )
    for number, word in enumerate(words.split(), 1)
} | {"couple of": 2, "few": 3, "several": 5, "数": 3}
_UNIT_HOURS = {
    "hour": 1, "day": 24, "week": 7 * 24, "month": 30 * 24, "year": 365 * 24,
    "時間": 1, "日": 24, "週間": 7 * 24, "月": 30 * 24, "年": 365 * 24,
}  # fmt: skip
_NUMBER = rf"(\d{{1,6}}|{'|'.join(_NUMBERS)})"
_PERIODS = (
    _any_of(rf"\b(?:past|last) {_NUMBER} (hour|day|week|month|year)s?\b(?! of\b)"),
    _any_of(r"\b(?:past|the last) ()(hour|day|week|month|year)\b(?! of\b)"),
    _any_of(
        rf"(?:過去|直近|最近|ここ|この) ?{_NUMBER} ?"
        r"(?:[かヶケカヵ箇](?=月))?(時間|日|週間|(?<=[かヶケカヵ箇])月|年)"
    ),
)
# A calendar period counts from the earliest day on which it can have begun.
_NAMED_PERIODS = (
    (60, _any_of(r"\blast month\b(?! of\b)", "先月")),
    (30, _any_of(r"\bthis month\b", "今月")),
    (14, _any_of(r"\blast week(?:end)?\b(?! of\b)", "先週")),
    (7, _any_of(r"\bthis week(?:end)?\b", "今週")),
    (3, _any_of(r"\bday before yesterday\b", "一昨日|おととい")),
    (2, _any_of(r"\b(?:yesterday|last night)\b", "昨日|きのう|昨夜|昨晩")),
    (
        1,
        _any_of(
            r"\b(?:today|tonight|this (?:morning|afternoon|evening))\b", "今日(?!的)|本日|今朝|今夜"
        ),
    ),
    (
        14,
        _any_of(r"\b(?:recent(?:ly)?|latest|lately|these days)\b", "最近(?![傍接])|最新|直近|近頃"),
    ),
)


def is_about_x(question: str) -> bool:
    """Tell whether a question asks what is being posted on X."""
    if not _ANY_CUE.search(normalise(question)):
        return False
    text = _ANOTHER_X.sub("it", normalise(question))
    if _OWN_NOTES.search(text) or _THE_COMPANY.search(text) or _HOW_TO.search(text):
        return False
    if _ASKS_FOR_POSTS.search(text) or _ON_TWITTER.search(text):
        return True
    if _ON_X.search(text) and _TALK.search(text) and not _NOT_THE_SITE.search(text):
        return True
    return bool(handles_in(text) and _SPEECH.search(text) and not _ELSEWHERE.search(text))


def handles_in(question: str) -> list[str]:
    """Return the @handles in a question, in order, once each and without the @."""
    text = _DECORATOR.sub(" ", normalise(question))
    handles: dict[str, str] = {}
    for handle in _HANDLE.findall(text):
        if not handle.isdecimal():  # "@10" is a time or a price
            handles.setdefault(handle.lower(), handle)
    return list(handles.values())


def recent_days(question: str) -> int | None:
    """Return how many days back a question looks, or None if it is not about recent events."""
    text = normalise(question)
    for period in _PERIODS:
        if match := period.search(text):
            number = _NUMBERS.get(match[1].lower()) or int(match[1] or 1)
            days = math.ceil(number * _UNIT_HOURS[match[2].lower()] / 24)
            return min(max(days, 1), MOST_DAYS)
    return next((days for days, period in _NAMED_PERIODS if period.search(text)), None)
