import gzip
import json
import subprocess
import sys

import pytest

from benchmarks import awkward
from benchmarks.warc_records import response
from tests.plugin.harness import PATIENCE, ROOT


def test_the_recipe_in_the_docs(tmp_path):
    pytest.importorskip("datatrove", reason="datatrove is not installed")
    docs = (ROOT / "docs/archives.md").read_text(encoding="utf-8")
    (tmp_path / "recipe.py").write_text(docs.partition("```python\n")[2].partition("```")[0])
    pages = {
        "story": awkward.page(awkward.CHINESE.html(), title=awkward.CHINESE.title),
        "empty": awkward.page(""),
        "deep": awkward.page("<div>" * 3000),
    }
    (tmp_path / "warcs").mkdir()
    for name, html in pages.items():
        record = response(f"https://news.example/{name}", html.encode())
        (tmp_path / f"warcs/{name}.warc.gz").write_bytes(gzip.compress(record))

    subprocess.run([sys.executable, "recipe.py"], cwd=tmp_path, check=True, timeout=PATIENCE)
    written = b"".join(gzip.decompress(path.read_bytes()) for path in tmp_path.glob("articles/*"))
    [document] = map(json.loads, written.splitlines())
    assert document["metadata"]["url"] == "https://news.example/story"
    assert document["text"].startswith(awkward.CHINESE.first)
    assert document["text"].endswith(awkward.CHINESE.last)
