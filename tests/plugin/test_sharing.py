import gc
import subprocess
import sys
import weakref

import pytest
from scrapy.http import HtmlResponse

from scrapy_newsbody import Options, extract
from tests.plugin import pages


def response():
    return HtmlResponse("https://news.example/1", body=pages.story(1).encode())


def test_a_response_is_extracted_once_for_each_set_of_options():
    page = response()
    strict = extract(page, options=Options(min_cluster_size=9000))
    assert not strict.is_article
    assert extract(page).is_article
    assert extract(page) is extract(page, page.url, Options())
    assert extract(page, options=Options(min_cluster_size=9000)) is strict
    assert extract(page, "https://other.example/") is not extract(page)


def test_neither_the_sharing_nor_the_article_holds_the_response():
    page = response()
    article, alive = extract(page), weakref.ref(page)
    del page
    gc.collect()
    assert alive() is None
    assert article.title == "Harbour news"


def test_bytes_are_decoded_as_their_content_type_says():
    line = "Café owners on the quay say that the old bridge must be repaired before the winter."
    page = pages.page([line])
    article = extract(page.encode("cp1252"), content_type="text/html; charset=windows-1251")
    assert article.body.startswith("Cafй owners")


def test_what_is_no_page_is_refused():
    with pytest.raises(TypeError, match="Response, str or bytes, not int"):
        extract(1)


def test_extracting_bytes_does_not_import_scrapy():
    code = "import sys, scrapy_newsbody as n; n.extract(b'<p>a'); sys.exit('scrapy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
