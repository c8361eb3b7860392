"""Formats of neighbouring programs, and files that fit more than one layout."""

import json
import re
import shlex

import pytest
from click.testing import CliRunner

import fcakit
from fcakit.cli.main import fcakit as command
from fcakit.formats.registry import formats
from fcakit.formats.tabular import tables


@pytest.fixture
def read(tmp_path):
    def read(content, name="data.txt", *arguments, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        context = fcakit.read(tmp_path / name, *arguments, **options)
        return {name: set(context.intent(name)) for name in context.objects}

    return read


def rows(**lists):
    return {name.removeprefix("_"): set(items.split()) for name, items in lists.items()}


BIRDS = rows(auk="swims dives", owl="flies", gull="swims flies")
SHOPPING = rows(_0="ham egg rye", _1="egg oil", _2="rye ham", _3="oil ham egg")
HEAD = "% plots\n@RELATION 'my plots'\n@attribute\t'top soil' { loam, 'wet peat'}\n"
HEAD += "@attribute row {1,2,30}\n@attribute weeds{no,yes}\n@DATA\n"
PLOTS = {
    "0": {"top soil=loam", "row=1", "weeds"},
    "1": {"top soil=wet peat", "row=30"},
    "2": {"top soil=loam", "row=2"},
    "3": {"row=1"},
}
SIGNED = {
    "arff": (HEAD + "loam,1,yes\n% late\n'wet peat', 30, no\n\nloam,2,no\n?,1,no\n", PLOTS),
    "sparse arff": (HEAD + "{2 yes}\n{0 'wet peat', 1 30}\n{1 2}\n{0 ?}\n", PLOTS),
    "matrix market": (
        "%%MatrixMarket matrix coordinate real symmetric\n% a\n3 3 3\n2 1 .5\n3 3 1\n3 1 0\n",
        rows(_1="2", _2="1", _3="3"),
    ),
    "dense matrix market": (
        "%%MatrixMarket matrix array integer general\n2 2\n1\n0\n1\n1\n",
        rows(_1="1 2", _2="2"),
    ),
    "libsvm": (
        "1 2:1 900000000:1\n-1 0:1 2:0 # second\n1,3 2:1\n",
        rows(_0="2 900000000 label=1", _1="0 label=-1", _2="2 label=1 label=3"),
    ),
    "msigdb": ("S\thttp://example.org/msigdb/S\tAbc1\tABC1\n", rows(S="Abc1 ABC1")),
    "enrichr": (
        "S\t\tG1,1.0\tG2,0.5\t\nT\t\tG2\tG3\nU\t\tG4\tG1\tG3\n",
        rows(S="G1 G2", T="G2 G3", U="G4 G1 G3"),
    ),
    "spmf": ("@ITEM=1=ham\n@ITEM=20=egg\n1 20\n20 3\n", rows(_0="ham egg", _1="egg 3")),
    "utilities": ("# shop\n4 7:12:5 7\n7:3:3\n", rows(_0="4 7", _1="7")),
    "typed lists": (
        "Some birds\n# seen\nauk: swims, dives\n\nowl : flies\ngull: swims,flies\n",
        BIRDS,
    ),
    "repeated names": ("auk: swims\nowl: flies\ngull: swims, flies\nauk: dives\n", BIRDS),
    "a header like a comment": (
        '# of nest,site\nn1,"a, b"\nn2,"a, b"\nn3,c\n',
        {"n1": {"site=a, b"}, "n2": {"site=a, b"}, "n3": {"site=c"}},
    ),
    "conexp lists": ("auk:swims;dives\nowl:flies\ngull:swims;flies\n", BIRDS),
    "aligned": (
        "      swims dives flies\nauk     x     x\nowl                 x\ngull    X           X\n",
        BIRDS,
    ),
    "aligned under long names": (
        "        swims  dives\nauk     x      x\nsandpiper      x\nbarn owl  x\n",
        {"auk": {"swims", "dives"}, "sandpiper": {"dives"}, "barn owl": {"swims"}},
    ),
    "aligned phrases": (
        "bird       can swim  lays eggs\ngreat auk  x              x\nbarn owl             x\n",
        {"great auk": {"can swim", "lays eggs"}, "barn owl": {"lays eggs"}},
    ),
    "quest": (
        "".join(f"  {k}  {k}  {item}\n" for k, item in zip("111223", "489490", strict=True)),
        rows(_1="4 8 9", _2="4 9", _3="0"),
    ),
    "orange": (
        "name\tsoil\tweeds\nstring\tloam peat\td\nmeta\t\tclass\nP\tloam\tyes\nQ\tpeat\tno\n",
        rows(P="soil=loam weeds", Q="soil=peat"),
    ),
    "comments": ("# my trips\n%\nham egg rye\negg  oil\n# late\nrye ham\noil ham egg\n", SHOPPING),
    "pairs of numbers": (" 1  1\n 2  1\n 1  3\n", rows(_1="1 3", _2="1")),
    "edges": (
        "# From\tTo\n33\t30\n" + "".join(f"{k % 3}\t{k + 40}\n" for k in range(30)),
        {str(g): {str(k + 40) for k in range(g, 30, 3)} for g in range(3)},
    ),
}


@pytest.mark.parametrize("kind", SIGNED)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_the_content_tells_the_format(read, kind, end):
    text, expected = SIGNED[kind]
    assert read(text.replace("\n", end)) == expected


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.con", "auk: swims\n   dives ;\nowl: flies; gull: swims flies;\n"),
        ("a.oal", "auk:swims;dives;\nowl:flies\ngull:swims\ngull:flies\n"),
        ("a.gmt", "auk\tan auk\tswims\tdives\nowl\t\tflies\ngull\tna\tswims\tflies\t\n"),
        ("a.rmp", "# Users: 3\n#\nauk\tswims\tdives\nowl\tflies\ngull\tswims\tflies\n"),
    ],
)
def test_the_ending_tells_the_format(read, name, text):
    assert read(text, name) == BIRDS


def test_features_with_values_are_a_table(read, tmp_path):
    text = "0 1:2.5 3:1\n1 1:-4\n1 3:1\n"
    assert read(text, scales={"1": "ordinal:1"}) == rows(_0="1≥1 3", _1="label", _2="label 3")
    assert fcakit.read_table(tmp_path / "data.txt")["1"] == ["2.5", "-4", "0"]


def test_arff_with_dates_and_unquoted_spaces_opens_at_once(read):
    values = ",".join(f"v{k}" for k in range(60))
    head = f"@relation r\n@attribute a {{{values},x y}}\n@attribute b date yyyy-MM-dd\n@data\n"
    found = read(head + "v1,2020-01-01\nv1,2021-01-01\n", scales={"b": "ordinal:2020-06-01"})
    assert found == rows(_0="a=v1", _1="a=v1 b≥2020-06-01")


@pytest.mark.parametrize(
    "text",
    [
        "0,1,2\nham,egg,rye\negg,oil,\nrye,ham,\noil,ham,egg\n",
        ",0,1,2\n0,ham,egg,rye\n1,egg,oil,\n2,rye,ham,\n3,oil,ham,egg\n",
        "Till 4,,\nFirst week,,\n,,\n0,1,2\nham,egg,rye\negg,oil,\nrye,ham,\noil,ham,egg\n",
        "V1,V2,V3\nham,egg,rye\negg,oil,\nrye,ham,\noil,ham,egg\n",
        "Receipt,Products,,\n0,ham,egg,rye\n1,egg,oil,\n2,rye,ham,\n3,oil,ham,egg\n",
        "Item(s),Item 1,Item 2,Item 3\n3,ham,egg,rye\n2,egg,oil,\n2,rye,ham,\n3,oil,ham,egg\n",
        "ham,egg,rye,ham\negg,oil,oil\nrye,ham\noil,ham,egg,egg,egg\n",
        "# week 1, shop 2\nham,egg,rye\negg,oil\n# closed, then open\nrye,ham\noil,ham,egg\n",
    ],
)
def test_baskets_as_people_save_them(read, text):
    assert read(text, "data.csv") == SHOPPING


def test_sales_with_details_of_the_purchase(read):
    text = "Member,Item,year,till\n1,ham,2020,A\n2,ham,2021,A\n1,egg,2020,B\n"
    assert read(text, "data.csv") == rows(_1="ham egg", _2="ham")


@pytest.mark.parametrize(
    ("name", "text", "shapes"),
    [
        ("a.txt", "1 2\n1 3\n2 4\n", [(3, 4), (2, 3)]),
        ("a.txt", "7 30 4\n9 12 5\n7 12 4\n", [(3, 6), (3, 6)]),
        ("a.txt", "90 1 3 4 7\n15 2 3 5\n90 1 2 4 5\n300 3 7\n", [(4, 9), (4, 6)]),
        ("a.txt", "1 1 2 5 6\n2 2 1 5\n", [(2, 4)]),
        ("a.txt", "a 3:9:2\nb 4:1:1 a\nb\n", [(3, 4)]),
        ("a.csv", "pet1,pet2,pet3\ncat,dog,eel\ndog,cat,\neel,,\ncat,eel,\n", [(4, 7), (4, 3)]),
        ("a.csv", "u,p\n" + "".join(f"{k % 7},{k % 11}\n" for k in range(30)), [(7, 11), None]),
        ("a.log", "cd\nls\ncd\nvi\nls\nls\n", [(6, 3)]),
        ("a.log", "go\n" + "".join(f"w{k % 25}\n" for k in range(99)), [(99, 25)]),
        ("a.csv", "who\nAnn\nBob\nCy\n", None),
    ],
)
def test_a_question_names_options_that_work(tmp_path, name, text, shapes):
    (path := tmp_path / name).write_text(text)
    with pytest.raises(fcakit.InputError) as error:
        fcakit.read(path)
    options = re.findall(r"--(?:from [\w-]+(?: --header)?|scale \S+)", str(error.value))
    for option, shape in zip(options, shapes or [(3, 3)], strict=True):
        result = CliRunner().invoke(command, ["info", "--json", str(path), *shlex.split(option)])
        facts = json.loads(result.stdout)
        assert shape in (None, (facts["objects"], facts["attributes"]))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("# chances\n1(0.5) 2(0.9)\n", "uncertain items"),
        ("1 -1 2 3 -1 -2\n", "sequences"),
        ("FormalContext birds\n| | a |\n", "rcft"),
        ("*Vertices 3\n1 a\n", "Pajek"),
        ("version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        ("['ham', 'egg']\n['egg']\n", "list of lists"),
        ("[7, 9]\n[9]\n", "list of lists"),
        ('[["ham", "egg"],\n["egg"]]\n', "JSON holds no context"),
        (b"SQLite format 3\0" + bytes(99), "SQLite"),
        (b"BZh61AY&SY", "bzip2"),
        (HEAD + "loam,1,yes\nloam,1\n", "line 8: the row does not fit the 3"),
        ("%%MatrixMarket matrix coordinate pattern general\n2 2 2\n1 1\n3 1\n", "damaged"),
        ("%%MatrixMarket matrix coordinate pattern general\n2 2 2\n1 1\n", "cut off"),
        ("1 1:1\n1 2:x\n", "LIBSVM file is cut off or damaged"),
    ],
)
def test_what_is_not_read_is_named(read, content, message):
    with pytest.raises(fcakit.InputError, match=message) as error:
        read(content)
    assert "--from" not in str(error.value)


def test_a_faulty_row_of_a_table_gets_no_advice_about_baskets(read):
    with pytest.raises(fcakit.InputError, match=r"line 3: .* 3 columns$"):
        read("fruit,color,size\nfig,red,small\nlime,green\nhaw,red,small\n", "data.csv")


def test_a_question_with_many_options_keeps_its_row(read):
    text = "ID,Pets,,,,,,Sex\n,Ant,Bee,Cat,Dog,Eel,Fox,Response\n7,Ant,,Cat,,,,f\n"
    found = read(text + "9,,Bee,,Dog,Eel,Fox,m\n12,Ant,,,,,,f\n", "data.csv")
    assert found["7"] == {"Pets: Ant", "Pets: Cat", "Sex=f"}


@pytest.mark.parametrize(
    "text",
    [
        "V1,Q1\nResponseID,Your town\nR_1,Bonn\nR_2,Ulm\nR_3,Bonn\n",
        "V1,Q1\nR_1,Bonn\nR_2,Ulm\nR_3,Bonn\n",
    ],
)
def test_older_qualtrics_has_a_second_header(read, text):
    assert read(text, "data.csv") == rows(R_1="Q1=Bonn", R_2="Q1=Ulm", R_3="Q1=Bonn")


def test_a_note_as_wide_as_the_table(read):
    text = "drawn,up,today\nName,job,age\nAnn,vet,31\nBob,vet,45\nCy,cook,52\n"
    assert read(text, "data.csv", scales={"age": "ignore"})["Cy"] == {"job=cook"}


def test_totals_need_no_label_and_rows_can_be_named(read):
    text = "Results\n\nteam,won,lost\nA,2,4\nB,3,1\nC,7,3\n,12,8\n"
    assert list(read(text, "data.csv")) == ["A", "B", "C"]
    assert len(read("won,team\n2,A\n3,B\n7,C\n12,\n", "data.csv")) == 3
    assert len(read(text.replace(",8", ",9"), "data.csv")) == 4
    assert len(read(text, "data.csv", rows="3-")) == 4
    assert list(read(text, "data.csv", rows="3-5")) == ["A", "B"]
    with pytest.raises(fcakit.InputError, match="as in 3-20"):
        read(text, "data.csv", rows="all")


@pytest.mark.parametrize("late", ["01", "0x1", "7"])
@pytest.mark.parametrize("first", ["P,1,0\n", "\nP,1,0\n\n", '"P\nQ",1,0\n'])
def test_a_long_column_of_bits_is_read_as_a_short_one(read, monkeypatch, late, first):
    text = "name,a,b\n" + first + "".join(f"n{k},{k % 2},1\n" for k in range(4000))
    text += f"last,{late},0\n"
    line = f"line {text.count(chr(10))}: column 'a' holds '{late}'"
    with pytest.warns(UserWarning, match=line):
        short = read(text, "data.csv")
    monkeypatch.setattr(tables, "BULK_BYTES", 0)
    monkeypatch.delattr(tables, "_split")  # so that only Arrow can have read it
    with pytest.warns(UserWarning, match=line):
        assert read(text, "data.csv") == short


@pytest.mark.parametrize("format", ["cex", "json", "fcapy"])
def test_files_for_other_programs_are_ascii(tmp_path, format):
    context = fcakit.Context([[1]], ["Möwe 🐦"], ["x≥3"])
    fcakit.write(context, tmp_path / "out", format)
    assert (tmp_path / "out").read_bytes().isascii()
    assert fcakit.read(tmp_path / "out") == context


def test_csv_tells_excel_its_encoding(tmp_path):
    fcakit.write(fcakit.Context([[1]], ["a"], ["x≥3"]), tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_bytes() == ",x≥3\na,X\n".encode("utf-8-sig")


def test_xml_is_read_in_its_declared_encoding(read, tmp_path):
    fcakit.write(fcakit.Context([[1]], ["owl"], ["m"]), tmp_path / "a.cex")
    text = (tmp_path / "a.cex").read_text().replace("UTF-8", "ISO-8859-5").replace("owl", "ёж")
    assert read(text.encode("iso8859-5")) == rows(ёж="m")


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp866", "серая утка,белый медведь,речная выдра,полярная сова,летучая мышь"),
        ("cp850", "Große Möwe,Grünfink,Mäusebussard,Weißstorch,Nebelkrähe,Rötelfalke"),
        ("mac-roman", "héron cendré,pélican frisé,mésange à tête noire,bécasse,grèbe huppé"),
        ("iso8859-2", "gęś zbożowa,łabędź niemy,jastrząb,śnieżyca,żuraw,pliszka żółta,gąsiorek"),
    ],
)
def test_older_encodings(read, encoding, names):
    text = ",a,b\n" + "".join(f"{name},X,\n" for name in names.split(","))
    assert list(read(text.encode(encoding), "data.csv")) == names.split(",")


def test_formats_differ_in_name_and_ending_and_are_listed():
    names = [format.name for format in formats()]
    endings = [ending for format in formats() for ending in format.endings]
    assert len({*names, *endings}) == len(names + endings)
    listed = CliRunner().invoke(command, ["info", "--from", "list"]).stdout
    assert [line.split()[0] for line in listed.splitlines()] == names
    listed = CliRunner().invoke(command, ["convert", "--to", "list"]).stdout
    assert "fcapy" in listed and "arff" not in listed


def test_one_long_row_does_not_make_pairs_baskets(read):
    text = "order,item\n" + "1,ham\n1,egg\n2,ham\n" * 5 + "2,salt,coarse\n"
    with pytest.raises(fcakit.InputError, match="line 17: the row has 3 cells"):
        read(text, "data.csv")


def test_a_first_basket_above_an_empty_line_is_no_title(read):
    text = "rye bread\n\nham,egg,oil\n\negg,rye bread\n\nham\n\noil,egg,ham,jam\n"
    assert read(text, "data.csv")["0"] == {"rye bread"}
