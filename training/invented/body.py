"""The layouts and the parts of a body."""

from training.invented import phrases
from training.invented.frame import FrameWriter
from training.invented.writer import BODY_MARK


class BodyWriter(FrameWriter):
    def flat(self) -> str:
        count = self.random.choice([1, 1, 2, 2, 3, 4, 5, 6, 8, 12, 25])
        return self.body_box(
            self.passage(count)
            + self.some((0.3, self.last_lines), (0.08, self.endnotes), (0.04, self.pager))
        )

    def with_standfirst(self) -> str:
        """A summary, a byline and a picture come first, and the text starts with a subheading."""
        top = self.box("intro", self.sentence()) + self.some((0.6, self.byline), (0.7, self.figure))
        return self.body_box(top + self.subheading() + self.passage(self.random.randint(2, 8)))

    def short(self) -> str:
        return self.body_box(self.repeat(1, 3, self.sentence))

    def long(self) -> str:
        count = self.random.choice([10, 30, 30, 120])
        return self.body_box(self.repeat(count, count, self.sentence))

    def bare(self) -> str:
        return self.loose(self.text(1, 3))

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

    def folded(self) -> str:
        rest = f"<div hidden>{self.passage(self.random.randint(2, 10))}</div>"
        button = self.random.choice([self.link(1, 2), "<button>+</button>"])
        return self.body_box(self.passage(self.random.randint(1, 8)) + rest + button)

    def accordion(self) -> str:
        is_boxed = self.maybe(0.5)

        def panel() -> str:
            question = f"<h3 {BODY_MARK}><button>{self.words(3, 9)}?</button></h3>"
            panel = f'{question}<div role="region" hidden>{self.repeat(1, 3, self.sentence)}</div>'
            return self.box("accordion-item", panel) if is_boxed else panel

        return self.body_box(self.passage(self.random.randint(1, 4)) + self.repeat(2, 8, panel))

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

    def parts(self) -> str:
        """A story in parts, under headings that may have the headline's tag."""
        tag = self.random.choice(["h1", "h1", "h2"])
        numbers = self.random.choice(phrases.NUMBERINGS)[: self.random.randint(2, 5)]

        def part(number: str) -> str:
            heading = f"<{tag} {BODY_MARK}>{number} {self.words(1, 4)}</{tag}>"
            return heading + self.repeat(1, 4, self.sentence)

        return self.body_box(self.some((0.4, self.sentence)) + "".join(map(part, numbers)))

    def sections(self) -> str:
        def section() -> str:
            content = self.subheading() + self.passage(self.random.randint(1, 3))
            return self.box("section", content, "section")

        return self.body_box(self.passage(1) + self.repeat(1, 6, section))

    def listicle(self) -> str:
        wrapped, tag = self.maybe(0.6), self.random.choice(["h2", "h3"])
        picture, most = "<img>" * self.maybe(0.6), self.random.randint(1, 3)
        is_linked, is_picture_first = self.maybe(0.7), self.maybe(0.4)

        def entry() -> str:
            name = self.link(1, 3) if is_linked else self.words(2, 6)
            heading = f"<{tag} {BODY_MARK}>{name}</{tag}>"
            content = picture + heading if is_picture_first else heading + picture
            content += self.repeat(1, most, self.paragraph)
            return self.box("entry", content) if wrapped else content

        opening = self.passage(self.random.randint(1, 3))
        entries = self.repeat(4, 15, entry)
        entries = self.box("entries", entries) if self.maybe(0.4) else entries
        return self.body_box(opening + entries)

    def card_story(self) -> str:
        """A list story whose entries look like teasers, but have short names for headings."""
        other = self.on_another_topic() if self.maybe(0.5) else self
        tag, most = self.random.choice(["h2", "h3", "h3"]), self.random.randint(1, 2)
        picture = self.random.choice(["", "<img>", '<a href="/a"><img></a>'])
        numbering = self.random.choice(["{name}", "{number}. {name}", "{name} {number}"])

        def card(number: int) -> str:
            name = numbering.format(name=other.words(1, 2), number=number)
            text = other.words(5, 12) + "." if most == 1 else other.text(1, 2)
            return self.card(picture, tag, name, text, BODY_MARK)

        first = self.random.choice([1, self.random.randint(2, 90)])
        numbers = range(first, first + self.random.choice([3, 4, 4, 5, 6, 8, 12]))
        cards = self.box(self.random.choice(["cards", "list", "e1"]), "".join(map(card, numbers)))
        return self.body_box(self.repeat(2, 4, self.sentence) + cards)

    def with_data(self) -> str:
        data = self.either(self.data_table, self.data_table, self.list_panels)()
        data = data.replace(">", f" {BODY_MARK}>", 1)
        opening = self.repeat(2, 6, self.sentence) + self.some((0.4, self.subheading))
        return self.body_box(opening + data + self.repeat(0, 3, self.sentence) * self.maybe(0.5))

    def slide_story(self) -> str:
        """A list story in a gallery's markup: each slide has a heading, a picture and its text."""
        name = self.random.choice(["slide", "card", "item"])
        heading, most = self.random.choice(["h2", "h3"]), self.random.randint(2, 4)

        def slide() -> str:
            title = f"<{heading} {BODY_MARK}>{self.words(3, 12)}</{heading}>"
            text = self.box(f"{name}-text", self.repeat(1, most, self.sentence))
            return self.box(name, self.box("heading", title) + self.figure() + text)

        slides = self.box(f"{name}s", self.repeat(4, 20, slide))
        return self.box("entry-content", self.passage(self.random.randint(1, 3)) + slides)

    def live(self) -> str:
        introduction = self.passage(self.random.randint(1, 2)) * self.maybe(0.5)
        tag, heading = (
            self.random.choice(["article", "div", "li"]),
            self.random.choice(["h2", "h3"]),
        )
        posts = (
            f"<time>{hour}:15</time><{heading} {BODY_MARK}>{self.words(3, 7)}</{heading}>"
            + self.box("post-text", self.passage(self.random.randint(1, 3)))
            for hour in range(self.random.randint(12, 18), 9, -1)
        )
        entries = "".join(self.box("update", post, tag) for post in posts)
        return introduction + self.box("live", entries)

    def wandering(self) -> str:
        """A story whose later paragraphs have no long word in common with its start."""
        other = self.on_another_topic((0, 0.1))
        rest = self.repeat(2, 16, other.sentence)
        return self.body_box(self.repeat(1, 4, self.sentence) + rest)

    def body_box(self, content: str) -> str:
        """Some bodies have no container of their own, and some have a misleading one."""
        if self.maybe(0.15):
            return content
        if self.maybe(0.08):
            depth = self.random.choice([3, 10, 40, 150])
            content = "<div>" * depth + content + "</div>" * depth
        if self.maybe(0.2):
            tag = self.random.choice(["div"] * 5 + ["aside", "footer", "header", "form"])
            name = " ".join(self.random.sample(phrases.MISLEADING_NAMES, self.random.randint(0, 3)))
            return f'<{tag} class="{name}">{content}</{tag}>'
        if self.maybe(0.15):
            return f'<div itemprop="articleBody">{content}</div>'
        return self.box("entry-content", content)

    def passage(self, paragraphs: int) -> str:
        parts = [self.paragraph()]
        for _ in range(paragraphs - 1):
            parts.append(
                self.some((0.05, self.figure), (0.1, self.stray_lines), (0.03, self.advert))
            )
            parts.append(self.some((0.03, self.inset), (0.03, self.post), (0.02, self.glossary)))
            parts.append(self.some((0.02, self.post_card), (0.02, self.gallery)))
            parts.append(self.some((0.05, self.table), (0.07, self.items), (0.06, self.code)))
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
        elif self.maybe(0.04):
            text = self.mostly_linked(self.random.choice(self.sentences))
        if self.maybe(self.looseness):
            text = self.words(4, 9) if self.maybe(0.4) else text
            before = self.random.choice([self.subheading, self.quote, self.sentence, self.sentence])
            return before() + self.loose(text)
        if self.paragraph_tag == "br":
            return f"{self.loose(text)}<br><br>"
        return f"<{self.paragraph_tag} {BODY_MARK}>{text}</{self.paragraph_tag}>"

    def stray_lines(self) -> str:
        return self.middle_lines()(self._unmarked_paragraph)

    def last_lines(self) -> str:
        return self.closing_lines()(self._unmarked_paragraph)

    def _unmarked_paragraph(self, line: str) -> str:
        tag = self.paragraph_tag
        return f"<br>{line}<br>" if tag == "br" else f"<{tag}>{line}</{tag}>"

    def sentence(self) -> str:
        return f"<p {BODY_MARK}>{self.text(1, 2)}</p>"

    def subheading(self) -> str:
        forms = ["<h2 {}>{}</h2>", "<h3 {}>{}</h3>", "<p {}><b>{}</b></p>"] * 3 + ["<h1 {}>{}</h1>"]
        forms += ["<h4 {}>{}</h4>", "<h5 {}>{}</h5>"]
        forms += ['<p align="center" {}><strong>{}</strong></p>'] * self.is_unspaced
        return self.random.choice(forms).format(BODY_MARK, self.words(1, 6))

    def quote(self) -> str:
        return f"<blockquote {BODY_MARK}><p>{self.text(1, 2)}</p></blockquote>"

    def post(self) -> str:
        credit = f"— {self.words(2, 2)} (@{self.words(1, 1)}) {self.link(2, 3)}"
        quote = f'<blockquote class="twitter-tweet" {BODY_MARK}><p>{self.text(1, 2)}</p>{credit}'
        return self.box("embed", f"{quote}</blockquote>")

    def post_card(self) -> str:
        """A social post that the site draws itself, as a link."""
        who = f"<div><img><span>{self.words(2, 2)}</span> <span>@{self.words(1, 1)}</span></div>"
        said = f'<div class="tweet-text" {BODY_MARK}>{self.text(1, 2)}</div>'
        tally = f"<div>9:41 PM · May 6, 2024<hr>{self.number()} {self.words(1, 1)}</div>"
        return f'<div class="tweet"><a href="/s">{who}{said}</a><a href="/s">{tally}</a></div>'

    def endnotes(self) -> str:
        notes = self.repeat(1, 5, lambda: f'<li><p>{self.text(1, 2)}<a href="#r">↩</a></p></li>')
        return f'<div class="footnotes" {BODY_MARK}><hr><ol>{notes}</ol></div>'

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
        return f'<figure class="highlight">{code}</figure>' if self.maybe(0.5) else code
