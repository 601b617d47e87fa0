"""The title: the headline that readers see, checked against the titles that the page declares."""

from typing import NamedTuple

from scrapy_newsbody.extraction.clusters.headline import Headline
from scrapy_newsbody.extraction.record import Extraction
from scrapy_newsbody.metadata.site import Site, title_parts
from scrapy_newsbody.metadata.title.claims import Claims
from scrapy_newsbody.metadata.title.headings import NEAR_BLOCKS, Heading, find_headings
from scrapy_newsbody.page.declarations import Declarations
from scrapy_newsbody.page.values import letters

# What makes a heading the headline, beside its likeness to a declared title, from 0 to 1.
H1_BONUS = 0.5
HEADING_BONUS = 0.35
NEARNESS_BONUS = 0.3
GUESS_BONUS = 0.1
SUFFIX_PENALTY = 0.5
FOOTER_PENALTY = 0.8
LEAST_SCORE = 0.6

BELOW_DISTANCE = 3
"""A heading below the story's start counts as this many times further from it than one above."""


class Title(NamedTuple):
    text: str | None
    block: int | None
    """Where the page shows its headline."""


def find_title(extraction: Extraction, declared: Declarations, site: Site) -> Title:
    claims = Claims(declared, site)
    scored = [
        (_score(heading, extraction.headline, claims), heading)
        for heading in find_headings(extraction)
        if letters(heading.text) and not site.is_named(heading.text)
    ]
    score, best = max(scored, key=lambda pair: pair[0], default=(0, None))
    if best is None or score < LEAST_SCORE:
        return Title(claims.best, None)
    text = claims.core_of(best.pieces) or best.text
    if any(map(site.is_named, title_parts(text))):
        text = site.remove_from(text)
    return Title(claims.correction_of(text) or text or None, best.block)


def _score(heading: Heading, headline: Headline, claims: Claims) -> float:
    key = letters(heading.text)
    likeness = max(claims.likeness(key), float(headline.like_title[heading.block]))
    distance = max(heading.blocks_to_story, -BELOW_DISTANCE * heading.blocks_to_story)
    in_footer = heading.blocks_to_story < -NEAR_BLOCKS and not heading.is_marked
    return (
        (-SUFFIX_PENALTY if claims.is_suffix(key) else likeness)
        + H1_BONUS * heading.is_h1
        + HEADING_BONUS * heading.is_marked
        + NEARNESS_BONUS * NEAR_BLOCKS / (NEAR_BLOCKS + distance)
        + GUESS_BONUS * (heading.block == headline.block)
        - FOOTER_PENALTY * in_footer
    )
