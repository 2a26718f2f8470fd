"""Names that every system accepts, for the files that are unpacked.

As in WSL and Cygwin, a character that Windows refuses is stored as one from Unicode's private range, so
that the student's own name for the file can be read back.
"""

_PRIVATE_RANGE = 0xF000
_REFUSED = {code: _PRIVATE_RANGE + code for code in (*range(32), *b'?*"<>|:')}
_RESTORED = {_PRIVATE_RANGE + code: code for code in range(1, 128) if chr(code) not in "/\\"}
_DEVICES = {"con", "prn", "aux", "nul", *(f"{port}{n}" for port in ("com", "lpt") for n in range(10))}


def stored_name(name: str) -> str:
    name = name.translate(_REFUSED)
    if name.partition(".")[0].rstrip().lower() in _DEVICES:
        name = _hidden(name[0]) + name[1:]
    return name[:-1] + _hidden(name[-1]) if name.endswith((".", " ")) else name


def original_name(stored: str) -> str:
    """Undo `stored_name`. A name that would lead out of its folder stays as it is stored."""
    name = stored.translate(_RESTORED)
    return name if name.strip(". ") else stored


def _hidden(character: str) -> str:
    return chr(_PRIVATE_RANGE + ord(character))
