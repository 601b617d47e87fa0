"""Choose stories by their date and their words. The commands and the spider share these filters."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from enum import StrEnum
from typing import Self

from scrapy_newsbody.text import HANGUL, UNSPACED, is_unspaced

# No time zone is further from UTC than this many seconds.
_WIDEST_OFFSET = timedelta(hours=14).total_seconds()
_AGE = re.compile(r"(\d+(?:\.\d+)?) *(h|d|w)(?:ours?|ays?|eeks?)?", re.IGNORECASE)
_UNITS = {"h": timedelta(hours=1), "d": timedelta(days=1), "w": timedelta(weeks=1)}


class OutOfPeriod(StrEnum):
    """Why the date filter leaves a story out."""

    TOO_EARLY = "too early"
    TOO_LATE = "too late"


@dataclass(frozen=True)
class Period:
    """The time from which stories are wanted. Both ends are included, and either may be open.

    A story is outside the period only if every reading of its date puts it outside. A time
    with no offset may be 14 hours either way. A limit with no offset, such as a date, is met
    by a story that meets it on the site's own clock or in UTC.

    >>> march = Period.parse("2025-03-01", "2025-03-31")
    >>> march.is_after("2025-03-31T23:00:00+08:00"), march.is_after("2025-04-01")
    (False, True)
    """

    since: datetime | None = None
    """The first moment. It is naive if the user gave no offset."""

    until: datetime | None = None
    """The last moment. It is naive if the user gave no offset."""

    since_age: timedelta | None = None
    """How far back `since` lies, if the user gave it as an age."""

    @classmethod
    def parse(cls, since: object = None, until: object = None) -> Self:
        """Read the limits that a user gave.

        :param since: An ISO 8601 date or time, an age such as ``36h``, ``2d`` or ``1w``, or None.
        :param until: The same. A date includes the whole of that day.
        :raises ValueError: If a limit is unreadable, or *until* comes before *since*.
        """
        now = datetime.now(UTC)
        first = _parse_limit("since", since, now, time.min)
        last = _parse_limit("until", until, now, time.max)
        if first and last and unix_time(last) < unix_time(first):
            raise ValueError(f"until ({until}) is before since ({since})")
        is_age = _AGE.fullmatch(str(since).strip())
        return cls(first, last, now - first if first and is_age else None)

    def as_of(self, timestamp: float) -> Self:
        """Return the period with an age in *since* counted back from an earlier moment.

        A story that was fresh when it was listed is then still wanted on a later try.
        """
        if self.since_age is None:
            return self
        return replace(self, since=datetime.fromtimestamp(timestamp, UTC) - self.since_age)

    def __bool__(self) -> bool:
        return bool(self.since or self.until)

    def excludes(self, published: str | None) -> OutOfPeriod | None:
        """Apply the date filter to a story. A story with no date is never excluded."""
        if self.is_before(published):
            return OutOfPeriod.TOO_EARLY
        return OutOfPeriod.TOO_LATE if self.is_after(published) else None

    def is_before(self, when: str | None) -> bool:
        """Return True if an ISO 8601 day or time is certainly earlier than the period."""
        if self.since and (readings := _readings(when, self.since)):
            return max(readings) < unix_time(self.since)
        return False

    def is_after(self, when: str | None) -> bool:
        """Return True if an ISO 8601 day or time is certainly later than the period."""
        if self.until and (readings := _readings(when, self.until)):
            return min(readings) > unix_time(self.until)
        return False

    def may_overlap(self, first: date, last: date) -> bool:
        """Return True if a story from the days *first* to *last*, in any zone, may be wanted.

        This tells whether a sitemap that is named for a month or a day is worth fetching.
        """
        start, end = datetime.combine(first, time.min), datetime.combine(last, time.max)
        return not (self.is_before(end.isoformat()) or self.is_after(start.isoformat()))


def _parse_limit(name: str, value: object, now: datetime, time_of_day: time) -> datetime | None:
    text = "" if value is None else str(value).strip()
    if not text:
        return None
    with suppress(ValueError):
        return datetime.combine(date.fromisoformat(text), time_of_day)
    with suppress(ValueError, OverflowError):
        if age := _AGE.fullmatch(text):
            return now - float(age[1]) * _UNITS[age[2].lower()]
        return datetime.fromisoformat(text)
    raise ValueError(
        f"{name} must be a date such as 2025-03-09 or an age such as 36h, 2d or 1w, not {text!r}"
    )


def _readings(when: str | None, limit: datetime) -> list[float]:
    """Return the extremes of what *when* may mean beside *limit*, or nothing if it is no date."""
    try:
        moment = datetime.fromisoformat(when or "")
    except ValueError:
        return []
    start = unix_time(moment)
    if moment.tzinfo:
        return [start] if limit.tzinfo else [start, unix_time(moment.replace(tzinfo=None))]
    if ":" in str(when):
        return [start - _WIDEST_OFFSET, start + _WIDEST_OFFSET]
    end = unix_time(datetime.combine(moment, time.max))
    return [start - _WIDEST_OFFSET, end + _WIDEST_OFFSET] if limit.tzinfo else [start, end]


def unix_time(moment: datetime) -> float:
    """Return the seconds since 1970. A *moment* without an offset is read as UTC."""
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


_COMMA = re.compile("[,，、،﹐﹑､]")
_HANGUL = re.compile(f"[{HANGUL}]")
_SPACE_BESIDE_UNSPACED = re.compile(f" (?:(?=[{UNSPACED}])|(?<=[{UNSPACED}] ))")
# Each pattern matches characters that differ between two spellings of one word.
_SPELLINGS = [
    # Soft hyphens, joiners and direction marks are invisible.
    (re.compile("[\xad\u200b\u200d-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufe0f\ufeff]"), ""),
    # Hebrew and Arabic vowel marks are optional.
    (re.compile("[\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u0652\u0670]"), ""),
    # Greek capitals lose their accent, and a folded Turkish İ keeps its dot.
    (re.compile("\u0301(?<=[α-ω]\u0301)|\u0307(?<=i\u0307)"), ""),
    (re.compile("ı"), "i"),
    (re.compile("[‘’ʼ]"), "'"),
    (re.compile("[‐–]"), "-"),
    # Persian joins a word to its suffix with a non-joiner or with a space.
    (re.compile("\u200c"), " "),
]


@dataclass(frozen=True)
class Keywords:
    """Words and phrases, of which a story must have one in its title or body.

    Letter case, Unicode form and line breaks make no difference. A keyword matches whole words
    where the script has spaces, except that a Korean word may go on with its particles. With
    no keywords, every story matches. ``str()`` gives the same text for the same keywords,
    in whatever order and case they were typed.

    >>> keywords = Keywords.parse("art, 台风")
    >>> keywords.matches("Party time", "A start."), keywords.matches(None, "强台风登陆")
    (False, True)
    """

    phrases: tuple[str, ...] = ()

    @classmethod
    def parse(cls, text: str | None) -> Self:
        """Read the keywords that a user gave.

        :param text: Words or phrases, separated by commas. None or ``""`` gives no keywords.
        :raises ValueError: If *text* has nothing but commas and spaces.
        """
        phrases = {_fold(phrase) for phrase in _COMMA.split(text or "")} - {""}
        if text and not phrases:
            raise ValueError(f"keywords must be words or phrases between commas, not {text!r}")
        return cls(tuple(sorted(phrases)))

    def __bool__(self) -> bool:
        return bool(self.phrases)

    def __str__(self) -> str:
        return ",".join(self.phrases)

    def matches(self, title: str | None, body: str | None) -> bool:
        """Return True if the title or the body has one of the keywords, or if there are none."""
        texts = (_fold(text) for text in (title, body) if text)
        return not self or any(_has(text, phrase) for text in texts for phrase in self.phrases)


def _fold(text: str) -> str:
    """Return the spelling in which keywords and texts are compared."""
    # Normalising would turn the sign into the letters TM, and join them to the name before it.
    text = unicodedata.normalize("NFKD", text.replace("™", " ")).casefold()
    for pattern, replacement in _SPELLINGS:
        text = pattern.sub(replacement, text)
    text = " ".join(unicodedata.normalize("NFC", text).split())
    return _SPACE_BESIDE_UNSPACED.sub("", text)


def _has(text: str, phrase: str) -> bool:
    start = -1
    while (start := text.find(phrase, start + 1)) >= 0:
        end = start + len(phrase)
        starts_a_word = not _are_one_word(text[start - 1 : start], phrase[0])
        ends_a_word = _HANGUL.match(phrase[-1]) or not _are_one_word(
            phrase[-1], text[end : end + 1]
        )
        if starts_a_word and ends_a_word:
            return True
    return False


def _are_one_word(left: str, right: str) -> bool:
    """Return True if two neighbouring characters belong to one word of a script with spaces."""
    is_same_script = bool(_HANGUL.match(left)) == bool(_HANGUL.match(right))
    return is_same_script and _is_spaced_letter(left) and _is_spaced_letter(right)


def _is_spaced_letter(character: str) -> bool:
    """Return True for a letter, a digit or a mark, such as a vowel sign of Hindi."""
    if not character or is_unspaced(character):
        return False
    return unicodedata.category(character)[0] in "LMN"
