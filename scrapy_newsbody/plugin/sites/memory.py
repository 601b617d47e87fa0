"""Site memory: the short lines that a host repeats in otherwise different articles."""

import re
from array import array
from collections import Counter, OrderedDict, deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from scrapy_newsbody.urls import host_of

MIN_STORIES = 3
"""A line is learned once it has been in this many different stories."""
MAX_LINE_BYTES = 400
"""In UTF-8, where a Han character counts as three letters."""
SAME_STORY_SHARE = 0.4
"""A body is part of another if it has this share of its phrases in it."""
EDGE_LINES = 32
"""How many lines at each end of a body may be learned."""

MAX_HOSTS = 1000
MAX_BODIES = 50
MAX_LINES = 100
MAX_PHRASES = 256

# Thai ends a phrase with a space.
_PHRASE_END = re.compile(r"[.,;:!?。，；：！？।،\n]|(?<=[\u0e00-\u0e7f]) ")


@dataclass
class Fingerprint:
    """What is remembered of a body."""

    story: object
    """Shared by the versions of one story, even where the first and the last are not alike."""
    url: int
    lines: Sequence[int]
    phrases: NDArray[np.uint32]
    """The lowest hashes of its phrases: a sample that any two bodies agree on."""
    is_excerpt: bool = False
    """Whether a much longer body has its text. It then counts as no story of its own."""

    def is_part_of(self, other: Self) -> bool:
        ours = self.phrases
        if len(other.phrases) == MAX_PHRASES:
            ours = ours[ours <= other.phrases[-1]]
        shared = len(np.intersect1d(ours, other.phrases, assume_unique=True))
        return self.url == other.url or shared >= SAME_STORY_SHARE * len(ours)


class HostMemory:
    def __init__(self) -> None:
        self.lines: deque[str] = deque(maxlen=MAX_LINES)
        self._bodies: deque[Fingerprint] = deque(maxlen=MAX_BODIES)

    def learn(self, url: str, body: str) -> int:
        known = {"", *self.lines}
        lines = [line for line in body.split("\n") if line not in known]
        edges = lines[:EDGE_LINES] + lines[-EDGE_LINES:]
        short = {_hash(line): line for line in edges if len(_utf8(line)) <= MAX_LINE_BYTES}
        new = Fingerprint(object(), _hash(url), array("I", short), _sample_phrases(lines))
        related = [old for old in self._bodies if not short.keys().isdisjoint(old.lines)]
        for old in related:
            self._compare(old, new)
        self._bodies.append(new)
        witnesses = (one for one in (*related, new) if not one.is_excerpt)
        sightings = {(key, one.story) for one in witnesses for key in one.lines}
        stories = Counter(key for key, _ in sightings)
        learned = [line for key, line in short.items() if stories[key] >= MIN_STORIES]
        self.lines.extend(learned)
        return len(learned)

    def _compare(self, old: Fingerprint, new: Fingerprint) -> None:
        # An excerpt joins no story: a flash that is mostly disclaimer would link them all.
        old_in_new, new_in_old = old.is_part_of(new), new.is_part_of(old)
        if old_in_new and new_in_old:
            for version in [one for one in self._bodies if one.story is old.story]:
                version.story = new.story
        else:
            old.is_excerpt |= old_in_new
            new.is_excerpt |= new_in_old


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


def _sample_phrases(lines: list[str]) -> NDArray[np.uint32]:
    phrases = filter(None, map(str.strip, _PHRASE_END.split("\n".join(lines))))
    hashes = np.fromiter(map(_hash, phrases), np.uint32)
    return np.unique(hashes)[:MAX_PHRASES].copy()


def _hash(text: str) -> int:
    return crc32(_utf8(text))


def _utf8(text: str) -> bytes:
    return text.encode(errors="replace")
