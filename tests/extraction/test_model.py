"""The model file is checked, and scoring changes nothing in the process."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from scrapy_newsbody import Options, extract
from scrapy_newsbody.refiners.learned.model import MODEL_PATH
from tests.extraction.pages import PROSE, page, paragraphs

PAGE = page(paragraphs())


def model_with(path, **changes):
    with np.load(MODEL_PATH) as arrays:
        np.savez(path, **{**arrays, **{name: edit(arrays[name]) for name, edit in changes.items()}})
    return Options(model=path)


def test_a_users_model_decides(tmp_path):
    options = model_with(tmp_path / "own.npz", article_bias=lambda bias: bias - 100)
    assert extract(PAGE).is_article
    assert extract(PAGE, options=options).drop_reason == "listing"


@pytest.mark.parametrize(
    ("name", "edit"),
    [
        ("format_version", lambda version: version + 1),
        ("tag_list", lambda names: np.append(names, "mark")),
        ("block_feature_list", lambda names: names[::-1]),
        ("container_feature_list", lambda names: names[1:]),
        ("page_feature_list", lambda names: names[1:]),
    ],
)
def test_a_model_for_other_code_is_refused(tmp_path, name, edit):
    options = model_with(tmp_path / "old.npz", **{name: edit})
    with pytest.raises(ValueError, match=r"old\.npz.*retrain"):
        extract(PAGE, options=options)


@pytest.mark.parametrize("size", [0, 1000, None])
def test_a_damaged_or_missing_model_is_named(tmp_path, size):
    if size is not None:
        (tmp_path / "cut.npz").write_bytes(MODEL_PATH.read_bytes()[:size])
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
    odds = np.log(probability / (1 - probability))
    fixed = {"article": np.zeros_like, "article_bias": lambda bias: np.full_like(bias, odds)}
    options = model_with(tmp_path / "doubtful.npz", **fixed)
    assert extract(PAGE, url, options).is_article == is_article
