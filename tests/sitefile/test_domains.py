import pytest

from scrapy_newsbody.sitefile.domains import domain_of
from scrapy_newsbody.sitefile.sites import Site, Start, domains_to_stay_on


@pytest.mark.parametrize(
    ("url", "domain"),
    [
        ("https://rss.example.co.uk/feed", "example.co.uk"),
        ("HTTP://WWW.Example.com.cn:8080/", "example.com.cn"),
        ("https://someone.blogspot.com/", "someone.blogspot.com"),
        ("http://www.news.test/", "news.test"),
        ("http://127.0.0.1:8000/", "127.0.0.1"),
    ],
)
def test_a_site_is_its_registered_domain(url, domain):
    assert domain_of(url) == domain


def test_domains_narrow_a_site_or_add_one():
    sites = [
        Site("", [Start(f"https://{host}")]) for host in ("news.example.com", "www.example.org")
    ]
    given = ["news.example.com", "example.net"]
    assert domains_to_stay_on(sites, given) == {*given, "example.org"}
