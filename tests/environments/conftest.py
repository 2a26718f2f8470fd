"""A registry of small packages on disk, for the real installers."""

import io
import json
import site
import tarfile
import zipfile
from hashlib import sha256

import pytest

from grader.cli import main
from grader.execution.known_packages import known_packages


def _wheel(index, name, version, files, requires=()):
    info = f"{name}-{version}.dist-info"
    needs = "".join(f"Requires-Dist: {each}\n" for each in requires)
    files = files | {
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{needs}",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/RECORD": "",
    }
    files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in files)
    with zipfile.ZipFile(index / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
        for path, text in files.items():
            wheel.writestr(path, text)


def _tar(path, mode, files):
    with tarfile.open(path, mode) as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))


def _conda_package(folder, name, version, file, depends=()):
    record = {"name": name, "version": version, "build": "0", "build_number": 0, "depends": list(depends)}
    record |= {"subdir": "noarch", "noarch": "generic"}
    path = folder / f"{name}-{version}-0.tar.bz2"
    paths = {"paths_version": 1, "paths": [{"_path": file, "path_type": "hardlink"}]}
    info = {"info/index.json": json.dumps(record), "info/paths.json": json.dumps(paths)}
    _tar(path, "w:bz2", info | {file: version})
    return {path.name: record | {"sha256": sha256(path.read_bytes()).hexdigest()}}


@pytest.fixture(scope="session")
def registry(tmp_path_factory):
    root = tmp_path_factory.mktemp("registry")
    wheels, channel = root / "wheels", root / "channel" / "noarch"
    wheels.mkdir()
    channel.mkdir(parents=True)
    # The base lends this Python's own libraries, so that a kernel can start without a download.
    lent = "".join(f"import site; site.addsitedir({folder!r})\n" for folder in site.getsitepackages())
    _wheel(wheels, "contoh_base", "1.0", {"contoh_base.pth": lent})
    for name, version in (("contoh_known", "1.0"), ("contoh_known", "2.0"), ("contoh_stranger", "1.0")):
        _wheel(wheels, name, version, {f"{name}.py": f"VERSION = {version!r}"})
    _wheel(wheels, "contoh_other", "1.0", {"contoh_other.py": ""}, requires=["contoh_known>=2"])
    _wheel(wheels, "contoh_rival", "1.0", {"contoh_rival.py": ""}, requires=["contoh_known<2"])
    _wheel(wheels, "contoh_fussy", "1.0", {"contoh_fussy.py": ""}, requires=["contoh_base>=9"])
    _wheel(wheels, "contoh_old_kernel", "1.0", {"traitlets.py": "raise ImportError('traitlets is too old')"})
    _wheel(wheels, "contoh_old_plots", "1.0", {"matplotlib.py": "raise ImportError('matplotlib is too old')"})
    setup = f"open({str(root / 'built')!r}, 'w')"
    _tar(wheels / "contoh_source-1.0.tar.gz", "w:gz", {"contoh_source-1.0/setup.py": setup})

    packages = _conda_package(channel, "r-base", "4.4.0", "lib/R/VERSION")
    for version in ("1.0_1", "2.0_1"):
        packages |= _conda_package(channel, "r-contohknown", version, "lib/R/library/contohKnown/DESCRIPTION")
    (channel / "repodata.json").write_text(json.dumps({"info": {"subdir": "noarch"}, "packages": packages}))
    (root / "uv.toml").write_text(f"no-index = true\noffline = true\nfind-links = [{str(wheels)!r}]\n")
    return root


@pytest.fixture
def course(tmp_path, registry, monkeypatch):
    """The working directory: a course with one rubric and an empty class."""
    settings = {
        "UV_CONFIG_FILE": registry / "uv.toml",
        "UV_CACHE_DIR": registry / "uv-cache",
        "RATTLER_CACHE_DIR": registry / "rattler-cache",
        "LAB_GRADER_CONDA_CHANNEL": (registry / "channel").as_uri(),
        "LAB_GRADER_ENVIRONMENTS": tmp_path / "environments",
    }
    for name, value in settings.items():
        monkeypatch.setenv(name, str(value))
    listed = {
        "python": [
            "contoh_base",
            "contoh_known",
            "contoh_other",
            "contoh_rival",
            "contoh_source",
            "contoh_fussy",
        ],
        "r": ["base", "contohKnown", "contohAbsent"],
    }
    for language, names in listed.items():
        fields = vars(known_packages(language))
        monkeypatch.setitem(fields, "base", names[:1])
        monkeypatch.setitem(fields, "requirements", {name: [name] for name in names})
    monkeypatch.setitem(known_packages("python").years, "2022", {"contoh_known": "1.*"})
    folder = tmp_path / "course"
    (folder / "class").mkdir(parents=True)
    (folder / "rubrics").mkdir()
    (folder / "rubrics/lab.yaml").write_text("checks: [{id: runs, runs: true, points: 1}]")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def command(capsys):
    def run(line, status=0):
        returned = main(line.split())
        printed = capsys.readouterr()
        assert returned == status, printed
        return " ".join((printed.out + printed.err).split())

    return run
