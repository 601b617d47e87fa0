from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from scrapy_newsbody.daily.store.database import StoreError
from scrapy_newsbody.daily.store.leases import LEASE_SECONDS, LOST_LEASE
from tests.daily.store.rows import DELIVERED, add_text, claim, finish, load, row, save, sql


def test_runs_that_claim_at_once_share_out_the_sites(connect):
    names = [f"{n}.test" for n in range(40)]

    def take(store):
        store.write(store.leases.begin, names).result()
        return [got for name in names for got in store.write(store.claim, {name: 0}).result()]

    with ThreadPoolExecutor(3) as threads:
        shares = list(threads.map(take, [connect() for _ in range(3)]))
    assert sorted(name for share in shares for name in share) == sorted(names)


def test_a_site_that_was_visited_since_the_run_began_is_not_visited_again(connect):
    first, second = connect(), connect()
    claim(first, "a.test")
    assert claim(second, "a.test") == []
    finish(first)
    assert second.write(second.claim, {"a.test": 0}).result() == {}
    assert claim(connect(), "a.test") == ["a.test"]


def test_the_sites_of_a_run_on_another_machine_are_free_once_it_stops_renewing(connect):
    far, near = connect(), connect()
    claim(far, "a.test")
    far.leases.close(has_ended=True)  # No lock file here says whether it is alive.

    def let_pass(seconds):
        sql(near, f"UPDATE runs SET expires = expires - {seconds}")

    let_pass(LEASE_SECONDS - 30)
    assert far.write(far.leases.renew).result()
    let_pass(LEASE_SECONDS - 30)
    assert claim(near, "a.test") == []
    let_pass(31)
    assert claim(connect(), "a.test") == ["a.test"]


def test_a_run_that_lost_its_lease_can_change_nothing(connect):
    paused, successor = connect(), connect()
    claim(paused, "a.test")
    sql(paused, "UPDATE runs SET expires = 0")
    claim(successor, "a.test")
    finish(successor, story := row(1, **DELIVERED), record='{"filters": 1}')
    for write in save, finish:
        with pytest.raises(StoreError, match=LOST_LEASE):
            write(paused, replace(story, version=2), record="{}")
    assert not paused.write(
        paused.claim, dict(sql(paused, "SELECT name, visited FROM sites"))
    ).result()
    add_text(paused, 1, story.url)

    claim(later := connect(), "a.test")
    assert load(later, story) == [story]
    assert later.read(later.state_of, "a.test").result().record.filters == 1
    assert add_text(later, 1, "http://b.test/1").url is None


def test_a_story_stays_with_the_site_that_is_fetching_it(connect):
    first, second = connect(), connect()
    claim(first, "a.test")
    claim(second, "b.test")
    pending, other, own = row(1), row(1, "b.test"), row(2, "b.test")
    assert save(first, pending) == set()
    assert save(second, other, own, site="b.test") == {other.address}
    save(second, replace(pending, state="skipped"), site="b.test")  # This is an outdated row.
    assert load(second, pending) == [pending]

    finish(first, delivered := replace(pending, **DELIVERED))
    assert save(second, other, site="b.test") == {other.address}
    assert load(second, pending) == [delivered]


def test_a_story_that_a_site_left_pending_can_be_taken_over(connect):
    claim(store := connect(), "a.test", "b.test")
    save(store, row(1), run=None)
    assert save(store, other := row(1, "b.test"), site="b.test") == set()
    assert load(store, other) == [other]


def test_two_crawls_on_one_queue_undo_none_of_each_others_deliveries(connect):
    save(connect(), delivered := row(1, **DELIVERED), is_leased=False)
    save(second := connect(), row(1), is_leased=False)
    assert load(second, delivered) == [delivered]


def test_runs_take_turns_at_a_host(connect):
    stores = [connect() for _ in range(3)]
    turns = [store.write(store.leases.reserve, "a.test", 100, 1000) for store in stores]
    assert sorted(turn.result() for turn in turns) == pytest.approx([0, 100, 200], abs=20)
    first, second, _ = stores
    for seconds in 5000, 10:
        first.write(first.leases.pause, "a.test", seconds).result()
    for _ in range(2):
        wait = second.write(second.leases.reserve, "a.test", 100, 1000).result()
        assert wait == pytest.approx(5000, abs=20)
