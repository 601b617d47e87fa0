"""The reference lists all that the code has, and the docs name nothing that it lacks."""

import ast
import json
import re
from pathlib import Path

import pytest
from scrapy.settings import Settings

from scrapy_newsbody.article import FIELDS
from scrapy_newsbody.crawl.settings import OPTIONS, SETTINGS, Config
from scrapy_newsbody.crawl.sites.health import HostHealth
from scrapy_newsbody.crawl.stats import Stat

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
    assert {row[0] for row in rows("Results")} == set(FIELDS)
    assert {row[0] for row in rows("Stats")} == set(Stat)


def test_the_example_report_has_the_real_keys():
    [example] = blocks(PAGES["docs/sites.md"], "json")
    assert json.loads(example)["news.example"].keys() == HostHealth().report().keys()


@pytest.mark.parametrize("page", PAGES)
def test_a_page_names_only_real_settings_and_stats(page):
    assert set(re.findall(r"NEWSBODY_[A-Z_]+", PAGES[page])) <= set(SETTINGS)
    assert set(re.findall(r"`(newsbody/[\w/]+)`", PAGES[page])) <= set(Stat)


def test_the_examples_of_settings_are_valid():
    examples = [
        {node.targets[0].id: ast.literal_eval(node.value)}
        for text in PAGES.values()
        for block in blocks(text, "python")
        if re.search(r"(?m)^NEWSBODY_", block)
        for node in ast.parse(block).body
        if ast.unparse(node).startswith("NEWSBODY_")
    ]
    assert examples
    for settings in examples:
        Config.from_settings(Settings(settings))
