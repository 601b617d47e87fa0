"""Each page of tests/cases gives the right body and drop decision."""

import json
from pathlib import Path

import pytest

from scrapy_newsbody import Options, extract

FOLDER = Path(__file__).parents[1] / "cases"
CASES = json.loads((FOLDER / "cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", CASES)
def test_case(name, trained_model):
    case = CASES[name]
    html = (FOLDER / f"{name}.html").read_bytes()
    article = extract(html, case["url"], Options(model=trained_model))
    body = " ".join(article.body.split())
    assert article.is_article == case["article"]
    assert [text for text in case["with"] if text not in body] == []
    assert [text for text in case["without"] if text in body] == []
    assert [text for text in case.get("once", ()) if body.count(text) != 1] == []
    assert [text for text in case.get("markdown_with", ()) if text not in article.markdown] == []
    assert [text for text in case.get("markdown_without", ()) if text in article.markdown] == []
