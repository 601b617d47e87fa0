"""Set a labelled article's text in an invented page.

The corpus is short of some layouts that extractors fail on: bodies split by adverts, live
blogs, code, long comment threads, a next story, section fronts. The rest of an invented page
is written with the article's own sentences, so that only its structure tells them apart.
"""

import re
from collections.abc import Callable, Sequence
from html import escape
from random import Random

from training import phrases

BODY_MARK = "data-body"  # on each node that is all body; the extractor does not read it
LOOSE = "x-text"  # carries the mark for text that has no node of its own, and is then taken out
_SENTENCE = re.compile(r"[^.!?。！？]{12,}[.!?。！？]")
FEWEST_SENTENCES = 8


def sentences_of(paragraphs: Sequence[str]) -> list[str]:
    return [found.strip() for text in paragraphs for found in _SENTENCE.findall(text[:2000])]


class Inventor:
    def __init__(self, sentences: list[str], random: Random) -> None:
        self.sentences, self.random = sentences, random
        self.chinese = sum("。" in sentence for sentence in sentences) > len(sentences) / 2
        self.gap = "" if self.chinese else " "
        self.telling_names = random.choice([0, 0.4, 0.9])
        self.unpunctuated = self.maybe(0.05)
        self.paragraph_tag = random.choice(["p"] * 7 + ["div", "section", "br"])
        self.looseness = random.choice([0] * 8 + [0.3, 0.7])
        self.names: dict[str, str] = {}
        self.title = self.words(5, 10)

    def article_page(self) -> str:
        layout = self.random.choice(
            [self.flat] * 9
            + [self.split] * 3
            + [self.sections] * 2
            + [self.live, self.listicle, self.paywalled, self.interview, self.spilled, self.nested]
        )
        after = self.some(
            (0.45, self.notice), (0.25, self.sign_off), (0.4, self.menu), (0.15, self.biography)
        )
        top = self.top(self.title)
        story = layout() + after
        story = top + self.box("main", story) if self.maybe(0.25) else top + story
        if self.maybe(0.8):
            story = self.box("article", story, "article")
        if self.maybe(0.1):
            story += self.next_stories()
        return self.page(story + self.some((0.4, self.comments), (0.3, self.teasers)))

    def section_front(self) -> str:
        self.title = self.words(1, 3)
        intro = f"<p>{self.text(1, 2)}</p>" * self.maybe(0.5)
        return self.page(f"<h1>{self.title}</h1>{intro}{self.teasers(4, 14)}{self.menu()}")

    def page(self, content: str) -> str:
        title = self.random.choice([f"{self.title} | {self.words(1, 2)}"] * 4 + [self.words(1, 4)])
        kind = '<meta property="og:type" content="article">' * self.maybe(0.3)
        side = self.some((0.6, self.link_list), (0.2, self.teasers), (0.15, self.biography))
        side = self.some((0.1, self.blurb)) + side
        content = self.box("content", content, "main") + self.box("sidebar", side, "aside")
        if self.maybe(0.1):
            content = f"<table><tr><td>{self.link_list()}</td><td>{content}</td></tr></table>"
        logo = f'<h1><a href="/">{self.words(1, 2)}</a></h1>' * self.maybe(0.15)
        before = logo + self.some((0.12, self.notice), (0.9, self.menu), (0.15, self.link_list))
        footer = self.some((0.6, self.menu), (0.3, self.notice), (0.2, self.biography))
        footer = self.box(
            "footer", footer + self.some((0.1, self.blurb)) + self.words(3, 8), "footer"
        )
        content = self.box("wrap", content) if self.maybe(0.6) else content
        return f"<html><head><title>{title}</title>{kind}</head><body>{before}{content}{footer}"

    # The body

    def flat(self) -> str:
        count = self.random.choice([1, 1, 2, 2, 3, 4, 5, 6, 8, 12, 25])
        return self.body_box(self.passage(count) + self.some((0.15, self.last_words)))

    def spilled(self) -> str:
        """A stray end tag puts the rest of the body outside its container."""
        stray = self.random.choice(["</div>", "</div></div>", "</body></html>"])
        parts = (self.passage(self.random.randint(1, 6)) for _ in range(2))
        return self.box("entry-content", stray.join(parts))

    def nested(self) -> str:
        """Each paragraph opens a container, and none is closed until the end."""
        count = self.random.choice([3, 5, 8, 15, 40])
        return "".join(f"<div>{self.paragraph()}" for _ in range(count)) + "</div>" * count

    def paywalled(self) -> str:
        rest = f'<div class="paywall">{self.passage(self.random.randint(3, 12))}</div>'
        return self.box("entry-content", self.passage(self.random.randint(1, 3)) + rest)

    def interview(self) -> str:
        def exchange() -> str:
            question, answer = f"{self.words(4, 12)}?", self.text(1, 4)
            parts = self.box("q", self.loose(question)) + self.box("a", self.loose(answer))
            return self.box("qa", parts)

        return self.body_box(self.passage(1) + self.repeat(3, 9, exchange))

    def split(self) -> str:
        rail = self.box("rail", self.link(2, 5)) * self.maybe(0.5)
        depth, adverts, rows = self.random.randint(0, 2), self.random.choice([0.3, 1]), []
        for _ in range(self.random.randint(2, 6)):
            row = self.box("text", self.passage(self.random.randint(1, 4)))
            for level in range(depth):
                row = self.box(f"row{level}", row + rail * (level == depth - 1))
            rows.append(row + self.some((adverts, self.advert)))
        return "".join(rows)

    def sections(self) -> str:
        def section() -> str:
            content = self.subheading() + self.passage(self.random.randint(1, 3))
            return self.box("section", content, "section")

        return self.body_box(self.passage(1) + self.repeat(1, 6, section))

    def listicle(self) -> str:
        wrapped = self.maybe(0.5)

        def entry() -> str:
            content = f"<h2 {BODY_MARK}>{self.link(2, 5)}</h2>{self.some((0.5, lambda: '<img>'))}"
            content += self.repeat(1, 3, self.paragraph)
            return self.box("entry", content) if wrapped else content

        opening = self.passage(self.random.randint(2, 3))
        return self.body_box(opening + self.repeat(4, 15, entry))

    def live(self) -> str:
        tag, heading = (
            self.random.choice(["article", "div", "li"]),
            self.random.choice(["h2", "h3"]),
        )
        posts = (
            f"<time>{hour}:15</time><{heading} {BODY_MARK}>{self.words(3, 7)}</{heading}>"
            + self.box("post-text", self.passage(self.random.randint(1, 3)))
            for hour in range(self.random.randint(12, 18), 9, -1)
        )
        return self.box("live", "".join(self.box("update", post, tag) for post in posts))

    def body_box(self, content: str) -> str:
        """Some bodies have no container of their own, and some have a misleading one."""
        if self.maybe(0.15):
            return content
        if self.maybe(0.2):
            tag = self.random.choice(["div"] * 5 + ["aside", "footer", "header", "form"])
            name = " ".join(self.random.sample(phrases.MISLEADING_NAMES, self.random.randint(0, 3)))
            return f'<{tag} class="{name}">{content}</{tag}>'
        return self.box("entry-content", content)

    def passage(self, paragraphs: int) -> str:
        parts = [self.paragraph()]
        for _ in range(paragraphs - 1):
            parts.append(self.some((0.07, self.figure), (0.04, self.pointer), (0.03, self.advert)))
            parts.append(self.some((0.03, self.inset), (0.03, self.post), (0.02, self.glossary)))
            parts.append(self.some((0.05, self.table), (0.07, self.items), (0.04, self.code)))
            parts.append(self.some((0.05, self.quote), (0.15, self.subheading)) + self.paragraph())
        return "".join(parts) + self.some((0.03, self.table), (0.03, self.items))

    def paragraph(self) -> str:
        text = (
            self.words(2, 9) + self.random.choice(["", ":"])
            if self.maybe(0.07)
            else self.text(1, 3)
        )
        if self.maybe(0.2):
            text = self.gap.join([self.words(2, 9), self.link(1, 4), text])
        if self.maybe(self.looseness):
            text = self.words(4, 9) if self.maybe(0.4) else text
            before = self.random.choice([self.subheading, self.quote, self.sentence, self.sentence])
            return before() + self.loose(text)
        if self.paragraph_tag == "br":
            return f"{self.loose(text)}<br><br>"
        return f"<{self.paragraph_tag} {BODY_MARK}>{text}</{self.paragraph_tag}>"

    def sentence(self) -> str:
        return f"<p {BODY_MARK}>{self.text(1, 2)}</p>"

    def subheading(self) -> str:
        forms = ["<h2 {}>{}</h2>", "<h3 {}>{}</h3>", "<p {}><b>{}</b></p>"]
        forms += ['<p align="center" {}><strong>{}</strong></p>'] * self.chinese
        return self.random.choice(forms).format(BODY_MARK, self.words(1, 6))

    def quote(self) -> str:
        return f"<blockquote {BODY_MARK}><p>{self.text(1, 2)}</p></blockquote>"

    def post(self) -> str:
        credit = f"— {self.words(2, 2)} (@{self.words(1, 1)}) {self.link(2, 3)}"
        quote = f'<blockquote class="twitter-tweet" {BODY_MARK}><p>{self.text(1, 2)}</p>{credit}'
        return self.box("embed", f"{quote}</blockquote>")

    def glossary(self) -> str:
        entries = self.repeat(
            2, 5, lambda: f"<dt>{self.words(1, 2)}</dt><dd>{self.words(1, 9)}</dd>"
        )
        return f"<dl {BODY_MARK}>{entries}</dl>"

    def items(self) -> str:
        longest = self.random.choice([2, 5, 14])
        items = self.repeat(2, 7, lambda: f"<li>{self.words(1, longest)}</li>")
        return f"<ul {BODY_MARK}>{items}</ul>"

    def table(self) -> str:
        columns = self.random.randint(2, 5)

        def row(tag: str) -> str:
            number = str(self.random.randint(1, 2000))
            cells = (self.random.choice([number, self.words(1, 3)]) for _ in range(columns))
            return "<tr>" + "".join(f"<{tag}>{cell}</{tag}>" for cell in cells) + "</tr>"

        table = f"<table {BODY_MARK}>{row('th')}{self.repeat(2, 9, lambda: row('td'))}</table>"
        return self.box("table-wrap", table) if self.maybe(0.5) else table

    def code(self) -> str:
        lines = ["for n in range(3):", "    total += f(n)", "$ make all", "if (x) { run(); }"]
        code = f"<pre {BODY_MARK}>" + self.repeat(1, 8, lambda: self.random.choice(lines) + "\n")
        form = self.random.choice(["{}", "{}", "<table><tr><td>{}</td></tr></table>"])
        code = form.format(code + "</pre>")
        return self.box("highlight", code, "figure") if self.maybe(0.6) else code

    # What is no part of it

    def top(self, title: str) -> str:
        tag = self.random.choice(["h1"] * 6 + ["h2", "h3", "div"])
        byline = self.box("byline", self.phrase(phrases.BYLINES, phrases.BYLINES_ZH))
        top = f"<{tag}>{title}</{tag}>" + byline * self.maybe(0.8)
        top = self.box("head", top, "header") if self.maybe(0.4) else top
        return top + self.some((0.15, self.menu), (0.25, self.figure))

    def figure(self) -> str:
        caption = self.phrase(phrases.CAPTIONS, phrases.CAPTIONS_ZH, self.words(4, 14))
        forms = ["<figure><img><figcaption>{}</figcaption></figure>"] * 2
        forms += ['<div><img><p class="caption">{}</p></div>', "<div><img><span>{}</span></div>"]
        forms += ['<p align="center"><img></p><p align="center">{}</p>'] * 2 * self.chinese
        return self.random.choice(forms).format(caption)

    def pointer(self) -> str:
        label = self.phrase(phrases.POINTERS, phrases.POINTERS_ZH) or self.words(1, 2) + ": "
        return f"<p><b>{label}</b>{self.link(6, 12)}</p>"

    def inset(self) -> str:
        content = f"<h3>{self.words(1, 3)}</h3>{self.link(5, 10)}<p>{self.text(1, 1)}</p>"
        return self.box("related", content, "aside")

    def last_words(self) -> str:
        return f"<p>{self.phrase(phrases.NOTICES, phrases.NOTICES_ZH + phrases.SIGN_OFFS_ZH)}</p>"

    def blurb(self) -> str:
        return self.repeat(2, 7, lambda: f"<p>{self.text(1, 2)}</p>")

    def advert(self) -> str:
        label = " ".join(self.random.sample(phrases.ADVERTS, self.random.choice([1, 1, 2])))
        label = self.words(2, 3) if self.maybe(0.1) else label
        return self.box("ad", self.box("label", label, "span"))

    def notice(self) -> str:
        def paragraph() -> str:
            english = self.random.choice(phrases.NOTICES[:2])
            own = self.phrase(phrases.NOTICES, phrases.NOTICES_ZH)
            own += self.phrase(phrases.NOTICES, phrases.NOTICES_ZH) * self.maybe(0.3)
            return f"<p>{english if self.maybe(0.2) else own}</p>"

        name = self.random.choice(["disclaimer", "cookie-consent", "newsletter", "statement"])
        return self.box(name, self.repeat(1, 3, paragraph))

    def sign_off(self) -> str:
        return self.box("editor", self.phrase(phrases.BYLINES, phrases.SIGN_OFFS_ZH))

    def biography(self) -> str:
        return self.box("author-bio", f"<img><h4>{self.link(2, 2)}</h4><p>{self.text(1, 2)}</p>")

    def comments(self) -> str:
        reply = self.link(1, 1) * self.maybe(0.6)
        tag, longest = self.random.choice(["div", "li", "article"]), self.random.randint(1, 4)

        def comment() -> str:
            who = f"<b>{self.words(1, 2)}</b> {self.random.randint(1, 28)}/03/2022 {reply}"
            said = self.repeat(1, 2, lambda: f"<p>{self.text(1, longest)}</p>")
            return self.box("comment", self.box("meta", who) + self.box("said", said), tag)

        thread = self.repeat(2, self.random.choice([4, 10, 30]), comment)
        return self.box("comments", f"<h3>{self.words(1, 3)}</h3>{thread}")

    def next_stories(self) -> str:
        def story() -> str:
            body = self.flat().replace(BODY_MARK, "")
            top = re.sub(r"(</?)(?:h2|h3)\b", r"\1h1", self.top(self.words(5, 10)))
            return self.box("article", top + body, "article")

        return self.box("next", self.words(1, 3)) * self.maybe(0.5) + self.repeat(1, 2, story)

    def teasers(self, fewest: int = 2, most: int = 6) -> str:
        forms = ["<h2>{}</h2><p>{}</p>", "<img><h3>{}</h3><div>{}</div>", "<b>{}</b><p>{}</p>"]
        form = self.random.choice(forms) + "<time>3 May 2024</time>" * self.maybe(0.5)
        tag, longest = self.random.choice(["article", "div", "li"]), self.random.randint(1, 3)

        def teaser() -> str:
            return self.box("card", form.format(self.link(5, 11), self.text(1, longest)), tag)

        heading = f"<h3>{self.words(1, 3)}</h3>" * self.maybe(0.5)
        return self.box("related", heading + self.repeat(fewest, most, teaser))

    def link_list(self) -> str:
        links = self.repeat(2, 8, lambda: f"<li>{self.link(3, 9)}</li>")
        return self.box("popular", f"<h4>{self.words(1, 3)}</h4><ul>{links}</ul>")

    def menu(self) -> str:
        return self.box("menu", self.repeat(2, 8, lambda: self.link(1, 2) + " "))

    # Means

    def box(self, name: str, content: str, tag: str = "div") -> str:
        """Wrap *content*, under a name that may or may not tell what it is."""
        if name not in self.names:
            opaque = f"x{self.random.getrandbits(16):x}"
            tag = tag if tag == "li" or self.maybe(0.6) else "div"
            self.names[name] = f'{tag} class="{name if self.maybe(self.telling_names) else opaque}"'
        return f"<{self.names[name]}>{content}</{self.names[name].split()[0]}>"

    def loose(self, text: str) -> str:
        return f"<{LOOSE} {BODY_MARK}>{text}</{LOOSE}>"

    def text(self, fewest: int, most: int) -> str:
        text = self.gap.join(
            self.random.choices(self.sentences, k=self.random.randint(fewest, most))
        )
        # A word is added, so that no two paragraphs are the same.
        text = self.words(1, 1) + self.gap + escape(text)
        return re.sub(r"[.,!?。，！？]", " ", text) if self.unpunctuated else text

    def words(self, fewest: int, most: int) -> str:
        text = " ".join(self.random.choices(self.sentences, k=2))
        words = re.findall(r"\w\w" if self.chinese else r"\w+", text) or ["news"]
        chosen = self.random.sample(words, min(len(words), self.random.randint(fewest, most)))
        return self.gap.join(chosen).capitalize()

    def link(self, fewest: int, most: int) -> str:
        return f'<a href="/a">{self.words(fewest, most)}</a>'

    def phrase(self, general: list[str], chinese: list[str], first: str = "") -> str:
        names = [first or self.words(2, 2), self.words(2, 2), self.words(2, 2)]
        return self.random.choice(chinese if self.chinese else general).format(*names)

    def some(self, *parts: tuple[float, Callable[[], str]]) -> str:
        return "".join(part() for chance, part in parts if self.maybe(chance))

    def repeat(self, fewest: int, most: int, part: Callable[[], str]) -> str:
        return "".join(part() for _ in range(self.random.randint(fewest, most)))

    def maybe(self, chance: float) -> bool:
        return self.random.random() < chance
