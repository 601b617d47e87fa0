"""Read CSS declarations, such as ``display: none``. They must be given in lower case."""

import re

_HIDING = re.compile(
    r"""(?:^|[;\s])(?:
        display\s*:\s*none
        | visibility\s*:\s*hidden
        | (?:left|text-indent)\s*:\s*-\d{4}
        | clip\s*:\s*rect\(\s*(?:[01](?:px)?[\s,]*){4}\)
        | clip-path\s*:\s*inset\(\s*(?:50|100)%\s*\)
    )""",
    re.VERBOSE,
)
_HIDING_VALUE = re.compile(r":\s*+(?:none|hidden|-\d{4}|rect|inset)")
_BOX = re.compile(r"display\s*:\s*block")
_MARK = re.compile(r"vertical-align\s*:\s*(sup|sub)|text-decoration[^;]{0,40}line-through")


def may_hide(style: str) -> bool:
    """Return False if no part of *style* `hides` anything. This is a much quicker test."""
    return _HIDING_VALUE.search(style) is not None


def hides(style: str) -> bool:
    return may_hide(style) and _HIDING.search(style) is not None


def makes_box(style: str) -> bool:
    """Return True if the element is displayed as a block, on lines of its own."""
    return _BOX.search(style) is not None


def mark_of(style: str) -> str | None:
    """Return "sup", "sub" or "del" if *style* makes text look as it does in that element."""
    match = _MARK.search(style)
    return (match[1] or "del") if match else None
