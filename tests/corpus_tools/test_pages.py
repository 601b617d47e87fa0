from pathlib import Path

from corpus.pages import sites_set_aside
from corpus.score import Page

SITES = [f"news{number}.example" for number in range(300)]


def pages_of(group, sites):
    return [Page(group, {"site": site}, Path()) for site in sites]


def test_about_a_third_of_the_newest_sites_are_set_aside():
    assert 80 < len(sites_set_aside(pages_of("broad-news", SITES))) < 120


def test_a_site_that_another_set_has_is_not_set_aside():
    pages = pages_of("broad-news", SITES) + pages_of("my.example", SITES[:150])
    assert sites_set_aside(pages) == sites_set_aside(pages_of("hard-news", SITES[150:]))
