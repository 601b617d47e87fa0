"""How many copies of the corpus's stories are found, and how many other stories are taken for one.

Every story goes into one index, in which each trial is then looked up. Nothing is timed.
"""

import re
from argparse import ArgumentParser
from collections import Counter, defaultdict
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
from scrapy_newsbody.text import HAN

EDITED_WORDS = 0.02
SHORT_STORY_TOKENS = 30
GROWTH_TOKENS = 60
DISCLAIMER_TOKENS = 400
FORM_TOKENS = 120
HEADLINE_TOKENS = 12
NAME = re.compile(rf"\b[A-Z][a-z]{{3,}}\b|[{HAN}]{{2}}")
OTHER_NAME, OTHER_HAN_NAME = "Southwick", "淞澜"
FIGURE = re.compile(r"\b[0-9]+\b")
OFFER = """Members get every story from our newsroom, the weekly puzzle and the evening newsletter,
and they keep local reporting alive."""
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
    site: str
    body: str
    title: str | None
    published: str | None
    paywalled: bool | None
    description: str | None

    def text(self) -> Text:
        return Text.of(self.body, self.title, self.published, self.paywalled)

    def is_copy_of(self, earlier: "Story") -> bool:
        return self.text().is_copy_of(
            earlier.text().sketch,
            is_same_site=self.site == earlier.site,
            title=earlier.title,
            published=earlier.published,
        )


class Index:
    """Finds stories by the parts of their fingerprints, as the store does."""

    def __init__(self) -> None:
        self.stories: list[Story] = []
        self._by_part: dict[int, list[int]] = defaultdict(list)

    def add(self, story: Story) -> None:
        for part in story.text().parts:
            self._by_part[part].append(len(self.stories))
        self.stories.append(story)

    def original_of(self, story: Story) -> Story | None:
        numbers = {number for part in story.text().parts for number in self._by_part[part]}
        return next(filter(story.is_copy_of, map(self.stories.__getitem__, sorted(numbers))), None)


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


def is_same_story(first: Story, second: Story) -> bool:
    labels = [score.shingles(required(story.page.label)) for story in (first, second)]
    return (labels[0] & labels[1]).total() >= SAME_STORY * min(label.total() for label in labels)


def trials(stories: list[Story], index: Index) -> Iterator[tuple[str, bool]]:
    """Yield the name of each trial, and whether it was taken for a copy."""
    random = Random(0)
    templates = cycle(filter(None, (template_of(story.page) for story in reversed(stories))))
    for story, other in zip(stories, random.sample(stories, len(stories)), strict=True):
        paragraphs, elsewhere = story.body.split("\n\n"), story._replace(site=OTHER_SITE)
        copies = {
            "Light edits, same site": story._replace(body="\n\n".join(edited(paragraphs, random))),
            "Another template": elsewhere._replace(body=in_template(paragraphs, next(templates))),
            "Light edits and another template": elsewhere._replace(
                body=in_template(edited(paragraphs, random), next(templates))
            ),
        }
        if story.description:
            rewritten = opening(story.description, HEADLINE_TOKENS)
            copies["Another headline, same site"] = story._replace(title=rewritten)
        for name, copy in copies.items():
            yield name, index.original_of(copy) is story
        if story is not other and len(score.tokens(other.body)) >= DISCLAIMER_TOKENS:
            grown = story._replace(body=f"{story.body}\n\n{opening(other.body, GROWTH_TOKENS)}")
            yield "Grown by a paragraph (no copy)", bool(index.original_of(grown))
        yield from form_trials(story, other)
    yield from disclaimer_trials(stories, random)


def form_trials(story: Story, other: Story) -> Iterator[tuple[str, bool]]:
    """Use the start of a story as a form that its site fills in again, or as its standard offer."""
    form = story._replace(body=opening(story.body, FORM_TOKENS))
    names = NAME.findall(story.title or "")
    if name := next(
        (one for one in names if one in form.body and one.lower() not in story.body), ""
    ):
        substitute = OTHER_NAME if name.isascii() else OTHER_HAN_NAME
        body, title = (text.replace(name, substitute) for text in (form.body, story.title or ""))
        is_copy = form._replace(body=body, title=title).is_copy_of(form)
        yield "One form, another name in the headline (no copy)", is_copy
    if figure := FIGURE.search(form.body):
        body = re.sub(rf"\b{figure[0]}\b", str(int(figure[0]) + 1), form.body)
        yield "One form, another figure (no copy)", form._replace(body=body).is_copy_of(form)
    if story is not other and story.title and other.title:
        offer = story._replace(body=OFFER)
        yield (
            "One offer, two headlines (no copy)",
            other._replace(body=OFFER, site=story.site).is_copy_of(offer),
        )


def disclaimer_trials(stories: list[Story], random: Random) -> Iterator[tuple[str, bool]]:
    long = [story.body for story in stories if len(score.tokens(story.body)) >= DISCLAIMER_TOKENS]
    for _ in stories:
        disclaimer, *shorts = random.sample(long, 3)
        for place, form in ("below", "{0}\n\n{1}"), ("above", "{1}\n\n{0}"):
            first, second = (
                Text.of(form.format(opening(short, SHORT_STORY_TOKENS), disclaimer))
                for short in shorts
            )
            is_copy = second.is_copy_of(first.sketch, is_same_site=True)
            yield f"Two short stories, one long disclaimer {place} (no copy)", is_copy


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--held-out", action="store_true", help=is_held_out.__doc__)
    parser.add_argument("--every", type=int, default=1, help="make trials of every nth story")
    args = parser.parse_args()
    labelled = (page for page in score.pages(args.corpus) if "body" in page.label)
    chosen = filter(is_held_out, labelled) if args.held_out else labelled

    index, counts, taken = Index(), Counter(), Counter()
    for page in chosen:
        if not (article := extract(response_of(page))).is_article:
            continue
        results = (getattr(article, name) for name in Story._fields[2:])
        story = Story(page, page.label["site"], *results)
        original = index.original_of(story)
        counts["The corpus's own stories (no copy)"] += 1
        if original is None:
            index.add(story)
        elif not is_same_story(story, original):
            taken["The corpus's own stories (no copy)"] += 1
            print(f"False pair: {page.label['id']} and {original.page.label['id']}")
    for name, is_copy in trials(index.stories[:: args.every], index):
        counts[name] += 1
        taken[name] += is_copy
    rows = (
        [name, str(n), str(taken[name]), f"{taken[name] / n:.1%}"] for name, n in counts.items()
    )
    print_table(["Trial", "Pages", "Taken for a copy", "Share"], rows)


if __name__ == "__main__":
    main()
