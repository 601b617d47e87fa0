"""What the redirects that led to a request say about the URL that was asked for."""

from scrapy import Request

from scrapy_newsbody.urls import Address, is_listing_url, names_a_listing

PERMANENT_STATUSES = (301, 308)


def first_url(request: Request) -> str:
    """Return the URL that was asked for, before any redirect."""
    return str(request.meta.get("redirect_urls", [request.url])[0])


def is_redirected(request: Request) -> bool:
    return "redirect_urls" in request.meta


def is_permanent(request: Request) -> bool:
    """Return True unless a temporary redirect led to another page.

    One that only adds https or ``www.`` does not count, since many servers send a 302 for that.
    """
    urls = [*request.meta.get("redirect_urls", ()), request.url]
    steps = zip(urls, urls[1:], request.meta.get("redirect_reasons", ()), strict=False)
    return all(
        status in PERMANENT_STATUSES or Address.exact(source) == Address.exact(target)
        for source, target, status in steps
    )


def is_lasting(request: Request, *, is_in_list: bool) -> bool:
    """Return True if the first URL will go on leading to the last, as ``/latest`` will not."""
    return is_permanent(request) or (is_in_list and not is_listing_url(request.url))


def is_diverted(request: Request) -> bool:
    """Return True after a redirect to another path that is temporary, or leads to a listing."""
    if not is_redirected(request):
        return False
    is_elsewhere = Address.of(first_url(request)).path != Address.of(request.url).path
    return is_elsewhere and (not is_permanent(request) or names_a_listing(request.url))
