"""The markup by which a notice is known in any language."""

import re
from itertools import islice

import numpy as np

from scrapy_newsbody.page.arrays import Mask
from scrapy_newsbody.page.blocks import Blocks
from scrapy_newsbody.page.characters import PROSE_SIZE
from scrapy_newsbody.page.declarations import Declarations
from scrapy_newsbody.page.source import Element
from scrapy_newsbody.page.tags import name_set, tag_set

MOST_ELEMENTS = 300
MOST_BARE_LINKS = 12
LONGEST_REFRESH = 60
"""A page that reloads within this many seconds is waiting. News pages reload after minutes."""
LARGEST_SURROUNDINGS = 400
"""The box of a notice has at most this much text beside the body, such as labels and links."""

# These names occur only on challenge pages. Ordinary pages load "challenge-platform" scripts too.
_CHALLENGE = re.compile(
    r"_cf_chl_opt|challenge-(?:form|running|stage|error)|cf-(?:browser-verification|error-details)"
    r"|px-captcha|captcha-delivery\.com|_incapsula_resource\?(?:cwudnsai|swudnsai)|gokuprops"
    r"|anubis_challenge|sec-if-cpt|ddg-(?:captcha|l10n)|checkcaptcha"
)
_CAPTCHA = re.compile("captcha|cf-turnstile|geetest")
_CONSENT = re.compile("consent(?![\\w-]*(?:settings|link))|accept|agree(?!ment)")
_CONTROLS = tag_set("form button input textarea iframe div a")
_NAMING_ATTRIBUTES = name_set("id class name action src value onclick")
_REFRESH_SECONDS = re.compile(r"\s*(\d{1,9})")


def is_challenge(blocks: Blocks, declared: Declarations) -> bool:
    """Return True if the page has the markup of a firewall's challenge, such as Cloudflare's."""
    scripts = ((script.text or "")[:1000].lower() for script in declared.scripts[:MOST_ELEMENTS])
    names = map(_names, blocks.document.elements[:MOST_ELEMENTS])
    return _CHALLENGE.search(" ".join([*scripts, *names])) is not None


def is_bare(blocks: Blocks) -> bool:
    """Return True if the page has too few links to have the menus of a site around it."""
    if blocks.document.count_tags("a") > MOST_BARE_LINKS:
        return False
    # Those counts leave out the links in a ``nav``.
    links = (link for root in blocks.document.roots for link in root.iter("a"))
    return next(islice(links, MOST_BARE_LINKS, None), None) is None


def is_unindexed(declared: Declarations) -> bool:
    return any("noindex" in rules.lower() for rules in declared.meta(["robots"]))


def reloads_soon(declared: Declarations) -> bool:
    delays = map(_REFRESH_SECONDS.match, declared.meta(["refresh"]))
    return any(int(delay[1]) <= LONGEST_REFRESH for delay in delays if delay)


def has_gate(blocks: Blocks, body: Mask) -> bool:
    """Return True if the *body* is the text of a captcha, a login form or a consent form."""
    held = blocks.totals(blocks.sizes * body)
    body_boxes = (2 * held > held[0]) & (blocks.document.sizes - held <= LARGEST_SURROUNDINGS)
    if not np.count_nonzero(body_boxes):
        return False
    controls = _controls_of(blocks, body, body_boxes, PROSE_SIZE)
    kinds = {control.get("type", str(control.tag)).lower() for control in controls}
    if "password" in kinds:
        return True
    if kinds & {"textarea", "email"}:  # Forms for comments and newsletters have captchas too.
        return False
    if any(_CAPTCHA.search(_names(control)) for control in controls):
        return True
    # The buttons of a cookie banner belong to the banner, however little it says.
    controls = _controls_of(blocks, body, body_boxes, PROSE_SIZE / 2)
    return any(_CONSENT.search(_names(control)) for control in controls if control.tag != "div")


def _controls_of(blocks: Blocks, body: Mask, body_boxes: Mask, least_size: float) -> list[Element]:
    """Return the controls whose nearest text of *least_size* is the *body*, in one of its boxes."""
    document = blocks.document
    boxes = document.nearest(blocks.totals(body | (blocks.plain_sizes >= least_size)) > 0)
    nodes = (_CONTROLS[document.tags] & body_boxes[boxes]).nonzero()[0][:MOST_ELEMENTS]
    return [document.elements[node] for node in nodes.tolist()]


def _names(element: Element) -> str:
    values = [value[:200] for name, value in element.items() if name in _NAMING_ATTRIBUTES]
    return " ".join(values).lower()
