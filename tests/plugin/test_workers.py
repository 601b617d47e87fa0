import multiprocessing
import os
import signal
import subprocess
import sys

import pytest
from scrapy.http import HtmlResponse
from scrapy.settings import Settings

from scrapy_newsbody import Extractor, Options
from scrapy_newsbody.plugin.settings import Config
from scrapy_newsbody.plugin.workers.pool import Pool
from tests.plugin import pages
from tests.plugin.harness import ADDON, PATIENCE, PIPELINE, PROJECT, TROUBLED, wait_until

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout
    return state.strip()[:1] not in (b"", b"Z")


def test_a_worker_that_dies_or_hangs_costs_no_item(server, start):
    actions = ["die-once", "hang-once", "die", "fatal-title", *map(str, range(8))]
    plan = {action: server.add(f"/{action}", pages.story(1)) for action in actions}
    settings = {
        "NEWSBODY_WORKERS": 2,
        "NEWSBODY_WORKER_TIMEOUT": 5,
        "NEWSBODY_FIELDS": "body,title",
    }
    crawl = start(plan, ADDON | TROUBLED | settings).finish()

    whole = {"body": pages.body(1), "title": "Harbour news"}
    changes = {"die": {"body": "", "title": ""}, "fatal-title": {"title": ""}}
    assert crawl.named == {name: {"name": name} | whole | changes.get(name, {}) for name in actions}
    assert crawl.ours["workers/replaced"] == 1 + 1 + 3 + 2
    assert crawl.ours["items/passed/failed"] == crawl.ours["fields/failed"] == 1
    warnings = crawl.logged("WARNING")
    assert f"Replaced a worker that hung for 5 s, at {server.url}/hang-once" in warnings
    assert f"Replaced a worker that died (exit code 3), at {server.url}/die-once" in warnings
    assert crawl.process.pid not in {pid for pid, _ in crawl.calls}


@posix
def test_a_worker_that_is_killed_while_idle_is_replaced():
    others = set(multiprocessing.active_children())
    pool = Pool(Extractor(), Config.from_settings(Settings({"NEWSBODY_WORKERS": 1})))
    try:
        [worker] = set(multiprocessing.active_children()) - others
        worker.kill()
        response = HtmlResponse("https://news.example/1", body=pages.story(1).encode())
        outcome = pool.submit(response, Options()).result(PATIENCE)
    finally:
        pool.close()
    assert outcome.article.body == pages.body(1)
    assert outcome.lost_workers == ["died (exit code -9)"]


@posix
def test_workers_decode_as_the_crawl_does_and_need_no_standard_error(server, start):
    page = pages.page([pages.ZH_FLASH], head='<meta charset="big5">')
    plan = {
        "stale tag": server.add("/stale", page, headers={"Content-Type": "text/html"}),
        "browser": server.add("/browser", page, meta={"encode_as": "utf-16-le"}),
    }
    settings = {
        "DOWNLOADER_MIDDLEWARES": {f"{PROJECT}.ReencodingMiddleware": 900},
        "NEWSBODY_WORKERS": 1,
        "TEST_CLOSE_STDERR": True,
    }
    crawl = start(plan, PIPELINE | settings).finish()
    assert [item["body"] for item in crawl.items] == [pages.ZH_FLASH] * 2
    assert "workers/replaced" not in crawl.ours


@posix
@pytest.mark.parametrize("setup", [PIPELINE, ADDON], ids=["pipeline", "addon"])
def test_the_queue_is_bounded_and_ctrl_c_keeps_it(server, start, setup):
    plan = {n: server.add(f"/{n}/wait", pages.story(n)) for n in range(200)}
    limits = {"CONCURRENT_REQUESTS": 8, "SCRAPER_SLOT_MAX_ACTIVE_SIZE": 8 * len(pages.story(1))}
    settings = {"NEWSBODY_WORKERS": 2, "LOGSTATS_INTERVAL": 0.2}
    crawl = start(plan, setup | TROUBLED | limits | settings)
    # Both workers are busy, and downloads have come to a halt.
    wait_until(lambda: len(crawl.calls) == 2)
    so_far = len(crawl.log)
    wait_until(lambda: crawl.log[so_far:].count("pages (at 0 pages/min)") >= 2)

    os.killpg(crawl.process.pid, signal.SIGINT)
    wait_until(lambda: "Closing spider (shutdown)" in crawl.log)
    (crawl.folder / "go").touch()
    crawl.finish()

    assert 8 <= len(crawl.items) == crawl.stats["downloader/response_count"] <= 8 + 8 + 2
    assert all(item["body"] == pages.body(int(item["name"])) for item in crawl.items)
    assert "workers/replaced" not in crawl.ours
    assert not any(is_running(pid) for pid, _ in crawl.calls)


@posix
def test_a_killed_crawl_leaves_no_orphan(server, start):
    plan = {name: server.add(f"/{name}", pages.story(1)) for name in ("hang", "hang-with-gil")}
    settings = {"NEWSBODY_WORKERS": 2, "NEWSBODY_WORKER_TIMEOUT": 3}
    crawl = start(plan, PIPELINE | TROUBLED | settings)
    wait_until(lambda: len(crawl.calls) >= 2)
    workers = [pid for pid, _ in crawl.calls]
    assert is_running(workers[-1])

    crawl.process.kill()

    wait_until(lambda: not any(map(is_running, workers)))
