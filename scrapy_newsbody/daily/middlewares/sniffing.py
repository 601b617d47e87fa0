"""Give the spider an ``HtmlResponse`` for a page that is served under a wrong type."""

from scrapy import Request
from scrapy.http import HtmlResponse, Response

from scrapy_newsbody.daily import keys
from scrapy_newsbody.plugin.responses import is_html


class HtmlSniffer:
    """Judges by the body, since servers send pages as text/plain, as JSON or with no type."""

    def process_response(self, request: Request, response: Response) -> Response:
        is_mistyped = not isinstance(response, HtmlResponse) and is_html(response)
        if keys.SITE in request.meta and is_mistyped:
            return response.replace(cls=HtmlResponse, encoding=None)
        return response
