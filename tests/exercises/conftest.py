import re
from pathlib import Path

import pytest

from lsqlab.exercises import exercise, load

MANUAL = Path(__file__).resolve().parents[2] / "docs" / "writing-exercises.md"


@pytest.fixture(scope="session")
def manual():
    return MANUAL.read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def texts(manual):
    """The manual's example of each kind, by id. They are these tests' sample exercises."""
    return dict(re.findall(r"(?s)`([a-z-]+)\.md`:\n\n````markdown\n(.*?)````", manual))


@pytest.fixture(scope="session")
def samples(texts, tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    for name, text in texts.items():
        (folder / f"{name}.md").write_text(text, encoding="utf-8")
    return folder


@pytest.fixture(scope="session")
def sample(samples):
    return lambda name, seed=0: exercise(name, seed, folder=samples)


@pytest.fixture
def edited(texts, tmp_path):
    """The path of a copy of a sample in which `old` has become `new`."""

    def write(name, old, new):
        assert old in texts[name]
        path = tmp_path / f"{name}.md"
        path.write_text(texts[name].replace(old, new, 1), encoding="utf-8")
        return path

    return write


@pytest.fixture
def made(tmp_path):
    """The source of an exercise with these settings and this body."""

    def write(settings, body):
        path = tmp_path / "made.md"
        head = "format: 1\ntitle: Made\ndifficulty: routine"
        path.write_text(f"---\n{head}\n{settings}\n---\nA question.\n{body}\n", encoding="utf-8")
        return load(path)

    return write
