import json
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import urlopen

import pytest

from tests.plugin.harness import PATIENCE
from tests.projects import EXAMPLE, NO_DELAY, read_feed, run

BIN = Path(sys.executable).parent
CONFIG = """
[scrapyd]
bind_address = 127.0.0.1
http_port = {port}
items_dir = items
poll_interval = 0.2
"""
# Goes into the egg. An item gets its body only if a worker process could load this and ran it.
EXTRACTOR = """
from multiprocessing import parent_process
from scrapy_newsbody import Extractor

class InWorker(Extractor):
    def extract(self, *args, **kwargs):
        assert parent_process()
        return super().extract(*args, **kwargs)
"""
SETTINGS = {**NO_DELAY, "NEWSBODY_WORKERS": 2, "NEWSBODY_EXTRACTOR": "newscrawler.proof.InWorker"}

pytestmark = pytest.mark.skipif(
    not (find_spec("scrapyd") and find_spec("scrapyd_client")),
    reason="needs scrapyd and scrapyd-client: run `make deployments`",
)


def call(url, form=None):
    with urlopen(url, form and urlencode(form, doseq=True).encode(), PATIENCE) as response:
        answer = json.load(response)
    assert answer["status"] == "ok", answer
    return answer


def test_a_deployed_egg_crawls_with_workers(newsroom, start, free_port, tmp_path):
    (tmp_path / "scrapyd.conf").write_text(CONFIG.format(port=free_port))
    scrapyd = start(BIN / "scrapyd", cwd=tmp_path)
    scrapyd.wait_for_line("started: max_proc")
    api = f"http://127.0.0.1:{free_port}"

    project = shutil.copytree(EXAMPLE, tmp_path / "project")
    (project / "newscrawler/proof.py").write_text(EXTRACTOR)
    config = project / "scrapy.cfg"
    config.write_text(config.read_text().replace(":6800", f":{free_port}"))
    run(BIN / "scrapyd-deploy", cwd=project)

    newsroom.release.set()
    settings = [f"{name}={value}" for name, value in SETTINGS.items()]
    form = {"project": "newscrawler", "spider": "news", "url": f"{newsroom.url}/"}
    job = call(f"{api}/schedule.json", {**form, "setting": settings})["jobid"]
    scrapyd.run_until(lambda: call(f"{api}/status.json?job={job}")["currstate"] == "finished")

    log = (tmp_path / f"logs/newscrawler/news/{job}.log").read_text("utf-8")
    assert "ERROR" not in log, log
    newsroom.assert_each_came_once(read_feed(tmp_path / f"items/newscrawler/news/{job}.jl"))
