import io
import json
import zipfile

import pytest

from grader.intake.collect import collect
from grader.language import LANGUAGES, Translator


class Build:
    """Writes a class from `{path: content}`. A dict is a zip, and None is content that suits the suffix."""

    def __init__(self, folder):
        self.folder = folder

    @staticmethod
    def notebook(code="x = 1"):
        cell = {"cell_type": "code", "source": code, "metadata": {}, "outputs": [], "execution_count": None}
        return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [cell]})

    def content(self, name, content):
        if isinstance(content, dict | list):
            packed = io.BytesIO()
            with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
                for inner, value in self._items(content):
                    archive.writestr(inner, self.content(inner, value))
            return packed.getvalue()
        if content is None:
            content = self.notebook(f"# {name}") if name.lower().endswith(".ipynb") else f"# {name}"
        return content.encode() if isinstance(content, str) else content

    def write(self, files, under="class"):
        root = self.folder / under
        for name, content in self._items(files):
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(self.content(name, content))
        return root

    def read(self, path, **options):
        intake = collect(path, ["bagging", "gbm", "ann-grid"], self.folder / "unpacked", **options)
        told = [m for each in intake.submissions for m in (*each.notes, each.unreadable) if m]
        for language in LANGUAGES:
            assert all(Translator(language)(message) for message in intake.notes + told)
        assert len({each.source for each in intake.submissions}) == len(intake.submissions)
        return intake

    def __call__(self, files, at="", roster=None):
        sheet = roster and self.write({"roster.csv": roster}, under="") / "roster.csv"
        return self.read(self.write(files) / at, roster=sheet)

    @staticmethod
    def _items(files):
        return files.items() if isinstance(files, dict) else dict.fromkeys(files).items()


@pytest.fixture
def build(tmp_path):
    return Build(tmp_path)
