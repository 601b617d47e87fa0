"""Write the ``--explain`` report, which is one HTML file with no scripts and nothing to load."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby

from jinja2 import Environment, PackageLoader, StrictUndefined

from scrapy_newsbody.article import FIELDS, Article, Origin
from scrapy_newsbody.commands.output import describe_drop
from scrapy_newsbody.page import tags
from scrapy_newsbody.page.whitespace import clean_line
from scrapy_newsbody.stages.record import Content
from scrapy_newsbody.stages.verdicts import Verdict

_SHOWN_ELSEWHERE = "body markdown html xpath cluster_size is_article confidence drop_reason".split()
METADATA = [name for name in FIELDS if name not in _SHOWN_ELSEWHERE]
MOST_CLUSTERS = 8
# Only this many characters of a script or a style are shown.
LONGEST_SOURCE_CODE = 90

_VERDICTS = {verdict.value: verdict for verdict in Verdict}


@dataclass(frozen=True)
class Line:
    """A line of the page's text, with the stage that kept or removed it."""

    slot: int
    verdict: Verdict
    tag: str
    text: str
    rank: int | None = None
    """The rank of the line's cluster, if that is among those shown."""


def render_report(article: Article, origin: Origin, name: str) -> str:
    """Return the report on an article. *name* stands in for a missing title or URL."""
    extraction, options = origin.extraction, origin.options
    clusters = extraction.clusters.ranked(MOST_CLUSTERS)
    numbered = enumerate(clusters, 1)
    ranks = {block: rank for rank, cluster in numbered for block in cluster.members.tolist()}
    lines = _lines(extraction.page, ranks)
    if extraction.body is not extraction.page:
        lines = _lines(extraction.body, {}) + lines
    environment = Environment(
        loader=PackageLoader("scrapy_newsbody.commands", "."),
        autoescape=True,
        undefined=StrictUndefined,
    )
    return environment.get_template("report.html").render(
        name=name,
        article=article,
        origin=origin,
        drop=describe_drop(article, options.min_cluster_size),
        fields={field: getattr(article, field) for field in METADATA},
        clusters=clusters,
        runs=[list(run) for _, run in groupby(lines, lambda line: line.verdict)],
        stage_counts=Counter(line.verdict.stage for line in lines),
        verdicts=list(Verdict),
        KEPT=Verdict.KEPT,
    )


def _lines(content: Content, ranks: Mapping[int, int]) -> list[Line]:
    """Return all of the text in the order of the page."""
    blocks = content.blocks
    columns = blocks.starts.tolist(), content.verdicts.tolist(), blocks.tags.tolist()
    lines = [
        Line(slot, _VERDICTS[verdict], tags.NAMES[tag], blocks.text(block), ranks.get(block))
        for block, (slot, verdict, tag) in enumerate(zip(*columns, strict=True))
    ]
    return sorted([*lines, *_removed_nodes(content)], key=lambda line: line.slot)


def _removed_nodes(content: Content) -> Iterator[Line]:
    document, verdicts = content.blocks.document, content.blocks.markup.verdicts
    removed = verdicts > 0
    outermost = removed & (document.inherited(removed)[document.opens] == 1)
    for node in outermost.nonzero()[0].tolist():
        element = document.elements[node]
        text = clean_line(" ".join(element.itertext()))
        if element.tag in ("script", "style") and len(text) > LONGEST_SOURCE_CODE:
            text = f"{text[:LONGEST_SOURCE_CODE]}…"
        if text:
            yield Line(int(document.opens[node]), _VERDICTS[verdicts[node]], str(element.tag), text)
