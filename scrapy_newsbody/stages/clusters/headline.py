"""Find the block that shows the headline. The story starts there, and it gives the title."""

import re
from dataclasses import dataclass

import numpy as np

from scrapy_newsbody.page import tags
from scrapy_newsbody.page.arrays import Floats, Mask, running_total
from scrapy_newsbody.page.blocks import Blocks
from scrapy_newsbody.page.characters import PROSE_SIZE, Characters, Words
from scrapy_newsbody.page.declarations import Declarations

# A block's score is its likeness to a declared title, from 0 to 1, with these amounts added or
# subtracted.
H1_BONUS = 0.5
HEADING_BONUS = 0.2
STORY_BONUS = 0.2
"""This is added if a paragraph follows within `NEAR_BLOCKS`."""
LATE_PENALTY = 0.3
"""This is subtracted in full if all the page's paragraphs come before the block."""
LINK_PENALTY = 0.15
LEAST_SCORE = 0.55

PRECISION_POWER = 1.5
COVERAGE_POWERS = np.array([[0.4], [0.7]])
"""A headline need not have all of a title's words. ``<title>`` often adds the site's name."""

NEAR_BLOCKS = 15
FULL_SIZE = 18
"""A shorter block is more likely a label, so its score is scaled down."""
LARGEST_HEADLINE = 300
LARGEST_SITE_NAME = 35
MOST_LINES = 4
"""A heading of more lines than this was left unclosed."""
MOST_CANDIDATES = 5

_BUCKETS = 0x4000
_HOME = re.compile(r"(?:(?:https?:)?//[^/?]+/?|\.?/)(?:index\.\w+)?")
_LOGO_NAME = re.compile(
    r"logo|site-?(?:title|name)|blog-?name|breadcrumb"
    r"|(?<!text-)\bbrand(?:ing)?\b"  # "text-brand" is a colour
)
_TITLE_NAME = re.compile(r"title|headline|biaoti|tit\b|bt\b")


@dataclass(frozen=True)
class Headline:
    block: int | None
    lines: list[int]
    """All the blocks of the headline, which has several if it contains line breaks."""
    declared: Declarations
    declared_words: Words
    """The words of the page's ``<title>``, its social title and its description."""
    like_title: Floats
    """For each block, how alike it and a declared title are, from 0 to 1."""
    in_description: Floats
    """For each block, the share of its words that the page's description has."""


def find_headline(blocks: Blocks, url: str | None = None, selected: Mask | None = None) -> Headline:
    """Find the headline, unless ``title_selector`` has *selected* the nodes that hold it."""
    declared = Declarations(blocks.document, url)
    # JSON-LD is only parsed if no meta tag has the title.
    social_title = declared.social_title or declared.linked_title
    words = Characters([declared.title, social_title, declared.description]).words()
    like_title, in_description = _compare(blocks, words)
    if selected is not None and np.count_nonzero(chosen := blocks.inside(selected)):
        block: int | None = int(chosen.argmax())
    else:
        block = _best_block(blocks, declared, like_title)
    lines = [] if block is None else _lines(blocks, block)
    return Headline(block, lines, declared, words, like_title, in_description)


def _best_block(blocks: Blocks, declared: Declarations, like_title: Floats) -> int | None:
    paragraphs = blocks.plain_sizes * (blocks.plain_sizes >= PROSE_SIZE)
    scores = _scores(blocks, like_title, paragraphs)
    best = (-scores).argsort(kind="stable")[:MOST_CANDIDATES].tolist()
    candidates = [block for block in best if scores[block] >= LEAST_SCORE]
    block = _first_headline(blocks, declared, candidates)
    if block is None:
        block = _first_headline(blocks, declared, _headings_above_story(blocks, paragraphs))
    return block


def _compare(blocks: Blocks, wanted: Words) -> tuple[Floats, Floats]:
    """Return each block's likeness to the closer title, and its share in the description."""
    wanted_lengths = wanted.bounds[1:] - wanted.bounds[:-1]
    table = np.zeros((_BUCKETS, 4), np.uint16)  # For each word, which of the strings have it.
    table[wanted.hashes & (_BUCKETS - 1), np.arange(3).repeat(wanted_lengths)] = 1

    # A row is padded to 64 bits and read as one number, so that one pass sums all its counts.
    hashes = blocks.document.runs.words.hashes
    totals = running_total(table.view(np.int64).take(hashes & (_BUCKETS - 1)))
    starts, stops = blocks.word_ranges
    shared = (totals[stops] - totals[starts]).view(np.uint16).reshape(-1, 4).T[:3]

    of_block = shared / np.maximum(stops - starts, 1)
    of_string = np.minimum(shared / np.maximum(wanted_lengths, 1)[:, None], 1)
    likeness = of_block[:2] ** PRECISION_POWER * of_string[:2] ** COVERAGE_POWERS
    return np.maximum(*likeness), of_block[2]


def _scores(blocks: Blocks, like_title: Floats, paragraphs: Floats) -> Floats:
    document = blocks.document
    in_h1 = np.zeros(len(blocks), bool)
    for node in document.tagged("h1"):
        first, stop = _blocks_in(blocks, node)
        in_h1[first:stop] = True
    above = running_total(paragraphs)
    ahead = above.take(np.arange(1 + NEAR_BLOCKS, len(above) + NEAR_BLOCKS), mode="clip")
    scores: Floats = (
        like_title
        + H1_BONUS * in_h1
        + HEADING_BONUS * tags.HEADING[blocks.tags]
        + STORY_BONUS * (ahead > above[1:])
        - LATE_PENALTY / max(above[-1], 1) * above[:-1]
        - LINK_PENALTY * blocks.linked_sizes / blocks.sizes
    )
    scores *= np.interp(blocks.sizes, (0, FULL_SIZE), (0.4, 1))
    scores[blocks.sizes > LARGEST_HEADLINE] = 0
    return scores


def _headings_above_story(blocks: Blocks, paragraphs: Floats) -> list[int]:
    """Return the lines just above the first paragraph whose tag or class makes them headings."""
    story = int((paragraphs > 0).argmax()) if len(blocks) else 0
    return [
        block
        for block in reversed(range(max(story - NEAR_BLOCKS, 0), story))
        if FULL_SIZE / 2 <= blocks.sizes[block] <= LARGEST_HEADLINE and is_titled(blocks, block)
    ]


def is_titled(blocks: Blocks, block: int) -> bool:
    """Return True if a block's tag or class makes it a heading."""
    return bool(tags.HEADING[blocks.tags[block]] or _TITLE_NAME.search(_names(blocks, block)))


def _first_headline(blocks: Blocks, declared: Declarations, candidates: list[int]) -> int | None:
    return next((one for one in candidates if not _names_site(blocks, declared, one)), None)


def _names_site(blocks: Blocks, declared: Declarations, block: int) -> bool:
    """Return True for the name of a site or a section, which is often an ``h1`` too."""
    if _LOGO_NAME.search(_names(blocks, block)):
        return True
    if not blocks.plain_sizes[block]:
        holder = blocks.document.elements[blocks.first_holders[block]]
        if any(_HOME.fullmatch(a.get("href", "")) for a in (holder, *holder.iterancestors("a"))):
            return True
    if blocks.sizes[block] > LARGEST_SITE_NAME:
        return False
    text = blocks.text(block)
    return declared.site.is_named(text) or declared.site.is_suffix(text, declared.title)


def _names(blocks: Blocks, block: int) -> str:
    """Return the class and id of a block's element, and of the one around its longest text."""
    markup, runs, first = blocks.markup, blocks.document.runs, blocks.first_runs[block]
    longest = first + runs.sizes[first : blocks.last_runs[block] + 1].argmax()
    nodes = blocks.owners[block], blocks.document.run_holders[longest]
    return " ".join(map(markup.name, nodes))


def _blocks_in(blocks: Blocks, node: int) -> list[int]:
    """Return the first block that starts in *node*, and one past the last."""
    slots = blocks.document.opens[node], blocks.document.closes[node]
    bounds: list[int] = blocks.starts.searchsorted(slots).tolist()
    return bounds


def _lines(blocks: Blocks, block: int) -> list[int]:
    """Return the blocks of the heading that *block* is in."""
    document, owner = blocks.document, blocks.owners[block]
    for node in owner, document.parents[owner]:
        if tags.HEADING[document.tags[node]]:
            lines = list(range(*_blocks_in(blocks, node)))
            if len(lines) <= MOST_LINES and blocks.sizes[lines].sum() <= LARGEST_HEADLINE:
                return lines
    return [block]
