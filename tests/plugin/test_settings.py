import subprocess
import sys
from pathlib import Path

import pytest
import scrapy
from hypothesis import given
from hypothesis import strategies as st
from scrapy.settings import Settings

from scrapy_newsbody import Extractor, Options
from scrapy_newsbody.plugin.settings import SETTINGS, Config
from tests.plugin import pages
from tests.plugin.harness import ADDON, PATIENCE, PIPELINE, PROJECT


def config(**settings):
    return Config.from_settings(Settings({f"NEWSBODY_{k}": v for k, v in settings.items()}))


def test_defaults():
    assert config() == Config(
        options=Options(),
        sites={},
        rules={},
        archive=None,
        extractor=Extractor,
        fields={"body": "body", "xpath": "body_xpath"},
        workers=0,
        worker_timeout=30,
        site_memory=False,
        health_report=None,
        store=None,
        store_days=90,
        drop_duplicates=False,
    )


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("MIN_CLUSTER_SIZE", "0", 0),
        ("REFINER", "none", "none"),
        ("LINK_RATIO", "0.1", 0.1),
        ("LINK_RATIO", "page", "page"),
        ("MAX_PAGE_SIZE", "1000", 1000),
        ("CONTENT_SELECTOR", "", None),
        ("TIMEZONE", "-0500", "-0500"),
        ("EXCLUDE_SELECTORS", "[hidden], .ad", ["[hidden], .ad"]),
        ("EXCLUDE_SELECTORS", '[".a", "//b[contains(., 1)]"]', [".a", "//b[contains(., 1)]"]),
        ("EXCLUDE_LINES", "2024", ["2024"]),
        ("SITES", '{"a.example": {"refiner": "fdr"}}', {"a.example": {"refiner": "fdr"}}),
        ("EXTRACTOR", "scrapy_newsbody.Extractor", Extractor),
        ("FIELDS", '{"html": "content"}', {"html": "content"}),
        ("FIELDS", "title, xpath", {"title": "title", "xpath": "body_xpath"}),
        ("WORKERS", "2", 2),
        ("WORKER_TIMEOUT", "1.5", 1.5),
        ("SITE_MEMORY", "True", True),
        ("SITE_MEMORY", "0", False),
        ("HEALTH_REPORT", "out/health.json", Path("out/health.json")),
    ],
)
def test_a_command_line_string_means_its_value(name, text, value):
    assert config(**{name: text}) == config(**{name: value})


@pytest.mark.parametrize(
    ("name", "value", "hint"),
    [
        ("MIN_CLUSTERSIZE", 1, "Did you mean NEWSBODY_MIN_CLUSTER_SIZE"),
        ("MIN_CLUSTER_SIZE", "many", "an integer"),
        ("MIN_CLUSTER_SIZE", -1, "0 or more"),
        ("REFINER", "best", "one of learned"),
        ("CONTENT_SELECTOR", "div[", "CSS or XPath"),
        ("FIELDS", {"titel": "title"}, "Did you mean title"),
        ("FIELDS", {"body": "text", "html": "text"}, "more than one"),
        ("FIELDS", {"body": 1}, "a field's name"),
        ("FIELDS", {}, "a dict or a list"),
        ("SITES", "{oops", "a dict of domains"),
        ("SITES", {"https://a.example/": {}}, "a domain such as"),
        ("SITES", {"*.a.example": {}}, "a domain such as"),
        ("SITES", {"a.example": ".story"}, "a.example: expected a dict"),
        ("SITES", {"a.example": {"selector": "p"}}, "a.example: 'selector' is not an option"),
        ("SITES", {"a.example": {"exclude_selectors": ["//["]}}, "a.example: exclude_selectors"),
        ("SITES", {"a.example": {"deny": ["("]}}, "a.example: deny must be a list of regular"),
        ("SITES", {"a.example": {"alow": []}}, "Did you mean allow"),
        ("SITES", {"a.example": {"every": "often"}}, "a.example: every must be"),
        ("STORE", "mysql://db/news", "postgresql://"),
        ("EXTRACTOR", "no.such.Class", "No module named"),
        ("EXTRACTOR", "pathlib.Path", "extract"),
        ("MODEL", "no-such-model.npz", "no-such-model.npz"),
        ("SITES", {"a.example": {"model": __file__}}, "a.example: "),
        ("STORE_DAYS", 0, "1 or more"),
        ("WORKERS", True, "an integer"),
        ("WORKER_TIMEOUT", 0, "positive"),
        ("SITE_MEMORY", "maybe", "True"),
    ],
)
def test_a_bad_setting_is_named(name, value, hint):
    with pytest.raises(ValueError, match=f"^NEWSBODY_{name}.*{hint}"):
        config(**{name: value})


def test_a_subdomains_url_rule_builds_on_its_parents():
    sites = {"a.example": {"deny": "/live/"}, "www.a.example": {"allow": ["/news/", "/world/"]}}
    rule = config(SITES=sites).rule_for("https://www.a.example/")
    paths = "/news/1", "/world/1", "/news/live/1", "/shop/1"
    assert [rule.admits(path) for path in paths] == [True, True, False, False]
    assert config(SITES=sites).rule_for("https://a.example/").admits("/shop/1")


def test_secrets_are_in_no_repr_or_message():
    sites = {"a.example": {"cookies": "a=hunter2", "headers": {"Key": "hunter2"}}}
    given = config(SITES=sites, STORE="postgresql://me:hunter2@db/news")
    assert given.store == "postgresql://me:hunter2@db/news"
    assert given.rule_for("https://www.a.example/").cookies == "a=hunter2"
    assert "hunter2" not in repr(given)
    for bad in '{"a.example": {"cookies": "a=hunter2"}', {"a.example": ["a=hunter2"]}:
        with pytest.raises(ValueError, match="expected a dict") as caught:
            config(SITES=bad)
        assert "hunter2" not in str(caught.value)


def test_the_pipeline_loads_nothing_of_the_daily_crawl():
    program = "import sys; from scrapy_newsbody import NewsBodyPipeline; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "scrapy_newsbody.plugin.pipeline" in modules
    assert {"sqlite3", "scrapy_newsbody.daily"}.isdisjoint(modules)


scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8)
values = st.recursive(scalars, lambda s: st.lists(s) | st.dictionaries(st.text(), s), max_leaves=4)


@given(st.sampled_from(SETTINGS), values)
def test_any_value_is_taken_or_refused_by_name(name, value):
    try:
        outcome = Config.from_settings(Settings({name: value})).options_for("http://a.example/")
    except ValueError as error:
        outcome = str(error)
    assert isinstance(outcome, Options) or outcome.startswith(name)


def test_site_rules_cover_subdomains_and_the_narrowest_wins():
    sites = {
        "Live.News.example": {"min_cluster_size": 2},
        "news.example": {"min_cluster_size": 1, "refiner": "fdr"},
        "新闻.example": {"min_cluster_size": 3},
    }
    options_for = config(SITES=sites, LINK_RATIO="page").options_for
    site = {"refiner": "fdr", "link_ratio": "page"}
    assert options_for("https://WWW.news.example.:8443/a") == Options(min_cluster_size=1, **site)
    assert options_for("https://a.live.news.example/") == Options(min_cluster_size=2, **site)
    assert options_for("https://新闻.example/").min_cluster_size == 3
    assert options_for("https://xn--efvy88h.example/").min_cluster_size == 3
    for url in "https://fakenews.example/", "https://news.example.test/", "file:///a.html", None:
        assert options_for(url) == Options(link_ratio="page")


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("NEWSBODY_WORKER", ADDON | {"NEWSBODY_WORKER": 2}),
        ("NEWSBODY_MODEL", PIPELINE | {"NEWSBODY_MODEL": "job.json"}),
        ("NEWSBODY_HEALTH_REPORT", PIPELINE | {"NEWSBODY_HEALTH_REPORT": "job.json/health.json"}),
        (
            "NEWSBODY_WORKERS: a worker died",
            ADDON | {"NEWSBODY_WORKERS": 1, "NEWSBODY_EXTRACTOR": f"{PROJECT}.UnloadableExtractor"},
        ),
        (
            "NEWSBODY_WORKERS",
            ADDON
            | {"NEWSBODY_WORKERS": 1, "NEWSBODY_EXTRACTOR": f"{PROJECT}.UnpicklableExtractor"},
        ),
    ],
)
def test_a_bad_setting_stops_the_crawl_at_start_up(server, start, name, settings):
    crawl = start({"a": server.add("/a", pages.story(1))}, settings).finish()
    assert f"ValueError: {name}" in crawl.log
    assert "Spider opened" not in crawl.log


def test_the_scrapy_command_fails_on_a_bad_setting(tmp_path):
    (tmp_path / "spider.py").write_text("import scrapy\nclass S(scrapy.Spider): name = 's'\n")
    settings = [
        'ITEM_PIPELINES={"scrapy_newsbody.NewsBodyPipeline": 300}',
        "NEWSBODY_REFINER=best",
        "REMOTE_CONTROL_ENABLED=0",
        "TELNETCONSOLE_ENABLED=0",
    ]
    command = [sys.executable, "-m", "scrapy", "runspider", "spider.py"]
    command += [f"--set={setting}" for setting in settings]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=PATIENCE)
    assert "Spider opened" not in done.stderr
    assert done.returncode == 1 or scrapy.version_info < (2, 19)  # 2.14 exits with 0
    assert "NEWSBODY_REFINER: refiner must be one of" in done.stderr
