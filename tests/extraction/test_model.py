"""The model file is checked, and scoring changes nothing in the process."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from scrapy_newsbody import Options, extract
from scrapy_newsbody.refiners.learned.features import describe
from scrapy_newsbody.refiners.learned.model import load_model
from tests.extraction.pages import PROSE, page, paragraphs
from tests.extraction.test_layouts import cards
from tests.models import SHIPPED_MODEL, VERSION_1_MODEL

PAGE = page(paragraphs())
CASES = Path(__file__).parents[1] / "cases"
# From release 0.2.0: the sum of the blocks' probabilities, and the probability of an article.
SCORES_OF_VERSION_1 = {
    "carousel-inside-story": (4.162, 0.998),
    "de-liveticker-with-badge": (1.989, 0.999),
    "id-year-archive-with-long-excerpts": (0.826, 0.001),
    "zh-short-flash-long-disclaimer": (1.012, 1.0),
}


def model_with(path, **changes):
    with np.load(VERSION_1_MODEL) as arrays:
        np.savez(path, **{**arrays, **{name: edit(arrays[name]) for name, edit in changes.items()}})
    return Options(model=path)


def judging(folder, probability, **changes):
    """Return options with a model that gives every page this *probability* of being an article."""
    odds = np.log(probability / (1 - probability))
    fixed = {"article": np.zeros_like, "article_bias": lambda bias: np.full_like(bias, odds)}
    return model_with(folder / "doubtful.npz", **fixed, **changes)


def test_a_users_model_decides(tmp_path):
    options = model_with(tmp_path / "own.npz", article_bias=lambda bias: bias - 100)
    assert extract(PAGE).is_article
    assert extract(PAGE, options=options).drop_reason == "listing"


@pytest.mark.parametrize(
    ("name", "edit"),
    [
        ("format_version", lambda version: version + 10),
        ("tag_list", lambda names: np.append(names, "mark")),
        ("block_feature_list", lambda names: np.append(names, "colour")),
        ("page_feature_list", lambda names: np.append(names, "colour")),
    ],
)
def test_a_model_for_a_later_release_is_refused(tmp_path, name, edit):
    options = model_with(tmp_path / "old.npz", **{name: edit})
    with pytest.raises(ValueError, match=r"old\.npz.*retrain"):
        extract(PAGE, options=options)


@pytest.mark.parametrize(("name", "expected"), SCORES_OF_VERSION_1.items())
def test_a_file_of_version_1_gives_the_scores_that_it_gave_when_it_was_written(name, expected):
    clusters = extract((CASES / f"{name}.html").read_bytes()).origin.extraction.clusters
    model = load_model(VERSION_1_MODEL)
    scores = model.score(*describe([clusters], model.features))
    assert (scores.body.sum(), scores.article.item()) == pytest.approx(expected, abs=0.002)


def test_a_file_of_other_arrays_is_refused(tmp_path):
    np.savez(tmp_path / "table.npz", prices=[1, 2])
    with pytest.raises(ValueError, match=r"table\.npz: it has no array 'format_version'"):
        extract(PAGE, options=Options(model=tmp_path / "table.npz"))


@pytest.mark.parametrize("size", [0, 1000, None])
def test_a_damaged_or_missing_model_is_named(tmp_path, size):
    if size is not None:
        (tmp_path / "cut.npz").write_bytes(SHIPPED_MODEL.read_bytes()[:size])
    with pytest.raises(ValueError, match=r"cannot read the model .*cut\.npz"):
        extract(PAGE, options=Options(model=tmp_path / "cut.npz"))


def test_threads_leave_the_users_blas_alone():
    long = page(paragraphs(f"{n}: {text}" for n in range(30) for text in PROSE))
    with threadpool_limits(2), ThreadPoolExecutor(4) as pool:
        before = threadpool_info()
        assert len({article.body for article in pool.map(extract, [long] * 40)}) == 1
        assert threadpool_info() == before


@pytest.mark.parametrize(
    ("url", "probability", "is_article"),
    [
        ("https://news.example/council-votes-on-wall", 0.05, True),
        ("https://news.example/view.php?id=4471203", 0.05, True),
        ("https://news.example/council-votes-on-wall", 0.01, False),
        ("https://news.example/column/4471203.html", 0.2, True),
        ("https://news.example/a/17", 0.2, True),
        ("https://news.example/a/17", 0.05, False),
        ("https://news.example/world/", 0.2, False),
        ("https://news.example/world/", 0.4, True),
        ("https://news.example/tag/harbour", 0.4, False),
        ("https://[news/a/17", 0.2, True),
        (None, 0.2, True),
    ],
)
def test_the_url_settles_a_doubtful_page(tmp_path, url, probability, is_article):
    assert extract(PAGE, url, judging(tmp_path, probability)).is_article == is_article


@pytest.mark.parametrize(("probability", "is_article"), [(0.3, False), (0.7, True)])
def test_a_body_of_teasers_settles_a_doubtful_page_at_any_url(tmp_path, probability, is_article):
    options = judging(tmp_path, probability, final_bias=lambda bias: bias + 100)
    url = "https://news.example/council-votes-on-wall"
    assert extract(page(cards(8)), url, options).is_article == is_article
