"""What a file is for, and what is litter."""

import re
from pathlib import Path
from typing import Literal

Kind = Literal["notebook", "script", "report", "link", "data", "unsupported", "other"]

_SUFFIXES: dict[Kind, str] = {
    "notebook": ".ipynb .rmd .qmd",
    "script": ".py .r",
    "report": ".docx .pdf .html .htm .md .markdown .txt",
    "link": ".url .webloc .gdoc",
    "data": ".csv .tsv .xlsx .xls .ods .json .dat .data .names .arff .parquet .feather .rds .rda .rdata .sav"
    " .dta .npy .npz .mat .pkl .joblib .h5 .db .sqlite .zip .gz .xml",
    "unsupported": ".rar .7z .tar .tgz .doc .odt .rtf .pages .ppt .pptx .tex .mht .mhtml",
}
_KINDS = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_LITTER = re.compile(
    r"\..*|~\$.*|.*(~|\.pyc|\.tmp|\.rproj|:zone\.identifier)|__macosx|__pycache__|thumbs\.db|desktop\.ini"
    r"|node_modules|site-packages|venv|renv|rsconnect|requirements\.txt",
    re.IGNORECASE | re.DOTALL,
)


def is_archive(name: str) -> bool:
    return split_suffix(name)[1] in (".zip", ".rar", ".7z", ".tar", ".tgz", ".tar.gz")


def is_litter(name: str) -> bool:
    return bool(_LITTER.fullmatch(name))


def split_suffix(name: str) -> tuple[str, str]:
    """The stem and the lower-case suffix. In `Tugas 1. Ani` the dot starts no suffix."""
    found = re.fullmatch(r"(?is)(.+?)(\.tar\.gz|\.nb\.html|\.[a-z][a-z\d]{0,7}|\.7z)\s*", name)
    return (found[1], found[2].lower()) if found else (name, "")


def kind_by_name(name: str) -> Kind:
    suffix = split_suffix(name)[1]
    return _KINDS.get({".tar.gz": ".tgz", ".nb.html": ".html"}.get(suffix, suffix), "other")


def head(path: Path, size: int) -> str:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(size)


def is_notebook_in_disguise(name: str, path: Path) -> bool:
    """Whether a file is a notebook whose suffix Drive dropped, or a browser hid with `.txt` or `.json`."""
    if kind_by_name(name) != "other" and split_suffix(name)[1] not in (".txt", ".json"):
        return False
    start = "".join(head(path, 4096).split())
    return start.startswith("{") and ('"nbformat":' in start or '"cell_type":' in start)
