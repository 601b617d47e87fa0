"""Each page of tests/cases gives the right body and drop decision."""

import json
from pathlib import Path

import pytest

from scrapy_newsbody import extract

FOLDER = Path(__file__).parents[1] / "cases"
CASES = json.loads((FOLDER / "cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", CASES)
def test_case(name):
    case = CASES[name]
    article = extract((FOLDER / f"{name}.html").read_bytes(), case["url"])
    body = " ".join(article.body.split())
    assert article.is_article == case["article"]
    assert [text for text in case["with"] if text not in body] == []
    assert [text for text in case["without"] if text in body] == []
    assert [text for text in case.get("once", ()) if body.count(text) != 1] == []
