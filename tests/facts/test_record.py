from grader.facts.events import GapEvent
from grader.facts.record import MOST_LINES, read_record

GAP = b'{"event": "gap", "cell": 1, "missed": "plots", "reason": ""}\n'


def test_a_record_is_read_up_to_its_last_allowed_line():
    whole, cut = read_record(GAP * MOST_LINES), read_record(GAP * (MOST_LINES + 1))
    assert len(whole.of(GapEvent)) == len(cut.of(GapEvent)) == MOST_LINES
    assert (whole.missed("models"), cut.missed("models")) == (False, True)


def test_a_broken_line_costs_only_itself():
    record = read_record(GAP + b"{\n" + GAP)
    assert record.damaged and len(record.of(GapEvent)) == 2
