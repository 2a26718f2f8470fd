"""Times `grade` on a Dask cluster beside a local run, and checks that the results are equal.

    python benchmarks/cluster.py [--size 100] [--scheduler ADDRESS]

Without an address it starts two workers on this machine, which shows what the cluster itself costs.
"""

import argparse
import compileall
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from distributed import LocalCluster
from python_class import EXAMPLES, GRADE, JOBS, build_class, report, timed

from grader.execution.environment import PACKAGE


@contextmanager
def workers_here() -> Iterator[str]:
    with LocalCluster(
        n_workers=JOBS,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    ) as cluster:
        yield cluster.scheduler_address


def compare(size: int, address: str, work: Path) -> None:
    examples = [path for path in sorted(EXAMPLES.glob("*/*.ipynb")) if path.parent.name != "gbm"]
    build_class(work / "class", examples, size)

    def grade(name: str, *options: str) -> None:
        command = [GRADE, "class", "--jobs", str(JOBS), *options]
        seconds = timed(lambda: subprocess.run(command, cwd=work, check=True, stdout=subprocess.DEVNULL))
        report(name, seconds, f"{60 * size / seconds:.0f} notebooks a minute")

    grade(f"local, {size} notebooks", "--out", "local")
    grade("on the cluster", "--out", "cluster", "--scheduler", address)
    if (work / "local/results.json").read_bytes() != (work / "cluster/results.json").read_bytes():
        sys.exit("The cluster's results differ from the local ones.")
    grade("stored: the part that stays local", "--out", "cluster", "--scheduler", address)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--size", type=int, default=100)
    parser.add_argument("--scheduler", metavar="ADDRESS")
    arguments = parser.parse_args()
    compileall.compile_dir(PACKAGE, quiet=1)
    cluster = nullcontext(arguments.scheduler) if arguments.scheduler else workers_here()
    with tempfile.TemporaryDirectory() as work, cluster as address:
        compare(arguments.size, address, Path(work))


if __name__ == "__main__":
    main()
