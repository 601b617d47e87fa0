"""The reference lists all that the code has, the docs name nothing else, and examples run."""

import ast
import re
from argparse import ArgumentParser
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from lxml import html
from markdown_it import MarkdownIt
from scrapy.commands import BaseRunSpiderCommand
from scrapy.http import HtmlResponse
from scrapy.settings import Settings
from scrapy.utils.misc import load_object

from scrapy_newsbody import Extractor, Options
from scrapy_newsbody.commands.newscrawl import Command
from scrapy_newsbody.daily.report.entries import blank_entry
from scrapy_newsbody.daily.report.prometheus import render_metrics
from scrapy_newsbody.daily.spider.arguments import ARGUMENTS
from scrapy_newsbody.daily.story import Reason
from scrapy_newsbody.plugin.settings import OPTIONS, RESULTS, SETTINGS, Config
from scrapy_newsbody.plugin.sites.problems import Problem
from scrapy_newsbody.plugin.sites.rules import RULE_KEYS
from scrapy_newsbody.plugin.stats import Stat
from scrapy_newsbody.refiners.learned.model import MODEL_PATH
from tests.plugin import pages

ROOT = Path(__file__).parents[1]
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
}


def rows(*headings):
    """The leading cells in code style of each table row in some sections of the reference."""
    reference = PAGES["docs/settings.md"] + "\n#" + PAGES["docs/results.md"]
    sections = reference.split("\n## ")
    text = "\n".join(section for section in sections if section.startswith(headings))
    return [re.findall(r"`(.*?)`", row) for row in re.findall(r"(?m)^(?:\| `[^`]*` )+", text)]


def blocks(text, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", text)


def test_every_setting_is_documented_with_its_default():
    defaults = {row[0]: ast.literal_eval(row[1]) for row in rows("Settings", "Options")}
    assert defaults.keys() == set(SETTINGS)
    assert Config.from_settings(Settings(defaults)) == Config.from_settings(Settings())


def test_every_option_result_and_stat_is_documented():
    assert {row[2] for row in rows("Options")} == set(OPTIONS)
    assert {row[0] for row in rows("Results")} == set(RESULTS)
    assert {row[0] for row in rows("Stats")} == set(Stat)


def section(page, heading):
    return "".join(part for part in PAGES[page].split("\n## ") if part.startswith(heading))


def names_in(page, heading):
    """The names in code style in the sections whose headings start so."""
    return set(re.findall(r"`([\w-]+)`", section(page, heading)))


def test_every_option_argument_and_column_of_the_daily_crawl_is_documented():
    def options(add_options):
        command, parser = Command(), ArgumentParser()
        command.settings = Settings()
        add_options(command, parser)
        return set(re.findall(r"(?<=\[)--[\w-]+", parser.format_usage()))

    ours = options(Command.add_options) - options(BaseRunSpiderCommand.add_options)
    assert "--since" in ours
    assert names_in("docs/settings.md", "The daily crawl") >= {*ours, *ARGUMENTS}
    assert names_in("docs/site-file.md", "A table") >= set(RULE_KEYS)


def test_every_problem_reason_and_key_of_the_report_is_documented():
    problems = re.findall(r"(?m)^\| `(\w+)`", section("docs/report.md", "Problems"))
    assert problems == list(Problem)
    assert names_in("docs/report.md", "Why a story") >= set(Reason)
    entry = blank_entry("news.example")
    assert names_in("docs/report.md", "The keys") >= {*entry, *entry["stories"]}


def test_the_metrics_are_documented_and_the_alert_rules_use_real_ones():
    def metrics(text):
        return set(re.findall(r"\bnewsbody_\w+", text))

    real = metrics(render_metrics([], {"started": None, "ended": None, "error": None}))
    assert metrics(PAGES["docs/report.md"]) == real
    [rules] = blocks(PAGES["docs/fleet.md"], "yaml")
    assert metrics(rules) <= real


@pytest.mark.parametrize("page", PAGES)
def test_a_page_names_only_real_settings_and_stats(page):
    assert set(re.findall(r"NEWSBODY_[A-Z_]+", PAGES[page])) <= set(SETTINGS)
    assert set(re.findall(r"`(newsbody/[\w/]+)`", PAGES[page])) <= set(Stat)


@pytest.mark.parametrize("page", PAGES)
def test_a_page_names_only_real_components(page):
    for path in re.findall(r'"(scrapy_newsbody\.[\w.]+)\\?"', PAGES[page]):
        assert load_object(path)


def parsed(path):
    return html.fromstring(MarkdownIt().enable("table").render(path.read_text(encoding="utf-8")))


def anchors(path):
    """The anchors that GitHub gives the headings of a page. A repeated one gets a number."""
    headings = parsed(path).iter("h1", "h2", "h3", "h4", "h5", "h6")
    slugs = [re.sub(r"[^\w -]", "", one.text_content().lower()) for one in headings]
    numbered = (f"{slug} {slugs[:n].count(slug) or ''}" for n, slug in enumerate(slugs))
    return {slug.removesuffix(" ").replace(" ", "-") for slug in numbered}


@pytest.mark.parametrize("page", [*PAGES, "CHANGELOG.md", "example_project/README.md"])
def test_every_link_leads_to_a_file_and_its_anchor(page):
    def is_broken(link):
        target = (ROOT / page).parent / link.path if link.path else ROOT / page
        return not target.exists() or (link.fragment and link.fragment not in anchors(target))

    links = map(urlsplit, parsed(ROOT / page).xpath("//a/@href | //img/@src"))
    assert [link.geturl() for link in links if not link.scheme and is_broken(link)] == []


# The recipes of the daily crawl need its feed, and tests/daily runs them on one.
WITH_EXAMPLES = [
    page
    for page in PAGES
    if blocks(PAGES[page], "python") and page not in ("docs/daily.md", "docs/recipes.md")
]


@pytest.mark.parametrize("page", WITH_EXAMPLES)
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    """A page's examples run in order, in one namespace and an empty folder."""
    monkeypatch.chdir(tmp_path)
    names = {"__name__": __name__}
    for block in blocks(PAGES[page], "python"):
        for package in re.findall(r"\b(?:scrapy_playwright|scrapy_redis|datatrove)\b", block):
            pytest.importorskip(package)
        exec(compile(block, page, "exec"), names)
        settings = {name: names[name] for name in names if name.startswith("NEWSBODY_")}
        if "NEWSBODY_MODEL" in settings:  # a file of the reader's own
            settings["NEWSBODY_MODEL"] = MODEL_PATH
        Config.from_settings(Settings(settings))
    try_what_is_defined(names)


def try_what_is_defined(names):
    response = HtmlResponse("https://news.example/1", body=pages.story(1).encode())
    if "parse" in names:
        assert list(names["parse"](None, response))
    for value in names.values():
        if isinstance(value, type) and issubclass(value, Extractor):
            assert value().extract(response, response.url, Options()).body
