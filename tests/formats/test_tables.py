"""Many-valued tables give one context, whichever way they are stored."""

import csv
import datetime
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

import fcakit
from fcakit.formats.tabular import tables
from fcakit.tables import arrow

HEADER = ["name", "town", "born", "wage", "member", "zip"]
ROWS = [
    [
        f"Person {chr(65 + k)}",
        ["Köln", "Bonn", "NA"][k % 3],
        datetime.date(1970 + 2 * k, 1 + k % 12, 3 + k),
        None if k == 4 else 850.5 + 431 * k,
        k % 3 == 0,
        f"0{1000 + k % 4}",
    ]
    for k in range(20)
]
FRAME = pd.DataFrame(ROWS, columns=HEADER)


@pytest.fixture(scope="module")
def expected():
    context = fcakit.scale(FRAME)
    assert context.intent("Person A") == (
        *("town=Köln", "born<1980-01-01", "born<1991-01-01", "born<2000-01-01"),
        *("wage<3000", "wage<5000", "wage<7000", "member", "zip=01000"),
    )
    return context


def saved(folder, number=str, date=str, separator=",", above="", below="", absent=""):
    def spell(cell):
        kinds = {float: number, datetime.date: date, type(None): lambda _: absent}
        return kinds.get(type(cell), str)(cell)

    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([HEADER] + [map(spell, row) for row in ROWS])
    path = folder / "people.csv"
    path.write_text(above + text.getvalue() + below, "utf-8", newline="")
    return path


def continental(number):
    return f"{number:,.2f}".translate(str.maketrans(",.", ".,"))


WAYS = {
    "plain": {},
    "decimal comma": {"number": lambda n: str(n).replace(".", ","), "separator": ";"},
    "quoted decimal comma": {"number": lambda n: str(n).replace(".", ",")},
    "thousands points": {"number": continental, "separator": ";"},
    "thousands commas": {"number": "{:,.2f}".format},
    "thousands spaces": {"number": lambda n: continental(n).replace(".", "\xa0")},
    "exponent": {"number": "{:E}".format},
    "currency": {"number": "${:,.2f}".format},
    "unit": {"number": "{} EUR".format, "separator": "\t"},
    "day first": {"date": "{:%d/%m/%Y}".format},
    "month first": {"date": "{:%m/%d/%y}".format},
    "dots": {"date": "{:%d.%m.%Y}".format},
    "month name": {"date": "{:%b %d, %Y}".format},
    "midnight": {"date": "{}T00:00:00Z".format},
    "NA": {"absent": "NA"},
    "error": {"absent": "#DIV/0!"},
    "title": {"above": "Members of the club\n\n"},
    "groups": {"above": "Who,,,Details,,\n"},
    "totals": {"below": f"Total,,,{FRAME.wage.sum()},,\n"},
    "note": {"below": ",,,,,\nWages are by the month,,,,,\n"},
    "empty rows": {"below": ",,,,,\n\n,,,,,\n"},
}


@pytest.mark.parametrize("limit", [tables.BULK_BYTES, 0], ids=["short", "long"])
@pytest.mark.parametrize("way", WAYS)
def test_a_table_as_people_save_it(tmp_path, expected, monkeypatch, way, limit):
    monkeypatch.setattr(tables, "BULK_BYTES", limit)
    assert fcakit.read(saved(tmp_path, **WAYS[way])) == expected


@pytest.mark.parametrize("late", ["", "NA", "007", "1,5", " 3 ", "12345678901234567890"])
@pytest.mark.filterwarnings("ignore:.*no (number|cross)")
def test_long_files_read_as_short_ones_do(tmp_path, monkeypatch, late):
    random = np.random.default_rng(0)
    size = 3000
    frame = pd.DataFrame(
        {
            "id": random.permutation(size) + 1000,
            "kind": random.choice(["a", " a", "b,c", "two\nlines", "'=1", ""], size),
            "share": random.random(size).round(3).astype(object),
            "count": random.integers(10**6, size=size).astype(object),
            "seen": pd.to_datetime(random.integers(10**9, size=size), unit="s"),
            "flag": random.integers(2, size=size),
            "bit": random.integers(2, size=size),
            "always": 1,
        }
    )
    frame.loc[size - 2, ["share", "count"]] = late
    frame["flag"] = [*frame.flag[:-1], late.lstrip("0")]
    frame.to_csv(tmp_path / "t.csv", index=False, lineterminator="\r\n")
    short = fcakit.read(tmp_path / "t.csv")
    monkeypatch.setattr(tables, "BULK_BYTES", 0)
    monkeypatch.delattr(tables, "_split")  # so that only Arrow can have read it
    assert fcakit.read(tmp_path / "t.csv") == short
    assert short.objects[:2] == tuple(map(str, frame.id[:2]))


@pytest.mark.parametrize("form", ["%d/%m/%Y %H:%M", "%m/%d/%Y %H:%M:%S", "%d.%m.%Y", "%d/%m/%y"])
def test_long_files_hold_dates_in_local_forms(tmp_path, monkeypatch, form):
    days = pd.date_range("2001-01-01", periods=300, freq="3D")
    (tmp_path / "t.csv").write_text("a,seen\n" + "".join(f"X,{day:{form}}\n" for day in days))
    monkeypatch.setattr(tables, "BULK_BYTES", 0)
    assert fcakit.read(tmp_path / "t.csv") == fcakit.scale({"a": [1] * 300, "seen": days})


def test_a_fault_in_a_long_file_has_its_line(tmp_path):
    (tmp_path / "t.csv").write_text("a,b,c\n" + "red,10,1\n" * 150_000 + "red,1")
    assert (tmp_path / "t.csv").stat().st_size > tables.BULK_BYTES
    with pytest.raises(fcakit.InputError, match="line 150002: the row has 2 cells"):
        fcakit.read(tmp_path / "t.csv")


@pytest.mark.parametrize(
    ("cells", "option", "attribute"),
    [
        (["01/02/2024", "03/01/2024", "02/04/2024"], {"dates": "day-first"}, "x≥2024-04-02"),
        (["01/02/2024", "03/01/2024", "02/04/2024"], {"dates": "month-first"}, "x≥2024-03-01"),
        (["950", "1.250", "2.500"], {"decimal": "comma"}, "x≥2500"),
        (["950", "1.250", "2.500"], {"decimal": "point"}, "x≥950"),
    ],
)
def test_an_ambiguous_notation_is_asked_for(tmp_path, cells, option, attribute):
    path = tmp_path / "t.csv"
    path.write_text("name;x\n" + "".join(f"{n};{c}\n" for n, c in zip("PQR", cells, strict=True)))
    with pytest.raises(fcakit.InputError, match=f"line .: column 'x' .* --{next(iter(option))}"):
        fcakit.read(path, scales={"x": "ordinal"})
    assert fcakit.read(path, scales={"x": "ordinal"}, **option).attributes[-1] == attribute


def test_a_row_of_units_is_skipped(tmp_path, expected):
    path = saved(tmp_path)
    path.write_bytes(path.read_bytes().replace(b"zip\r\n", b"zip\r\n,,,EUR,,\r\n"))
    assert fcakit.read(path) == expected


def test_a_table_loads_unscaled(tmp_path):
    table = fcakit.read_table(saved(tmp_path, above="Members\n\n"))
    assert (len(table), table.names) == (20, tuple(HEADER))
    assert table.take([2, 0])["town"] == ["NA", "Köln"]
    assert table.drop("Town", "zip").names == ("name", "born", "wage", "member")


def test_parquet(tmp_path, expected):
    for frame in FRAME, FRAME.set_index("name"):
        frame.to_parquet(tmp_path / "t.parquet")
        assert fcakit.read(tmp_path / "t.parquet") == expected
    (tmp_path / "cut.parquet").write_bytes((tmp_path / "t.parquet").read_bytes()[:-20])
    with pytest.raises(fcakit.InputError, match="cut off"):
        fcakit.read(tmp_path / "cut.parquet")


def test_pandas_types_in_parquet_and_durations_in_a_workbook(tmp_path):
    frame = pd.DataFrame(
        {
            "month": pd.period_range("2020-01", periods=20, freq="M"),
            "wait": pd.to_timedelta(np.arange(20) * 95, unit="min"),
        },
        pd.MultiIndex.from_product([["north", "south"], list("abcdefghij")]),
    )
    frame.to_parquet(tmp_path / "t.parquet")
    assert fcakit.read(tmp_path / "t.parquet") == fcakit.scale(frame)
    rows = [["name", "wait"], *([f"P{k}", w.to_pytimedelta()] for k, w in enumerate(frame.wait))]
    context = fcakit.read(workbook(tmp_path, Data=rows)[1])
    assert context.attributes == fcakit.scale(frame[["wait"]]).attributes


def workbook(folder, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(folder / "book.xlsx")
    return book, folder / "book.xlsx"


def test_a_workbook_with_a_cover_a_title_and_a_margin(tmp_path, expected):
    data = [["Members"], [], *([None, *row] for row in [HEADER, *ROWS])]
    _, path = workbook(tmp_path, Cover=[["Made", "today"], ["By", "us"]], Data=data, Old=data[:9])
    assert fcakit.read(path) == expected
    assert fcakit.read(path, sheet="old").shape[0] == fcakit.read(path, sheet=3).shape[0] == 6
    with pytest.raises(fcakit.InputError, match="no sheet 'New', only Cover, Data, Old"):
        fcakit.read(path, sheet="New")


def test_a_long_sheet_of_scattered_notes_is_no_table(tmp_path, expected):
    notes = [[None] * (k % 3) + ["A note"] for k in range(60)]
    assert fcakit.read(workbook(tmp_path, Notes=notes, Data=[HEADER, *ROWS])[1]) == expected


def test_a_merged_cell_holds_for_all_its_rows(tmp_path):
    rows = [["name", "group", "a"], ["P", "one", 1], ["Q", None, 0], ["R", "two", 1]]
    book, path = workbook(tmp_path, Data=rows)
    book["Data"].merge_cells("B2:B3")
    book.save(path)
    assert fcakit.read(path).extent("group=one") == ("P", "Q")


def test_headings_that_are_merged_over_two_rows(tmp_path):
    rows = [["Trial results"], ["plot", "rain", "crop"], [None, None, "oats", "rye"]]
    book, path = workbook(tmp_path, Data=rows + [[k, 9 * k, 3 * k, k * k] for k in range(2, 12)])
    for cells in "A2:A3", "B2:B3", "C2:D2":
        book["Data"].merge_cells(cells)
    book.save(path)
    table = fcakit.read_table(path)
    assert (len(table), table.names) == (10, ("plot", "rain", "oats", "rye"))


def test_numbers_in_a_workbook_are_never_ambiguous(tmp_path):
    _, path = workbook(tmp_path, Data=[["name", "x"], ["P", 1.234], ["Q", 950], ["R", 2.125]])
    assert fcakit.read(path).extent("x≥900") == ("Q",)


def test_faulty_workbooks(tmp_path):
    book, path = workbook(tmp_path, Data=[HEADER, *ROWS])
    whole = path.read_bytes()
    book["Data"]["XFD1048576"] = "far"
    book.save(path)
    with pytest.raises(fcakit.InputError, match="reaches to cell XFD1048576"):
        fcakit.read(path)
    path.write_bytes(whole[:-100])
    with pytest.raises(fcakit.InputError, match="damaged"):
        fcakit.read(path)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("a.txt", "text")
    with pytest.raises(fcakit.InputError, match="no workbook"):
        fcakit.read(path)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("below", ["\nSource: our till\n", ',,\n"Note: two\nlines",,\n* rounded,,'])
def test_a_long_file_above_notes_is_read_in_bulk(tmp_path, monkeypatch, end, below):
    text = "a,b,c\n" + "".join(f'"red,\nor, ",{k},{k % 2}\n' for k in range(3000)) + below
    (tmp_path / "t.csv").write_text(text.replace("\n", end), newline="")
    short = fcakit.describe_file(tmp_path / "t.csv")
    monkeypatch.setattr(tables, "BULK_BYTES", 0)
    monkeypatch.delattr(tables, "_split")  # so that only Arrow can have read it
    assert fcakit.describe_file(tmp_path / "t.csv") == short
    assert short.context.shape[0] == 3000 and "line 6003" in short.notes[0]
    assert len(fcakit.read_table(tmp_path / "t.csv", rows="1-2001")) == 1000


@pytest.mark.parametrize("odd", ["Zoë", " Ann ", "'=1", "e\u0301", ""])
def test_many_names_are_read_as_few_are(tmp_path, monkeypatch, odd):
    names = [f"p{k}" for k in range(300)] + [odd, "p7"]
    (tmp_path / "t.csv").write_text("name,a\n" + "".join(f"{n},X\n" for n in names), "utf-8")
    short = fcakit.read(tmp_path / "t.csv")
    monkeypatch.setattr(tables, "BULK_BYTES", 0)
    monkeypatch.setattr(arrow, "_MANY", 10)
    assert fcakit.read(tmp_path / "t.csv") == short
    assert short.objects[-1] == "p7 (2)"


@pytest.mark.parametrize("values", [255, 256, 257])
def test_codes_outgrow_a_byte(values):
    cells = [None, *(f"v{k}" for k in range(values))] * 2
    context = fcakit.scale({"x": cells}, {"x": "nominal"})
    assert [context.intent(g) for g in context.objects] == [(f"x={c}",) * bool(c) for c in cells]


def test_joined_exports_of_a_shop_whose_orders_are_mostly_single(tmp_path):
    header, goods = "Order ID,Product,Price Each\n", ["cable", "phone", "mouse"]
    rows = [f"{5000 + k},{goods[k % 3]},{9.5 + k % 3}\n" for k in range(600)]
    (path := tmp_path / "sales.csv").write_text(header + "".join(rows + rows[:30]))
    assert fcakit.describe_file(path).format == "table"  # those are only copies of rows
    rows += [f"{5000 + k},case,4.5\n" for k in range(20)]
    path.write_text("".join(header + "".join(rows[k : k + 200]) for k in range(0, 620, 200)))
    context = fcakit.read(path)
    assert context.shape == (600, 4) and context.intent("5001") == ("phone", "case")
