"""The model file is checked, and scoring changes nothing in the process."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from scrapy_newsbody import Options, extract
from scrapy_newsbody.refiners.learned.features import describe
from scrapy_newsbody.refiners.learned.model import FORMAT_VERSION, load_model
from scrapy_newsbody.refiners.learned.wording import HASH_BITS, hash_ngrams, score_wording
from tests.extraction.pages import PROSE, TITLE, page, paragraphs
from tests.models import FIXED_MODEL, SHIPPED_MODEL, VERSION_1_MODEL, VERSION_2_MODEL

PAGE = page(paragraphs())
CASES = Path(__file__).parents[1] / "cases"
# From the release that wrote each file: the sum of the blocks' probabilities, and the probability
# of an article.
OLD_SCORES = [
    (VERSION_1_MODEL, "carousel-inside-story", (4.162, 0.998)),
    (VERSION_1_MODEL, "de-liveticker-with-badge", (1.989, 0.999)),
    (VERSION_1_MODEL, "id-year-archive-with-long-excerpts", (0.826, 0.001)),
    (VERSION_1_MODEL, "zh-short-flash-long-disclaimer", (1.012, 1.0)),
    (VERSION_2_MODEL, "carousel-inside-story", (4.107, 1.0)),
    (VERSION_2_MODEL, "de-liveticker-with-badge", (13.988, 1.0)),
    (VERSION_2_MODEL, "id-year-archive-with-long-excerpts", (0.955, 0.0)),
    (VERSION_2_MODEL, "zh-short-flash-long-disclaimer", (1.269, 0.947)),
]


def model_with(path, **changes):
    with np.load(FIXED_MODEL) as arrays:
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


@pytest.mark.parametrize(("path", "name", "expected"), OLD_SCORES)
def test_an_older_file_gives_the_scores_that_it_gave_when_it_was_written(path, name, expected):
    clusters = extract((CASES / f"{name}.html").read_bytes()).origin.extraction.clusters
    model = load_model(path)
    scores = model.score(*describe([clusters], model.features))
    assert (scores.body.sum(), scores.article.item()) == pytest.approx(expected, abs=0.002)


@pytest.mark.parametrize("path", [VERSION_1_MODEL, VERSION_2_MODEL])
def test_an_older_file_extracts_a_body(path):
    assert extract(PAGE, options=Options(model=path)).body.split("\n\n") == list(PROSE)


@pytest.mark.parametrize("path", [FIXED_MODEL, SHIPPED_MODEL])
def test_the_fixed_and_the_shipped_model_are_of_the_current_format(path):
    with np.load(path) as arrays:
        assert arrays["format_version"] == FORMAT_VERSION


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


def with_wording(folder, probability, wording):
    """Return options with a model that has this *wording*, and is equally unsure of every line."""
    weights = np.zeros(2**HASH_BITS)
    for line, weight in wording.items():
        weights[hash_ngrams([line])[0][-1]] = weight
    odds = np.log(probability / (1 - probability))
    return model_with(
        folder / "worded.npz",
        wording=lambda _: weights,
        final=np.zeros_like,
        final_bias=lambda bias: np.full_like(bias, odds),
    )


@pytest.mark.parametrize("line", ["Follow us on Mastodon", "欢迎关注本报公众号", "اشترك في نشرتنا"])
@pytest.mark.parametrize(("probability", "is_kept"), [(0.8, False), (0.99, True)])
def test_wording_removes_a_line_only_if_it_is_doubtful(tmp_path, line, probability, is_kept):
    html = page(paragraphs([*PROSE[:2], line, *PROSE[2:]]))
    body = extract(html, options=with_wording(tmp_path, probability, {line: -1})).body
    assert (line in body) == is_kept
    assert all(text in body for text in PROSE)


def test_wording_never_removes_the_whole_body(tmp_path):
    options = with_wording(tmp_path, 0.8, dict.fromkeys([TITLE, *PROSE], -100))
    assert PROSE[0] in extract(f"<h1>{TITLE}</h1>{paragraphs()}", options=options).body


def test_a_lines_wording_does_not_depend_on_the_other_lines():
    weights = np.random.default_rng(0).normal(size=2**HASH_BITS)
    lines = ["A", "\ud800", PROSE[0] * 9, "写真"]
    alone = [score_wording(weights, [line])[0] for line in lines]
    assert score_wording(weights, lines) == pytest.approx(alone)
