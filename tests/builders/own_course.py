"""An instructor's files in the working folder, and what grading made of them."""

import json
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


def changed(text, old, new):
    assert old in text
    return text.replace(old, new)


def not_passed():
    """For each graded file's stem, the automatic checks that it did not pass, with their status."""
    results = json.loads(Path("feedback/results.json").read_text(encoding="utf-8"))["submissions"]
    assert all(result["max_score"] == 100 for result in results)
    return {
        Path(result["source"]).stem: {
            check["id"]: check["status"]
            for check in result["checks"]
            if check["status"] != "passed" and check["id"] != "discussion"
        }
        for result in results
    }
