"""Judge a visit that has ended: compare what became of the site's stories with its own past."""

from collections import Counter, defaultdict
from datetime import UTC, datetime
from statistics import median

from scrapy_newsbody.daily import clock
from scrapy_newsbody.daily.failures import ORDINARY_REASONS, describe, problems_of
from scrapy_newsbody.daily.report.history import HISTORY_DAYS, add_visit, shortfall
from scrapy_newsbody.daily.story import Reason, State, StoryRow
from scrapy_newsbody.daily.visit import Visit
from scrapy_newsbody.plugin.sites.health import MANY
from scrapy_newsbody.plugin.sites.problems import Problem
from scrapy_newsbody.selection import Period

FEWEST_UNLISTED = 2
"""A home page is often one story ahead of the lists."""
FEWEST_EMPTY_PAGES = 3
CHANCE = 0.0011
"""Pages without an article are a problem once the site's past makes so many this unlikely."""
RUNS_BEHIND = 3
USUAL_SIZES, LATEST_SIZES = 200, 6
SHRINKAGE = 4

_PAGE_PROBLEMS = {Problem.PAYWALLED, Problem.SAME_BODY, Problem.SELECTOR_MISSED}
_USERS_FILTERS = (Reason.TOO_OLD, Reason.TOO_NEW, Reason.KEYWORDS, Reason.DENIED)


def conclude(visit: Visit) -> None:
    """Add the problems that the visit's stories show, and the visit to the site's record."""
    record, scope = visit.record, visit.scope
    is_whole = visit.is_surveyed and not visit.problems.keys() - {Problem.MOVED} - scope.ignored
    rows = [visit.rows[address] for address in visit.counted - visit.of_other_sites]
    tried = [row for row in rows if visit.was_tried(row)]
    good = sum(row.state in (State.DELIVERED, State.FILTERED) for row in tried)
    found = sum(change == "new" for change in visit.delivered.values())
    found += sum(row.reason == Reason.KEYWORDS and not row.version for row in tried)
    record.has_stories |= bool(visit.counts["old_entries"] or visit.of_other_sites) or any(
        row.version or row.reason in _USERS_FILTERS for row in rows
    )

    _check_rows(visit)
    _check_failures(visit, rows, good)
    _check_lists(visit)
    _check_domain(visit, rows)
    _check_sizes(visit)
    _check_pages(visit)
    _check_end(visit)
    # A backfill or a repeat says nothing of the site's daily yield.
    is_daily = visit.is_surveyed and not scope.period.until and scope.arguments.redo != visit.name
    if found or good:
        record.last_story = clock.now()
    if is_daily:
        was_collapsed = Problem.YIELD_COLLAPSED in record.last_problems
        add_visit(record.history, visit.started, found, len(visit.delivered), [])
        _check_yield(visit, is_still_silent=was_collapsed and not found)
        record.history[-1].problems.extend(visit.problems)
        record.was_quiet = not found and not visit.problems.keys() - _PAGE_PROBLEMS
        if is_whole:
            record.reached = visit.started


def _check_rows(visit: Visit) -> None:
    for start in visit.scope.site.starts:
        if start.fault:
            visit.add_problem(Problem.BAD_ROW, start.fault, start.url)


def _check_failures(visit: Visit, rows: list[StoryRow], good: int) -> None:
    """Report the stories that have failed since the site last gave one, if most of them have."""
    record = visit.record
    failing: defaultdict[Problem, list[StoryRow]] = defaultdict(list)
    for row in rows:
        is_recent = row.trying_since > record.last_story or not row.tries
        if is_recent and row.state not in (State.DELIVERED, State.FILTERED):
            for problem in problems_of(row.reason):
                failing[problem].append(row)
    # A new site is expected to list one video or the like among ten stories.
    pages = record.pages_with_story + record.pages_without_story
    usual_share = (record.pages_without_story + 1) / (pages + 10)
    for problem, failed in failing.items():
        [(reason, _)], count = Counter(row.reason for row in failed).most_common(1), len(failed)
        if reason in ORDINARY_REASONS:
            is_problem = count >= max(FEWEST_EMPTY_PAGES, 4 * good) and usual_share**count < CHANCE
            record.pages_without_story += count if good else 0
        else:
            is_problem = count >= max(good, 2 if good or record.last_story else 1)
        if is_problem or problem is Problem.RATE_LIMITED:
            sentence = (
                f"{count} of {count + good} stories could not be fetched ({describe(reason)})"
            )
            visit.add_problem(problem, sentence, min(row.url for row in failed))
    record.pages_with_story += good


def _check_lists(visit: Visit) -> None:
    """Report lists that have stopped while the start pages go on."""
    lists = [one for one in visit.read_lists.values() if one.is_list]
    last_news = max((one.gave_stories for one in lists), default=0)
    if not 0 < last_news < visit.started:
        return
    newest = max(filter(None, (one.newest for one in lists)), default=None)
    since = Period(
        datetime.fromisoformat(newest) if newest else datetime.fromtimestamp(last_news, UTC)
    )
    shown = [visit.rows[address] for address in visit.shown if address in visit.rows]
    ahead = [
        row
        for row in shown
        if row.version and not row.is_in_list and row.fetched > last_news
        if not since.is_before(row.published)
    ]
    # A list that a cache holds back for an hour still has some of the stories that are shown.
    has_stopped = clock.age(last_news) > clock.DAILY or not any(row.is_in_list for row in shown)
    if has_stopped and len(ahead) >= FEWEST_UNLISTED:
        sentence = f"Its lists have nothing new, but its pages have {len(ahead)} newer stories"
        visit.add_problem(Problem.LIST_STOPPED, sentence, ahead[0].url)


def _check_domain(visit: Visit, rows: list[StoryRow]) -> None:
    """Any home page has headlines that lead elsewhere, so they count only if it has no others."""
    counted = [row for row in rows if row.is_in_list] or rows
    away = [row.url for row in counted if row.reason == Reason.OFF_SITE]
    is_most = 2 * len(away) > len(counted) and counted[0].is_in_list
    if is_most or len(away) == len(counted) >= FEWEST_EMPTY_PAGES:
        visit.add_problem(
            Problem.MOVED, f"{len(away)} of its stories are on another domain", min(away)
        )


def _check_sizes(visit: Visit) -> None:
    """Report bodies that are far shorter than even the site's short ones used to be."""
    record = visit.record
    sizes = record.usual_sizes + record.short_sizes + visit.sizes
    count = max(LATEST_SIZES, len(visit.sizes))
    earlier = sizes[:-count][: len(record.usual_sizes)]
    latest, usual = sorted(sizes[-count:]), sorted(earlier)
    has_shrunk = (
        len(usual) >= LATEST_SIZES
        and SHRINKAGE * median(latest) < median(usual)
        and latest[len(latest) * 3 // 4] < usual[len(usual) // 10]
    )
    if not has_shrunk:
        record.usual_sizes, record.short_sizes = sizes[-USUAL_SIZES:], []
        return
    sentence = f"Its bodies have a size of {median(latest):.0f}, where {median(usual):.0f} is usual"
    urls = (visit.rows[address].url for address in visit.delivered)
    visit.add_problem(Problem.SHORT_BODIES, sentence, next(urls, visit.scope.site.url))
    # Short bodies become the usual ones once they have been reported for a month.
    days = sum(Problem.SHORT_BODIES in day.problems for day in record.history)
    record.usual_sizes = earlier if days < HISTORY_DAYS else []
    record.short_sizes = sizes[-LATEST_SIZES:]


def _check_pages(visit: Visit) -> None:
    """Report the site health of the stories' pages. A visit with too few keeps the last verdict."""
    record, hosts = visit.record, visit.health.report().values()
    for host in hosts:
        for problem in _PAGE_PROBLEMS.intersection(host["problems"]):
            visit.add_problem(
                Problem(problem), host["problems"][problem], host["samples"][problem][0]
            )
    pages, paywalled = (sum(host[name] for host in hosts) for name in ("kept", "paywalled"))
    record.paywalled_in_a_row = (record.paywalled_in_a_row + paywalled) * (paywalled >= pages)
    if paywalled and record.paywalled_in_a_row >= MANY:
        sentence = f"Its last {record.paywalled_in_a_row} stories are paywalled"
        visit.add_problem(Problem.PAYWALLED, sentence, visit.scope.site.url)
    for name, (sentence, url) in record.page_problems.items():
        if not pages or (pages < MANY and any(host.get(name) for host in hosts)):
            visit.add_problem(Problem(name), sentence, url)
    record.page_problems = {
        one: visit.problems[one] for one in visit.problems if one in _PAGE_PROBLEMS
    }


def _check_end(visit: Visit) -> None:
    url = visit.scope.site.url
    if visit.is_interrupted and visit.scope.site.is_listed:
        visit.add_problem(Problem.CUT_SHORT, "The run ended before the site was done", url)
    elif visit.is_out_of_time and visit.behind + 1 >= RUNS_BEHIND:
        visit.add_problem(Problem.CUT_SHORT, behind_sentence(visit.behind + 1), url)


def behind_sentence(runs: int) -> str:
    return f"{runs} runs in a row reached their time limit before the site was done"


def _check_yield(visit: Visit, *, is_still_silent: bool) -> None:
    record, url = visit.record, visit.scope.site.url
    # Another problem explains the missing stories, unless the user ignores it.
    if visit.problems.keys() - visit.scope.ignored - _PAGE_PROBLEMS or visit.is_out_of_time:
        return
    if not record.has_stories and not record.last_story:
        reasons = Counter(describe(visit.rows[address].reason) for address in visit.counted)
        causes = "".join(f" ({reason})" for reason, _ in reasons.most_common(1))
        visit.add_problem(Problem.NOTHING_FOUND, f"It has never given a story{causes}", url)
    elif counts := shortfall(record.history, clock.age(record.last_story)):
        sentence = f"It gave {counts[0]} stories, where its past would give {counts[1]:.0f}"
        visit.add_problem(Problem.YIELD_COLLAPSED, sentence, url)
    elif is_still_silent:
        sentence = f"It has given no story since {clock.iso(record.last_story)[:10]}"
        visit.add_problem(Problem.YIELD_COLLAPSED, sentence, url)
