import stat
import zipfile

import pytest

from lsqlab.errors import LsqlabError
from lsqlab.grading import archive
from lsqlab.grading.archive import entries


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in members:
            file.writestr(name, content)
    return path


def test_a_zip_and_a_folder_give_the_same_files_without_clutter(tmp_path):
    names = ["Zoë/学.ipynb", "__MACOSX/._a", ".DS_Store", "a/.ipynb_checkpoints/b.ipynb"]
    path = zipped(tmp_path / "all.zip", [(name, "text") for name in names])
    zipfile.ZipFile(path).extractall(tmp_path / "all")
    for source in (path, tmp_path / "all"):
        assert [(str(e), e.read()) for e in entries(source)] == [("Zoë/学.ipynb", b"text")]


@pytest.mark.parametrize("name", ["../a", "a/../../b", "/a", "..\\a", "C:\\a", "C:a"])
def test_a_zip_that_escapes_its_folder_is_refused(tmp_path, name):
    with pytest.raises(LsqlabError, match="leads outside its folder"):
        entries(zipped(tmp_path / "a.zip", [("fine", ""), (name, "")]))


def test_links_are_not_followed(tmp_path):
    link = zipfile.ZipInfo("link")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    with pytest.raises(LsqlabError, match="leads outside"):
        entries(zipped(tmp_path / "a.zip", [(link, "../solutions.ipynb")]))
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.ipynb").symlink_to(tmp_path / "a.zip")
    with pytest.raises(LsqlabError, match="link"):
        entries(tmp_path / "in")[0].read()


@pytest.mark.parametrize(
    ("limit", "message"), [("MAX_ARCHIVE", "unpacks to more"), ("MAX_FILES", "more than 1 files")]
)
def test_a_zip_past_a_limit_is_refused(tmp_path, monkeypatch, limit, message):
    monkeypatch.setattr(archive, limit, 1)
    with pytest.raises(LsqlabError, match=message):
        entries(zipped(tmp_path / "a.zip", [("a", "12"), ("b", "")]))


def test_one_file_past_its_limit_does_not_stop_the_others(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MAX_FILE", 10)
    big, small = entries(zipped(tmp_path / "a.zip", [("a", "0" * 11), ("b", "fine")]))
    assert small.read() == b"fine"
    with pytest.raises(LsqlabError, match="larger than"):
        big.read()


def test_names_are_utf8_even_where_the_zip_does_not_say_so(tmp_path):
    path = zipped(tmp_path / "a.zip", [("ZoQQ.ipynb", "text")])
    path.write_bytes(path.read_bytes().replace(b"QQ", "ë".encode()))
    assert [(str(entry), entry.read()) for entry in entries(path)] == [("Zoë.ipynb", b"text")]


def test_a_truncated_download_is_named(tmp_path):
    path = zipped(tmp_path / "a.zip", [("a", "text")])
    path.write_bytes(path.read_bytes()[:30])
    with pytest.raises(LsqlabError, match=r"a\.zip cannot be unzipped"):
        entries(path)
