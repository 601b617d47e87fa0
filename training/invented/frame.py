"""The boxes that stand around and within an article, and the frames of its entries."""

from collections.abc import Callable
from functools import partial

from training.invented import phrases
from training.invented.lines import Lines, LineWriter, Paragraph
from training.invented.writer import Part


class FrameWriter(LineWriter):
    def top(self, title: str, *, is_first: bool = True) -> str:
        tag = self.random.choice(["h1"] * (9 if is_first else 2) + ["h2", "h2", "h3", "div", "div"])
        top = f"<{tag}>{title}</{tag}>" + self.some(
            (0.14, self.badge_line), (0.7 if is_first else 1, self.byline), (0.3, self.date_lines)
        )
        top = self.box("head", top, "header") if self.maybe(0.4) else top
        top += self.box("source", self.link(1, 2)) * self.maybe(0.15)
        return top + self.some((0.15, self.menu), (0.25, self.figure))

    def badge_line(self) -> str:
        """Write a badge such as "Live", with a teaser or an explanation of it beside it."""
        name = self.random.choice(["badge", "flag", "label", "kicker", "pill"])
        badge = f'<span class="{name}">{self.random.choice(phrases.BADGES)}</span>'
        if self.maybe(0.4):
            about = f"<span>{self.words(2, 5)}?</span><p>{self.on_another_topic().text(1, 2)}</p>"
            return f"<div><div>{badge}</div>{self.box('tip', about)}</div>"
        return f"<div>{badge}<span>{self.text(1, 2)}</span></div>"

    def byline(self) -> str:
        date = f" | {self.dates()()}" * self.maybe(0.7)
        return self.box("byline", self.phrase("byline") + date)

    def date_lines(self) -> str:
        date = self.dates()
        if self.maybe(0.3):
            steps = self.repeat(2, 4, lambda: f"<li>{self.words(1, 1)}: <time>{date()}</time></li>")
            return f"<ul>{steps}</ul>"
        ending = self.words(1, 2) + self.random.choice(["", "."])
        return self.box("submitted", f"{self.words(1, 5)} {date()} {ending}")

    def figure(self) -> str:
        caption = self.words(4, 14) + f" {self.phrase('caption')}" * self.maybe(0.8)
        forms = ["<figure><img><figcaption>{}</figcaption></figure>"] * 2
        forms += ['<div><img><p class="caption">{}</p></div>', "<div><img><span>{}</span></div>"]
        forms += ['<p align="center"><img></p><p align="center">{}</p>'] * 2 * self.is_unspaced
        return self.random.choice(forms).format(caption)

    def insets(self) -> list[Part]:
        """Return the kinds of box that stand between a story's paragraphs."""
        boxes = [self.link_list, self.inset, self.player, self.advert, self.figure, self.gallery]
        return [*boxes, partial(self.feed, 2, 8), self.widget]

    def entry_heading(self, *, is_boxed: bool) -> Callable[[int], str]:
        """Choose the headings of a list story. In a box, a bold line would look like a comment."""
        forms = ["<h2>{}</h2>", "<h3>{}</h3>"] * 2 + ["<h3><button>{}</button></h3>"]
        forms += ["<summary>{}</summary>"] if is_boxed else ["<p><b>{}</b></p>"] * 2
        form = self.random.choice(forms)
        numbering = self.random.choice(["", "", "{}. ", "{}、" if self.is_unspaced else "#{} "])
        name = self.link if self.maybe(0.45) else self.words
        most = self.random.choice([2, 3] if name == self.link else [2, 5, 12])
        return lambda number: form.format(numbering.format(number) + name(1, most))

    def entry_picture(self) -> str:
        figure = f"<figure><img><figcaption>{self.words(2, 3)}</figcaption></figure>"
        return self.random.choice(["", "", "<div><img></div>", '<a href="/a"><img></a>', figure])

    def subheadings(self) -> Lines:
        """Choose how a site writes its subheadings, and return a writer of them."""
        bullet, most = self.random.choice(phrases.BULLETS), self.random.choice([2, 4, 9])
        level = self.random.choice("12233445")
        heading = f"<h{level}>{{}}</h{level}>" * self.maybe(0.45)
        forms = ["<b>{}</b>", "<strong>{}</strong>", "<b>{}?</b>", f"{bullet} {{}}", "{}"]
        form = self.random.choice(forms)

        def subheading(paragraph: Paragraph) -> str:
            words = self.words(1, most)
            return heading.format(words) or paragraph(form.format(words))

        return subheading

    def data_table(self) -> str:
        label, other = self.words(1, 1), self.on_another_topic()
        first = self.either(lambda: f"{label} {self.number()}", partial(other.words, 1, 3))
        cells = [
            first,
            *self.random.choices([self.number] * 3 + [first], k=self.random.randint(1, 3)),
        ]
        head = "".join(f"<th>{self.words(1, 2)}</th>" for _ in cells)

        def row() -> str:
            return "<tr>" + "".join(f"<td>{cell()}</td>" for cell in cells) + "</tr>"

        rows = self.repeat(4, self.random.choice([12, 30, 80]), row)
        return f"<table>{f'<tr>{head}</tr>' * self.maybe(0.5)}{rows}</table>"

    def short_list(self, paragraph: Paragraph) -> str:
        """Write a line that introduces a list, and the list: of names, results or places."""
        other, most = self.on_another_topic((0.12, 0.4, 1)), self.random.choice([2, 4, 12, 20])
        colon = "：" if self.is_unspaced else ": "
        form = self.random.choice(["{2}", "{2}", f"{{0}}{colon}{{2}}", f"{{1}}{colon}{{2}}"])
        items = [
            form.format(self.number(), other.words(1, 2), other.words(1, most))
            for _ in range(self.random.randint(2, self.random.choice([4, 8, 25])))
        ]
        introduction = paragraph(self.words(2, 12) + colon)
        if self.maybe(0.35):
            return introduction + "".join(map(paragraph, items))
        return f"{introduction}<ul>{''.join(f'<li>{item}</li>' for item in items)}</ul>"

    def list_panels(self) -> str:
        """Write an accordion, each of whose panels has short lists: of names, say."""
        other, labels = self.on_another_topic(), [self.words(1, 2) for _ in range(3)]
        separator = self.random.choice([" | ", ", ", " - ", ": "])
        fields, lists = self.random.randint(1, 3), self.random.randint(1, 3)
        form = self.random.choice(
            ["<summary><h3>{}</h3></summary>", "<summary>{}</summary>", "<h3>{}</h3>"]
        )

        def item() -> str:
            return f"<li>{separator.join(other.words(1, 3) for _ in range(fields))}</li>"

        def panel() -> str:
            parts = (
                f"<p><strong>{label}</strong></p><ul>{self.repeat(1, 5, item)}</ul>"
                for label in labels[:lists]
            )
            content = form.format(self.words(1, 4)) + self.box("panel", "".join(parts))
            return self.box("accordion-item", content, "details")

        return self.box("accordion", self.repeat(2, 6, panel))

    def ticker(self, name: str) -> tuple[str, Part]:
        """Return the empty frame of a live ticker, and a writer of its empty entries.

        ``data-entries`` marks where the entries go, and ``data-texts`` where their text goes.
        """
        random = self.random
        outer, inner = random.choice([("ul", "li"), ("div", "div"), ("div", "article")])
        frame = f'<{outer} class="{name}-list" data-entries></{outer}>'
        for level in range(random.randint(0, 3)):
            frame = (
                f'<div class="{name}-{level}">{"<button>+</button>" * self.maybe(0.3)}{frame}</div>'
            )
        clock, time_tag = random.choice(phrases.TIMES), random.choice(["time", "time", "span"])
        title_tag, titles = random.choice(["h2", "h3", "div", "div"]), random.choice([0, 0.7, 1, 1])
        is_title_inside, share = self.maybe(0.5), '<a href="/s"><svg></svg></a>' * self.maybe(0.4)

        def entry() -> str:
            time = clock.format(random.randint(1, 23), random.randint(10, 59))
            top = f'<div class="{name}-meta"><{time_tag}>{time}</{time_tag}></div>'
            title = f'<{title_tag} class="{name}-title" data-title>{self.words(2, 8)}</{title_tag}>'
            title *= self.maybe(titles)
            texts = f'<div class="{name}-content" data-texts>{title * is_title_inside}</div>'
            content = top + title * (not is_title_inside) + texts + share
            return f'<{inner} class="{name}-item">{content}</{inner}>'

        return frame, entry

    def widget(self) -> str:
        """Write a player or an advert as a browser saves it: hundreds of nodes, and little text."""
        other, labels = self.on_another_topic(), self.random.choice([0, 0.1, 0.4, 0.9])
        kinds = [self.number, self.duration, partial(other.words, 1, 3), partial(other.link, 4, 9)]
        kinds = self.random.sample(kinds, self.random.randint(1, len(kinds)))

        def control() -> str:
            label = self.either(*kinds)
            content = (
                label() if self.maybe(labels) else self.random.choice(["", "<svg></svg>", "<img>"])
            )
            for level in range(self.random.randint(1, 4)):
                content = self.box(f"control{level}", content)
            return content

        panels = self.repeat(2, 8, lambda: self.box("panel", self.repeat(3, 20, control)))
        inside = self.some((0.5, self.advert), (0.3, partial(self.feed, 2, 6))) + "<video></video>"
        return self.box(self.random.choice(["player", "ad"]), inside + panels)

    def plain_story(self) -> str:
        """Write a story on another topic, with only a heading and paragraphs."""
        other, tag = self.on_another_topic((0, 0.03)), self.random.choice(["h2", "h2", "h3"])
        paragraphs = self.repeat(6, 20, lambda: f"<p>{other.text(1, 2)}</p>")
        content = f"<{tag}>{other.words(4, 10)}</{tag}>{paragraphs}"
        return f"<div>{content}</div>" if self.maybe(0.5) else self.box("next", content, "article")

    def listing(self) -> str:
        """Write what a listing has below its name: teasers or products, and often some prose."""
        introduction = self.choose({"": 5, f"<p>{self.text(1, 2)}</p>": 3, self.blurb(): 1.5})
        entries = {
            partial(self.feed, 4, 16): 7,
            self.headline_teasers: 3,
            partial(self.repeat, 2, 6, self.link_list): 2,
            partial(self.link_list, 40, 15): 1,
            self.products: 2,
        }
        closing = self.some((0.4, self.pager), (0.12, lambda: self.box("about", self.blurb())))
        return introduction + self.choose(entries)() + closing

    def inset(self) -> str:
        forms = [
            f"<h3>{self.words(1, 3)}</h3>{self.link(5, 10)}<p>{self.text(1, 1)}</p>",
            f"<img><h3>{self.link(5, 10)}</h3>",
            f'<a href="/a"><img><h3>{self.words(5, 10)}</h3><p>{self.text(1, 1)}</p></a>',
        ]
        return self.box("related", self.random.choice(forms), "aside")

    def pager(self) -> str:
        numbers = (f'<a href="/{n}">{n}</a>' for n in range(2, self.random.randint(3, 7)))
        return f"<p>{self.random.choice(['', '« '])}1 {' '.join(numbers)}</p>"

    def blurb(self) -> str:
        return self.repeat(2, 7, lambda: f"<p>{self.text(1, 2)}</p>")

    def blurb_box(self) -> str:
        about = self.on_another_topic().blurb()
        return self.box("sidebar", self.box("widget", self.box_heading() + about), "aside")

    def duration(self) -> str:
        return f"{self.random.randint(0, 9)}:{self.random.randint(0, 59):02}"

    def player(self) -> str:
        title = f"<h3>{self.words(5, 10)}</h3><span>{self.duration()}</span>"
        about = self.box("video-info", f"{title}<p>{self.text(1, 5)}</p>")
        return self.box("video-player", f"<video></video><button>▶</button>{about}")

    def summary(self) -> str:
        points = self.box("summary", self.repeat(3, 6, lambda: f"<p>{self.text(1, 1)}</p>"))
        tag = self.random.choice(["nav", "aside"])
        return f"<{tag}><button>{self.words(1, 2)}</button>{points}</{tag}>"

    def agreement(self) -> str:
        other = self.on_another_topic()
        headings = self.random.choice([0, 0.3, 1])

        def clause() -> str:
            heading = f"<h4>{self.number()}. {other.words(2, 4)}</h4>" * self.maybe(headings)
            return f"{heading}<p>{other.text(1, 4)}</p>"

        clauses = self.repeat(5, 30, clause)
        form = "<input><input><button>OK</button>" * self.maybe(0.4)
        by_style_sheet = ["", ' aria-hidden="true"']
        hiding = self.random.choice([' style="display:none"'] * 4 + by_style_sheet)
        content = f"{other.box_heading()}{self.box('terms-text', clauses)}{form}"
        return f"<div{hiding}>{self.box('popup', content)}</div>"

    def advert(self) -> str:
        label = self.words(2, 3) if self.maybe(0.1) else self.phrase("advert")
        return self.box("ad", self.box("label", label, "span"))

    def notice(self) -> str:
        def paragraph() -> str:
            return f"<p>{self.repeat(1, 2, lambda: self.phrase(kind))}</p>"

        kind = self.random.choice(["notice", "notice", "notice", "appeal"])
        name = self.random.choice(["disclaimer", "cookie-consent", "newsletter", "statement"])
        return self.box(name, self.repeat(1, 3, paragraph))

    def sign_off(self) -> str:
        return self.box("editor", self.phrase("byline"))

    def biography(self) -> str:
        return self.box("author-bio", f"<img><h4>{self.link(2, 2)}</h4><p>{self.text(1, 2)}</p>")

    def link_list(self, most: int = 8, fewest: int = 2) -> str:
        links = self.repeat(fewest, most, lambda: f"<li>{self.link(3, 9)}</li>")
        return self.box("popular", f"{self.box_heading()}<ul>{links}</ul>")

    def menu(self) -> str:
        return self.box("menu", self.repeat(2, 8, lambda: self.link(1, 2) + " "))
