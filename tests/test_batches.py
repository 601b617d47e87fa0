import multiprocessing
import sys
from itertools import chain, count, islice
from threading import Thread
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scrapy.http import HtmlResponse
from scrapy.settings import Settings

from scrapy_newsbody import Article, Extractor, LimitExceeded, Options, extract, extract_many
from scrapy_newsbody.extractor import BATCH_BYTES, BATCH_PAGES, attempt_batch, batched
from scrapy_newsbody.jobs import compute_ahead
from scrapy_newsbody.method import prune
from scrapy_newsbody.page.source import Source
from scrapy_newsbody.plugin.settings import Config
from scrapy_newsbody.plugin.workers.pool import Pool
from scrapy_newsbody.refiners.learned.features import describe
from scrapy_newsbody.refiners.learned.model import Model, load_model
from scrapy_newsbody.refiners.learned.refiner import KEPT_PROBABILITY, ROUNDING_MARGIN
from tests.models import FIXED_MODEL
from tests.plugin import pages
from tests.plugin.harness import ADDON, PATIENCE, PIPELINE, ROOT, Crawl, Server

TOO_DEEP = "<div>" * 3000
SITE = [path.read_bytes() for path in sorted(ROOT.glob("example_project/site/*/*.html"))]
WITH_TEXT = [*SITE, *map(pages.story, range(4)), pages.page([pages.ZH_FLASH]), "<p>a"]
OPTIONS = [Options(), Options(refiner="fdr"), Options(content_selector=".story")]

batches = st.lists(st.sampled_from([*WITH_TEXT, "", TOO_DEEP]), min_size=2, max_size=6)


def response_of(html):
    return HtmlResponse("https://news.example/a", body=html, encoding="utf-8")


@settings(max_examples=25)
@given(batches, st.sampled_from(OPTIONS))
def test_a_result_does_not_depend_on_its_batch_and_a_bad_page_fails_alone(batch, options):
    for html, found in zip(batch, extract_many(batch, options), strict=True):
        if html == TOO_DEEP:
            assert isinstance(found, LimitExceeded)
        else:
            alone = extract(html, options=options)
            assert (found, found.title) == (alone, alone.title)


@settings(max_examples=15)
@given(batches, st.data())
def test_each_page_of_a_batch_has_its_own_options(batch, data):
    jobs = [(response_of(html), data.draw(st.sampled_from(OPTIONS))) for html in batch]
    outcomes = attempt_batch(Extractor(), jobs)
    for html, (response, options), outcome in zip(batch, jobs, outcomes, strict=True):
        assert outcome.over_limit == (html == TOO_DEEP)
        assert outcome.over_limit or outcome.article == extract(response, options=options)


@settings(max_examples=15)
@given(st.lists(st.sampled_from(WITH_TEXT), min_size=2, max_size=BATCH_PAGES))
def test_the_network_scores_pages_together_as_it_does_alone(batch):
    model = load_model(None)
    pages = prune([Source(html).parse(len(html)) for html in batch], [None] * len(batch), Options())
    features = describe([page for page in pages if len(page.blocks)], model.features)
    for page, together in zip(features, model.score_together(features), strict=True):
        for found, alone in zip(together, model.score(page), strict=True):
            np.testing.assert_allclose(found, alone, rtol=0, atol=ROUNDING_MARGIN / 4)


def test_rounding_in_a_batch_cannot_decide_a_close_call():
    score, score_together = Model.score, Model.score_together

    def at_threshold(scores, shift):
        scores.body[0] = KEPT_PROBABILITY + shift  # The first block is the headline's kicker.
        return scores

    batch = [pages.story(n).replace("<h1>", "<p>Transport</p><h1>") for n in range(2)]
    with (
        patch.object(Model, "score", lambda *args: at_threshold(score(*args), 1e-6)),
        patch.object(
            Model,
            "score_together",
            lambda *args: [at_threshold(one, -1e-6) for one in score_together(*args)],
        ),
    ):
        bodies = [article.body for article in extract_many(batch)]
    assert bodies == [f"Transport\n\n{pages.body(n)}" for n in range(2)]


def test_small_pages_share_one_pass_of_the_network():
    with patch.object(Model, "score_together", autospec=True) as spy:
        spy.side_effect = lambda model, batch: [model.score(page) for page in batch]
        bodies = [article.body for article in extract_many(map(pages.story, range(5)))]
    assert bodies == list(map(pages.body, range(5)))
    assert [len(call.args[1]) for call in spy.call_args_list] == [5]


@given(st.lists(st.integers(0, 2 * BATCH_BYTES) | st.integers(0, 100), max_size=60))
def test_batches_keep_the_order_and_are_bounded(sizes):
    found = list(batched(sizes, int))
    assert list(chain.from_iterable(found)) == sizes
    for batch in found:
        assert 1 <= len(batch) <= BATCH_PAGES
        assert sum(batch) <= BATCH_BYTES or len(batch) == 1


def test_an_endless_stream_is_read_only_one_batch_ahead():
    numbers = count()
    [first] = islice(extract_many(map(pages.story, numbers)), 1)
    assert first.body == pages.body(0)
    assert next(numbers) <= BATCH_PAGES + 1


def test_a_value_that_is_no_page_fails_alone():
    first, failure, last = extract_many([pages.story(1), None, pages.story(2)])
    assert isinstance(failure, TypeError)
    assert (first.body, last.body) == (pages.body(1), pages.body(2))


def test_a_result_that_fails_ahead_of_time_fails_again_for_its_reader():
    outcomes = attempt_batch(
        Extractor(), [(response_of(pages.story(n)), Options()) for n in (0, 1)]
    )
    failing, sound = (outcome.article for outcome in outcomes)
    with patch.object(failing.origin, "metadata", None):
        compute_ahead(outcomes, ["title", "next_page"])
        with pytest.raises(AttributeError):
            _ = failing.title
    assert vars(sound)["title"] == "Harbour news"
    assert all("pager" in vars(outcome) for outcome in outcomes)


def test_a_users_extractor_is_asked_for_every_page():
    class Own(Extractor):
        def extract(self, page, url=None, options=None):
            return Article(page.text, "/html", cluster_size=1, is_article=True)

    outcomes = attempt_batch(Own(), [(response_of(text), Options()) for text in "abc"])
    assert [outcome.article.body for outcome in outcomes] == list("abc")


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_lost_worker_costs_no_page_of_its_batch():
    batch = [*map(pages.story, range(8)), TOO_DEEP]
    options = Options(model=FIXED_MODEL)  # A worker would otherwise load the shipped one.
    others = set(multiprocessing.active_children())
    pool = Pool(Extractor(), Config.from_settings(Settings({"NEWSBODY_WORKERS": 1})))
    try:
        [worker] = set(multiprocessing.active_children()) - others
        worker.kill()
        futures = [pool.submit(response_of(html), options) for html in batch]
        *outcomes, too_deep = [future.result(PATIENCE) for future in futures]
    finally:
        pool.close()
    assert [outcome.article for outcome in outcomes] == list(extract_many(batch[:-1], options))
    assert too_deep.over_limit
    assert sum(len(outcome.lost_workers) for outcome in outcomes) == 1
    # The worker did not compute the title, so it is read from the page that stayed here.
    assert {outcome.article.title for outcome in outcomes} == {"Harbour news"}


@pytest.mark.parametrize("components", [PIPELINE, ADDON], ids=["pipeline", "add-on"])
def test_a_crawl_of_small_pages_gives_each_item_its_own_result(tmp_path, components):
    garbled = pages.page([pages.ZH_FLASH * 9]).encode("gbk")
    with Server() as server:
        Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        plan = {str(n): server.add(f"/{n}", pages.story(n)) for n in range(20)}
        plan["deep"] = server.add("/deep", TOO_DEEP)
        headers = {"Content-Type": "text/html; charset=utf-8"}
        plan["garbled"] = server.add("/garbled", garbled, headers=headers)
        crawl = Crawl(tmp_path, plan, components).finish()
        server.shutdown()
    assert [crawl.named[str(n)]["body"] for n in range(20)] == list(map(pages.body, range(20)))
    counts = {name: crawl.ours[f"pages/{name}"] for name in ("extracted", "limit_exceeded")}
    assert counts == {"extracted": 21, "limit_exceeded": 1}
    assert crawl.ours["pages/garbled"] == 1
    assert any(line.startswith(f"{server.url}/garbled: ") for line in crawl.logged("WARNING"))
