import json
import re
import shutil
from importlib.util import find_spec

import pytest

from tests.plugin import pages
from tests.plugin.harness import ROOT
from tests.projects import read_feed, scrapy
from tests.sites import Site

pytestmark = [
    pytest.mark.skipif(
        not find_spec("scrapy_playwright"), reason="needs scrapy-playwright: run `make deployments`"
    ),
    pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH"),
]

SHELL = """<!DOCTYPE html><meta charset="{encoding}"><title>{title}</title>
<nav><a href="/">{title}</a></nav><main></main>
<script>
fetch("/story.json").then(response => response.json()).then(paragraphs => {{
  const article = document.querySelector("main").appendChild(document.createElement("article"));
  for (const text of paragraphs) article.appendChild(document.createElement("p")).append(text);
}});
</script>"""
CHINESE = [
    "临港市首座全天开放的图书馆昨晚在老码头开馆，第一夜就有三百多名读者前来借书、自习。",
    "这座图书馆由一间废弃的粮仓改建而成，共有三层。夜间没有工作人员值守，读者刷证即可进门。",
]
# Windows-1252 has no Ł, so scrapy-playwright passes this page on in UTF-8, against its meta tag.
FRENCH = [
    "Le café du port a rouvert mardi, après deux années de travaux payés par la municipalité.",
    "Sa gérante, née à Łódź, promet d'y servir le petit déjeuner dès l'arrivée des pêcheurs.",
]
# Playwright itself turns off the rest of Chromium's background traffic.
LAUNCH = {"args": ["--disable-gpu", "--disable-quic"]}


@pytest.mark.parametrize(
    ("encoding", "title", "paragraphs"),
    [("utf-8", "新闻", CHINESE), ("gbk", "新闻", CHINESE), ("windows-1252", "Actualités", FRENCH)],
    ids=["utf-8", "gbk", "text-outside-the-declared-encoding"],
)
def test_the_documented_spider_reads_an_article_written_by_script(
    encoding, title, paragraphs, start, tmp_path
):
    with Site() as site:
        shell = SHELL.format(encoding=encoding, title=title).encode(encoding)
        site.serve("/", shell, f"text/html; charset={encoding}")
        site.serve("/story.json", json.dumps(paragraphs), "application/json")
        assert rendered_body(f"{site.url}/", start, tmp_path) == "\n\n".join(paragraphs)


def test_a_further_page_is_rendered_too(start, tmp_path):
    shell = SHELL.format(encoding="utf-8", title="News")
    with Site() as site:
        site.serve("/bridge", shell + '<a href="/bridge/2">Next page</a>', "text/html")
        site.serve("/bridge/2", shell.replace("story.json", "rest.json"), "text/html")
        site.serve("/story.json", json.dumps(pages.paragraphs(1)), "application/json")
        site.serve("/rest.json", json.dumps(pages.paragraphs(2)), "application/json")
        body = rendered_body(f"{site.url}/bridge", start, tmp_path)
    assert body == f"{pages.body(1)}\n\n{pages.body(2)}"


def rendered_body(url, start, folder):
    manual = (ROOT / "docs/deployments/playwright.md").read_text("utf-8")
    (source,) = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    (folder / "rendered.py").write_text(source)
    launch = json.dumps({**LAUNCH, "executable_path": shutil.which("chromium")})
    arguments = "runspider", "rendered.py", "-a", f"url={url}", "-O", "articles.jsonl"
    command = scrapy(*arguments, PLAYWRIGHT_LAUNCH_OPTIONS=launch, LOG_LEVEL="INFO")
    start(*command, cwd=folder).finish()
    (item,) = read_feed(folder / "articles.jsonl")
    return item["body"]
