"""The commands and recipes of docs/daily.md, run as they stand."""

import csv
import json
import os
import re
import shlex
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime
from unittest.mock import ANY

from pyarrow import parquet

from tests.daily.pages import lines, put, story
from tests.plugin.harness import PATIENCE, ROOT
from tests.plugin.pages import ZH_FLASH, page
from tests.projects import EXAMPLE, read_feed, run, scrapy

TEXT = (ROOT / "docs/daily.md").read_text("utf-8")


def blocks(language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", TEXT)


def test_the_commands_and_recipes(web, tmp_path):
    (subclass, to_sqlite, to_parquet), (daily, to_csv) = blocks("python"), blocks("sh")
    today = datetime.now(UTC).isoformat("T", "seconds")
    first = story(web, f"{web.url}/1", published=today)
    web.add("/2", page([ZH_FLASH], title="=1+1 港口大桥封闭"))
    story(web, f"{web.url}/3", lines(first))
    story(web, f"{web.url}/sport/4")
    listed = [f"{web.url}/{n}" for n in (1, 2, 3)]
    sitemap = put(web, f"{web.url}/map.txt", "\n".join(listed))
    (tmp_path / "sites.txt").write_text(sitemap.removeprefix("http://"))  # https is tried first.

    def crawl(*arguments):
        env = os.environ | {"SCRAPY_SETTINGS_MODULE": "newscrawler.settings"}
        env["PYTHONPATH"] = os.pathsep.join([str(EXAMPLE), env.get("PYTHONPATH", "")])
        subprocess.run(scrapy(*arguments), cwd=tmp_path, env=env, check=True, timeout=PATIENCE)

    crawl(*shlex.split(daily)[1:])
    items = read_feed(tmp_path / "today.jsonl")
    assert [item["duplicate_of"] for item in items] == ["", "", first]

    run(sys.executable, "-c", to_sqlite * 2 + to_parquet, cwd=tmp_path)
    assert parquet.read_table(tmp_path / "today.parquet").to_pylist() == items
    with closing(sqlite3.connect(tmp_path / "articles.db")) as database:
        rows = database.execute("SELECT url, body FROM articles ORDER BY url").fetchall()
    assert rows == [(item["url"], item["body"]) for item in items]

    (tmp_path / "news.db").unlink()
    crawl(*shlex.split(to_csv)[1:])
    with (tmp_path / "today.csv").open(encoding="utf-8-sig", newline="") as file:
        titles = [row["title"] for row in csv.DictReader(file)]
    assert titles == [items[0]["title"], "'=1+1 港口大桥封闭"]

    (tmp_path / "spider.py").write_text(subclass)
    put(web, sitemap, f"{first}\n{web.url}/sport/4")
    crawl("runspider", "spider.py", "-a", "sites=sites.txt", "-O", "own.json")
    assert json.loads((tmp_path / "own.json").read_text()) == [
        items[0] | {"desk": "world", "fetched": ANY}
    ]
