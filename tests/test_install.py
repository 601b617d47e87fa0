"""Installed outside the checkout, the plugin runs in a new Scrapy project."""

import shutil
import sys
from importlib.metadata import version
from zipfile import ZipFile

import pytest

from example_project.newscrawler.demo import DemoSite
from tests.plugin.harness import ROOT
from tests.projects import EXAMPLE, read_feed, run, scrapy

pytestmark = pytest.mark.slow

SPIDER = """
import scrapy

class PageSpider(scrapy.Spider):
    name = "page"

    async def start(self):
        yield scrapy.Request(self.url)

    def parse(self, response):
        yield {"url": response.url}
"""
# Fails if any module needs a package that is not declared as a dependency.
IMPORT_ALL = """
import importlib, pkgutil, scrapy_newsbody
NEED_EXTRAS = "archives.warc", "archives.records", "browser.tab"
for module in pkgutil.walk_packages(scrapy_newsbody.__path__, "scrapy_newsbody."):
    if not module.name.endswith(NEED_EXTRAS):
        importlib.import_module(module.name)
print(scrapy_newsbody.__file__)
"""
# Some fields import their libraries only when asked for.
EVERY_FIELD = """
import pathlib, sys, scrapy_newsbody.article
article = scrapy_newsbody.extract(pathlib.Path(sys.argv[1]).read_bytes())
for field in scrapy_newsbody.article.FIELDS:
    getattr(article, field)
"""
ONE_LINE = 'ITEM_PIPELINES = {"scrapy_newsbody.NewsBodyPipeline": 300}\n'


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built by way of the sdist, as a release is."""
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT)
    (wheel,) = folder.glob("*.whl")
    return wheel


@pytest.fixture
def git_url():
    if not shutil.which("git") or not (ROOT / ".git").exists():
        pytest.skip("needs git, and a git checkout")
    return f"git+{ROOT.as_uri()}"


def test_the_wheel_is_pure_typed_python_and_holds_only_the_package(wheel):
    assert wheel.name.endswith("-py3-none-any.whl")
    with ZipFile(wheel) as archive:
        names = [name for name in archive.namelist() if ".dist-info/" not in name]
    assert "scrapy_newsbody/py.typed" in names
    assert {name.partition("/")[0] for name in names} == {"scrapy_newsbody"}
    assert not [name for name in names if name.endswith((".so", ".pyd", ".pyc"))]


@pytest.mark.parametrize("source", ["wheel", "git_url"])
def test_a_new_project_crawls_with_it(source, request, tmp_path):
    requirement = request.getfixturevalue(source)
    python = tmp_path / "venv/bin/python"
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    # An old Scrapy does not declare which releases of Twisted it can run on.
    pins = [f"{name}=={version(name)}" for name in ("scrapy", "twisted")]
    run(python, "-m", "pip", "install", "--no-compile", requirement, *pins)

    assert str(tmp_path / "venv") in run(python, "-c", IMPORT_ALL, cwd=tmp_path)

    run(python.with_name("scrapy"), "startproject", "fresh", cwd=tmp_path)
    project = tmp_path / "fresh"
    (project / "fresh/spiders/page.py").write_text(SPIDER)
    with (project / "fresh/settings.py").open("a") as settings:
        settings.write(ONE_LINE)
    site = DemoSite()
    request.addfinalizer(site.stop)
    url = f"url={site.url}/zh/night-market.html"
    run(*scrapy("crawl", "page", "-a", url, "-O", "items.jsonl", python=python), cwd=project)

    (item,) = read_feed(project / "items.jsonl")
    assert item["body"].startswith("老街夜市的八十個攤位")
    assert item["body"].endswith("將在年底討論。")
    assert item["body_xpath"].startswith("/html")

    page = EXAMPLE / "site/zh/night-market.html"
    run(python, "-c", EVERY_FIELD, page, cwd=tmp_path)
    assert item["body"] in run(python.with_name("scrapy"), "newsbody", page, cwd=tmp_path)

    # The daily crawl needs no project, and in a new one its feed grows on the second day.
    for folder in tmp_path, project:
        for feed in "rss", "atom":
            (folder / "sites.txt").write_text(f"{site.url}/{feed}.xml")
            daily = (
                "sites.txt",
                "--store",
                "news.db",
                "-o",
                "today.jsonl",
                "--report",
                "report.html",
            )
            run(*scrapy("newscrawl", *daily, python=python), cwd=folder)
        assert len(read_feed(folder / "today.jsonl")) == 4
