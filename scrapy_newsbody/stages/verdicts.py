"""The reasons for which a page is dropped, or a block is left out of the body."""

from enum import IntEnum, StrEnum
from typing import Self


class DropReason(StrEnum):
    """Why a page is not an article."""

    TOO_SHORT = "too_short"
    LISTING = "listing"
    NOTICE = "notice"
    NEEDS_BROWSER = "needs_browser"


class Verdict(IntEnum):
    """What became of a block, with the stage and the reason that an explanation shows."""

    stage: str
    reason: str

    def __new__(cls, value: int, stage: str, reason: str) -> Self:
        member = int.__new__(cls, value)
        member._value_, member.stage, member.reason = value, stage, reason
        return member

    KEPT = 0, "body", "part of the article"
    NEVER_CONTENT = 1, "heuristic pruning", "in an element that is never content"
    HIDDEN = 2, "heuristic pruning", "hidden from readers"
    LINKS = 3, "rule pruning", "too many links for its text"
    OUTSIDE = 4, "cluster pruning", "outside the content node"
    HEADLINE = 5, "cluster pruning", "the headline"
    CLUTTER = 6, "cluster pruning", "marked up as a caption, comment, teaser or notice"
    NEXT_STORY = 7, "cluster pruning", "part of a further story on the same page"
    SPARSE = 8, "refinement", "too little text for its markup"
    UNLIKELY = 9, "refinement", "the classifier judged it to be no part of the article"
    REPEATED = 10, "refinement", "a second copy of a paragraph"
    EXCLUDED = 11, "options", "matched by exclude_selectors or exclude_lines"
    UNSELECTED = 12, "options", "outside content_selector"
    BYLINE = 20, "refinement", "the byline, whose names are given as the authors"
    MENU = 14, "heuristic pruning", "a menu"
    PAYWALL = 13, "refinement", "a paywall's offer, or text that it hides"
