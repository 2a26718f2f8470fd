"""Times `grade` on a class of your own beside a bare nbclient pool, and prints the ratio.

    python benchmarks/own_class.py COURSE CLASS

CLASS has a folder of Python notebooks for each assignment. The pool gets the course's data, but mends no
path, so a notebook that names its author's folders ends early there. Linux only.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from python_class import JOBS, grade, report, stock_pool, use_one_thread


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("course", type=Path)
    parser.add_argument("folder", type=Path, metavar="class")
    arguments = parser.parse_args()
    use_one_thread()
    with tempfile.TemporaryDirectory() as work:
        folder = shutil.copytree(arguments.folder, Path(work, "class"))
        paths = sorted(folder.rglob("*.ipynb"))
        ours, _ = grade(arguments.course, folder, len(paths))
        report(f"grade, {len(paths)} notebooks, cold", ours)
        stock = stock_pool(paths, arguments.course / "reference" / "data")
        report(f"stock nbclient, pool of {JOBS}", stock, f"grade is {stock / ours:.1f}x faster")


if __name__ == "__main__":
    main()
