from random import Random

import pytest
from lxml import html

from benchmarks.trials.additions import ADDITIONS
from benchmarks.trials.pages import KINDS, trials_of
from benchmarks.trials.writer import Donors
from corpus import score

ENGLISH = "the council said that a ferry will cross river in spring and bring new trade".split()
GERMAN = "und der Rat sagte dass eine Fähre im Frühling über den Fluss fahren wird".split()


def story(site, words):
    random = Random(site)
    body = [" ".join(random.choices(words, k=25)) + "." for _ in range(12)]
    text = "".join(f"<p>{paragraph}</p>" for paragraph in body)
    page = f"<nav>Home</nav><article><h1>News</h1><div>{text}</div></article>"
    return page.encode(), {"site": site, "url": "", "encoding": "utf-8", "body": body}


@pytest.fixture
def pages(tmp_path, write_set):
    stories = [story("a", ENGLISH), story("b", ENGLISH), story("c", GERMAN)]
    write_set(tmp_path / "world-news", stories)
    return list(score.pages(tmp_path))


@pytest.mark.parametrize("seed", range(3))
def test_an_addition_leaves_the_story_whole_and_adds_other_text_in_its_language(pages, seed):
    trials = list(trials_of(pages[0], ADDITIONS, Donors(pages), seed))
    assert len(trials) == 2 * len(ADDITIONS)
    for kind, length, (markup, label) in trials:
        text = "\n".join(html.fromstring(markup).itertext())
        precision, recall = score.body_match(label, text)
        assert recall == 1, kind
        assert precision < 0.9, kind
        assert "Fähre" not in text
        assert (pages[0].label["body"][-1] in text) == (length == "full")


def test_a_trial_does_not_depend_on_which_others_are_made(pages):
    donors = Donors(pages)
    feeds = [trial for trial in trials_of(pages[0], KINDS, donors) if trial[0] == "feed"]
    assert feeds == list(trials_of(pages[0], ["feed"], donors))
    assert feeds != list(trials_of(pages[0], ["feed"], donors, seed=1))
