"""A file as people really save it gives the same fit, or a message that names the cause."""

import datetime

import pytest
from openpyxl import Workbook

from lsqlab import LsqlabError
from lsqlab.numeric import lm
from lsqlab.numeric.sheets import read_sheet

CLEAN = "x,y,g\n1.5,1200.5,é\n2,2100,b\n3.25,2900,é\n-4,4400,b\n5,4800,b\n"
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "data.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


SAME = {
    "BOM and CRLF": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "CR": CLEAN.replace("\n", "\r"),
    "UTF-16 tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "decimal comma": EUROPEAN,
    "decimal comma, thousands": EUROPEAN.replace("1200", "1.200").replace("2100", "2.100"),
    "semicolons and points": CLEAN.replace(",", ";"),
    "separator line": "sep=|\n" + CLEAN.replace(",", "|"),
    "aligned with spaces": CLEAN.replace(",", "   ").replace("\n", " \n  "),
    "padded": CLEAN.replace(",", " , "),
    "capitals": CLEAN.replace("x,y,g", "X,Y,G"),
    "title": "Survey of x, 2024,,\nExported:,Monday,\n,,\n" + CLEAN,
    "comments": "# x against y\n" + CLEAN.replace("2,2100", "# second day\n2,2100"),
    "units": CLEAN.replace("g\n", "g\n(cm),kg,\n"),
    "accent as two characters": CLEAN.replace("é", "e\u0301", 1),
    "empty rows": CLEAN.replace("\n", "\n\n,,\n"),
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "header repeated": CLEAN.replace("2,2100", "x,y,g\n2,2100"),
    "total and remark": CLEAN + "Total,15400.5,\n\nSource: our own survey\n",
    "money": CLEAN.replace("1200.5", '"$1,200.50"').replace("2100", "$2100").replace("-4", "(4)"),
    "typography": CLEAN.replace("-4", "−4").replace("4400", "4\u00a0400"),
    "percentages": "x,y,g\n150%,1200.5,é\n200%,2100,b\n325%,2900,é\n-400%,4400,b\n500%,4800,b",
    "missing values": CLEAN + "NA,1,b\n7,#N/A,b\n8,-,b\n9,1,\n",
}


@pytest.mark.parametrize("variant", SAME)
def test_same_fit(saved, variant):
    expected = lm("y ~ x + g", saved(CLEAN))
    found = lm("y ~ x + g", saved(SAME[variant]))
    assert found.coef.tolist() == expected.coef.tolist()
    assert found.names[2].lower() == "g[é]"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("3.25", "three"), "'x' holds numbers, but line 4 has 'three'"),
        (CLEAN.replace("3.25", '"3,25"'), "line 4 has '3,25'"),
        (CLEAN.replace("3.25", "3,25"), "line 4 has 4 cells"),
        (CLEAN.replace("3.25", "3%"), "no % sign"),
        (CLEAN.replace("3.25", '"3.25'), "line 4: a quotation mark is never closed"),
        (CLEAN.replace("4800,b", "4800,B"), "both 'b' and 'B'"),
        (CLEAN.replace("4800,b", "4800,b."), "both 'b' and 'b.'"),
        (CLEAN.replace("4800,b", "4800,ｂ"), "both 'b' and 'ｂ'"),
        (CLEAN.replace("x,y,g", "x,y,x"), "2 columns could be 'x'"),
        ("x;y\n1;1.200\n2;2.500\n", "could be 1.2 or 1200"),
        ('x,y\n1,"1,200"\n2,"2,500"\n', "could be 1200 or 1.2"),
        ("x,y\n01/02/2024,1\n01/03/2024,2\n", "day first or month first"),
        ("1,2\n3,4\n", "should name the columns"),
        ("x,y\n", "no rows"),
        ("x,y\n1,\n,2\n", "no row is complete"),
        ("\n\n", "empty"),
        (b"\x89PNG\0\0\x81", "not text"),
        (b"PK\x03\x04 damaged", "not a readable .xlsx"),
        (b"\xd0\xcf\x11\xe0", "save it as .xlsx"),
    ],
)
def test_refused(saved, content, message):
    with pytest.raises(LsqlabError, match=message):
        lm("y ~ x + ." if "g" in str(content)[:5] else "y ~ x", saved(content))


def test_the_decimal_mark_can_be_given(saved):
    path = saved("x;y\n1;1.200\n2;2.500\n")
    assert lm("y ~ x", path, decimal=",").y.tolist() == [1200, 2500]
    assert lm("y ~ x", path, decimal=".").y.tolist() == [1.2, 2.5]


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d %b %Y", "%d.%m.%Y %H:%M"])
def test_dates(saved, form):
    rows = [f"{datetime.datetime(2024, 2, day):{form}},{3 * day}" for day in (1, 2, 20)]
    assert lm("y ~ day", saved("\n".join(["day,y", *rows]))).coef[1] == pytest.approx(3)


def test_row_names_are_not_a_variable(saved):
    for content in (',x,y\n"a",1,2\n"b",2,3\n"c",4,4\n', '"x" "y"\n"a" 1 2\n"b" 2 3\n"c" 4 4\n'):
        assert lm("y ~ .", saved(content)).X[:, 1:].tolist() == [[1], [2], [4]]


def test_a_workbook_with_a_cover_sheet_and_a_title(tmp_path):
    book = Workbook()
    book.active.append(["Read me", "first"])
    page = book.create_sheet("Results")
    for row in (["A title"], [], ["x", "y"], [1, 1.234], [2, "2.5"], [None, 3], [4, 5]):
        page.append(row)
    book.save(path := tmp_path / "data.xlsx")
    found = lm("y ~ x", path)
    assert (found.y.tolist(), found.labels.tolist()) == ([1.234, 2.5, 5], [4, 5, 7])
    with pytest.raises(LsqlabError, match="did you mean 'Results'"):
        lm("y ~ x", path, sheet="result")


def test_a_sheet_keeps_its_cells_and_dialect(saved):
    sheet = read_sheet(saved('Class list\r\n\r\nID;Name\r\n007; "A"x\r\n'.encode("utf-8-sig")))
    assert (sheet.lines, sheet.header, sheet.rows[2][0]) == ([1, 3, 4], 1, "007")
    assert (sheet.delimiter, sheet.encoding, sheet.bom, sheet.newline) == (";", "utf_8", 1, "\r\n")


SIX = "site;x;y\na;1,5;2\nb;2;3,5\nc;4;4\nd;5;7\ne;-7;6\nf;8;1.000\n"


@pytest.mark.parametrize("foot", [";13,5;1.022,5", "Yhteensä;13,5;1022,5", "Mittelwert;2,25;170"])
def test_a_total_is_left_out_whatever_its_label(saved, foot):
    found = lm("y ~ x", saved(SIX + foot))
    assert found.y.tolist() == [2, 3.5, 4, 7, 6, 1000]
    assert f"line 8 ({foot.lstrip(';').split(';')[0]!r})" in found.notes[0]


def test_a_row_that_adds_up_only_in_part_is_data(saved):
    assert lm("y ~ x", saved(SIX + "g;13,5;900")).n == 7


def test_a_factor_that_loses_its_levels_says_why(saved):
    with pytest.raises(LsqlabError, match=r"only the level 'a' .* Dropped 2 rows .* remark in 2"):
        lm("y ~ g + remark", saved("y,g,remark\n1,a,hot\n2,b,\n3,b,\n"))
