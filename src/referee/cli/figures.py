import json
from pathlib import Path
from typing import Annotated

from typer import Option

from referee.cli import options, streams


def command(
    out: Annotated[Path, Option(metavar="DIR", help="For the pictures.")] = Path("figures"),
    only: Annotated[
        list[str] | None, Option(metavar="NAME", help="1 to 8, lrnn-bounds or tcn-bounds. Repeatable.")
    ] = None,
    seed: Annotated[int, Option(metavar="N", min=0, help="The seed of the random weights.")] = 0,
    as_json: options.Json = False,
) -> None:
    """Redraw the first paper's figures, measure its captions' trends, and plot the bounds that fail."""
    streams.outlive_terminal()
    from threadpoolctl import threadpool_limits

    from referee.audit.folder import built_in
    from referee.language import ClaimError
    from referee.report import figures as report
    from referee.report import outputs, plots
    from referee.report.screen import write

    folder = built_in()
    figures = {**folder.module("numerics.lrnn.figures").FIGURES, **folder.module("numerics.failures").FIGURES}
    if unknown := set(only or ()) - figures.keys():
        raise ClaimError(f"there is no figure `{min(unknown)}`", f"Choose from {', '.join(figures)}.")
    paths = {name: out / f"{'figure-' * name.isdigit()}{name}.png" for name in only or figures}
    outputs.check(paths.values())
    claims, trends, failures = options.load(None), [], outputs.Failures()
    for name, path in paths.items():
        title, panels = figures[name]
        # The matrices are small, and threads would only wait for each other.
        with threadpool_limits(1):
            picture = plots.png(f"Figure {name}. " * name.isdigit() + title, panels(claims, seed))
            failures |= outputs.save([(path, picture)])
            if measure := folder.module("numerics.lrnn.trends").TRENDS.get(name):
                trends.extend(measure(seed))
    files = [str(path) for path in paths.values() if path not in failures]
    if as_json:
        print(json.dumps({"seed": seed, "files": files, "trends": trends}, indent=2))
    else:
        write(report.rows(files, trends))
    options.fail_on(failures)
