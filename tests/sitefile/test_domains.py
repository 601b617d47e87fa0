import pytest
from scrapy.settings import Settings

from scrapy_newsbody import NewsSpider
from scrapy_newsbody.daily.scope import Scope
from scrapy_newsbody.daily.spider.arguments import read_arguments
from scrapy_newsbody.plugin.settings import Config
from scrapy_newsbody.sitefile.domains import domain_of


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


@pytest.mark.parametrize(
    ("host", "own"), [("news.example.com", set()), ("www.example.org", {"example.org"})]
)
def test_domains_narrow_a_site_or_add_one(host, own):
    spider = NewsSpider(sites=[host], domains="news.example.com, example.net")
    arguments = read_arguments(spider, pytest.fail)
    scope = Scope(*arguments.sites.values(), arguments, Config.from_settings(Settings()))
    assert scope.domains == {"news.example.com", "example.net", *own}
