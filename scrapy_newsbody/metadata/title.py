"""The title: the headline that readers see, checked against the titles that the page declares."""

from collections.abc import Iterator
from itertools import accumulate, pairwise

from scrapy_newsbody.metadata.lines import ShownLine
from scrapy_newsbody.metadata.sourced import Sourced
from scrapy_newsbody.page.site import title_parts
from scrapy_newsbody.page.values import plain
from scrapy_newsbody.stages.clusters.headline import NEAR_BLOCKS
from scrapy_newsbody.stages.record import Extraction
from scrapy_newsbody.text import letters

CORE_SHARE = 0.4
"""A declared title that is this much of a heading is its core. The rest is a kicker or a date."""
MOST_KICKERS = 3
UNRELATED = 0.05
"""A heading that is less like the declared titles may be a section's or a banner's."""
VARIANT = 0.5
"""A heading that is more like them is the same headline, cut or worded a little differently."""
BORNE_OUT = 0.3
"""A lesser heading than an ``h1`` must be this like them."""
LABEL_SIZE = 20


def read_title(extraction: Extraction) -> Iterator[Sourced[str]]:
    social = extraction.headline.declared.social_title
    lines = [extraction.page.blocks.text(line) for line in extraction.headline.lines]
    if lines == [social] and len(title_parts(social)) == 1:  # Most pages end here.
        yield Sourced(social, "headline")
    declared = _declared_titles(extraction)
    shown = _shown_title(extraction, list(declared.values()))
    if letters(shown):
        source = _correction(extraction, shown, declared)
        yield Sourced(declared[source], source) if source else Sourced(shown, "headline")
    yield from (Sourced(title, source) for source, title in declared.items())


def _shown_title(extraction: Extraction, titles: list[str]) -> str:
    headline, blocks = extraction.headline, extraction.page.blocks
    if headline.block is None:
        return ""
    owner = blocks.owners[headline.block]
    text = " ".join(blocks.text(line) for line in headline.lines if blocks.owners[line] == owner)
    if text in titles:
        return text
    lines = (ShownLine(blocks, line).text for line in headline.lines)
    pieces = "\t".join(lines).split("\t")
    text = _core(pieces, titles) or _spaced(text, pieces)
    site, parts = headline.declared.site, title_parts(text)
    return site.remove_from(text) if len(parts) > 1 and any(map(site.is_named, parts)) else text


def _correction(extraction: Extraction, shown: str, declared: dict[str, str]) -> str | None:
    """Return the source of a declared title that is better than the *shown* one."""
    headline, blocks = extraction.headline, extraction.page.blocks
    stated = {source: title for source, title in declared.items() if source != "title tag"}
    if letters(shown) in map(letters, stated.values()):
        return None
    likeness = headline.like_title[headline.lines].max()
    is_news = any("news" in subject.types.lower() for subject in headline.declared.subjects)
    is_whole = "JSON-LD" in stated and not _is_cut(stated["JSON-LD"], shown)
    if is_news and is_whole and not UNRELATED <= likeness <= VARIANT:
        return "JSON-LD"
    element = blocks.document.elements[blocks.owners[headline.lines[0]]]
    is_h1 = element.tag == "h1" or next(element.iterancestors("h1"), None) is not None
    is_label = blocks.sizes[headline.lines].sum() < LABEL_SIZE
    is_banner = likeness < UNRELATED and (is_label or not _heads_story(extraction))
    is_fragment = any(
        shown.lower() in title.lower() and 2 * len(shown) < len(title) for title in stated.values()
    )
    is_doubtful = is_banner if is_h1 else is_fragment or likeness < BORNE_OUT
    return next(iter(stated), None) if is_doubtful else None


def _is_cut(title: str, shown: str) -> bool:
    """Templates cut a title at some length, or at a quotation mark that they fail to escape."""
    rest = shown.removeprefix(title).lstrip()
    return title.endswith(("...", "…")) or (rest != shown and rest.startswith(tuple('"“„«')))


def _heads_story(extraction: Extraction) -> bool:
    kept, block = extraction.page.kept, extraction.headline.lines[0]
    return not len(kept) or bool(kept[0] - NEAR_BLOCKS <= block <= kept[len(kept) // 2])


def _spaced(text: str, pieces: list[str]) -> str:
    """Put a space between phrases that only a style sheet sets apart, as a kicker is."""
    for left, right in pairwise(pieces):
        if " " in left and " " in right and left[-1].islower() and right[0].isupper():
            text = text.replace(left + right, f"{left} {right}")
    return text


def _declared_titles(extraction: Extraction) -> dict[str, str]:
    """Return the titles by their source, without the site's name, the most trusted first."""
    declared = extraction.headline.declared
    remove_site = declared.site.remove_from
    titles = {
        "meta tag": remove_site(declared.social_title),
        "JSON-LD": remove_site(declared.linked_title),
        "script": plain(extraction.state_entity.get("headline")),
        "title tag": remove_site(declared.title, expected=True),
    }
    return {source: title for source, title in titles.items() if letters(title)}


def _core(pieces: list[str], titles: list[str]) -> str | None:
    """Return the declared title that some of a heading's *pieces* spell."""
    keys = list(filter(None, map(letters, pieces)))
    if len(keys) < 2:
        return None
    runs = {run for start in range(MOST_KICKERS + 1) for run in accumulate(keys[start:])}
    least = CORE_SHARE * sum(map(len, keys))
    cores = (title for title in titles if (key := letters(title)) in runs and len(key) > least)
    return next(cores, None)
