"""The self-check as a function, which in Jupyter or Colab finds the notebook and shows the result in it."""

import html
import json
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from grader.errors import UserError
from grader.language import Translator, say
from grader.pipeline.self_check import SelfCheck, check_own_work

_COLAB_SECONDS = 60


def check_from_anywhere(
    path: Path | None, assignment: str | None, language: str | None, kit: Path | None, page: Path | None
) -> SelfCheck:
    shell, t = _notebook_shell(), Translator(language or "en")
    check = partial(check_own_work, assignment=assignment, language=language, kit=kit, page=page)
    with tempfile.TemporaryDirectory(prefix="grade-") as folder:
        if _means_colabs_notebook(path):
            path = Path(folder, path.name if path else "notebook.ipynb")
            path.write_text(json.dumps(_colab_notebook(t)), encoding="utf-8")
            check = partial(check, beside=Path.cwd())
        else:
            path = path or _own_file(shell, t)
            if shell and path.is_file():
                saved = datetime.fromtimestamp(path.stat().st_mtime).strftime("%H:%M")
                check = partial(check, notes=[say("selfcheck.as_saved", time=saved)])
        # A run needs an event loop of its own, and a notebook's thread already has one.
        thread = ThreadPoolExecutor(1)
        running = thread.submit(check, path)
        thread.shutdown(wait=False)  # an interrupt frees the cell at once
        checked = running.result()
    if shell:
        shown = {"text/plain": checked.summary, "text/html": _inline(checked)}
        shell.display_pub.publish(shown)
    return checked


def _notebook_shell() -> Any:
    """IPython's shell, if this is a notebook's kernel."""
    shell = sys.modules["IPython"].get_ipython() if {"ipykernel", "IPython"} <= sys.modules.keys() else None
    return shell if hasattr(shell, "kernel") else None


def _means_colabs_notebook(path: Path | None) -> bool:
    """In Colab the open notebook is no file, whatever its title says."""
    is_its_title = path is None or (path.suffix == ".ipynb" and len(path.parts) == 1 and not path.exists())
    return "google.colab" in sys.modules and is_its_title


def _colab_notebook(t: Translator) -> Any:
    try:
        from google.colab import _message

        return _message.blocking_request("get_ipynb", timeout_sec=_COLAB_SECONDS)["ipynb"]
    except Exception as error:  # Colab does not document this call
        raise UserError(t("selfcheck.no_colab_notebook")) from error


def _own_file(shell: Any, t: Translator) -> Path:
    """As VS Code and Jupyter Server tell it to the kernel."""
    told = shell and (shell.user_ns.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME"))
    for path in (Path(told), Path(Path(told).name)) if told else ():
        if path.is_file():
            return path
    raise UserError(t("selfcheck.name_the_file"))


def _inline(checked: SelfCheck) -> str:
    """The page itself comes along, as a browser cannot open a path on the kernel's machine."""
    page = html.escape(checked.page.read_text(encoding="utf-8"))
    # Without a base of its own, a link within the page would lead to the notebook's address.
    page = page.replace("&lt;head&gt;", html.escape('<head><base href="about:srcdoc">'), 1)
    return (
        f'<pre style="white-space: pre-wrap">{html.escape(checked.summary)}</pre>'
        f"<details><summary>{Translator(checked.language)('selfcheck.show_page')}</summary>"
        f'<iframe sandbox srcdoc="{page}" style="width: 100%; height: 40em; border: 0"></iframe></details>'
    )
