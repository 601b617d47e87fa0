"""Recognise a shell: an almost empty page that loads its story with JavaScript."""

import re

from scrapy_newsbody.page.characters import PROSE_SIZE
from scrapy_newsbody.page.document import Document
from scrapy_newsbody.page.values import text_of
from scrapy_newsbody.pagekind.notices.markup import is_challenge
from scrapy_newsbody.pagekind.notices.wording import mentions_refusal
from scrapy_newsbody.pagekind.shown import ShownPage

LARGEST_FRAME = 600
"""A shell shows at most this much text outside links, such as its footer."""
# A page with more links, or with more text in them, is a listing unless it claims to be an article.
MOST_LINKS, LARGEST_MENU = 20, 300
LARGEST_BARE_PAGE = 100
MOST_NODES = 300

_ASKS_FOR_SCRIPTS = re.compile(r"javascript|\bjs\b|[脚腳]本", re.IGNORECASE)
_LOADING = re.compile(
    r"\bloading\b|加[载載]中|正在加载|載入中|読み込み中|wird geladen|chargement|cargando|загрузка",
    re.IGNORECASE,
)
_MOUNT_NAME = re.compile(r"_*(?:(?:react|vue|fusion)-)?(?:root|app|next|nuxt|gatsby)(?:-root)?")


def is_shell(shown: ShownPage) -> bool:
    """Return True if the page shows next to nothing, and expects a script to fill it."""
    blocks, declared = shown.blocks, shown.declared
    if blocks.plain_sizes.sum() > LARGEST_FRAME or shown.opening or _is_list_of_links(shown):
        return False
    text = " ".join(shown.texts(blocks.plain_sizes.nonzero()[0]))
    notes = _noscript_text(blocks.document)
    # A bot check asks for JavaScript too, and "not found" may stand in the frame of an app.
    if mentions_refusal(f"{declared.title} {text} {notes}") or is_challenge(blocks, declared):
        return False
    is_loading = _LOADING.search(text) is not None
    if shown.is_notice:
        return is_loading or bool(_ASKS_FOR_SCRIPTS.search(text))

    body = " ".join(shown.texts(shown.content.kept))
    is_placeholder = bool(_ASKS_FOR_SCRIPTS.search(body) or _LOADING.search(body))
    # Text under a headline is a story, however short, and whatever else the page needs scripts for.
    has_story = shown.size >= PROSE_SIZE
    has_headline = shown.headline.block is not None
    if has_story and (has_headline or (shown.is_sure and not is_loading)) and not is_placeholder:
        return False
    if _ASKS_FOR_SCRIPTS.search(f"{text} {notes}"):
        return True
    has_code = any("ld+json" not in script.get("type", "") for script in declared.scripts)
    is_bare = blocks.sizes.sum() <= LARGEST_BARE_PAGE and not has_story
    return has_code and bool(is_bare or is_loading or _has_mount(blocks.document))


def _is_list_of_links(shown: ShownPage) -> bool:
    blocks, claims = shown.blocks, shown.declared.claims
    if claims.og_article or claims.linked_article:
        return False
    has_links = blocks.document.count_tags("a") > MOST_LINKS
    if blocks.linked_sizes.sum() > LARGEST_MENU or (has_links and shown.headline.block is not None):
        return True
    return not shown.has_story_url and (has_links or shown.is_listing)


def _noscript_text(document: Document) -> str:
    nodes = document.tagged("noscript")[:MOST_NODES]
    return " ".join(text_of(document.elements[node]) for node in nodes)


def _has_mount(document: Document) -> bool:
    """Look for the element into which a framework renders the page."""
    names = (element.get("id") or str(element.tag) for element in document.elements[:MOST_NODES])
    return any(map(_MOUNT_NAME.fullmatch, names))
