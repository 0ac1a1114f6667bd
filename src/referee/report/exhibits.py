"""What a report computes beyond the results: each refutation's snippet and plot.

A statement is read with referee's own words alone, so no audit's code is loaded. The work is done in
workers, since a results file may hold a witness that takes hours to evaluate.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from referee.audit.result import Point, Result, Results
from referee.language import Claim, Statement, read_claim
from referee.report.nearby import Sweep, sweep_for
from referee.report.snippets import Snippet, snippet_for
from referee.runner.options import Options
from referee.runner.scheduler import local_threads
from referee.runner.worker import SILENCE_SECONDS, Failed, OutOfTime, Pool
from referee.vocabulary import standard

SECONDS = 20
"""Of processor time, for a snippet and again for a plot."""


@dataclass(frozen=True)
class Exhibit:
    snippet: Snippet = Snippet(remark="It could not be worked out from these results.")  # noqa: RUF009
    sweep: Sweep | None = None


def exhibits_of(results: Results, with_plots: bool) -> dict[str, Exhibit]:
    refuted = [result for result in results.claims if result.refutation]
    with local_threads(Options().workers) as (threads, pool):
        found = threads.map(partial(_in_a_worker, pool, with_plots), refuted)
        return {result.id: exhibit for result, exhibit in zip(refuted, found, strict=True)}


def _in_a_worker(pool: Pool, with_plots: bool, result: Result) -> Exhibit:
    if result.own_words:
        return Exhibit(Snippet(remark="The claim uses its audit's own words, which a report does not load."))
    # Each part is a task of its own, so that one that fails does not cost the other.
    makers, parts = {"snippet": snippet_for} | ({"sweep": sweep_for} if with_plots else {}), {}
    for name, make in makers.items():
        task = partial(_making, make, result.statement, result.refutation)
        with pool.worker() as worker, suppress(Failed, OutOfTime):
            [parts[name]] = worker.run(task, patience=SECONDS / SILENCE_SECONDS)
    return Exhibit(**parts)


def _making(
    make: Callable[[Claim, Any], object], statement: Statement, point: Point | None
) -> Iterator[object]:
    yield None
    yield make(read_claim(statement, standard().lexicon, is_echo=True), point)
