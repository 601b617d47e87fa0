"""Every problem that a site can have, with its label and what to do about it."""

from enum import StrEnum
from typing import Self


class Problem(StrEnum):
    """The worst come first: those that cost all of a site's stories, then those that cost some."""

    label: str
    advice: str

    def __new__(cls, name: str, label: str = "", advice: str = "") -> Self:
        problem = str.__new__(cls, name)
        problem._value_, problem.label, problem.advice = name, label, advice
        return problem

    BAD_ROW = (
        "bad_row",
        "Bad row",
        "Correct the cell in the file of sites. The row is not crawled until then.",
    )
    DOWN = (
        "down",
        "Down",
        "Open the URL. If the site is back, its pending stories come on the next run.",
    )
    BLOCKED = (
        "blocked",
        "Blocked",
        "Put your contact in USER_AGENT, set the site's delay, or ask the site for access.",
    )
    ROBOTS = (
        "robots",
        "Forbidden by robots.txt",
        "Ask the site for permission, or take it off the list.",
    )
    WALLED = (
        "walled",
        "Walled",
        "Open the URL. For a maintenance page, do nothing. For a consent page, accept it in your"
        " browser, and put the cookie that it sets in the site's cookies column.",
    )
    RATE_LIMITED = (
        "rate_limited",
        "Rate-limited",
        "Raise the site's delay, or run more often. Its pending stories are kept.",
    )
    YIELD_COLLAPSED = (
        "yield_collapsed",
        "Far fewer stories",
        "Open the site, and see whether it has less news or has changed its feeds.",
    )
    SAME_BODY = (
        "same_body",
        "Same body",
        "Open the URL. If it shows a story, set the site's content_selector and use --redo.",
    )
    DROPPED = (
        "dropped",
        "Pages dropped",
        "If the pages need a browser, pass --browser, or put yes in the site's browser column."
        " Otherwise run scrapy newsbody --explain on the URL to see why.",
    )
    SHORT_BODIES = (
        "short_bodies",
        "Short bodies",
        "Open the URL. If it shows more text, set the site's content_selector and use --redo.",
    )
    PAYWALLED = (
        "paywalled",
        "Paywalled",
        "Put a subscriber's cookie in the site's cookies column, or paywalled under ignore.",
    )
    SELECTOR_MISSED = (
        "selector_missed",
        "Selector missed",
        "Correct the site's content_selector, and use --redo.",
    )
    CUT_SHORT = (
        "cut_short",
        "Cut short",
        "Raise the limit, or add a machine. Later runs fetch the pending stories.",
    )
    LIST_BROKEN = (
        "list_broken",
        "List broken",
        "Open the URL. If it has moved, put the new URL or the home page in the file of sites.",
    )
    LIST_STOPPED = (
        "list_stopped",
        "List stopped",
        "Look for a new feed or sitemap. Until then the site's pages are read for links.",
    )
    NOTHING_FOUND = (
        "nothing_found",
        "Nothing found",
        "Open the URL. List the site's feed or sitemap, or pass --browser if a script draws it.",
    )
    MOVED = (
        "moved",
        "Moved",
        "Put the new address in the file of sites, or the other domain in its domains column.",
    )
