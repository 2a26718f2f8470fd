"""How much longer the desk takes to load and to save with 1,000 students than with 30.

    python benchmarks/desk.py

Both desks run at once, as `grade review`, and take their requests in turn. Exits with 1 past the limit.
"""

import html
import json
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import grader
from grader.feedback.paths import work_path
from grader.feedback.publish import republish
from grader.files import BUNDLED_COURSE
from grader.gradebook.book import Gradebook
from grader.intake.model import Student

SIZES = (30, 1000)
ROUNDS = 25
LIMIT = 1.5


def build_class(out: Path, size: int) -> None:
    """The example class's results, repeated under other names."""
    examples = grader.grade(BUNDLED_COURSE / "submissions/regression", out=out, run=False, jobs=1)
    results = []
    for number in range(size - len(examples)):
        example, name = examples[number % len(examples)], f"contoh-{number}"
        results.append(replace(example, source=name, student=Student(name, name), content_hash=name))
        shutil.copy(out / work_path(example), out / work_path(results[-1]))
    with Gradebook(out) as book:
        book.store(results)
    republish(out)


@contextmanager
def serving(out: Path) -> Iterator[str]:
    command = [sys.executable, "-m", "grader", "review", str(out), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[-1]
        finally:
            server.terminate()


def ask(address: str, body: object = None) -> str:
    data = None if body is None else json.dumps(body).encode()
    request = Request(address, data, {"Origin": f"http://{urlsplit(address).netloc}"})
    with build_opener(ProxyHandler({})).open(request) as answer:
        return answer.read().decode()


def one_round(address: str) -> dict[str, float]:
    """A save is timed until the next card has arrived."""
    started = time.perf_counter()
    page = ask(f"{address}?assignment=regression&queue=check:discussion")
    loaded = time.perf_counter()
    spot = html.unescape(re.search(r'data-address="(.*?)"', page)[1])
    subject = json.loads(re.search(r"id=\"decision\" data-subject='(.*?)'", page)[1])
    ask(f"{address}marks{spot}", [subject | {"points": "7"}])
    ask(f"{address}view{spot}&onward")
    return {"load": loaded - started, "save": time.perf_counter() - loaded}


def main() -> int:
    seconds = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        for size in SIZES:
            build_class(Path(folder, str(size)), size)
        addresses = {size: stack.enter_context(serving(Path(folder, str(size)))) for size in SIZES}
        for _ in range(ROUNDS):
            for size, address in addresses.items():
                for name, taken in one_round(address).items():
                    seconds[name, size].append(taken)
                time.sleep(0.2)  # the student's page is rewritten meanwhile, as it is while a person reads
    ratios = []
    for name in "load", "save":
        small, large = (statistics.median(seconds[name, size]) for size in SIZES)
        ratios.append(large / small)
        print(f"{name}: {small * 1000:.0f} ms, {large * 1000:.0f} ms, {ratios[-1]:.2f} times")
    return int(max(ratios) > LIMIT)


if __name__ == "__main__":
    sys.exit(main())
