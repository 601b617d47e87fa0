"""Site memory: the short lines that a host repeats in otherwise different articles."""

import re
from collections import OrderedDict, deque
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from scrapy_newsbody.crawl.hosts import host_of

MIN_STORIES = 3
"""A line is learned once it has been in this many different stories."""
MAX_LINE_BYTES = 400
"""In UTF-8, where a Han character counts as three letters."""
SAME_STORY_SHARE = 0.4
"""Two bodies are one story if either has this share of its phrases in the other."""
EDGE_LINES = 8
"""How many lines at each end of a body may be learned."""

MAX_HOSTS = 1000
MAX_STORIES = 50
MAX_LINES = 100
MAX_PHRASES = 256

_PHRASE = re.compile(r"\w[\w ]{3,}")


@dataclass(frozen=True)
class Story:
    """The fingerprint of a body."""

    url: int
    lines: NDArray[np.uint32]
    phrases: NDArray[np.uint32]
    """The lowest hashes: a sample that two bodies agree on."""

    @classmethod
    def of(cls, url: str, lines: Iterable[str], text: str) -> Self:
        return cls(_hash(url), _hashes(lines), _hashes(_PHRASE.findall(text))[:MAX_PHRASES])

    def is_version_of(self, other: Self) -> bool:
        full = [story.phrases[-1] for story in (self, other) if len(story.phrases) == MAX_PHRASES]
        ours, theirs = (
            story.phrases[story.phrases <= min(full)] if full else story.phrases
            for story in (self, other)
        )
        shared = len(np.intersect1d(ours, theirs, assume_unique=True))
        return self.url == other.url or shared >= SAME_STORY_SHARE * min(len(ours), len(theirs))


class HostMemory:
    def __init__(self) -> None:
        self.lines: deque[str] = deque(maxlen=MAX_LINES)
        self._stories: deque[Story] = deque(maxlen=MAX_STORIES)

    def learn(self, url: str, body: str) -> int:
        lines = [line for line in body.split("\n") if line and line not in self.lines]
        edges = dict.fromkeys(lines[:EDGE_LINES] + lines[-EDGE_LINES:])
        short = [line for line in edges if len(line.encode(errors="replace")) <= MAX_LINE_BYTES]
        story = Story.of(url, short, "\n".join(lines))
        if any(map(story.is_version_of, self._stories)):
            return 0
        self._stories.append(story)
        seen = np.concatenate([story.lines for story in self._stories])
        learned = [line for line in short if (seen == _hash(line)).sum() >= MIN_STORIES]
        self.lines.extend(learned)
        return len(learned)


class SiteMemory:
    """The memory of each host. The host that has been quiet for longest is forgotten first."""

    def __init__(self) -> None:
        self._hosts: OrderedDict[str, HostMemory] = OrderedDict()

    def lines(self, url: str) -> frozenset[str]:
        """Return the lines to leave out of the page at *url*."""
        memory = self._hosts.get(host_of(url))
        return frozenset(memory.lines if memory else ())

    def learn(self, url: str, body: str) -> int:
        """Take in an article's body, and return how many lines were learned from it."""
        host = host_of(url)
        memory = self._hosts.setdefault(host, HostMemory())
        self._hosts.move_to_end(host)
        if len(self._hosts) > MAX_HOSTS:
            self._hosts.popitem(last=False)
        return memory.learn(url, body)


def _hash(text: str) -> int:
    return crc32(text.encode(errors="replace"))


def _hashes(texts: Iterable[str]) -> NDArray[np.uint32]:
    return np.unique(np.fromiter(map(_hash, texts), np.uint32))
