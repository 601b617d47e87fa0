"""Shorten tags that have thousands of attributes, since libxml2 takes quadratic time on them."""

import re

MOST_ATTRIBUTES = 250
LONG_TAG = 8192  # In bytes. A shorter tag has too few attributes to matter.

# As in the HTML standard, a quoted value may hold any character, and its end may be missing.
_QUOTED = rb"""(?: "[^"]*+"? | '[^']*+'? )"""
_ATTRIBUTE = rb"(?: [\s/]*+ [^\s/>][^\s/>=]*+ (?: \s*+=\s*+ (?: %b | [^\s>]*+ ) )?+ )" % _QUOTED
# A tag that is still open at the end of the probed bytes. With fewer than eight attributes, it is
# long because of one value, such as an inline image.
_ENDLESS_TAG = re.compile(
    rb"(?: < | (?<=[=\s]) %b ) %b{8,}+ [\s/]*+ \Z" % (_QUOTED, _ATTRIBUTE), re.VERBOSE
)
_COMMENT_OR_TAG = re.compile(
    rb"""
    <!(?=--) .*? (?: --> | \Z )
    | < (?: (?P<code> script | style ) (?=[\s/>]) | [a-z][^\s/>]*+ )
      %b{0,%d}+ (?P<excess> %b*+ )
      (?(code) (?: [^<]++ | <(?!/(?P=code)) )*+ )
    """
    % (_ATTRIBUTE, MOST_ATTRIBUTES, _ATTRIBUTE),
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)


def without_excess_attributes(markup: bytes) -> bytes:
    """Drop each long tag's attributes past `MOST_ATTRIBUTES`. Its element and text stay."""
    if not _may_have_long_tag(markup):
        return markup
    parts, copied = [], 0
    for match in _COMMENT_OR_TAG.finditer(markup):
        if match["excess"]:
            parts.append(markup[copied : match.start("excess")])
            copied = match.end("excess")
    return b"".join([*parts, markup[copied:]])


def _may_have_long_tag(markup: bytes) -> bool:
    """Check a few places for a long tag. To read every tag would add a third to the parse.

    Within a tag, the last "<" either opens the tag or stands in a value that a quote opens.
    """
    for probe in range(LONG_TAG, len(markup) - LONG_TAG, LONG_TAG):
        bracket = markup.rfind(b"<", probe - LONG_TAG, probe)
        if bracket < 0:
            continue
        earliest = max(0, bracket - LONG_TAG)
        quotes = markup.rfind(b'"', earliest, bracket), markup.rfind(b"'", earliest, bracket)
        for start in bracket, *quotes:
            if start >= 0 and _ENDLESS_TAG.match(markup, start, start + LONG_TAG):
                return True
    return False
