"""Choose among the stories that a page holds without showing them."""

from scrapy_newsbody.options import Options
from scrapy_newsbody.pagekind.decision import EmbeddedStory
from scrapy_newsbody.pagekind.shown import LONG_STORY, ShownPage
from scrapy_newsbody.pagekind.topic import LEAST_RELEVANCE
from scrapy_newsbody.scriptstate.bodies import Method, read_body
from scrapy_newsbody.scriptstate.sources import (
    Story,
    is_declared_story,
    linked_stories,
    state_stories,
    template_stories,
)

LARGEST_EMPTY_PAGE = 1000
SURE_SIGNS = 2


def find_embedded_story(shown: ShownPage, options: Options, method: Method) -> EmbeddedStory | None:
    if shown.is_full_story or not (story := _best_story(shown)):
        return None
    if story.is_paid:
        return EmbeddedStory(story.element, None)
    body = read_body(story, shown, options, method)
    if body is None:
        return None
    return EmbeddedStory(story.element, body, _relevance(story, shown), story.entity)


def _best_story(shown: ShownPage) -> Story | None:
    stories = list(linked_stories(shown))
    signs = _signs_of_story(shown)
    if signs == SURE_SIGNS:
        stories += [*template_stories(shown), *state_stories(shown)]
    elif signs:
        stories += [story for story in state_stories(shown) if story.is_surely_news]
    best, best_weight = None, 0.0
    for story in stories:
        relevance = _relevance(story, shown)
        weight = story.weight * relevance**2
        if relevance >= LEAST_RELEVANCE and weight > best_weight:
            best, best_weight = story, weight
    return best


def _relevance(story: Story, shown: ShownPage) -> float:
    relevance = shown.topic.relevance(story.html)
    if relevance is None:
        return LEAST_RELEVANCE
    return max(relevance, LEAST_RELEVANCE) if story.is_declared else relevance


def _signs_of_story(shown: ShownPage) -> int:
    if shown.opening or is_declared_story(shown):
        return SURE_SIGNS
    claims = shown.declared.claims
    shown_size = shown.blocks.sizes.sum()
    if shown_size <= LARGEST_EMPTY_PAGE:
        return SURE_SIGNS - claims.linked_listing
    is_listing = claims.linked_listing or shown.is_listing
    may_be_story = claims.og_article and shown.has_story_url
    if is_listing and not may_be_story and shown_size >= LONG_STORY:
        return 0
    return min(claims.og_article + shown.has_story_url + (not is_listing), SURE_SIGNS)
