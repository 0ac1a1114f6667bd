"""Times `referee audit` and `referee verify` on the two papers, beside those of another checkout.

    python benchmarks/audit.py ../other [--repeat 3] [--jobs 2] [--only "toeplitz*"]

The checkouts take turns, so that both meet the same load. Each audits its own papers and verifies its own
results, with the packages of this Python. Of several runs, the quickest counts.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

HERE = Path(__file__).resolve().parents[1]


def timed(checkout, *args):
    """The output of a command, its wall time, and the processor time of it and its workers."""
    settings = os.environ | {"PYTHONPATH": str(checkout / "src")}
    before, start = os.times(), time.perf_counter()
    command = [sys.executable, "-P", "-m", "referee", *args]
    run = subprocess.run(command, env=settings, capture_output=True, text=True, check=False)
    wall, after = time.perf_counter() - start, os.times()
    if run.returncode:
        sys.exit(f"`referee {args[0]}` of {checkout} ended with status {run.returncode}:\n{run.stderr}")
    processor = after.children_user + after.children_system - before.children_user - before.children_system
    return run.stdout, (wall, processor)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("other", type=Path, help="the root of the other checkout")
    parser.add_argument("--repeat", type=int, default=1)
    parser.add_argument("--jobs", help="workers; one a core if not given")
    parser.add_argument("--only", help="a glob of the claims to audit")
    args = parser.parse_args()
    checkouts = {"this": HERE, "other": args.other.resolve()}
    if not (checkouts["other"] / "src/referee").is_dir():
        parser.error(f"{args.other} is not a checkout of referee")
    jobs, only = ["--jobs", args.jobs] * bool(args.jobs), ["--only", args.only] * bool(args.only)

    times, verdicts = defaultdict(list), {}
    with TemporaryDirectory() as folder:
        results = Path(folder, "results.json")
        for name, checkout in [*checkouts.items()] * args.repeat:
            output, seconds = timed(checkout, "audit", "--json", *jobs, *only)
            times["audit", name].append(seconds)
            results.write_text(output)
            times["verify", name].append(timed(checkout, "verify", str(results), *jobs)[1])
            verdicts[name] = Counter(claim["verdict"] for claim in json.loads(output)["claims"])

    for name, counts in verdicts.items():
        print(f"{name}: " + ", ".join(f"{count} {verdict}" for verdict, count in sorted(counts.items())))
    print("\n| command | time | this | other | ratio |\n| --- | --- | ---: | ---: | ---: |")
    for command in ("audit", "verify"):
        for column, clock in enumerate(("wall", "processor")):
            this, other = (min(run[column] for run in times[command, name]) for name in checkouts)
            print(f"| `{command}` | {clock} | {this:.1f} s | {other:.1f} s | {this / other:.2f} |")


if __name__ == "__main__":
    main()
