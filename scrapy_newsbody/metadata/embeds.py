"""Find the videos and social posts that are set in the story."""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np

from scrapy_newsbody.metadata.images.surroundings import Surroundings, near_article
from scrapy_newsbody.page import tags
from scrapy_newsbody.page.source import Element
from scrapy_newsbody.stages.record import Extraction
from scrapy_newsbody.urls import absolute

LONGEST_ATTRIBUTE = 10_000
MOST_INNER_ELEMENTS = 100

_ADDRESSES = r"""
    (?:twitter|x)\.com/(?:\#!/)?\w+/(?:web/)?status(?:es)?/\d | platform\.twitter\.com/embed/
    | instagram\.com/(?:[\w.]+/)?(?:p|reel|tv)/\w | threads\.(?:net|com)/@[\w.]+/post/
    | facebook\.com/(?:(?:v[\d.]+/)?plugins/(?:post|video)|[\w.]+/(?:posts|videos|photos)/|reel/
        |watch|video|photo|permalink)
    | tiktok\.com/(?:@[\w.]+/video/|embed|player) | bsky\.app/(?:profile/[^/]+/post|embed)/
    | reddit(?:media)?\.com/r/\w+/comments/ | linkedin\.com/embed/ | t\.me/\w+/\d
    | vk\.com/video | ok\.ru/videoembed/ | rutube\.ru/play/ | rumble\.com/embed/
    | youtube(?:-nocookie)?\.com/(?:embed/|v/|shorts/|watch\?v=)[\w-] | youtu\.be/[\w-]
    | vimeo\.com/(?:video/)?\d | dailymotion\.com/(?:embed|player|video) | streamable\.com/\w
    | players\.brightcove\.net/\d+/[^/]+/index | (?:jwplayer|jwplatform)\.com/players/[\w-]+\.html
    | wistia\.(?:com|net)/embed/iframe/ | (?:player|clips)\.twitch\.tv/
    | player\.(?:bilibili|youku)\.com/ | v\.qq\.com/\w*/?iframe/ | tv\.naver\.com/embed/
"""
# This matches the URL of one video or post on a well-known platform.
_KNOWN = re.compile(
    rf"""(?:https?:)?//(?:[\w-]+\.){{0,2}}(?:{_ADDRESSES})[^\s"'<>\\]*""", re.VERBOSE
)
# These patterns judge the URLs of other platforms, and the site's own, in embedding markup.
_VIDEO = re.compile(r"(?<![a-z])videos?(?![a-z])|\.mp4\b")
_NO_VIDEO = re.compile(r"audio|podcast|radio|soundcloud|\.mp3|(?<![a-z])ads?(?![a-z])|doubleclick")
_POST = re.compile(r"/status(?:es)?/\d|/@[\w.]+/\d")
_POST_NAME = re.compile(r"tweet|instagram|fb-(?:post|video|xfbml)|embed(?![a-z])")
# A script builds these players from an ID. A key is a tag and an attribute, or an attribute alone.
_BY_ID = {
    "amp-youtube data-videoid": "https://www.youtube.com/watch?v={}",
    "lite-youtube videoid": "https://www.youtube.com/watch?v={}",
    "data-youtube-id": "https://www.youtube.com/watch?v={}",
    "amp-vimeo data-videoid": "https://vimeo.com/{}",
    "amp-instagram data-shortcode": "https://www.instagram.com/p/{}/",
    "data-tweetid": "https://twitter.com/i/status/{}",
    "data-tweet-id": "https://twitter.com/i/status/{}",
}
_ID = re.compile(r"[\w-]+")
_MAY_EMBED = tags.tag_set("? div span p section figure blockquote iframe video object noscript")


def find_embeds(extraction: Extraction) -> list[str]:
    """Return the URLs of the story's videos and posts, in order."""
    return list(place_embeds(extraction).values())


def place_embeds(extraction: Extraction) -> dict[int, str]:
    """Map nodes of the body's document to their embeds' URLs, in order and without repeats."""
    base = extraction.declared.base_url
    found = dict(_embeds_near_article(extraction, base))
    if not found:
        return {}
    nodes = np.array(list(found))
    first_nodes: dict[str, int] = {}
    for node in nodes[~Surroundings(extraction, nodes, base).in_clutter].tolist():
        first_nodes.setdefault(found[node], node)
    return {node: url for url, node in first_nodes.items()}


def _embeds_near_article(extraction: Extraction, base: str) -> Iterator[tuple[int, str]]:
    blocks, kept = extraction.body.blocks, extraction.body.kept
    document = blocks.document
    nodes = near_article(extraction, _MAY_EMBED)
    # A node that holds the whole story is not an embed, even if it ends in a link to one.
    holds_story = document.totals(blocks.starts[kept]) == len(kept)
    end_of_last = 0
    for node in nodes[~holds_story[nodes]].tolist():
        urls = (absolute(address, base) for address in _addresses(document.elements[node]))
        if node >= end_of_last and (url := next(filter(None, urls), None)):
            end_of_last = document.ends[node]
            yield node, url


def _addresses(element: Element) -> Iterator[str]:
    """Yield what may be the address of the video or post that *element* stands for, best first."""
    yield from _in_attributes(element)
    tag = element.tag
    if tag in ("video", "amp-video"):
        yield from map(_source, [element, *_inside(element, "source")])
    elif tag in ("iframe", "amp-iframe", "embed"):
        if _is_video_or_post(element):
            yield _source(element)
    elif tag in ("noscript", "template", "object"):  # The node arrays skip their children.
        for inner in _inside(element, "iframe", "embed", "video"):
            yield from _addresses(inner)
    elif tag == "blockquote" or _POST_NAME.search(element.get("class", "")):
        # A post's own link comes last, after those in its text.
        for link in _inside(element, "a")[-1:]:
            href = link.get("href", "")
            if _KNOWN.match(href) or _POST.search(href.partition("?")[0]):
                yield href


def _in_attributes(element: Element) -> Iterator[str]:
    """Yield the URLs that lazy loaders and consent managers keep, in an attribute of any name."""
    for name, value in element.items():
        template = _BY_ID.get(name) or _BY_ID.get(f"{element.tag!s} {name}")
        if template and _ID.fullmatch(value):
            yield template.format(value)
        elif "//" in value and (match := _KNOWN.search(value[:LONGEST_ATTRIBUTE])):
            yield match[0].replace("&amp;", "&")


def _inside(element: Element, *names: str) -> list[Element]:
    inner = islice(element.iterdescendants(), MOST_INNER_ELEMENTS)
    return [one for one in inner if one.tag in names]


def _source(player: Element) -> str:
    return player.get("data-src") or player.get("src") or ""


def _is_video_or_post(frame: Element) -> bool:
    path = _source(frame).partition("?")[0].lower()
    is_player = "allowfullscreen" in frame.attrib and "player" in path
    is_video = (is_player or _VIDEO.search(path)) and not _NO_VIDEO.search(path)
    return bool(is_video or _POST.search(path))
