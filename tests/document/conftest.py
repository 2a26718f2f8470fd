import json

import pytest

from grader.document.read import read_document


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        if isinstance(content, dict | list):
            content = json.dumps(content)
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_document(path)

    return read
