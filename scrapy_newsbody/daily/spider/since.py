"""The dates of sitemaps and feeds, and the spider's ``since`` argument."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import Self

# Publishing systems write 1970 or 0001 where they have no date.
EARLIEST_YEAR = 1990

_AGE = re.compile(r"(\d+(?:\.\d+)?) *(h|d|w)(?:ours?|ays?|eeks?)?", re.IGNORECASE)
_UNITS = {"h": timedelta(hours=1), "d": timedelta(days=1), "w": timedelta(weeks=1)}


@dataclass(frozen=True)
class Since:
    """The moment before which stories are not wanted."""

    moment: datetime
    """Naive if the user gave no offset."""

    @classmethod
    def parse(cls, value: object) -> Self:
        text = str(value).strip()
        with suppress(ValueError, OverflowError):
            if age := _AGE.fullmatch(text):
                return cls(datetime.now(UTC) - float(age[1]) * _UNITS[age[2].lower()])
            return cls(datetime.fromisoformat(text))
        raise ValueError(
            f"since must be a date such as 2025-03-09 or an age such as 36h, 2d or 1w, not {text!r}"
        )

    def excludes(self, date: str | None) -> bool:
        """Tell whether an ISO 8601 day or time is too early, however it may be read."""
        if not (date := iso_date(date)):
            return False
        moment = datetime.fromisoformat(date)
        if "T" not in date:
            return moment.date() < self.moment.date()
        # 9 March begins earlier in Beijing than in UTC.
        if not self.moment.tzinfo and moment.replace(tzinfo=None) >= self.moment:
            return False
        return _aware(moment) < _aware(self.moment)


def iso_date(text: str | None) -> str | None:
    """Rewrite an ISO 8601 or RFC 822 date in the form of ``Article.published``."""
    text = (text or "").strip()
    for parse in datetime.fromisoformat, parsedate_to_datetime:
        with suppress(ValueError, OverflowError):
            moment = parse(text)
            if moment.year >= EARLIEST_YEAR:
                has_time = ":" in text
                return moment.isoformat("T", "seconds") if has_time else moment.date().isoformat()
    return None


def timestamp(date: str) -> float:
    return _aware(datetime.fromisoformat(date)).timestamp()


def _aware(moment: datetime) -> datetime:
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
