"""Recognise notices: error pages, maintenance pages, bot checks and consent pages.

No single sign makes a notice, because stories are written about outages, captchas and cookies too.
"""

import re
from functools import cached_property

from scrapy_newsbody.page import tags
from scrapy_newsbody.page.arrays import Mask
from scrapy_newsbody.page.blocks import Blocks
from scrapy_newsbody.page.characters import PROSE_SIZE
from scrapy_newsbody.page.identity import Match, compare_slug
from scrapy_newsbody.pagekind.notices import markup, wording
from scrapy_newsbody.stages.clusters.headline import Headline

# A notice is short. Only a consent page, with its list of purposes, may reach the larger size.
LARGEST_NOTICE, LARGEST_CONSENT_PAGE = 1200, 2500
MOST_BARE_PARAGRAPHS = 2
LARGEST_LABEL = 30
"""A larger heading reads like the headline of a story."""
FEWEST_SIGNS = 2

_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")


def is_notice(blocks: Blocks, headline: Headline, body: Mask) -> bool:
    """Return True if the page with this *body* is a notice."""
    if blocks.plain_sizes[body].sum() > LARGEST_CONSENT_PAGE:
        return False
    page = _ShortPage(blocks, headline, body)
    return page.is_headed_as_notice() or page.is_built_as_notice()


class _ShortPage:
    def __init__(self, blocks: Blocks, headline: Headline, body: Mask) -> None:
        self._blocks, self._headline, self._body = blocks, headline, body
        self._declared = headline.declared
        self._size = blocks.plain_sizes[body].sum()
        self._paragraphs = int((body & (blocks.plain_sizes >= PROSE_SIZE)).sum())
        self._is_long = self._size > LARGEST_NOTICE or self._paragraphs > 2 * MOST_BARE_PARAGRAPHS

    def is_headed_as_notice(self) -> bool:
        """Judge a page whose heading has the words of a notice. That alone is never enough."""
        if self._size > LARGEST_NOTICE or not self._notice_headings:
            return False
        says_nothing_else = any(map(all, self._notice_headings))
        is_brief = self._paragraphs <= MOST_BARE_PARAGRAPHS and not self._is_dated
        return says_nothing_else + wording.gives_advice(self._text) + is_brief >= FEWEST_SIGNS

    def is_built_as_notice(self) -> bool:
        """Count the signs of a notice. The more the page looks like a story, the more it takes."""
        blocks, declared = self._blocks, self._declared
        is_bare = markup.is_bare(blocks)
        if not is_bare and self._is_long and self._is_dated:  # Most short stories end here.
            return False
        if is_bare and not self._is_dated and markup.is_challenge(blocks, declared):
            return True
        if self._size < PROSE_SIZE / 2:  # A page with so little text may be a shell.
            return False
        is_unindexed = markup.is_unindexed(declared)
        tag_signs = is_unindexed + markup.reloads_soon(declared)
        is_gated = markup.has_gate(blocks, self._body)
        if not (is_bare or is_gated or is_unindexed or self._paragraphs <= MOST_BARE_PARAGRAPHS):
            return False
        signs = 2 * is_gated + wording.addresses_visitor(self._text)
        # A request's ID is no prose, so the refiner may have left it out of the body.
        last_line = blocks.text(len(blocks) - 1) if is_bare else ""
        signs += wording.has_error_code(self._heading, f"{self._text} {last_line}")
        # A site may put noindex or a refresh on every page, so these alone prove nothing.
        if not signs and not is_bare:
            return False
        slug = compare_slug(f"{self._heading} {self._text}", self._declared.fetched_url or "")
        is_label = not self._has_story_headline
        signs += tag_signs + (is_bare and is_label and slug is Match.DIFFERENT)
        signs += bool(signs) * (is_bare + bool(self._notice_headings))
        doubts = int(self._is_long) + self._is_dated + (not is_label) + (slug is Match.SAME)
        return bool(signs >= FEWEST_SIGNS + doubts)

    @cached_property
    def _text(self) -> str:
        return " ".join(map(self._blocks.text, self._body.nonzero()[0].tolist()))

    @cached_property
    def _heading(self) -> str:
        block = self._headline.block
        return self._declared.title if block is None else self._blocks.text(block)

    @property
    def _has_story_headline(self) -> bool:
        block = self._headline.block
        is_long = block is not None and self._blocks.sizes[block] > LARGEST_LABEL
        return bool(is_long) and not self._notice_headings

    @cached_property
    def _notice_headings(self) -> list[list[bool]]:
        """For each heading that has a clause of a notice, tell which of its clauses are such."""
        blocks, body = self._blocks, self._body
        own = [] if self._headline.block is None else [self._headline.block]
        if body.any():
            # Within a site's frame, a notice may have the site's title and a heading of its own.
            first = int(body.argmax())
            if not own and body.sum() == 1:  # Under a headline, a single line is a short story.
                own.append(first)
            own += [n for n in (first - 1, first) if n >= 0 and tags.HEADING[blocks.tags[n]]]
        headings = {self._declared.title, *map(blocks.text, own)}
        return [part for text in headings for part in wording.notice_clauses(text) if any(part)]

    @cached_property
    def _is_dated(self) -> bool:
        claims, blocks, headline = self._declared.claims, self._blocks, self._headline.block
        if claims.dated or claims.linked_article:
            return True
        if not self._body.any():
            return False
        top = int(self._body.argmax())
        between = range(top if headline is None else headline + 1, top)
        dateline = [top] if blocks.plain_sizes[top] < PROSE_SIZE else []
        return any(_YEAR.search(blocks.text(block)) for block in [*between, *dateline])
