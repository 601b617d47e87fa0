"""Read the title, which is the headline that readers see without the site's name.

The titles that the page declares stand in where no headline shows, or where the heading that was
found is more likely a banner or the name of a section.
"""

from collections.abc import Iterator
from itertools import accumulate, pairwise

from scrapy_newsbody.metadata.lines import PARAGRAPH_SIZE, ShownLine
from scrapy_newsbody.metadata.sourced import Sourced
from scrapy_newsbody.page.site import title_parts
from scrapy_newsbody.page.tags import HEADING
from scrapy_newsbody.page.values import MOST_VALUES, plain, text_of
from scrapy_newsbody.stages.clusters.headline import NEAR_BLOCKS
from scrapy_newsbody.stages.record import Extraction
from scrapy_newsbody.text import letters

CORE_SHARE = 0.4
"""A declared title that is this much of a heading is its core. The rest is a kicker or a date."""
MOST_KICKERS = 3
UNRELATED = 0.05
"""A heading that is less like the declared titles than this may be a section or a banner."""
VARIANT = 0.5
"""Above this likeness, a heading is a declared title that was cut or reworded a little."""
CONFIRMED = 0.3
"""A heading that is not an ``h1`` must be at least this much like the declared titles."""
LABEL_SIZE = 20


def read_title(extraction: Extraction) -> Iterator[Sourced[str]]:
    social = extraction.declared.social_title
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
    return headline.declared.site.trim(text)


def _correction(extraction: Extraction, shown: str, declared: dict[str, str]) -> str | None:
    """Return the source of a declared title that is better than the *shown* one."""
    headline, blocks = extraction.headline, extraction.page.blocks
    stated = {source: title for source, title in declared.items() if source != "title tag"}
    with_sections = headline.declared.social_title, headline.declared.linked_title
    titles = [*stated.values(), *map(headline.declared.site.trim, with_sections)]
    if letters(shown) in map(letters, titles):
        return None
    if any(_is_main_part(shown, title) for title in stated.values()):
        # A page may show its headline twice, and only once with the kicker.
        return "JSON-LD" if _is_shown(extraction, stated.get("JSON-LD", "")) else None
    likeness = headline.like_title[headline.lines].max()
    element = blocks.document.elements[blocks.owners[headline.lines[0]]]
    is_h1 = element.tag == "h1" or next(element.iterancestors("h1"), None) is not None
    size = blocks.sizes[headline.lines].sum()
    is_banner = likeness < UNRELATED and (size < LABEL_SIZE or not _heads_story(extraction))
    is_news = any("news" in subject.types.lower() for subject in headline.declared.subjects)
    is_whole = "JSON-LD" in stated and not _is_cut(stated["JSON-LD"], shown)
    if is_news and is_whole and (is_banner or likeness > VARIANT):
        return "JSON-LD"
    is_standfirst = likeness < CONFIRMED and size > PARAGRAPH_SIZE
    is_fragment = any(
        shown.lower() in title.lower() and 2 * len(shown) < len(title) for title in stated.values()
    )
    is_doubtful = (is_banner or is_standfirst) if is_h1 else is_fragment or likeness < CONFIRMED
    return next(iter(stated), None) if is_doubtful else None


def _is_main_part(shown: str, title: str) -> bool:
    """Return True if *title* is the *shown* headline, perhaps with shorter parts around it."""
    key, parts = letters(shown), list(map(letters, title_parts(title)))
    return key in _runs(parts) and len(key) >= max(map(len, parts))


def _is_shown(extraction: Extraction, title: str) -> bool:
    """Return True if a heading on the page is exactly *title*."""
    document = extraction.page.blocks.document
    headings = HEADING[document.tags].nonzero()[0][:MOST_VALUES].tolist()
    texts = (text_of(document.elements[node]) for node in headings)
    return bool(title) and letters(title) in map(letters, texts)


def _is_cut(title: str, shown: str) -> bool:
    """Return True if a template cut *title* short, at some length or at a quotation mark."""
    rest = shown.removeprefix(title).lstrip()
    return title.endswith(("...", "…")) or (rest != shown and rest.startswith(tuple('"“„«')))


def _heads_story(extraction: Extraction) -> bool:
    """Return True if the heading is just above the body, or in its first half."""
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
    declared = extraction.declared
    remove_site, social = declared.site.remove_from, declared.social_title
    titles = {
        "meta tag": remove_site(social, expected=social == declared.title),
        "JSON-LD": remove_site(declared.linked_title),
        "script": plain(extraction.state_entity.get("headline")),
        "title tag": remove_site(declared.title, expected=True),
    }
    return {source: title for source, title in titles.items() if letters(title)}


def _core(pieces: list[str], titles: list[str]) -> str | None:
    """Return the shortest declared title that some of a heading's *pieces* spell."""
    keys = list(filter(None, map(letters, pieces)))
    if len(keys) < 2:
        return None
    runs = _runs(keys)
    least = CORE_SHARE * sum(map(len, keys))
    cores = (title for title in titles if (key := letters(title)) in runs and len(key) > least)
    return min(cores, key=lambda core: len(letters(core)), default=None)


def _runs(keys: list[str]) -> set[str]:
    """Join adjacent *keys* in each way that leaves out no more than a few at the start."""
    return {run for start in range(MOST_KICKERS + 1) for run in accumulate(keys[start:])}
