import pytest
from scrapy.http import HtmlResponse

from scrapy_newsbody.page.transfer import Transfer, judge_transfer

START, PAGE = b"<html><p>The ferry", b"<html><p>The ferry is back.</html>"


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        ({"body": PAGE}, Transfer.WHOLE),
        ({"body": PAGE, "flags": ["dataloss"]}, Transfer.WHOLE),
        ({"body": START, "headers": {"Content-Length": len(START)}}, Transfer.WHOLE),
        ({"body": START}, Transfer.DOUBTFUL),
        ({"body": START, "flags": ["dataloss"]}, Transfer.CUT),
        ({"body": START, "headers": {"Content-Range": "bytes 0-17/34"}}, Transfer.CUT),
        ({"body": PAGE, "status": 206}, Transfer.FRAGMENT),
    ],
)
def test_how_much_of_its_page_a_response_holds(response, expected):
    assert judge_transfer(HtmlResponse("https://news.example/1", **response)) is expected
