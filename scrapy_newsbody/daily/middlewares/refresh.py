"""Follow a page that only redirects, and keep one that has content of its own."""

import re
from html import escape

from scrapy import Request
from scrapy.downloadermiddlewares.redirect import MetaRefreshMiddleware
from scrapy.http import HtmlResponse, Response

from scrapy_newsbody.daily import keys

MOST_CHARACTERS = 300
"""A page with more text than this is no redirect."""

_REDIRECTS = re.compile(rb"refresh|location", re.IGNORECASE)
_BY_SCRIPT = re.compile(r"""\blocation(?:(?:\.href)?\s*=|\.replace\()\s*(["'])([^"']+)\1\s*[;)<]""")
_TEXT = "//body//text()[not(parent::script or parent::style)]"
_REFRESH = "//meta[translate(@http-equiv, 'REFSH', 'refsh') = 'refresh']"


class Refresh(MetaRefreshMiddleware):
    """Scrapy follows any meta refresh, even one that takes an idle reader back to the front page.

    It passes over a click counter, which redirects by a script and in a ``noscript`` element.
    """

    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        if keys.SITE not in request.meta:
            return super().process_response(request, response)
        is_page = isinstance(response, HtmlResponse) and response.status == 200
        if (
            not is_page
            or keys.ROBOTS in request.meta
            or not _REDIRECTS.search(response.body[:4096])
        ):
            return response
        assert isinstance(response, HtmlResponse)
        is_story, start = keys.STORY in request.meta, response.body[:4096].decode(errors="replace")
        by_script = is_story and len(response.body) <= 4096 and _BY_SCRIPT.search(start)
        if not by_script and "http-equiv" not in start.lower():
            return response
        if len("".join("".join(response.xpath(_TEXT).getall()).split())) > MOST_CHARACTERS:
            return response
        # A shell may send readers without scripts to a notice, and is itself the page.
        tags = response.xpath(
            _REFRESH + ("" if by_script else "[not(ancestor::noscript)]")
        ).getall()
        if by_script and not tags:
            tags = [f'<meta http-equiv="refresh" content="0; url={escape(by_script[2])}">']
        result = super().process_response(request, response.replace(body="".join(tags)))
        return result if isinstance(result, Request) else response
