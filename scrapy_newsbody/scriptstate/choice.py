"""Choose among the texts that a page holds without showing them.

A text replaces the shown body only with proof that it is this page's story, and that it says more.
"""

from math import inf

from scrapy_newsbody.options import Options
from scrapy_newsbody.page.values import unescape_entities
from scrapy_newsbody.pagekind.decision import LARGEST_CUT_STORY, EmbeddedStory, PaidStory
from scrapy_newsbody.pagekind.paywall.offers import has_paywall_box
from scrapy_newsbody.pagekind.shown import LARGEST_TEASER, LONG_STORY, ShownPage
from scrapy_newsbody.pagekind.topic import LEAST_RELEVANCE, LONGEST_COMPARED
from scrapy_newsbody.scriptstate.bodies import COMPARED_LETTERS, Method, read_body
from scrapy_newsbody.scriptstate.candidates import Claim
from scrapy_newsbody.scriptstate.precheck import has_paid_flag, may_hold_more
from scrapy_newsbody.scriptstate.prose import without_markup
from scrapy_newsbody.scriptstate.sources import EmbeddedSources, EmbeddedText
from scrapy_newsbody.text import is_cjk, letters
from scrapy_newsbody.urls import has_id_or_long_slug

LARGEST_EMPTY_PAGE = 1000
SURE_SIGNS = 2
COMPARED_PIECES = 10
MOST_EXCESS = 3
LARGEST_SUMMARY = 400
LEAST_CJK_RELEVANCE = 0.2
"""CJK terms are pairs of characters. Many pairs span two words, and so do not recur in a story."""


def find_embedded_story(
    shown: ShownPage, options: Options, method: Method
) -> EmbeddedStory | PaidStory | None:
    """Return the story that the page holds, or None if it is better left as it is shown.

    *method* finds the body that a page shows. It is used here to clean the embedded HTML.
    """
    is_story = shown.is_full_story or shown.seems_whole
    if is_story and shown.size > LARGEST_CUT_STORY and not shown.unfolded.any():
        return None
    sources = EmbeddedSources(shown)
    signs = _signs_of_story(shown)
    reads_state = signs > 0 and (not is_story or _is_worth_decoding(shown, sources))
    if reads_state and sources.marks_story_as_paid:
        return PaidStory()
    if shown.is_full_story and not reads_state and not _has_more_linked(shown, sources):
        return None

    texts = list(sources.linked_texts())
    if signs == SURE_SIGNS:
        texts += sources.template_texts()
    if reads_state:
        is_enough = signs == SURE_SIGNS
        texts += [text for text in sources.state_texts() if is_enough or text.is_surely_news]
    best = _best(_agreeing(texts, shown), shown)
    if best is None or (body := read_body(best, shown, options, method)) is None:
        return None
    # A flag in the state holds for JSON-LD and templates too.
    if sources.marks_story_as_paid or has_paywall_box(shown):
        return PaidStory()
    return EmbeddedStory(best.element, body, _relevance(best, shown), best.entity)


def _is_worth_decoding(shown: ShownPage, sources: EmbeddedSources) -> bool:
    """Return True if the scripts may hold more than a page that seems to be whole."""
    scripts = sources.scripts.values()
    # A short body may be a teaser, and an unfolded one may be what a paywall hides.
    may_be_cut = shown.size < LARGEST_TEASER or shown.unfolded.any()
    return may_hold_more(shown, scripts) or bool(may_be_cut and any(map(has_paid_flag, scripts)))


def _has_more_linked(shown: ShownPage, sources: EmbeddedSources) -> bool:
    return may_hold_more(shown, [text for text in sources.linked_scripts if "articleBody" in text])


def _agreeing(texts: list[EmbeddedText], shown: ShownPage) -> list[EmbeddedText]:
    """If one text is named as this story's body, keep only the texts that agree with it.

    A text with a weaker claim agrees if it repeats the opening of the named one, which may be cut.
    """
    description = letters(shown.topic.description)
    claimed = (text for text in texts if text.claim > Claim.WEAK and text.html)
    for named in sorted(claimed, key=lambda text: (text.claim, text.weight), reverse=True):
        opening = _letters(named)[: COMPARED_PIECES * COMPARED_LETTERS]
        is_shown = any(letters(text)[:COMPARED_LETTERS] in opening for text in shown.opening)
        is_short = named.weight < LARGEST_SUMMARY and not named.is_declared
        if (is_short and not is_shown) or opening in description:
            continue  # Some sites give their summary as the "text".
        starts = range(0, max(len(opening) - COMPARED_LETTERS, 0) + 1, COMPARED_LETTERS)
        pieces = [opening[start : start + COMPARED_LETTERS] for start in starts]
        # A long body is not cut, so a far longer text has other things around it.
        most = MOST_EXCESS * named.weight if named.weight >= LONG_STORY else inf
        return [
            text
            for text in texts
            if text.claim >= named.claim
            or (text.weight <= most and any(map(_letters(text).__contains__, pieces)))
        ]
    return texts


def _letters(text: EmbeddedText) -> str:
    return letters(unescape_entities(without_markup(text.html[:LONGEST_COMPARED])))


def _best(texts: list[EmbeddedText], shown: ShownPage) -> EmbeddedText | None:
    """Return the text that is largest, and most about what the page says that it is about."""
    least = LEAST_CJK_RELEVANCE if is_cjk(shown.topic.headline) else LEAST_RELEVANCE
    best, best_weight = None, 0.0
    for text in texts:
        relevance = _relevance(text, shown)
        weight = text.weight * relevance**2
        if relevance >= least and weight > best_weight:
            best, best_weight = text, weight
    return best


def _relevance(text: EmbeddedText, shown: ShownPage) -> float:
    relevance = shown.topic.relevance(text.html)
    if relevance is None:
        return LEAST_RELEVANCE
    return max(relevance, LEAST_RELEVANCE) if text.is_declared else relevance


def _signs_of_story(shown: ShownPage) -> int:
    """Count, up to `SURE_SIGNS`, the signs of a story's page. Listings hold long texts too."""
    if shown.is_full_story or shown.opening or shown.declares_story:
        return SURE_SIGNS
    claims, blocks = shown.declared.claims, shown.blocks
    is_at_story_url = shown.has_story_url and has_id_or_long_slug(shown.url or "")
    # The menus of a shell may be long, so at a story's URL only the text outside links counts.
    is_frame = is_at_story_url and shown.headline.block is None
    if (blocks.plain_sizes if is_frame else blocks.sizes).sum() <= LARGEST_EMPTY_PAGE:
        return SURE_SIGNS - claims.linked_listing
    is_listing = claims.linked_listing or shown.is_listing
    may_be_story = is_at_story_url or (claims.og_article and shown.has_story_url)
    if is_listing and not may_be_story and blocks.sizes.sum() >= LONG_STORY:
        return 0
    return min(claims.og_article + shown.has_story_url + (not is_listing), SURE_SIGNS)
