"""Which story a page gets from its state, and when it gets none."""

import pytest

from scrapy_newsbody import Options, extract
from scrapy_newsbody.scriptstate import sources
from tests.extraction.pages import OTHER, PROSE, TITLE, joined, links, page, paragraphs
from tests.scriptstate.pages import (
    BODY,
    OTHER_STORY,
    STORY,
    URL,
    assigned,
    linked,
    read,
    script,
    shell,
)

TERMS = "You agree to these terms whenever you use the site, and we may change them. " * 40
LONG = [f"On day {n} the work went on. {text}" for n in range(9) for text in PROSE]
STATES = {
    "beside a longer one": {"posts": [OTHER_STORY, STORY]},
    "around a longer one": STORY | {"next": OTHER_STORY},
    "beside its draft": {"posts": [STORY, STORY | {"status": "draft", "body": paragraphs(LONG)}]},
    "around a translation": STORY | {"translations": [STORY | {"body": paragraphs(LONG)}]},
    "around a revision": STORY | {"lastRevision": STORY | {"body": paragraphs(LONG)}},
    "around a chat": STORY | {"liveChat": [{"text": text} for text in LONG]},
    "beside a namesake": {"a": STORY | {"url": URL}, "b": STORY | {"body": paragraphs(OTHER * 9)}},
    "beside legal text": {"page": {"story": STORY}, "site": {"text": TERMS}},
    "known by its slug": {"slug": URL.rpartition("/")[2], "title": "A new wall", "text": BODY},
    "apart from its headline": {"head": {"title": TITLE}, "main": {"html": paragraphs()}},
}


@pytest.mark.parametrize("state", STATES.values(), ids=STATES)
def test_the_story_is_this_pages(state):
    assert read(assigned(state)).body == BODY


@pytest.mark.parametrize("count", [1, 2, 3])
def test_a_teaser_is_completed(count):
    article = extract(page(paragraphs(PROSE[:count]), head=assigned(STORY)), URL)
    assert (article.body, article.xpath) == (BODY, "/html/head/script")


def test_a_shown_lead_that_the_body_lacks_is_kept():
    state = assigned({"title": TITLE, "body": paragraphs(PROSE[1:])})
    assert extract(page(paragraphs(PROSE[:2]), head=state), URL).body == BODY


def test_a_whole_short_story_is_left_as_shown():
    state = assigned({"story": {"title": TITLE, "body": paragraphs(PROSE[:2])}, "terms": TERMS})
    article = extract(page(paragraphs(PROSE[:2]), head=state), URL)
    assert (article.body, article.xpath) == (joined(*PROSE[:2]), "/html/body/div[2]/div")


@pytest.mark.parametrize("count", [3, 6, 20])
def test_the_state_of_a_shown_story_is_not_decoded(count, monkeypatch):
    monkeypatch.delattr(sources, "read_scripts")
    html = paragraphs(LONG[:count])
    related = [{"title": text, "description": f"{text} {text}"} for text in OTHER * 3]
    state = assigned({"title": TITLE, "body": html, "related": related, "vpaid": True})
    assert extract(page(html, head=state), URL).body == joined(*LONG[:count])


def test_a_story_that_only_paying_readers_may_see_is_not_given():
    article = read(assigned(STORY | {"visibility": "paid"}))
    assert (article.paywalled, article.body) == (True, "")


@pytest.mark.parametrize(
    "flag",
    [
        assigned({"url": URL, "isPremium": True, "terms": TERMS}, "window.ACCESS"),
        '<meta itemprop="isAccessibleForFree" content="false">',
    ],
    ids=["beside the URL alone", "microdata"],
)
def test_a_flag_apart_from_the_story_holds_for_it(flag):
    article = read(flag + assigned(STORY))
    assert (article.paywalled, article.body) == (True, "")


def test_exclusions_apply():
    options = Options(exclude_lines=[PROSE[2]])
    assert extract(shell(assigned(STORY)), URL, options).body == joined(*PROSE[:2], *PROSE[3:])


OTHER_ENTITY = {
    "@type": "NewsArticle",
    "headline": "Buses to run later",
    "url": "https://quay.example/news/buses",
    "articleBody": joined(*OTHER),
}


@pytest.mark.parametrize("scripts", [assigned({"latest": [OTHER_STORY]}), linked(OTHER_ENTITY)])
@pytest.mark.parametrize(
    ("title", "shown"),
    [
        ("Page not found", "<h1>Page not found</h1><p>The page may have moved, or has gone.</p>"),
        ("Local news", f"<h1>Buses to run later</h1><ul>{links(40, 'Another story')}</ul>"),
    ],
)
def test_other_pages_get_no_story(scripts, title, shown):
    article = read(scripts, title=title, shown=shown)
    assert not article.is_article
    assert article.drop_reason != "needs_browser"


def test_a_live_blog_has_every_entry():
    updates = [{"@type": "BlogPosting", "articleBody": text} for text in PROSE]
    blog = {"@type": "LiveBlogPosting", "headline": TITLE, "liveBlogUpdate": updates}
    assert read(linked(blog | {"articleBody": PROSE[0]})).body == BODY


APP = '<script src="/app.js"></script>'
FOOTER = "<p>Quay Times is funded by its readers, and has covered the coast since 1921.</p>"
SHELLS = {
    "empty": shell(APP),
    "another story": shell(APP + assigned({"latest": [OTHER_STORY]})),
    "a request": shell(APP, shown="<p>You need to enable JavaScript to run this app.</p>"),
    "a noscript": "<title>Quay Times</title><noscript>Please turn on JavaScript.</noscript>",
    "a footer": shell(APP, shown=f"<div>Loading…</div><div>{FOOTER}</div>"),
}


@pytest.mark.parametrize("html", SHELLS.values(), ids=SHELLS)
def test_a_shell_needs_a_browser(html):
    assert extract(html, URL).drop_reason == "needs_browser"


NO_SHELLS = {
    "nothing": "",
    "a bot check": shell(
        APP,
        title="Just a moment...",
        shown="<noscript>Enable JavaScript and cookies to continue</noscript>",
    ),
    "a flash with no headline": shell(
        APP, shown=f"<article>{paragraphs(PROSE[:4])}</article>", title="Overnight vote ends feud"
    ),
    "a flash": page(paragraphs(PROSE[:1]), after=f"<noscript>Enable JavaScript.</noscript>{APP}"),
}


@pytest.mark.parametrize("html", NO_SHELLS.values(), ids=NO_SHELLS)
def test_other_pages_need_none(html):
    assert extract(html, URL).drop_reason != "needs_browser"


def test_other_text_in_the_storys_place_does_not_hide_it():
    remarks = [f"{text} That makes {n} of us." for n in range(4) for text in OTHER]
    assert extract(page(paragraphs(remarks), head=assigned(STORY)), URL).body == BODY


@pytest.mark.parametrize(("members", "is_story"), [({"pubTime": 1714716000}, True), ({}, False)])
def test_a_page_of_links_gets_only_a_dated_story(members, is_story):
    teasers = "".join(
        f'<h3><a href="/{n}">Story {n}</a></h3><p>{OTHER[n % 3]}</p>' for n in range(20)
    )
    listed = linked({"@type": "ItemList"})
    article = read(listed + assigned({"title": TITLE, "text": BODY} | members), shown=teasers)
    assert (article.body == BODY) == is_story


def test_a_body_alone_is_known_by_the_description():
    description = f'<meta name="description" content="{PROSE[0]}">'
    html = page("", head=description + script(f'var text = "{paragraphs()}";'))
    assert extract(html, URL).body == BODY


def test_a_flash_is_not_swapped_for_other_text_on_its_subject():
    text = "Our harbour newsletter will follow the wall as it is rebuilt, in issue {}."
    state = assigned({"title": TITLE, "box": paragraphs(map(text.format, range(6)))})
    flash = "The harbour wall is to be rebuilt by spring, the council said on Tuesday."
    assert extract(page(paragraphs([flash]), head=state), URL).body == flash


RIVAL = [
    f"At meeting {n}, crews asked when the harbour wall will be rebuilt by the council."
    for n in range(20)
]
FOLLOW_UP = {"title": "Angry crews pack the school hall", "body": paragraphs(RIVAL)}
SLUG = URL.rpartition("/")[2]
RIVALS = {
    "a story with an ID": {"more": FOLLOW_UP | {"id": 7}},
    "stories with dates": {"items": [FOLLOW_UP | {"date": "2025-03-09"}]},
    "the next story": {"nextArticle": {"body": paragraphs(RIVAL)}},
    "a longer slug": {"more": [FOLLOW_UP | {"slug": f"{SLUG}-again"}]},
    "a draft": {"draft": {"title": TITLE, "body": paragraphs(RIVAL)}},
    "readers' posts": {"posts": [{"user": "ann", "text": text} for text in RIVAL]},
}
NAMED_RIVALS = RIVALS | {
    "a longer headline": {"more": FOLLOW_UP | {"title": f"{TITLE} after all"}},
    "the same headline elsewhere": {"more": FOLLOW_UP | {"title": TITLE, "url": "/news/2019/wall"}},
    "any other text": {"extra": {"text": joined(*RIVAL)}},
}
RECORD = {"title": TITLE, "slug": SLUG, "date": "2025-03-10"}


@pytest.mark.parametrize("rival", NAMED_RIVALS.values(), ids=NAMED_RIVALS)
def test_a_longer_text_does_not_replace_the_named_body(rival):
    story = RECORD | {"body": paragraphs()}
    assert read(assigned(story | rival)).body == BODY
    assert read(assigned({"article": story} | rival)).body == BODY
    state = assigned(RECORD | {"body": paragraphs(PROSE[:1])} | rival)
    assert extract(page(paragraphs(PROSE[:1]), head=state), URL).body == PROSE[0]


@pytest.mark.parametrize("rival", RIVALS.values(), ids=RIVALS)
def test_a_story_with_no_body_does_not_get_another(rival):
    assert read(assigned({"article": RECORD} | rival)).drop_reason == "needs_browser"


def test_a_cut_body_gives_way_to_the_whole_one():
    state = {"card": RECORD | {"body": paragraphs(PROSE[:2])}, "main": {"html": paragraphs()}}
    assert read(assigned(state)).body == BODY


@pytest.mark.parametrize("count", [14, 36])
@pytest.mark.parametrize(
    "scripts",
    [
        assigned(RECORD | {"body": paragraphs(LONG)}),
        linked({"@type": "NewsArticle", "headline": TITLE, "articleBody": joined(*LONG)}),
    ],
    ids=["state", "JSON-LD"],
)
def test_a_long_teaser_is_completed(scripts, count):
    assert extract(page(paragraphs(LONG[:count]), head=scripts), URL).body == joined(*LONG)


def test_a_shell_may_have_long_lists_of_links():
    article = read(assigned(STORY), shown=f"<ul>{links(150, 'Parents meet about school')}</ul>")
    assert (article.body, article.is_article) == (BODY, True)


STANDFIRST = f"{TITLE}, the council says, after a winter of storms and long delays."
DESCRIBED = '<meta name="description" content="Council votes to rebuild the harbour wall">'


@pytest.mark.parametrize(
    "members",
    [{"body": paragraphs()}, {"pieces": paragraphs(LONG)}],
    ids=["named as the body", "long and dated"],
)
def test_a_standfirst_does_not_hide_the_story(members):
    html = page(paragraphs([STANDFIRST]), head=assigned(RECORD | members))
    assert PROSE[-1] in extract(html.replace("</title>", f"</title>{DESCRIBED}"), URL).body
