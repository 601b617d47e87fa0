"""Decide which responses are HTML pages."""

import re

from scrapy.http import HtmlResponse, Response

from scrapy_newsbody.page.decoding import is_data

_SNIFFED_BYTES = 4096
_DOCUMENT_START = re.compile(
    rb"(?:\xef\xbb\xbf|\s|<\?xml[^>]*+>|<!--(?>.*?-->))*+<(?:!doctype\s+html|html|head|body)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_DOCUMENT_TAG = re.compile(rb"<(?:!doctype|html|head|body)[\s>]", re.IGNORECASE)


def is_html(response: Response) -> bool:
    """Judge by the content, since sites serve pages as plain text and JSON as HTML."""
    start = response.body[:_SNIFFED_BYTES]
    if isinstance(response, HtmlResponse):
        # A NUL byte points to UTF-16, which cannot be judged before it is decoded.
        return b"\0" in start or not is_data(start)
    return bool(_DOCUMENT_START.match(start))


def is_fragment(response: Response) -> bool:
    """Return True for a piece of HTML, such as a script fetches, as opposed to a whole page."""
    return not _DOCUMENT_TAG.search(response.body)
