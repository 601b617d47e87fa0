"""Every trial that can be made from a labelled page."""

from collections.abc import Collection, Iterator
from random import Random

from benchmarks.trials import cuts
from benchmarks.trials.additions import ADDITIONS, Story
from benchmarks.trials.writer import Donors, Writer
from corpus.score import Page

KINDS = ("unchanged", "short", "shell", *ADDITIONS)


def trials_of(
    page: Page, kinds: Collection[str], donors: Donors, seed: int = 0
) -> Iterator[tuple[str, str, cuts.Trial]]:
    """Yield each trial with its kind, and whether its story is "full" or "short".

    A trial depends on the seed, the page and the kind, and not on which others are made.
    """
    if not (found := cuts.parsed(page)):
        return
    root, body = found
    story = Story.of(root, body)
    added = [kind for kind in kinds if kind in ADDITIONS]
    sentences = donors.sentences_for(page) if added else []

    def with_additions(length: str, label: cuts.Label) -> Iterator[tuple[str, str, cuts.Trial]]:
        for kind in added if sentences else ():
            write = Writer(page, sentences, Random(f"{seed} {page.label['id']} {kind} {length}"))
            element = ADDITIONS[kind].add_to(story, write)
            markup = cuts.written(root)
            element.drop_tree()
            if length == "short":
                markup = cuts.without_article_body(markup)
            yield kind, length, (markup, label)

    if "unchanged" in kinds:
        yield "unchanged", "full", (cuts.written(root), page.label)
    if "shell" in kinds:
        for trial in cuts.shell(page):
            yield "shell", "full", trial
    yield from with_additions("full", page.label)
    markup, label = cuts.only(page, root, body, cuts.opening(body))  # cuts the tree itself
    if "short" in kinds:
        yield "short", "short", (markup, label)
    yield from with_additions("short", label)
