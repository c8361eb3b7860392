from urllib.parse import quote

import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

import fcakit
from fcakit.formats.source import Source
from fcakit.formats.tabular import parquet as reader
from fcakit.tables.column import Notation


def written(folder, *texts):
    paths = [folder / f"{k}.csv" for k in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text)
    return paths


def test_columns_may_come_in_another_order(tmp_path):
    paths = written(tmp_path, ",a,b,c\nx,X,,\ny,,X,X\n", ";c;b;a\nz;;X;X\nx;X;;\n")
    context, objects = fcakit.read_partitions(paths)
    assert objects == [("x", "y"), ("z", "x (2)")]
    assert [context.intent([g]) for g in context.objects] == [
        ("a",),
        ("b", "c"),
        ("a", "b"),
        ("c",),
    ]


def test_tables_are_scaled_as_one(tmp_path):
    rows = [f"n{k},{k * k},{['red', 'blue', 'green'][k % 2 + k // 25]}\n" for k in range(40)]
    header = "name,size,colour\n"
    *paths, whole = written(tmp_path, *(header + "".join(r) for r in (rows[:20], rows[20:], rows)))
    assert fcakit.read_partitions(paths).context == fcakit.read(whole)


def test_each_file_keeps_its_own_notation(tmp_path):
    *paths, whole = written(
        tmp_path,
        "name,size,day\na,1.5,13/01/2024\nb,2.25,01/02/2024\nc,1.125,20/03/2024\n",
        "Name;Size;Day\nd;1,5;01/13/2024\ne;3,25;02/01/2024\nf;1,125;03/21/2024\n",
        "name,size,day\na,1.5,2024-01-13\nb,2.25,2024-02-01\nc,1.125,2024-03-20\n"
        "d,1.5,2024-01-13\ne,3.25,2024-02-01\nf,1.125,2024-03-21\n",
    )
    assert fcakit.read_partitions(paths).context == fcakit.read(whole)


def test_ordered_categories_keep_their_order(tmp_path):
    sizes = pd.Categorical(["M", "XL", "S", "M"] * 3, ["S", "M", "XL"], ordered=True)
    frame = pd.DataFrame({"fit": sizes, "colour": ["red", "blue", "green"] * 4})
    for name, rows in ("1", frame[:6]), ("2", frame[6:]), ("all", frame):
        rows.to_parquet(tmp_path / f"{name}.parquet", index=False)
    context, _ = fcakit.read_partitions(tmp_path / f"{k}.parquet" for k in "12")
    assert context == fcakit.read(tmp_path / "all.parquet") == fcakit.scale(frame)
    assert context.extent("fit≥M") == tuple(str(g) for g in range(12) if g % 4 != 2)


def test_one_path_is_not_a_list(tmp_path):
    with pytest.raises(fcakit.InputError, match="list of files"):
        fcakit.read_partitions(tmp_path)


def test_different_attributes_are_refused(tmp_path):
    paths = written(tmp_path, ",a,b,c\nx,X,,\ny,,X,X\n", ",a,b,d\nz,X,,\nw,,X,X\n")
    with pytest.raises(fcakit.InputError, match=r"only one of .* has the attribute 'c'"):
        fcakit.read_partitions(paths)


def spark_folder(folder, frame):
    for k, (key, rows) in enumerate(frame.groupby("town", dropna=False, sort=False)):
        name = "__HIVE_DEFAULT_PARTITION__" if pd.isna(key) else quote(key, safe="")
        (part := folder / f"n={k}" / f"town={name}").mkdir(parents=True)
        table = pa.table(rows.drop(columns=["n", "town"]).to_dict("list"))
        parquet.write_table(table, part / "0.parquet", use_deprecated_int96_timestamps=True)
        parquet.write_table(table[:0], part / "1.parquet")
        (part / ".0.parquet.crc").write_text("")
    (folder / "_SUCCESS").write_text("")
    return folder


def test_a_folder_of_parquet_files_is_one_table_with_its_keys(tmp_path):
    frame = pd.DataFrame(
        {
            "size": pd.Series([None] * 8 + [k * 1.5 for k in range(16)], dtype=object),
            "tag": pd.Series(["a", "b"] * 8 + [None] * 8, dtype=object),
            "seen": pd.date_range("2020-01-01", periods=24, freq="40D"),
            "n": [k // 8 for k in range(24)],
            "town": ["Bad Ems"] * 8 + ["a/b"] * 8 + [None] * 8,
        }
    )
    folder, expected = spark_folder(tmp_path / "t", frame), fcakit.scale(frame)
    assert len(expected.extent("town=a/b")) == 8
    assert fcakit.read(folder) == expected
    assert fcakit.read_partitions(sorted(folder.rglob("*.parquet"))).context == expected
    (folder / "_delta_log").mkdir()
    with pytest.raises(fcakit.InputError, match="Delta table"):
        fcakit.read(folder)


def test_only_some_parts_may_have_stored_their_row_numbers(tmp_path):
    frame = pd.DataFrame({"tag": list("abbab"), "kind": list("xxyyx")})
    frame.iloc[[0, 1, 3]].to_parquet(tmp_path / "a.parquet")
    frame.to_parquet(tmp_path / "b.parquet")
    assert fcakit.read_table(tmp_path)["tag"] == list("abaabbab")


def test_ordered_categories_keep_their_order_in_pieces(tmp_path, monkeypatch):
    sizes = pd.Categorical(["M", "XL", "S", "M"] * 100, ["S", "M", "XL"], ordered=True)
    pd.DataFrame({"fit": sizes}).to_parquet(tmp_path / "t.parquet")
    monkeypatch.setattr(reader, "PIECE_CELLS", 300)
    pieces = reader.in_pieces(Source(tmp_path / "t.parquet"), Notation())
    assert [piece.column("fit").levels for piece in pieces] == [["S", "M", "XL"]] * 2


def test_a_store_among_parquet_files_is_no_part_of_the_table(tmp_path):
    import pandas as pd

    pd.DataFrame({"hue": ["red", "tan", "red"]}).to_parquet(tmp_path / "part-0.parquet")
    context = fcakit.read(tmp_path)
    fcakit.write_store(context, tmp_path / "concepts.fca")
    assert fcakit.read(tmp_path) == context
