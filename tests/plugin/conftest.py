from threading import Thread

import pytest

from tests.plugin.harness import Crawl, Server


@pytest.fixture(scope="module")
def server():
    with Server() as server:
        Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    """Start a crawl of a plan, with some settings."""
    crawls = []

    def start(plan, settings):
        crawls.append(Crawl(tmp_path_factory.mktemp("crawl"), plan, settings))
        return crawls[-1]

    yield start
    for crawl in crawls:
        crawl.process.kill()
        crawl.process.wait()
