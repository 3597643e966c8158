"""The numbers, months and weekdays in a text, each in one spelling: "1,000" and 千 are "1000"."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from clew.text.patterns import regex

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_MONTHS = "January February March April May June July August September October November December"
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"

_ZERO = Decimal(0)
_DIGITS = "〇一二三四五六七八九"
_VALUES = (
    {word: value for value, word in enumerate(_SMALL.split())}
    | {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
    | {word: value for value, word in enumerate(_ORDINALS.split(), 3)}
    | {"twice": 2}
)
_SCALES = {"十": 10, "dozen": 12, "hundred": 100, "百": 100, "千": 1000}
# These multiply all that comes before them, back to a larger one.
_GROUPS = {
    "thousand": 10**3, "k": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12,
    "万": 10**4, "億": 10**8, "兆": 10**12,
}  # fmt: skip
_DAY_OF = dict(zip("月火水木金土日", _WEEKDAYS.split(), strict=True))
_MONTH_OF = {str(number): month for number, month in enumerate(_MONTHS.split(), 1)}
_CALENDAR = {month[:3]: month for month in _MONTHS.split()} | {
    name.lower() if name not in ("March", "May") else name: name
    for name in f"{_MONTHS} {_WEEKDAYS}".split()
}

_ARABIC = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?"
_SCALE = "(?:dozen|hundred|thousand|million|billion|trillion)"
_BELOW_100 = "(?:(?:{})(?:[- ](?:{}))?|{})".format(
    _TENS.replace(" ", "|"), "|".join(_SMALL.split()[1:10]), "|".join(_VALUES)
)
# Without a counter, a kanji numeral is mostly part of a word: 一般, 千葉.
_COUNTER = "[人名日年月回件個円時分秒台倍歳週本階割冊枚社点位章つ%]|[かヶカ]月|種類"
_FIGURE = regex(
    rf"""(?<=\d{{4}}[-/])(?P<month>0?[1-9]|1[0-2])(?=[-/]\d)
    |(?P<kanji_month>1[0-2]|0?[1-9]|十[一二]?|[一二三四五六七八九])月
    |(?P<day>[月火水木金土日])曜日?
    |(?<![A-Za-z\d])(?:
        (?P<name>(?i:{"|".join(f"{_MONTHS} {_WEEKDAYS}".split())})|(?:{"|".join(_CALENDAR)}))s?
        (?![A-Za-z])
        |v?(?P<version>\d+(?:\.\d+){{2,}})
        |(?P<sign>(?<![\w%)])[-−](?=\d))?v?(?P<digits>
            (?:{_ARABIC}[十百千万億兆]+)+(?:{_ARABIC})?
            |{_ARABIC}(?:(?:\ {_SCALE})+|k(?![A-Za-z]))?
        )(?::00|st|nd|rd|th)?
        |(?P<words>(?i:
            (?!one\ of\b|(?<=no\ )one|(?<=the\ )one)
            (?:{_BELOW_100}|{_SCALE})(?:\ {_SCALE}(?:\ (?:and\ )?{_BELOW_100})?)*
        ))(?![A-Za-z])
    )
    |(?!十分|一時[的停]|(?<=[同統唯])一)(?P<kanji>[{_DIGITS}十百千][{_DIGITS}十百千万億兆]*)(?={_COUNTER})
    """.replace("[- ]", r"[-\ ]"),
    re.X,
)
_TIME_UNITS = {
    "秒": "second", "分": "minute", "時間": "hour", "日": "day", "週": "week", "年": "year",
    "か月": "month", "ヶ月": "month", "カ月": "month",
}  # fmt: skip
_TIME_UNIT = regex(f"[ -]?({'|'.join([*_TIME_UNITS, *_TIME_UNITS.values()])})")
_PART = regex(r"[\d.]+|[a-z]+|[十百千万億兆]")
_TO_ARABIC = str.maketrans(_DIGITS, "0123456789", ",")


class Figure(NamedTuple):
    """A figure as written, and its `value`: "2.5", "March", "Friday". A time has a `unit`."""

    text: str
    value: str
    unit: str
    start: int
    end: int


def figures(text: str) -> Iterator[Figure]:
    """Yield the figures in normalised text. The digit in a symbol such as BRCA1 is not one."""
    for match in _FIGURE.finditer(text):
        if value := _value(match):
            unit = _TIME_UNIT.match(text, match.end())
            name = _TIME_UNITS.get(unit[1], unit[1]) if unit else ""
            yield Figure(match[0], value, name, *match.span())


def _value(match: re.Match[str]) -> str | None:
    if month := match["month"] or match["kanji_month"]:
        return _MONTH_OF[_number(month)]
    if match["day"]:
        return _DAY_OF[match["day"]]
    if name := match["name"]:
        return _CALENDAR.get(name) or _CALENDAR.get(name.lower())
    if match["version"]:
        return match["version"]
    number = _number(match["digits"] or match["words"] or match["kanji"])
    return f"-{number}" if match["sign"] else number


def _number(written: str) -> str:
    parts = _PART.findall(written.lower().translate(_TO_ARABIC))
    if not parts:  # digits or letters of another script
        return written
    total = group = units = _ZERO
    for part in parts:
        if part in _GROUPS:
            total, group, units = total + (group + units or 1) * _GROUPS[part], _ZERO, _ZERO
        elif part in _SCALES:
            group, units = group + (units or 1) * _SCALES[part], _ZERO
        elif part[0].isdigit():
            units += Decimal(part)
        else:
            units += _VALUES.get(part, 0)
    # Only a whole number loses its zeros, because version 3.10 is not 3.1.
    return re.sub(r"\.0+\Z", "", f"{total + group + units:f}")
