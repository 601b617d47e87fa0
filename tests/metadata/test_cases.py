import json
from pathlib import Path

import pytest

from scrapy_newsbody import extract

FOLDER = Path(__file__).parents[1] / "cases"
CASES = json.loads((FOLDER / "cases.json").read_text(encoding="utf-8"))
KNOWN = [
    (name, field)
    for name, case in CASES.items()
    for field in ("title", "published", "authors")
    if case["article"] and field in case
]


@pytest.mark.parametrize(("name", "field"), KNOWN)
def test_case(name, field):
    case = CASES[name]
    found = getattr(extract((FOLDER / f"{name}.html").read_bytes(), case["url"]), field)
    assert (found[:10] if found and field == "published" else found) == case[field]
