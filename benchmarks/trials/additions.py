"""What sites put around a story. Each function draws one kind of markup, and keeps to it."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from html import unescape

from lxml import html

from benchmarks.trials.cuts import Element
from benchmarks.trials.writer import Writer

LISTS = [("ul", "li"), ("ol", "li"), ("div", "div"), ("div", "div"), ("section", "article")]


@dataclass(frozen=True)
class Story:
    """Where a story stands in its page."""

    root: Element
    container: Element  # the smallest element that holds its text
    article: Element  # holds its headline too
    template: Element  # a copy of the article with the whole story, and its blocks marked

    @classmethod
    def of(cls, root: Element, body: list[Element]) -> "Story":
        around_last = set(body[-1].iterancestors())
        container = next(each for each in body[0].iterancestors() if each in around_last)
        frames = container.xpath("ancestor-or-self::*[ancestor::body][self::article or .//h1]")
        article = frames[-1] if frames else container
        for block in body:
            block.set("data-story", "")
        template = deepcopy(article)
        for block in body:
            del block.attrib["data-story"]
        return cls(root, container, article, template)


def comments(count: int, write: Writer, story: Story) -> str:
    layout = write.random.choice(["list", "list", "thread", "thread", "table", "dl", "flat"])
    outer, inner = write.random.choice(LISTS)
    name_tag = write.random.choice(["span", "b", "div", "h4", "cite"])
    date_tag = write.random.choice(["time", "span", "small", None])
    text_tag = write.random.choice(["p", "div", "span", "blockquote", "paragraphs"])
    has_avatar, has_profile, has_reply = write.chance(), write.chance(), write.chance()
    longest = write.random.choice([2, 4, 7])

    def signature() -> str:
        name = write.link("profile", write.name()) if has_profile else write.name()
        avatar = write.image("avatar", 40) if has_avatar else ""
        date = write.tag(date_tag, "date", write.date()) if date_tag else ""
        return f"{avatar}{write.tag(name_tag, 'name', name)} {date}"

    def message() -> str:
        if text_tag == "paragraphs":
            text = write.tag("div", "text", write.paragraphs(1, 3))
        else:
            text = write.tag(text_tag, "text", write.prose(1, longest))
        reply = write.link("reply", write.caption("reply"))
        return text + (write.tag("div", "actions", reply) if has_reply else "")

    def comment() -> str:
        if layout == "table":
            return write.tag("tr", "row", f"<td>{signature()}</td><td>{message()}</td>")
        if layout == "dl":
            return f"<dt>{signature()}</dt><dd>{message()}</dd>"
        return write.tag("div", "signature", signature()) + message()

    def thread(size: int, depth: int) -> str:
        items = []
        while size:
            has_replies = layout == "thread" and depth < 4 and write.chance(0.4)
            replies = write.random.randint(0, min(size - 1, 8)) if has_replies else 0
            below = thread(replies, depth + 1) if replies else ""
            items.append(write.tag(inner, "item", comment() + below))
            size -= 1 + replies
        return write.tag(outer, "list", "".join(items))

    if layout in ("list", "thread"):
        content = thread(count, 0)
    else:
        wrapper = "div" if layout == "flat" else layout
        content = write.tag(wrapper, "list", "".join(comment() for _ in range(count)))
    return _section(write, f"{write.caption('comments')} ({count})", content)


def feed(write: Writer, story: Story) -> str:
    """Teasers that are each longer than a short story."""
    outer, inner = write.random.choice(LISTS)
    title_tag = write.random.choice(["h2", "h3", "h4", "div"])
    text_tag = write.random.choice(["p", "p", "div"])
    linked = write.random.choice(["title", "title", "card", "ending"])
    has_image, has_date = write.chance(), write.chance()

    def teaser() -> str:
        title = write.link("link", write.headline()) if linked == "title" else write.headline()
        card = write.image("picture", 300) if has_image else ""
        card += write.tag(title_tag, "title", title)
        card += write.tag("time", "date", write.date()) if has_date else ""
        card += write.tag(text_tag, "text", write.prose(3, 6))
        card += write.link("link", "»") if linked == "ending" else ""
        return write.tag(inner, "item", write.link("link", card) if linked == "card" else card)

    teasers = "".join(teaser() for _ in range(write.random.choice([6, 15, 40])))
    return _section(write, write.caption("more"), write.tag(outer, "list", teasers))


def further_story(write: Writer, story: Story) -> str:
    """The page's own article again, with another headline and text, as endless scrolling adds."""
    article = deepcopy(story.template)
    article.tail = None
    if article.tag == "body":
        article.tag = "div"
    for script in article.xpath(".//script"):
        script.drop_tree()
    # Whatever else is prose, such as a standfirst, would still tell the first story.
    for text in article.xpath(".//text()[string-length(normalize-space()) > 30]"):
        setattr(text.getparent(), "tail" if text.is_tail else "text", unescape(write.words(12)))
    for block in article.xpath(".//*[@data-story]"):
        del block.attrib["data-story"]
        _rewrite(block, write.headline() if block.tag.startswith("h") else write.prose(1, 4))
    if article.find(".//h1") is None:
        article.insert(0, html.Element("h1"))
    for headline in article.findall(".//h1"):
        _rewrite(headline, write.headline())
        headline.tag = write.random.choice(["h1", "h1", "h2"])
    return html.tostring(article, encoding="unicode")


def gallery(write: Writer, story: Story) -> str:
    outer, inner = write.random.choice([*LISTS[:3], ("div", "figure"), ("div", "figure")])
    text_tag = "figcaption" if inner == "figure" else write.random.choice(["p", "div", "span"])
    count = write.random.choice([8, 20, 50])
    has_counter, has_credit = write.chance(), write.chance()

    def slide(number: int) -> str:
        counter = write.tag("span", "counter", f"{number} / {count}") if has_counter else ""
        credit = write.tag("span", "credit", f" © {write.name()}") if has_credit else ""
        caption = write.tag(text_tag, "text", write.prose(1, 3) + credit)
        return write.tag(inner, "slide", counter + write.image("picture", 900) + caption)

    slides = "".join(slide(number) for number in range(1, count + 1))
    return _section(write, write.caption("photos"), write.tag(outer, "slides", slides))


def consent(write: Writer, story: Story) -> str:
    """A rendered dialog that lists hundreds of vendors, most with the same few purposes."""
    outer, inner = write.random.choice([*LISTS[:3], ("div", "details")])
    name_tag = "summary" if inner == "details" else write.random.choice(["h4", "label", "div"])
    purposes = [write.prose(1, 1) for _ in range(10)]
    has_link, has_switch, has_purposes = write.chance(), write.chance(0.7), write.chance()

    def vendor() -> str:
        entry = write.tag(name_tag, "name", f"{write.name()} Ltd")
        entry += write.tag("input", "switch", attributes='type="checkbox"') if has_switch else ""
        entry += write.tag("p", "text", write.prose(1, 3))
        if has_purposes:
            chosen = write.random.sample(purposes, write.random.randint(1, 4))
            entry += write.tag("ul", "purposes", "".join(f"<li>{each}</li>" for each in chosen))
        entry += write.link("policy", write.caption("privacy")) if has_link else ""
        return write.tag(inner, "vendor", entry)

    vendors = "".join(vendor() for _ in range(write.random.choice([150, 400, 800])))
    content = write.tag("h2", "heading", write.caption("privacy")) + write.paragraphs(2, 4)
    content += write.tag(outer, "vendors", vendors)
    content += write.tag("button", "accept", write.caption("accept"))
    marks = ['role="dialog"', 'role="alertdialog" aria-modal="true"', 'style="position:fixed"', ""]
    return write.tag("div", "dialog", content, write.random.choice(marks))


def agreement(write: Writer, story: Story) -> str:
    """The terms of a sign-up form, which show only on a click."""
    clauses = "".join(
        write.tag("h3", "clause", f"{number}. {write.words(4)}") + write.paragraphs(2, 5)
        for number in range(1, write.random.choice([6, 15, 30]))
    )
    content = write.tag("h2", "heading", write.caption("terms"))
    content += write.tag("div", "terms", clauses)
    if write.chance(0.7):
        fields = '<input type="email"><input type="password">'
        content += f"<form>{fields}<button>{write.caption('accept')}</button></form>"
    hidings = ['style="display:none"', 'style="visibility: hidden"', "hidden", 'aria-hidden="true"']
    if write.chance(0.15):
        return write.tag("dialog", "dialog", content)
    return write.tag("div", "dialog", content, write.random.choice(hidings))


def _section(write: Writer, title: str, content: str) -> str:
    heading_tag = write.random.choice(["h2", "h3", "div", None, None])
    heading = write.tag(heading_tag, "heading", title) if heading_tag else ""
    for depth in range(write.random.randint(0, 2)):
        content = write.tag("div", f"wrapper {depth}", content)
    return write.tag(write.random.choice(["div", "div", "section"]), "section", heading + content)


def _rewrite(element: Element, text: str) -> None:
    del element[:]
    element.text = unescape(text)


@dataclass(frozen=True)
class Addition:
    markup: Callable[[Writer, Story], str]
    places: tuple[str, ...]

    def add_to(self, story: Story, write: Writer) -> Element:
        element = html.fragment_fromstring(self.markup(write, story), create_parent="div")
        if len(element) == 1:
            element = element[0]
        place = write.random.choice(self.places)
        page = story.root.body
        if place == "top of page":
            page.insert(0, element)
        elif place == "end of page" or page not in story.article.iterancestors():
            page.append(element)
        elif place == "after article":
            story.article.addnext(element)
        elif place == "after text" and story.container is not story.article:
            story.container.addnext(element)
        elif place == "before text" and story.container is not story.article:
            story.container.addprevious(element)
        else:
            story.article.append(element)
        return element


BELOW = ("after text", "end of article", "after article", "after article", "end of page")
APART = ("top of page", "end of page", "end of page")
ADDITIONS = {
    **{f"comments-{n}": Addition(partial(comments, n), BELOW) for n in (30, 300, 900)},
    "feed": Addition(feed, BELOW),
    "further-story": Addition(further_story, ("after article",)),
    "gallery": Addition(gallery, ("before text", "after text", "after article")),
    "consent": Addition(consent, APART),
    "agreement": Addition(agreement, (*APART, "after article")),
}
