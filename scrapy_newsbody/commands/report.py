"""Write the ``--explain`` report, which is one HTML file with no scripts and nothing to load."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from html import escape
from importlib.resources import files
from itertools import groupby
from string import Template

from scrapy_newsbody.article import FIELDS, Article, Origin
from scrapy_newsbody.commands.output import describe_drop
from scrapy_newsbody.page import tags
from scrapy_newsbody.page.whitespace import clean_line
from scrapy_newsbody.stages.clusters.pruning import Cluster
from scrapy_newsbody.stages.record import Content, Extraction
from scrapy_newsbody.stages.verdicts import Verdict

_SHOWN_ELSEWHERE = "body markdown html xpath cluster_size is_article confidence drop_reason".split()
METADATA = [name for name in FIELDS if name not in _SHOWN_ELSEWHERE]
MOST_CLUSTERS = 8
# A longer run of removed lines is folded after this many.
LONGEST_OPEN_RUN = 4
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
    block: int | None = None
    """It is None for what was removed before the text was grouped into blocks."""


def render_report(article: Article, origin: Origin, name: str) -> str:
    """Return the report on an article. *name* stands in for a missing title or URL."""
    extraction, threshold = origin.extraction, origin.options.min_cluster_size
    clusters = extraction.clusters.ranked(MOST_CLUSTERS)
    scale = max(1, threshold, article.cluster_size, *(cluster.size for cluster in clusters))
    lines = _lines(extraction.page)
    if extraction.body is not extraction.page:
        lines[:0] = (replace(line, block=None) for line in _lines(extraction.body))
    texts = {
        "title": article.title or name,
        "source": extraction.url or name,
        "language": article.language or "",
        "outcome": "article" if article.is_article else "no-article",
        "decision": "Article" if article.is_article else "No article",
        "reason": _reason(article, threshold),
        "confidence": "unknown" if article.confidence is None else f"{article.confidence:.2f}",
        "size": f"{article.cluster_size:,}",
        "threshold_at": f"{threshold / scale:.1%}",
        "size_at": f"{article.cluster_size / scale:.1%}",
        "xpath": article.xpath,
        "method": _method(origin),
    }
    template = Template(files(__package__).joinpath("report.html").read_text("utf-8"))
    return template.substitute(
        {key: escape(text) for key, text in texts.items()},
        stages="\n".join(_stages(lines)),
        clusters="\n".join(_clusters(extraction, clusters, scale)) or "<li>None</li>",
        fields="\n".join(_fields(article, origin)),
        text=_text(lines, _ranks(clusters)),
    )


def _lines(content: Content) -> list[Line]:
    """Return all of the text in the order of the page."""
    return sorted([*_blocks(content), *_removed_nodes(content)], key=lambda line: line.slot)


def _blocks(content: Content) -> Iterator[Line]:
    blocks = content.blocks
    columns = blocks.starts.tolist(), content.verdicts.tolist(), blocks.tags.tolist()
    for block, (slot, verdict, tag) in enumerate(zip(*columns, strict=True)):
        yield Line(slot, _VERDICTS[verdict], tags.NAMES[tag], blocks.text(block), block)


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


def _reason(article: Article, threshold: int) -> str:
    if article.is_article:
        return f"Its size, {article.cluster_size:,}, reaches the threshold of {threshold:,}."
    return f"{describe_drop(article, threshold)}."


def _fields(article: Article, origin: Origin) -> Iterator[str]:
    """Yield each field that has a value, with its source, and then the names of the others."""
    missing = []
    for name in METADATA:
        value = getattr(article, name)
        if value in (None, []):
            missing.append(name)
            continue
        entries = value if isinstance(value, list) else [value]
        shown = ", ".join(one["url"] if isinstance(one, dict) else str(one) for one in entries)
        source = origin.found(name).source or ""
        yield (
            f"<dt><code>{name}</code> <small>{escape(source)}</small></dt>"
            f'<dd dir="auto">{escape(shown)}</dd>'
        )
    if missing:
        yield f"<dt><small>Not found</small></dt><dd><code>{', '.join(missing)}</code></dd>"


def _text(lines: list[Line], ranks: Mapping[int, int]) -> str:
    """Return the page's text, with all before the body folded, so that the body is seen first."""
    sections = list(_runs(lines, ranks))
    verdicts = [verdict for verdict, _ in groupby(line.verdict for line in lines)]
    if Verdict.KEPT in verdicts and (first := verdicts.index(Verdict.KEPT)):
        summary = '<details id="before"><summary lang="en">Text before the body</summary>'
        sections = [summary, *sections[:first], "</details>", *sections[first:]]
    return "\n".join(sections) or "<p>The page has no text.</p>"


def _method(origin: Origin) -> str:
    extraction, options = origin.extraction, origin.options
    if extraction.body is not extraction.page:
        return "text that the page holds but does not show"
    if options.content_selector and not extraction.selector_missed:
        return f"content_selector “{options.content_selector}”"
    method = f"the four stages and refiner “{options.refiner}”"
    if extraction.selector_missed:
        return f"{method}; content_selector “{options.content_selector}” matched no text"
    return method


def _ranks(clusters: list[Cluster]) -> dict[int, int]:
    numbered = enumerate(clusters, 1)
    return {block: rank for rank, cluster in numbered for block in cluster.members.tolist()}


def _class(stage: str) -> str:
    return stage.split()[0]


def _stages(lines: list[Line]) -> Iterator[str]:
    counts = Counter(line.verdict.stage for line in lines)
    for stage in dict.fromkeys(verdict.stage for verdict in Verdict):
        if counts[stage]:
            yield (
                f'<label class="{_class(stage)}"><input type="checkbox" checked> '
                f"{stage.capitalize()} <small>{counts[stage]:,}</small></label>"
            )


def _clusters(extraction: Extraction, clusters: list[Cluster], scale: int) -> Iterator[str]:
    for rank, cluster in enumerate(clusters, 1):
        kept = int((extraction.page.verdicts[cluster.members] == Verdict.KEPT).sum())
        yield (
            f'<li class="{"body" if kept else "cluster"}">'
            f'<p><a class="rank" href="#cluster-{rank}">{rank}</a> <b>{cluster.size:,}</b> '
            f"<small>{kept:,} of {len(cluster.members):,} lines kept</small> "
            f'<code title="MD5 of the path: {cluster.name}">{cluster.name[:8]}</code></p>'
            f'<div class="bar"><i style="width: {cluster.size / scale:.1%}"></i></div>'
            f"<code>{escape(cluster.path)}</code></li>"
        )


def _runs(lines: list[Line], ranks: Mapping[int, int]) -> Iterator[str]:
    """Yield a section for each run of lines that have the same verdict."""
    anchored: set[int] = set()

    def row(line: Line) -> str:
        badge = ""
        if line.block is not None and (rank := ranks.get(line.block)):
            anchor = "" if rank in anchored else f' id="cluster-{rank}"'
            anchored.add(rank)
            badge = f'<span class="rank"{anchor}>{rank}</span>'
        kind = ' class="code"' if line.tag in ("pre", "script", "style") else ""
        return (
            f'<div class="line"><code>{escape(line.tag)}</code>'
            f'<p dir="auto"{kind}>{escape(line.text)}</p>{badge}</div>'
        )

    for verdict, run in groupby(lines, lambda line: line.verdict):
        rows = list(map(row, run))
        if verdict != Verdict.KEPT and len(rows) > LONGEST_OPEN_RUN + 1:
            summary = f"<details><summary>{len(rows) - LONGEST_OPEN_RUN:,} more lines</summary>"
            rows = [*rows[:LONGEST_OPEN_RUN], summary, *rows[LONGEST_OPEN_RUN:], "</details>"]
        yield (
            f'<section class="{_class(verdict.stage)}"><h3 lang="en">{verdict.stage.capitalize()} '
            f"<small>{escape(verdict.reason)}</small></h3><div>{''.join(rows)}</div></section>"
        )
