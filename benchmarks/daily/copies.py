"""How many copies of the corpus's stories are found, and how many other stories are taken for one.

Every story goes into one index, in which each trial is then looked up. Nothing is timed.
"""

from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from html import escape
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks.tables import print_table
from benchmarks.trials.cuts import parsed, required, written
from corpus import score
from corpus.pages import is_held_out, response_of
from scrapy_newsbody import extract
from scrapy_newsbody.copies.comparison import Text
from scrapy_newsbody.daily.store import Store

EDITED_WORDS = 0.02
FLASH_TOKENS = 30
GROWTH_TOKENS = 60
DISCLAIMER_TOKENS = 400
PLACEHOLDER = "@story@"
OTHER_SITE = "http://copy.example/story"
CREDITS = [
    "Reporting by Ana Silva and Tom Weller; editing by Kim Rhee",
    "This story first appeared in The Harbour Post, and is used with permission.",
    "责任编辑：林晓 来源：临港日报",
]
# Two pages are taken to hold one story where their labels share this much. All others differ.
SAME_STORY = 0.5


class Story(NamedTuple):
    page: score.Page
    body: str

    @property
    def url(self) -> str:
        return f"http://{self.page.label['site']}/{self.page.label['id']}"


def edited(paragraphs: list[str], random: Random) -> list[str]:
    """Drop or replace some words, perhaps cut the last paragraph, and add a credit."""
    words = score.TOKEN.findall(" ".join(paragraphs))

    def edit(word: str) -> str:
        return random.choice(["", random.choice(words)]) if random.random() < EDITED_WORDS else word

    kept = paragraphs[:-1] if len(paragraphs) > 4 and random.random() < 0.5 else paragraphs
    lines = [score.TOKEN.sub(lambda match: edit(match[0]), line) for line in kept]
    return [*lines, random.choice(CREDITS)]


def template_of(page: score.Page) -> str | None:
    """Return the page with its headline, and a placeholder for all the rest of its story."""
    if not (found := parsed(page)):
        return None
    root, (first, *others) = found
    for block in others:
        block.drop_tree()
    first.clear()
    story = score.shingles(page.label["body"])
    for node in root.xpath("//body//*[not(ancestor-or-self::h1)]"):
        for place in "text", "tail":
            if score.shingles([getattr(node, place) or ""]) & story:
                setattr(node, place, None)
    for script in root.iter("script"):
        script.text = ""
    first.tag, first.text = "p", PLACEHOLDER
    template = written(root)
    # A page whose label misses part of the story would keep that part, which is news.
    return None if extract(template, OTHER_SITE).is_article else template


def in_template(paragraphs: list[str], template: str) -> str:
    markup = template.replace(PLACEHOLDER, "</p><p>".join(map(escape, paragraphs)))
    return extract(markup, OTHER_SITE).body


def opening(text: str, tokens: int) -> str:
    ends = [match.end() for match in islice(score.TOKEN.finditer(text), tokens)]
    return text[: ends[-1]] if ends else ""


def original_of(body: str, url: str, store: Store) -> str | None:
    originals = store.originals_of(Text.of(body), url)
    return originals[0] if originals else None


def is_same_story(first: Story, second: Story) -> bool:
    labels = [score.shingles(required(story.page.label)) for story in (first, second)]
    return (labels[0] & labels[1]).total() >= SAME_STORY * min(label.total() for label in labels)


def trials(stories: list[Story], index: Store) -> Iterator[tuple[str, bool]]:
    """Yield the name of each trial, and whether it was taken for a copy."""
    random = Random(0)
    templates = cycle(filter(None, (template_of(story.page) for story in reversed(stories))))
    for story, other in zip(stories, random.sample(stories, len(stories)), strict=True):
        paragraphs, same_site = story.body.split("\n\n"), f"{story.url}/amp"
        copies = {
            "Light edits, same site": ("\n\n".join(edited(paragraphs, random)), same_site),
            "Another template": (in_template(paragraphs, next(templates)), OTHER_SITE),
            "Light edits and another template": (
                in_template(edited(paragraphs, random), next(templates)),
                OTHER_SITE,
            ),
        }
        for name, (body, url) in copies.items():
            yield name, original_of(body, url, index) == story.url
        if story is not other and len(score.tokens(other.body)) >= DISCLAIMER_TOKENS:
            grown = f"{story.body}\n\n{opening(other.body, GROWTH_TOKENS)}"
            yield "Grown by a paragraph (no copy)", bool(original_of(grown, same_site, index))
    yield from disclaimer_trials(stories, random)


def disclaimer_trials(stories: list[Story], random: Random) -> Iterator[tuple[str, bool]]:
    long = [story.body for story in stories if len(score.tokens(story.body)) >= DISCLAIMER_TOKENS]
    for _ in stories:
        disclaimer, *flashes = random.sample(long, 3)
        for place, form in ("below", "{0}\n\n{1}"), ("above", "{1}\n\n{0}"):
            first, second = (
                Text.of(form.format(opening(flash, FLASH_TOKENS), disclaimer)) for flash in flashes
            )
            is_copy = second.is_copy_of(first.sketch, is_same_site=True)
            yield f"Two flashes, one long disclaimer {place} (no copy)", is_copy


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--held-out", action="store_true", help=is_held_out.__doc__)
    parser.add_argument("--every", type=int, default=1, help="make trials of every nth story")
    args = parser.parse_args()
    labelled = (page for page in score.pages(args.corpus) if "body" in page.label)
    chosen = filter(is_held_out, labelled) if args.held_out else labelled

    index, stories, counts, taken = Store(None, days=1), {}, Counter(), Counter()
    for page in chosen:
        if not (article := extract(response_of(page))).is_article:
            continue
        story = Story(page, article.body)
        original = original_of(story.body, story.url, index)
        counts["The corpus's own stories (no copy)"] += 1
        if original is None:
            index.add_original(story.url, Text.of(story.body))
            stories[story.url] = story
        elif not is_same_story(story, stories[original]):
            taken["The corpus's own stories (no copy)"] += 1
            print(f"False pair: {story.url} and {original}")
    for name, is_copy in trials(list(stories.values())[:: args.every], index):
        counts[name] += 1
        taken[name] += is_copy
    rows = (
        [name, str(n), str(taken[name]), f"{taken[name] / n:.1%}"] for name, n in counts.items()
    )
    print_table(["Trial", "Pages", "Taken for a copy", "Share"], rows)


if __name__ == "__main__":
    main()
