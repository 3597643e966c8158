"""The stretch of time that a question speaks of: "in May 2023", "last week", 「先月」."""

import calendar
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from clew.text.patterns import regex
from clew.text.sentences import Span

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
_COUNTS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_UNITS = {"日": "day", "週": "week", "月": "month", "年": "year"}
_NAMED = {
    ("day", 0): "today|今日|本日",
    ("day", 1): "yesterday|昨日|きのう",
    ("day", 2): "the day before yesterday|一昨日|おととい",
    ("week", 0): "this week|今週",
    ("week", 1): "last week(?:end)?|先週",
    ("month", 0): "this month|今月",
    ("month", 1): "last month|先月",
    ("year", 0): "this year|今年",
    ("year", 1): "last year|去年|昨年",
}

_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?\b"
_YEAR = r"(?P<year>(?:19|20)\d\d)(?!\d)"
_COUNT = rf"(?P<count>\d{{1,3}}|an?|few|{'|'.join(_COUNTS)})"
_UNIT = "(?P<unit>day|week|month|year)s?"
_PREPOSITION = r"(?:(?:in|on|during|from|of|around|over|within) (?:the )?)"
_OPEN_ENDED = regex(r"\b(?:(before|prior to|until|by|as of)|since|after) (?:the )?\Z", re.I)
_OPEN_ENDED_AFTER = regex("(まで|以前|より前)|以降|から")


class Period(NamedTuple):
    """From the day `first` until before `end`. `span` is where the question says so.

    One that `is_relative` names no date, so its words are no use as search terms.
    """

    first: date
    end: date
    span: Span
    is_relative: bool


_Days = tuple[date, date]
_Reader = Callable[[dict[str, str], date], _Days]


def find_period(text: str, today: date) -> Period | None:
    """Return the most exact period in normalised text. A date with no year is the latest one."""
    for pattern, read in _FORMS:
        for match in pattern.finditer(text):
            with suppress(ValueError, OverflowError):  # such as 31 February
                said = {name: word.lower() for name, word in match.groupdict().items() if word}
                first, end = _opened(*read(said, today), match, today)
                return Period(first, end, match.span(), read not in (_dated, _season))
    return None


def cut_out(text: str, period: Period) -> str:
    """Return the text without the words that name the period."""
    return f"{text[: period.span[0]].rstrip()} {text[period.span[1] :].lstrip()}".strip()


def _opened(first: date, end: date, match: re.Match[str], today: date) -> _Days:
    """Stretch a period that is only a bound: "since May", "before 2024"."""
    bound = _OPEN_ENDED.search(match.string, 0, match.start())
    if not (bound := bound or _OPEN_ENDED_AFTER.match(match.string, match.end())):
        return first, end
    return (date.min, end) if bound[1] else (first, max(end, today + timedelta(1)))


def _dated(said: dict[str, str], today: date) -> _Days:
    if "month" not in said:
        return _whole("year", date(int(said["year"]), 1, 1))
    name = said["month"]
    month = int(name) if name.isdigit() else _MONTHS.index(name[:3]) + 1
    first = date(int(said.get("year", today.year)), month, int(said.get("day", 1)))
    if "year" not in said and first > today:
        first = first.replace(year=first.year - 1)
    return _whole("day" if "day" in said else "month", first)


def _season(said: dict[str, str], _today: date) -> _Days:
    first = date(int(said["year"]), _SEASONS[said["season"]], 1)
    return first, _back(first, "month", -3)


def _ago(said: dict[str, str], today: date) -> _Days:
    unit = _UNITS.get(said["unit"], said["unit"])
    return _whole(unit, _back(today, unit, _count(said)))


def _past(said: dict[str, str], today: date) -> _Days:
    unit = _UNITS.get(said["unit"], said["unit"])
    return _back(today, unit, _count(said)), today + timedelta(1)


def _weekday(said: dict[str, str], today: date) -> _Days:
    days = (today.weekday() - _WEEKDAYS.index(said["weekday"])) % 7 or 7
    return _whole("day", today - timedelta(days))


def _named(unit: str, count: int) -> _Reader:
    def read(_said: dict[str, str], today: date) -> _Days:
        first, end = _whole(unit, _back(today, unit, count))
        # Some people mean the last seven days by "last week".
        return first, (today if (unit, count) == ("week", 1) else end)

    return read


def _count(said: dict[str, str]) -> int:
    word = said.get("count", "1")
    words = {name: number for number, name in enumerate(_COUNTS, 1)} | {"few": 3}
    return int(word) if word.isdigit() else words.get(word, 1)


def _whole(unit: str, day: date) -> _Days:
    """Return the day, week, month or year that holds a day."""
    first = {
        "day": day,
        "week": day - timedelta(day.weekday()),
        "month": day.replace(day=1),
        "year": day.replace(month=1, day=1),
    }[unit]
    return first, _back(first, unit, -1)


def _back(day: date, unit: str, count: int) -> date:
    if unit in ("day", "week"):
        return day - timedelta(count * (7 if unit == "week" else 1))
    year, month = divmod(day.year * 12 + day.month - 1 - count * (12 if unit == "year" else 1), 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


def _form(pattern: str, read: _Reader) -> tuple[re.Pattern[str], _Reader]:
    return regex(rf"(?<![a-z\d]){_PREPOSITION}?(?:{pattern})(?![a-z])", re.I | re.A), read


_FORMS = [
    _form(rf"{_YEAR}(?:[-/]|年 ?)(?P<month>\d\d?)(?:[-/]|月 ?)(?P<day>\d\d?)(?!\d)日?", _dated),
    _form(rf"{_DAY} (?:of )?{_MONTH},? ?{_YEAR}", _dated),
    _form(rf"{_MONTH} {_DAY},? ?{_YEAR}", _dated),
    _form(rf"{_MONTH},? (?:of )?{_YEAR}", _dated),
    _form(rf"{_YEAR}(?:-(?=\d\d(?!\d))|年 ?(?=\d\d?月))(?P<month>\d\d?)月?", _dated),
    _form(rf"(?P<season>{'|'.join(_SEASONS)}) (?:of )?{_YEAR}", _season),
    _form(rf"{_COUNT} {_UNIT} ago", _ago),
    _form(r"(?P<count>\d{1,3})[かカヶケ]?(?P<unit>[日週月年])間?前", _ago),
    _form(rf"(?:last|past) {_COUNT} {_UNIT}", _past),
    _form(rf"(?:past|(?<=the )last) {_UNIT}(?! of)", _past),
    _form(r"(?:過去|ここ|直近)(?P<count>\d{1,3})[かカヶケ]?(?P<unit>[日週月年])間?", _past),
    _form(rf"last (?P<weekday>{'|'.join(_WEEKDAYS)})", _weekday),
    *(_form(f"(?:{words})(?! of)", _named(*when)) for when, words in reversed(_NAMED.items())),
    _form(rf"{_DAY} (?:of )?(?=(?-i:[A-Z])){_MONTH}", _dated),
    _form(rf"(?=(?-i:[A-Z])){_MONTH} {_DAY}", _dated),
    _form(rf"(?:in |during |last |(?<=since )|(?<=before )|(?<=after )){_MONTH}", _dated),
    _form(r"(?P<month>\d\d?)月(?:(?P<day>\d\d?)日)?", _dated),
    _form(rf"(?:in |during |(?<=since )|(?<=before )|(?<=after )|(?=\d{{4}}年)){_YEAR}年?", _dated),
]
