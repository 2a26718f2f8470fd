"""What libraries report by themselves: statistical tests, and the summaries of models."""

from typing import Literal

from grader.facts.events import InCell


class SummaryEvent(InCell):
    event: Literal["summary"]
