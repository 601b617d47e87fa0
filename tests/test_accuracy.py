"""Accuracy on every third page of the corpus does not fall below pinned floors.

The shipped model was trained on most of these pages, so its floors catch faults and measure
nothing. docs/benchmarks.md has the figures for unseen sites.
"""

from itertools import groupby

import pytest

from corpus import score
from corpus.pages import response_of, sites_set_aside
from scrapy_newsbody import Options, extract
from tests.corpus import CORPUS, needs_corpus

NEWS = ("world-news", "chinese-news", "older-news")
FLOORS = {
    "world-news": {"f1": 0.975, "title": 0.87, "published": 0.98, "authors": 0.79},
    "english-news": {"f1": 0.978, "title": 0.96, "published": 0.86, "authors": 0.87},
    "selector-news": {"f1": 0.985},
    "chinese-modern": {"f1": 0.99},
    "wide-news": {"f1": 0.987, "exact": 0.84},
    "site-runs": {"f1": 0.99, "exact": 0.88},
    "broad-news": {"f1": 0.99, "exact": 0.92},
    "asian-news": {"f1": 0.985, "exact": 0.89},
    "hard-news": {"f1": 0.97, "exact": 0.87},
    "chinese-news": {"f1": 0.96},
    "older-news": {"f1": 0.935},
    "chinese-raw": {"f1": 0.93},
    "blogs": {"f1": 0.955, "title": 0.88, "published": 0.85},
    "snippets": {"f1": 0.94, "title": 0.91, "published": 0.88},
    "dated-news": {"published": 0.9},
    "fronts": {"dropped": 0.96},
    "sections": {"dropped": 0.8},
    "other-pages": {"dropped": 0.9},
    "not-articles": {"dropped": 0.85},
}
UNREFINED_FLOORS = {"world-news": 0.9, "chinese-news": 0.955, "older-news": 0.895}
MOST_ARTICLES_DROPPED = 0.005
LEAST_EXACT_SET_ASIDE = 0.845

pytestmark = [needs_corpus, pytest.mark.slow]


def results_of(refiner, groups, fields=(), model=None):
    """Score every third page of each set, so that a new set does not change the others' samples."""
    by_set = groupby(score.pages(CORPUS), key=lambda page: page.group)
    pages = [page for group, members in by_set if group in groups for page in list(members)[::3]]
    predictions = {}
    for page in pages:
        article = extract(response_of(page), options=Options(refiner=refiner, model=model))
        found = {field: getattr(article, field) for field in fields}
        predictions[page.label["id"]] = {"body": article.body * article.is_article, **found}
    return score.score(predictions, pages)


@pytest.fixture(scope="module")
def learned(trained_model):
    return results_of("learned", FLOORS, ("title", "published", "authors"), trained_model)


@pytest.fixture(scope="module")
def unrefined():
    return results_of("none", NEWS)


@pytest.mark.parametrize("group", FLOORS)
def test_the_default_settings_reach_their_floors(learned, group):
    result = learned[group]
    assert {name: result[name] for name, low in FLOORS[group].items() if result[name] < low} == {}


def test_few_articles_are_dropped(learned):
    sets = [result for group, result in learned.items() if "f1" in FLOORS[group]]
    dropped = sum(result["dropped"] * result["pages"] for result in sets)
    assert dropped / sum(result["pages"] for result in sets) <= MOST_ARTICLES_DROPPED


def test_most_bodies_are_exact_on_the_sites_set_aside(trained_model):
    pages, options = list(score.pages(CORPUS)), Options(model=trained_model)
    sites, exact = sites_set_aside(pages), []
    for page in pages:
        if page.label["site"] in sites and "body" in page.label:
            article = extract(response_of(page), options=options)
            exact.append(score.is_exact(page.label, article.body * article.is_article))
    assert sum(exact) / len(exact) >= LEAST_EXACT_SET_ASIDE


@pytest.mark.parametrize("group", NEWS)
def test_the_four_stages_reach_their_floors(unrefined, group):
    assert unrefined[group]["f1"] >= UNREFINED_FLOORS[group]


@pytest.mark.parametrize("refiner", ["statistical", "fdr"])
def test_an_untrained_refiner_beats_the_four_stages(unrefined, refiner):
    refined = results_of(refiner, NEWS)
    assert [group for group in NEWS if refined[group]["f1"] <= unrefined[group]["f1"]] == []
