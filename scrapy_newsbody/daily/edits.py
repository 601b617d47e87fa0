"""Tell an edit of a story from a ticker or a promotion that has changed in its body."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from xxhash import xxh32_digest

from scrapy_newsbody.daily.story import digest_of

FEWEST_STORIES = 3
MOST_TICKERS = 20
_FIGURE = re.compile(r"[-+−▲▼]?\d+(?:[.,:]\d+)*")


def hash_lines(body: str) -> bytes:
    """Return what the store keeps of a body, so that it can tell which lines have changed."""
    return b"".join(_hash(line) for line in body.split("\n") if line)


def shared_share(lines: bytes, other: bytes) -> float:
    """Return the share of the *lines* that are among the *other* ones."""
    ours = _split(lines)
    return len(ours & _split(other)) / max(len(ours), 1)


@dataclass
class Edit:
    """How a story's body differs from the one that came out before."""

    lines: list[str]
    added: list[str]
    removed: int
    standing_removed: int
    """Site memory may have learned an earlier ticker, which a new one has now replaced."""

    @property
    def is_replacement(self) -> bool:
        return self.removed <= len(self.added) <= self.removed + self.standing_removed


class Edits:
    """Counts the lines that have changed in the stories that one visit has fetched again.

    :param tickers: The lines that earlier visits found to be tickers. New ones are added.
    """

    def __init__(self, tickers: list[int]) -> None:
        self._tickers = tickers
        self._stories = 0
        self._added: Counter[str] = Counter()
        self._forms: Counter[int] = Counter()
        self._added_forms: Counter[int] = Counter()

    def compare(self, body: str, earlier: bytes, ignored: Collection[str]) -> Edit:
        """Compare a body with the `hash_lines` of an earlier one, but for the *ignored* lines."""
        all_lines, old = [line for line in body.split("\n") if line], _split(earlier)
        all_added = {line for line in all_lines if _hash(line) not in old}
        all_removed = old.difference(map(_hash, all_lines))
        lines = [line for line in all_lines if line not in ignored]
        added = [line for line in lines if line in all_added]
        removed = len(all_removed.difference(map(_hash, ignored)))
        self._stories += 1
        self._added.update(all_added)
        self._forms.update(set(map(_form, lines)))
        self._added_forms.update(set(map(_form, all_added)))
        return Edit(lines, added, removed, len(all_removed) - removed)

    def is_noise(self, edit: Edit) -> bool:
        """Return True if lines were only replaced, and in most of the stories at once."""
        if not edit.is_replacement:
            return False
        # Reports from one form share all their lines, and their figures are the news.
        from_form = sum(self._is_common(self._forms[_form(line)]) for line in edit.lines)
        is_form = 2 * from_form > len(edit.lines)
        for line in edit.added:
            form = _form(line)
            is_ticker = form in self._tickers or self._is_common(self._added_forms[form])
            if not self._is_common(self._added[line]) and (is_form or not is_ticker):
                return False
        new = (
            []
            if is_form
            else [form for form in map(_form, edit.added) if form not in self._tickers]
        )
        self._tickers[:] = [*self._tickers, *new][-MOST_TICKERS:]
        return True

    def _is_common(self, stories: int) -> bool:
        return stories >= FEWEST_STORIES and 2 * stories > self._stories


def _form(line: str) -> int:
    """Return a hash of a line without its figures."""
    return digest_of(_FIGURE.sub("", line))


def _hash(line: str) -> bytes:
    return xxh32_digest(line.encode(errors="replace"))


def _split(lines: bytes) -> set[bytes]:
    return {lines[start : start + 4] for start in range(0, len(lines), 4)}
