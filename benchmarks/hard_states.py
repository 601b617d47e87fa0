"""Pages whose script state is huge, deep or circular."""

import json
from collections.abc import Iterator
from typing import NamedTuple

MB = 1_000_000
TITLE = "Harbour wall to be rebuilt by spring"
FIRST = "The council voted on Tuesday to have the harbour wall rebuilt by spring."
LAST = "A public meeting about lorry traffic on the quay will be held next month."
FILLER = "Engineers say that stage {} of the work on the wall will take several weeks."
BODY = "".join(f"<p>{text}</p>" for text in (FIRST, *map(FILLER.format, range(8)), LAST))
STORY = {"title": TITLE, "body": BODY}


class HardState(NamedTuple):
    name: str
    html: str
    markers: tuple[str, ...] = (FIRST, LAST)
    """Sentences of the story, or none where it lies past a limit."""


def hard_states() -> Iterator[HardState]:
    yield from large_states()
    yield from deep_states()
    yield from circular_states()


def _shell(*scripts: str) -> str:
    tags = "".join(f"<script>{script}</script>" for script in scripts)
    return (
        f'<html><head><title>{TITLE}</title></head><body><div id="app"></div>{tags}</body></html>'
    )


def _assigned(state: object) -> str:
    return f"window.STATE = {json.dumps(state)};"


def _beside_story(junk: str) -> str:
    return _shell(f'window.STATE = {{"junk": {junk}, "story": {json.dumps(STORY)}}};')


def _streamed(rows: str) -> str:
    return f"self.__next_f.push({json.dumps([1, rows])})"


def large_states() -> Iterator[HardState]:
    others = [
        {"title": f"Another story, number {n}", "url": f"/news/{n}", "body": FILLER.format(n) * 5}
        for n in range(22_000)
    ]
    yield HardState("state-10mb-of-stories", _shell(_assigned({"all": others, "story": STORY})))
    yield HardState("state-10mb-of-objects", _beside_story(json.dumps([{"a": 1}] * MB)))
    yield HardState("state-10mb-of-arrays", _beside_story(f"[{'[[1]],' * (10 * MB // 6)}0]"), ())
    nodes = [{"type": "paragraph", "text": FILLER.format(n)} for n in range(90_000)]
    yield HardState("state-10mb-of-nodes", _shell(_assigned({"title": TITLE, "body": nodes})), ())
    middle = "".join(f"<p>{FILLER.format(n)}</p>" for n in range(115_000))
    story = {"title": TITLE, "body": f"<p>{FIRST}</p>{middle}<p>{LAST}</p>"}
    yield HardState("state-10mb-body", _shell(_assigned(story)))
    anchors = [{"title": TITLE, "text": FILLER.format(n) * 3} for n in range(35_000)]
    yield HardState("state-10mb-of-anchors", _shell(_assigned(anchors)), ())
    rows = "".join(f"{n:x}:[{n}]\n" for n in range(1, 700_000))
    yield HardState("state-10mb-of-rows", _shell(_streamed(f"0:{json.dumps(STORY)}\n{rows}")))
    literal = f"window.STATE = {{title: '{TITLE}', body: '{BODY}', junk: [%s]}}"
    yield HardState("state-10mb-of-javascript", _shell(literal % ("{a:1}," * (10 * MB // 6))), ())
    yield HardState("state-dense-javascript", _shell(literal % ("-a*b," * 148_000)))
    yield HardState("state-broken-javascript", _shell(f"'{TITLE}'" + "{(a/'<[`${" * 39_000), ())
    yield HardState("state-no-javascript", _shell(f"'{TITLE}'" + " }!" * 249_000), ())
    yield HardState("state-unclosed-comments", _shell(f"'{TITLE}'" + "/* / " * 149_000), ())
    yield HardState("state-only-operators", _shell(f"'{TITLE}'" + "!>" * 374_000), ())
    scripts = [f"var a{n} = {{title: '{TITLE}', b: '{'x' * 300}'}}" for n in range(27_000)]
    yield HardState("state-10mb-of-scripts", _shell(_assigned(STORY), *scripts))
    chain = [{"next": n + 1, "title": 300_000} for n in range(300_000)]
    yield HardState("state-10mb-of-references", _shell(json.dumps([*chain, TITLE])), ())
    markdown = {"title": TITLE, "body": f"## {FIRST} " + "[a **b ![c _d " * 3500}
    yield HardState("state-broken-markdown", _shell(_assigned(markdown)), ())


def deep_states() -> Iterator[HardState]:
    deep = "[" * 400_000 + "]" * 400_000
    yield HardState(
        "state-deep-json", _shell(f"var deep = {deep}, a = '{TITLE}'", _assigned(STORY))
    )
    literal = "{a:" * 200_000 + f"'{TITLE}'" + "}" * 200_000
    yield HardState("state-deep-javascript", _shell(f"var deep = {literal}", _assigned(STORY)))


def circular_states() -> Iterator[HardState]:
    members = [{"story": 1}, {"title": 2, "body": 3, "page": 0}, TITLE, [4, 3, 1, 0], BODY]
    yield HardState("state-circular-nuxt", _shell(json.dumps(members)))
    rows = f'0:{json.dumps(STORY | {"self": "$1"})}\n1:["$2"]\n2:{{"children":"$1"}}\n'
    yield HardState("state-circular-flight", _shell(_streamed(rows)))
    cache = {"a": STORY | {"next": {"__ref": "b"}}, "b": {"next": {"__ref": "a"}}}
    yield HardState("state-circular-apollo", _shell(_assigned(cache)))
    # Each array holds the next one twice, so the body has 2 ** 100 paths to its text.
    doubling = [[n + 1, n + 1] for n in range(2, 102)]
    members = [{"title": 1, "body": 2}, TITLE, *doubling, BODY]
    yield HardState("state-doubling-references", _shell(json.dumps(members)))
