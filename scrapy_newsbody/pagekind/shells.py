"""Tell a page whose story only a browser could fetch."""

import re

from scrapy_newsbody.page.characters import PROSE_SIZE
from scrapy_newsbody.page.document import Document
from scrapy_newsbody.page.tags import IDS
from scrapy_newsbody.page.values import text_of
from scrapy_newsbody.pagekind.shown import ShownPage

LARGEST_FRAME = 600
"""The most text outside links that a shell shows: its footer, say."""
# With more links, or more text in them, it is a listing, unless it says that it is an article.
MOST_LINKS, LARGEST_MENU = 20, 300
LARGEST_BARE_PAGE = 100
MOST_NODES = 300

_ASKS_FOR_SCRIPTS = re.compile(r"javascript|\bjs\b|[脚腳]本", re.IGNORECASE)
_LOADING = re.compile(
    r"\bloading\b|加[载載]中|正在加载|載入中|読み込み中|wird geladen|chargement|cargando|загрузка",
    re.IGNORECASE,
)
# A bot check asks for JavaScript too, and "not found" may stand in an app's frame.
_REFUSAL = re.compile(
    r"captcha|\brobot\b|are (?:a )?human|just a moment|checking (?:your|if)|security check"
    r"|verif(?:y|ication)|denied|been blocked|ad ?blocker|attention required|challenge-"
    r"|and cookies to continue|not found|\b40[34]\b|[验驗][证證]|不存在",
    re.IGNORECASE,
)
_MOUNT_NAME = re.compile(r"_*(?:(?:react|vue|fusion)-)?(?:root|app|next|nuxt|gatsby)(?:-root)?")


def is_shell(shown: ShownPage) -> bool:
    """Judge a page that shows no opening of a story, and holds none."""
    blocks, declared = shown.blocks, shown.declared
    if blocks.plain_sizes.sum() > LARGEST_FRAME or shown.opening:
        return False
    is_declared = declared.claims.og_article or declared.claims.linked_article
    has_headline = shown.headline.block is not None
    has_links = (blocks.document.tags == IDS["a"]).sum() > MOST_LINKS
    is_listing = blocks.linked_sizes.sum() > LARGEST_MENU or (has_links and has_headline)
    if not shown.has_story_url:
        is_listing |= has_links or shown.is_listing
    if is_listing and not is_declared:
        return False
    text = " ".join(map(blocks.text, blocks.plain_sizes.nonzero()[0].tolist()))
    notes = _noscript_text(blocks.document)
    if _REFUSAL.search(f"{declared.title} {text} {notes}"):
        return False
    if shown.is_notice:
        return bool(_ASKS_FOR_SCRIPTS.search(text))

    body = " ".join(map(blocks.text, shown.content.kept.tolist()))
    is_placeholder = bool(_ASKS_FOR_SCRIPTS.search(body) or _LOADING.search(body))
    # Text under a headline is a story, however short, and whatever else the page needs scripts for.
    has_story = shown.size >= PROSE_SIZE
    is_loading = _LOADING.search(text) is not None
    if has_story and (has_headline or (shown.is_sure and not is_loading)) and not is_placeholder:
        return False
    if _ASKS_FOR_SCRIPTS.search(f"{text} {notes}"):
        return True
    has_code = any("ld+json" not in script.get("type", "") for script in declared.scripts)
    is_bare = blocks.sizes.sum() <= LARGEST_BARE_PAGE and not has_story
    return has_code and bool(is_bare or is_loading or _has_mount(blocks.document))


def _noscript_text(document: Document) -> str:
    nodes = (document.tags == IDS["noscript"]).nonzero()[0][:MOST_NODES]
    return " ".join(text_of(document.elements[node]) for node in nodes)


def _has_mount(document: Document) -> bool:
    """Look for the element into which a framework renders the page."""
    names = (element.get("id") or str(element.tag) for element in document.elements[:MOST_NODES])
    return any(map(_MOUNT_NAME.fullmatch, names))
