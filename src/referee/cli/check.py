from typing import Annotated

from typer import Argument, Context, Option

from referee.cli import options


def command(
    context: Context,
    statement: Annotated[str, Argument(metavar="STATEMENT", help='As in "tr(A*B) >= 0".')],
    let: options.Let = None,
    assume: options.Assume = None,
    where: options.Where = None,
    at: Annotated[
        list[str] | None, Option(metavar="POINT", help='A point to check first: "x = 1/2, A = [[2]]".')
    ] = None,
    step: Annotated[
        list[str] | None, Option(metavar="TEXT", help="A step of its derivation. Repeatable.")
    ] = None,
    trials: options.Trials = None,
    budget: options.Budget = None,
    seed: options.Seed = 0,
    seeds: options.Seeds = 1,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    no_proof: options.NoProof = False,
    no_search: options.NoSearch = False,
    fresh: options.Fresh = False,
    json: options.Json = False,
) -> None:
    """Prove a statement, or refute it with a certified counterexample.

    Exits 0 if it is proved or survives, 1 if not, and 2 for bad input.
    """
    options.start_workers(0 if cluster else 1)
    import referee
    from referee.audit.witness_text import typed_points

    claim = referee.claim(
        statement.strip(),
        let=let or (),
        assume=assume or (),
        where=where or (),
        steps=step or (),
        at=typed_points(at or ()),
    )
    results = options.run(claim, context.params)
    options.print_results(results, json)
    raise options.status(results)
