"""What stands around and within an article, and is no part of it."""

from collections.abc import Callable
from functools import partial

from training.invented import phrases
from training.invented.records import Part, RecordWriter


class FrameWriter(RecordWriter):
    def top(self, title: str, *, is_first: bool = True) -> str:
        tag = self.random.choice(["h1"] * (9 if is_first else 2) + ["h2", "h2", "h3", "div", "div"])
        top = f"<{tag}>{title}</{tag}>" + self.some(
            (0.7 if is_first else 1, self.byline), (0.3, self.date_lines)
        )
        top = self.box("head", top, "header") if self.maybe(0.4) else top
        top += self.box("source", self.link(1, 2)) * self.maybe(0.15)
        return top + self.some((0.15, self.menu), (0.25, self.figure))

    def byline(self) -> str:
        return self.box("byline", self.phrase(phrases.BYLINES, phrases.BYLINES_ZH))

    def date_lines(self) -> str:
        date = self.dates()
        if self.maybe(0.3):
            steps = self.repeat(2, 4, lambda: f"<li>{self.words(1, 1)}: <time>{date()}</time></li>")
            return f"<ul>{steps}</ul>"
        ending = self.words(1, 2) + self.random.choice(["", "."])
        return self.box("submitted", f"{self.words(1, 5)} {date()} {ending}")

    def figure(self) -> str:
        caption = self.phrase(phrases.CAPTIONS, phrases.CAPTIONS_ZH, self.words(4, 14))
        forms = ["<figure><img><figcaption>{}</figcaption></figure>"] * 2
        forms += ['<div><img><p class="caption">{}</p></div>', "<div><img><span>{}</span></div>"]
        forms += ['<p align="center"><img></p><p align="center">{}</p>'] * 2 * self.chinese
        return self.random.choice(forms).format(caption)

    def insets(self) -> list[Part]:
        """Return the kinds of box that stand between a story's paragraphs."""
        boxes = [self.link_list, self.inset, self.player, self.advert, self.figure, self.gallery]
        return [*boxes, partial(self.feed, 2, 8)]

    def entry_heading(self, *, is_boxed: bool) -> Callable[[int], str]:
        """Choose how a list story heads its entries. A box under a mere bold line is a comment."""
        forms = ["<h2>{}</h2>", "<h3>{}</h3>"] + ["<p><b>{}</b></p>"] * (not is_boxed)
        form = self.random.choice(forms)
        numbering = self.random.choice(["", "", "{}. ", "{}、" if self.chinese else "#{} "])
        name = self.link if self.maybe(0.2) else self.words
        most = self.random.choice([2, 5, 12])
        return lambda number: form.format(numbering.format(number) + name(1, most))

    def entry_picture(self) -> str:
        figure = f"<figure><img><figcaption>{self.words(2, 3)}</figcaption></figure>"
        return self.random.choice(["", "<div><img></div>", figure])

    def pointer(self) -> str:
        label = self.phrase(phrases.POINTERS, phrases.POINTERS_ZH) or self.words(1, 2) + ": "
        return f"<p><b>{label}</b>{self.link(6, 12)}</p>"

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

    def last_words(self) -> str:
        return f"<p>{self.phrase(phrases.NOTICES, phrases.NOTICES_ZH + phrases.SIGN_OFFS_ZH)}</p>"

    def blurb(self) -> str:
        return self.repeat(2, 7, lambda: f"<p>{self.text(1, 2)}</p>")

    def blurb_box(self) -> str:
        about = self.on_another_topic().blurb()
        return self.box("sidebar", self.box("widget", self.box_heading() + about), "aside")

    def player(self) -> str:
        title = f"<h3>{self.words(5, 10)}</h3><span>{self.random.randint(0, 9)}:24</span>"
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

        clauses = self.repeat(5, 50, clause)
        form = "<input><input><button>OK</button>" * self.maybe(0.4)
        by_style_sheet = ["", ' aria-hidden="true"']
        hiding = self.random.choice([' style="display:none"'] * 4 + by_style_sheet)
        content = f"{other.box_heading()}{self.box('terms-text', clauses)}{form}"
        return f"<div{hiding}>{self.box('popup', content)}</div>"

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

    def link_list(self, most: int = 8) -> str:
        links = self.repeat(2, most, lambda: f"<li>{self.link(3, 9)}</li>")
        return self.box("popular", f"{self.box_heading()}<ul>{links}</ul>")

    def menu(self) -> str:
        return self.box("menu", self.repeat(2, 8, lambda: self.link(1, 2) + " "))
