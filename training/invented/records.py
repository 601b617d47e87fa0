"""Series of similar entries: comments, teasers, products, slides and consent vendors."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TypeVar

from training.invented import phrases
from training.invented.writer import Part, Writer

Choice = TypeVar("Choice")

_CLASS = re.compile(' class="[^"]*"')


class RecordWriter(Writer):
    def comments(self) -> str:
        if self.maybe(0.3):
            return self.plain_comments()
        other = self.on_another_topic()
        name = self.line("user", self.either(partial(self.link, 1, 2), partial(self.words, 1, 2)))
        head = self.pick(
            (0.5, lambda: "<img>"), (0.92, name), (0.7, self.line("date", self.dates()))
        )
        actions = self.either(
            partial(self.link, 1, 1), lambda: "<button>+</button>", partial(self.words, 1, 2)
        )
        head += self.pick((0.25, actions))
        foot = self.pick(
            (0.45, self.line("actions", actions)), (0.2, self.line("votes", self.number))
        )
        said = self.passages("said", other, self.random.choice([1, 1, 2, 3]))
        meta = self.wrapped("meta", head) if self.maybe(0.6) else self.together(head)
        if self.maybe(0.3):
            date, form = self.dates(), self.random.choice(["{}, {}", "<b>{}</b> {}"])
            meta = self.line("signature", lambda: form.format(self.words(1, 2), date()))
        parts = [meta, said, *foot] if self.maybe(0.85) else [said, meta, *foot]
        count = self.random.choice([2, 3, 3, 4, 6, 10, 15, 25, 40] * 3 + [100, 150])
        form = "<form><textarea></textarea><button>OK</button></form>" * self.maybe(0.3)
        thread = self.records("comment", parts, count, nesting=self.random.choice([0, 0, 0.3]))
        if self.maybe(0.15):
            thread = _CLASS.sub("", thread)
        return self.box("comments", self.box_heading() + form + thread, "section")

    def plain_comments(self) -> str:
        """Write a thread that differs from a live ticker mainly by the names in its first lines."""
        other, date = self.on_another_topic(), self.dates()
        signature = self.random.choice(
            ["<b>{}</b> {}", "<strong>{}</strong> {}", "{}, {}", "{} {}"]
        )
        forms = [
            "<div><div>{}</div><div><p>{}</p></div></div>",
            "<div><div>{}</div><p>{}</p></div>",
        ]
        forms += [
            "<div><p>{}</p><p>{}</p></div>",
            "<h5>{}</h5><p>{}</p><hr>",
            "<h4>{}</h4><p>{}</p>",
        ]
        form, is_numbered = self.random.choice(forms), self.maybe(0.5)

        def comment() -> str:
            user = self.words(1, 1).lower() + self.number() if is_numbered else self.name()
            return form.format(signature.format(user, date()), other.text(1, 2))

        thread = self.repeat(3, self.random.choice([8, 15, 40, 90]), comment)
        return self.box("comments", self.box_heading() * self.maybe(0.5) + thread)

    def card(self, picture: str, tag: str, name: str, text: str, mark: str = "") -> str:
        """Write a linked *name* and its *text*, both with the attribute *mark*.

        Teasers and the entries of list stories share this markup, so that it decides nothing.
        """
        heading = f'<{tag} {mark}><a href="/a">{name}</a></{tag}>'
        return self.box("card", f"{picture}{heading}<p {mark}>{text}</p>")

    def headline_teasers(self, fewest: int = 4, most: int = 14) -> str:
        other = self.on_another_topic((0.03, 0.12, 0.4, 1))
        longest, has_numbers = self.random.choice([5, 6, 8, 11]), self.maybe(0.2)
        tag, is_short = self.random.choice(["h2", "h3", "h3"]), self.maybe(0.5)
        picture = self.random.choice(["", "", "<img>", '<a href="/a"><img></a>'])

        def card(number: int) -> str:
            text = other.words(6, 18) + "." if is_short else other.text(1, 2)
            name = other.words(5, longest) + f" {number}" * has_numbers
            return self.card(picture, tag, name, text)

        return "".join(map(card, range(1, self.random.randint(fewest, most) + 1)))

    def feed(self, fewest: int = 3, most: int = 25) -> str:
        other = self.on_another_topic()
        if self.maybe(0.4):
            cards = self.headline_teasers(fewest, min(most, 14))
            return cards if self.maybe(0.25) else self.box("related", self.box_heading() + cards)
        tag = self.random.choice(["h2", "h3", "h4", "div", "b"])
        is_linked, is_whole_link = self.maybe(0.75), self.maybe(0.1)
        longest = self.random.choice([6, 11, 11])

        def title() -> str:
            return f"<{tag}>{other.link(4, longest) if is_linked else other.words(5, 11)}</{tag}>"

        date, more = self.line("date", self.dates()), self.line("more", partial(self.link, 1, 2))
        parts = self.pick((0.6, lambda: "<img>"), (1, title), (0.3, date))
        excerpt = self.passages("excerpt", other, self.random.choice([1, 1, 1, 2, 3]))
        parts += [excerpt if self.maybe(0.7) else lambda: f"<p>{other.words(8, 20)}.</p>"]
        parts += self.pick((0.3, date), (0.3 if is_linked else 1, more))
        if is_whole_link:
            whole = self.together(parts)
            parts = [lambda: f'<a href="/a">{whole()}</a>']
        cards = self.records("card", parts, self.random.randint(fewest, most))
        return self.box("related", self.box_heading() + cards, "section")

    def products(self) -> str:
        other, price = self.on_another_topic(), self.random.choice(phrases.PRICES)
        parts = self.pick(
            (0.9, lambda: '<a href="/a"><img></a>'),
            (1, self.line("name", partial(other.link, 2, 8))),
            (0.3, self.passages("about", other, 1)),
            (0.9, self.line("price", lambda: price.format(self.number()))),
            (0.5, lambda: "<button>+</button>"),
        )
        filters = self.repeat(3, 12, lambda: f"<label><input>{self.words(1, 2)}</label><br>")
        cards = self.records("product", parts, self.random.randint(6, 30))
        return self.box("filters", filters) * self.maybe(0.5) + self.box("products", cards)

    def gallery(self) -> str:
        other = self.on_another_topic() if self.maybe(0.8) else self
        caption = self.passages("caption", other, 1)
        credit = self.line("credit", partial(self.phrase, "caption"))
        if self.maybe(0.2):
            sign = self.random.choice(["© ", "(", "| ", ""])
            caption = self.line(
                "caption", lambda: f"{other.text(1, 3)} <span>{sign}{self.words(2, 3)}</span>"
            )
        elif self.maybe(0.2):
            date, text = self.dates(), self.text
            caption = self.line(
                "caption", lambda: f"<i>{date()}</i> {text(1, 1)} {self.words(2, 3)}"
            )
        counter = self.line("count", lambda: f"{self.random.randint(1, 20)} / 20")
        tool = self.line("tools", partial(self.link, 1, 3))
        texts = self.pick((0.4, counter), (1, caption), (0.6, credit), (0.3, tool))
        parts = [lambda: "<img>", self.wrapped("text", texts)]
        if self.maybe(0.25):
            figure = self.together(texts)
            parts = [lambda: f"<figure><img><figcaption>{figure()}</figcaption></figure>"]
        elif self.maybe(0.2):  # Without line breaks, the counter and the caption are one block.
            parts = self.pick((0.6, lambda: f"<span>{self.random.randint(1, 20)} / 20</span>"))
            parts += [lambda: f"<img><span>{other.text(1, 3)}</span>"]
        elif self.maybe(0.65):
            parts = [*self.pick((0.4, counter)), lambda: "<img>", caption]
        slides = self.records("slide", parts, self.random.choice([2, 3, 4, 6, 8, 10, 15, 25, 40]))
        controls = f"<span>{self.words(2, 5)}</span><button>&gt;</button>" * self.maybe(0.6)
        return self.box(
            "gallery",
            self.box_heading() + controls + slides + self.some((0.2, partial(self.words, 4, 8))),
        )

    def consent_dialog(self) -> str:
        other = self.on_another_topic()
        name = self.line("vendor", partial(other.words, 1, 3))
        policy = self.line("policy", partial(self.link, 2, 2))
        purposes = self.passages("purposes", other, self.random.choice([1, 2]))
        parts = self.pick((1, name), (0.6, lambda: "<input>"), (0.8, purposes), (0.6, policy))
        vendors = self.records("vendor-row", parts, self.random.choice([3, 8, 20, 40]))
        opening = f"<h2>{other.words(2, 4)}</h2><p>{phrases.CONSENT * self.maybe(0.5)}"
        opening += other.text(2, 5) + "</p><button>OK</button>"
        role = ' role="dialog"' * self.maybe(0.5)
        return f"<div{role}>{self.box('consent', opening + vendors)}</div>"

    def records(self, name: str, parts: Sequence[Part], count: int, nesting: float = 0) -> str:
        """Write the same *parts* many times, in one of the ways that sites mark such runs up."""
        form = self.random.choice(
            ["div"] * 4 + ["li"] * 3 + ["article", "tr", "dl", "flat", "flat"]
        )
        rule = "<hr>" * self.maybe(0.5)
        layers = self.random.choice([0, 0, 1, 2])

        def record() -> str:
            first, *rest = (part() for part in parts)
            if form == "tr":
                return f"<tr><td>{first}</td><td>{''.join(rest)}</td></tr>"
            if form == "dl":
                return f"<dt>{first}</dt><dd>{''.join(rest)}</dd>"
            content = first + "".join(rest)
            if form == "flat":
                return content + rule
            for layer in range(layers):
                content = self.box(f"{name}-inner{layer}", content)
            if self.maybe(nesting):
                content += self.box("children", self.repeat(1, 2, record), "ul")
            return self.box(name, content, form)

        outer = {"li": "ul", "tr": "table", "dl": "dl"}.get(form, "div")
        content = self.repeat(count, count, record)
        return content if outer == "div" and self.maybe(0.5) else f"<{outer}>{content}</{outer}>"

    def passages(self, name: str, writer: Writer, most: int) -> Part:
        tag, longest = self.random.choice(["p", "p", "div", "span"]), self.random.randint(1, 4)
        is_boxed = tag == "span" or self.maybe(0.6)

        def passage() -> str:
            text = self.repeat(1, most, lambda: f"<{tag}>{writer.text(1, longest)}</{tag}>")
            return self.box(name, text) if is_boxed else text

        return passage

    def line(self, name: str, content: Part) -> Part:
        tag = self.random.choice(
            ["div", "div", "span", "span", "b", "p", "h4", "h5", "small", "cite"]
        )
        return lambda: self.line_of(tag, name, content())

    def line_of(self, tag: str, name: str, content: str) -> str:
        """Wrap *content* in a *tag*, with the class that this site uses for *name*."""
        attributes = self.box(name, "").partition(">")[0].partition(" ")[2]
        return f"<{tag} {attributes}>{content}</{tag}> "

    def dates(self) -> Part:
        form = self.random.choice(phrases.DATES)
        return lambda: form.format(*(self.random.randint(1, 28) for _ in range(2)))

    def number(self) -> str:
        return str(self.random.randint(0, 300))

    def box_heading(self) -> str:
        tag = self.random.choice(["h2", "h3", "h4", "div"])
        return f"<{tag}>{self.words(1, 3)}</{tag}>" * self.maybe(0.6)

    def wrapped(self, name: str, parts: Sequence[Part]) -> Part:
        return lambda: self.box(name, self.together(parts)())

    def together(self, parts: Sequence[Part]) -> Part:
        return lambda: "".join(part() for part in parts)

    def pick(self, *parts: tuple[float, Part]) -> list[Part]:
        return [part for chance, part in parts if self.maybe(chance)]

    def choose(self, weights: Mapping[Choice, float]) -> Choice:
        return self.random.choices(list(weights), list(weights.values()))[0]

    def either(self, *parts: Part) -> Part:
        return self.random.choice(parts)
