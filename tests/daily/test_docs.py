"""The commands and recipes of the daily crawl's pages, run as they stand."""

import csv
import os
import re
import runpy
import shlex
import sqlite3
import subprocess
from contextlib import closing
from datetime import UTC, datetime, timedelta
from unittest.mock import ANY

import pytest
from pyarrow import parquet

from tests.daily.pages import lines, put, sitemap, story
from tests.plugin.harness import PATIENCE, ROOT
from tests.plugin.pages import ZH_FLASH, page
from tests.projects import EXAMPLE, read_feed, scrapy


def blocks(name, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (ROOT / name).read_text("utf-8"))


def recipe(title):
    """Return the code under a heading of the recipes, after the function that starts them all."""
    section = (ROOT / "docs/recipes.md").read_text("utf-8").partition(f"\n## {title}\n")[2]
    code = re.search(r"(?ms)^```python\n(.*?)^```", section)[1]
    return blocks("docs/recipes.md", "python")[0] + code


def readme_line(start):
    [line] = re.findall(rf"(?m)^{start}.*", (ROOT / "README.md").read_text("utf-8"))
    return line


@pytest.fixture
def in_example_project(tmp_path):
    def run(command):
        env = os.environ | {"SCRAPY_SETTINGS_MODULE": "newscrawler.settings"}
        env["PYTHONPATH"] = os.pathsep.join([str(EXAMPLE), env.get("PYTHONPATH", "")])
        arguments = scrapy(*shlex.split(command)[1:])
        subprocess.run(arguments, cwd=tmp_path, env=env, check=True, timeout=PATIENCE)

    return run


def publish(web, tmp_path, urls, hours=0):
    now = (datetime.now(UTC) + timedelta(hours=hours)).isoformat("T", "seconds")
    url = sitemap(web, f"{web.url}/map.xml", dict.fromkeys(urls, now))
    (tmp_path / "sites.txt").write_text(url.removeprefix("http://"))  # https is tried first.


def test_three_days_of_the_readmes_command_and_the_recipes(
    web, in_example_project, tmp_path, monkeypatch
):
    today = datetime.now(UTC).date().isoformat()
    first, second = (story(web, f"{web.url}/{n}", published=today) for n in (1, 2))
    fields = readme_line("NEWSBODY_FIELDS = ").partition(" = ")[2]
    daily = readme_line("scrapy newscrawl ")

    publish(web, tmp_path, [first, put(web, f"{web.url}/3", page([ZH_FLASH]))])
    in_example_project(daily)
    publish(web, tmp_path, [first, second])
    in_example_project(f"{daily} -s 'NEWSBODY_FIELDS={fields}'")
    story(web, first, [*lines(first)[1:], "Correction: it was a tunnel."], published=today)
    publish(web, tmp_path, [first, second], hours=1)
    in_example_project(daily)
    items = read_feed(tmp_path / "today.jsonl")
    assert sorted(item["url"][-1] for item in items) == ["1", "1", "2", "3"]
    assert (items[-1]["url"], items[-1]["change"]) == (first, "updated")

    with (tmp_path / "today.jsonl").open("a") as feed:
        feed.write('{"url": "half a li')
    recipes = [recipe(title) for title in ("SQLite", "Parquet", "Full-text search")]
    (tmp_path / "recipes.py").write_text("\n".join([*recipes, "index.close()", *recipes]))
    monkeypatch.chdir(tmp_path)
    names = runpy.run_path("recipes.py")
    with closing(names["index"]):
        search = names["search"]
        assert [row[0] for row in search("WAS A TUNNEL")] == [first]
        assert [row[0] for row in search(lines(first)[0])] == [first], "the earlier text is kept"
        assert len(search(ZH_FLASH[4:6])) == len(search(ZH_FLASH[4:9])) == 1
        assert search('" OR *') == []
    assert parquet.read_table("today.parquet")["body"].to_pylist() == [i["body"] for i in items]
    with closing(sqlite3.connect("articles.db")) as database:
        rows = database.execute("SELECT url, body FROM articles").fetchall()
    assert dict(rows) == {item["url"]: item["body"] for item in items}


def test_the_spreadsheet_recipe_and_a_subclass(web, in_example_project, tmp_path):
    first = story(web, f"{web.url}/1", published=datetime.now(UTC).date().isoformat())
    formula = put(web, f"{web.url}/2", page([ZH_FLASH], title="=1+1 港口大桥封闭"))
    publish(web, tmp_path, [first, formula, story(web, f"{web.url}/3", lines(first))])
    in_example_project(blocks("docs/recipes.md", "sh")[0])
    with (tmp_path / "today.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["url"]: row for row in csv.DictReader(file)}
    assert rows.keys() == {first, formula}
    assert rows[formula]["title"] == "'=1+1 港口大桥封闭"

    (tmp_path / "news.db").unlink()
    (tmp_path / "spider.py").write_text(blocks("docs/daily.md", "python")[0])
    publish(web, tmp_path, [first, story(web, f"{web.url}/sport/4")])
    in_example_project(
        blocks("docs/daily.md", "sh")[1].replace("crawl news", "runspider spider.py")
    )
    expected = rows[first] | {"desk": "world", "fetched": ANY, "version": 1}
    assert read_feed(tmp_path / "today.jsonl") == [expected]
