import json
from pathlib import Path

import pytest

from scrapy_newsbody import extract

FOLDER = Path(__file__).parents[1] / "cases"
CASES = json.loads((FOLDER / "cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    "name", [name for name, case in CASES.items() if case["article"] and "title" in case]
)
def test_case(name):
    case = CASES[name]
    article = extract((FOLDER / f"{name}.html").read_bytes(), case["url"])
    assert article.title == case["title"]
    assert (article.published and article.published[:10]) == case.get("published")
    assert article.authors == case.get("authors", [])
