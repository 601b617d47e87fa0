"""Labels reach the right blocks, and one seed gives one model that a crawl can use."""

import gzip
import json
import subprocess
import sys

import numpy as np
import pytest

from scrapy_newsbody import extract
from scrapy_newsbody.refiners.learned.features import describe
from scrapy_newsbody.refiners.learned.model import load_model
from tests.extraction.pages import PROSE, TITLE, page, paragraphs
from tests.plugin.harness import ROOT
from training.labels import label_blocks

pytestmark = [pytest.mark.slow, pytest.mark.training]


def test_a_body_labels_the_blocks_that_it_came_from():
    texts = ["Home", TITLE, PROSE[0], "No.", PROSE[1], PROSE[2]]
    label = {"body": [TITLE, PROSE[0], "No.", PROSE[1]], "optional": [0]}
    np.testing.assert_array_equal(label_blocks(texts, label), [0, np.nan, 1, 1, 1, 0])


def test_snippets_label_only_the_blocks_that_have_them():
    label = {"with": ["voted on Tuesday"], "without": ["Home"]}
    np.testing.assert_array_equal(label_blocks(["Home", *PROSE[:2]], label), [0, 1, np.nan])


def test_one_seed_gives_one_model_that_has_learned(tmp_path):
    pytest.importorskip("torch", reason="the `train` extra is not installed")
    body = [*PROSE, *(f"And then: {text}" for text in PROSE)]
    html = page(paragraphs(body))
    label = {"id": "a", "url": "http://a.example/", "site": "a", "article": True, "body": body}
    (tmp_path / "set").mkdir()
    (tmp_path / "set/a.html.gz").write_bytes(gzip.compress(html.encode()))
    (tmp_path / "set/labels.jsonl.gz").write_bytes(gzip.compress(json.dumps(label).encode()))

    clusters, probabilities = extract(html).origin.extraction.clusters, []
    for path in tmp_path / "1.npz", tmp_path / "2.npz":
        command = ["-m", "training", tmp_path, "--steps=200", "--output", path]
        subprocess.run([sys.executable, *command], cwd=ROOT, check=True)
        probabilities.append(load_model(path).score(*describe([clusters])).body[:, 0])
    np.testing.assert_array_equal(*probabilities)
    assert [clusters.blocks.text(n) for n in np.flatnonzero(probabilities[0] > 0.5)] == body
