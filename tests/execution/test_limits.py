import pytest

from grader.execution import scratch
from grader.execution.model import Stop
from grader.execution.runner import Runner

IGNORES_INTERRUPTS = """
while True:
    try:
        while True: pass
    except BaseException: pass
"""
SLEEPERS = "import subprocess, time\nfor _ in range(12): subprocess.Popen(['sleep', '60'])\ntime.sleep(60)"
RECORD = "import json, os; record = json.load(open('../settings.json'))['record']\n"


@pytest.mark.parametrize(
    ("source", "limits", "reason"),
    [
        (IGNORES_INTERRUPTS, {"seconds": 0.3}, "timeout"),
        ("import time; time.sleep(600)", {"seconds": 0.3}, "timeout"),
        ("import os; os.system('while :; do :; done')", {"seconds": 0.3}, "timeout"),
        ("import os; os._exit(0)", {}, "died"),
        ("import ctypes; ctypes.string_at(0)", {}, "died"),
        ("bytearray(2**36)", {}, "memory_limit"),
        ("import time; held = b'x' * 120 * 2**20; time.sleep(60)", {"memory_mb": 60}, "memory_limit"),
        ("held = []\nwhile True: held.append(b'x' * 2**20)", {"memory_mb": 60}, "memory_limit"),
        ("f = open('big', 'wb')\nwhile True: f.write(bytes(2**20))", {"disk_mb": 4}, "disk_limit"),
        ("for n in range(10**5): open(str(n), 'w').close()", {"disk_mb": 1}, "disk_limit"),
        (
            "import tempfile, time; held = [tempfile.TemporaryFile() for _ in range(8)]\n"
            "for f in held: f.write(bytes(2**20))\ntime.sleep(60)",
            {"disk_mb": 4},
            "disk_limit",
        ),
        (SLEEPERS, {"processes": 8}, "process_limit"),
    ],
)
def test_a_limit_ends_the_run_and_keeps_the_work_before_it(run, shown, source, limits, reason):
    result = run("print('before')", source, "print('after')", **limits)
    assert result.stops == (Stop(reason, 2),)
    assert (list(result.cells), shown(result)) == ([1, 2], "before")


@pytest.mark.parametrize(
    "source",
    ["for n in range(10**5): print(n * 1000)", "print('123456\\n' * 10**7)", "'x' * 10**6"],
)
def test_output_is_cut_and_later_results_still_show(run, shown, source):
    result = run(source, "print('result')", "1 / 0", output_mb=0.1)
    assert result.stops == (Stop("output_limit", 1),)
    assert len(shown(result)) <= 0.1 * 2**20
    assert all(len(line) >= 6 for line in shown(result).splitlines()[-1:])
    assert (shown(result, 2), result.cells[3].error.name) == ("result", "ZeroDivisionError")


def test_no_line_is_lost_when_each_is_flushed(run, shown):
    assert shown(run("for n in range(1500): print(n, flush=True)")).split() == list(map(str, range(1500)))


def test_waiting_for_a_core_is_not_counted(job, shown):
    """Rivals in the kernel's own session and on its core leave it a sixth of the clock."""
    source = """
import os, subprocess, time
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
for _ in range(5): subprocess.Popen(["timeout", "1.5", "sh", "-c", "while :; do :; done"])
start = time.process_time()
while time.process_time() < start + 0.2: pass
"""
    with Runner(confine=False) as runner:  # `timeout` leaves the process group, so it is not the student's
        result = runner.run(job(source, seconds=0.6))
    assert (result.stops, shown(result)) == ((), "")


def test_a_huge_record_is_cut(run, monkeypatch):
    monkeypatch.setattr(scratch, "RECORD_BYTES", 1000)
    record = run(RECORD + "open(record, 'a').write('{}\\n' * 10**5)").record
    assert len(record) < 1010
    assert record.endswith(b"\n{")


def test_a_record_swapped_for_a_link_is_not_followed(run, tmp_path):
    (tmp_path / "marks").write_text("secret")
    result = run(RECORD + f"os.remove(record); os.symlink({str(tmp_path / 'marks')!r}, record)")
    assert result.cells[1].error is None
    assert b"secret" not in result.record


def test_a_malformed_message_harms_only_its_own_run(run, shown):
    send = "k = get_ipython().kernel; k.session.send(k.iopub_socket, 'stream', {'text': 7}, k.get_parent())"
    assert run(send).stops == (Stop("died", 1),)
    assert shown(run("1")) == "1"
