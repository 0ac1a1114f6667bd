"""The verdicts on claims whose truth is known, as a user gets them from `referee audit`.

    python benchmarks/verdicts.py [--budget SECONDS] [--jobs N] FILE ...

`NAME.key.json` beside `NAME.toml` says which claims are false. With no key, all are true.
"""

import argparse
import json
import sys
from collections import Counter
from pathlib import Path

import referee

VERDICTS = ("proved", "survived", "undecided", "refuted", "error")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--budget", type=float)
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    print(f"| claims | count | {' | '.join(VERDICTS)} |\n" + "| --- " * 7 + "|")
    for path in options.files:
        key = path.with_suffix(".key.json")
        false = (
            {id for id, entry in json.loads(key.read_text()).items() if not entry["true"]}
            if key.exists()
            else set()
        )
        audit = referee.load(path)
        results = audit.run(budget=options.budget, jobs=options.jobs)
        for name, best, ids in (
            ("true", "proved", [id for id in audit if id not in false]),
            ("false", "refuted", sorted(false)),
        ):
            print(
                *(f"{id}: {results[id].verdict}" for id in ids if results[id].verdict != best),
                sep="\n",
                file=sys.stderr,
            )
            if counts := Counter(results[id].verdict for id in ids):
                cells = (f"`{path.name}`, {name}", len(ids), *(counts[verdict] for verdict in VERDICTS))
                print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
