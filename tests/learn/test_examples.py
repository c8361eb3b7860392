import logging
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.pipeline import make_pipeline

import fcakit
from fcakit.formats.corpora.corpus import FileTexts
from fcakit.learn.examples import held_out, read_examples
from fcakit.learn.explain.hypothesis import quoted
from fcakit.scaling.texts.samples import samples_of

SEA, LAND = "the ship and the wave ", "a horse in a field "
NOVELS = {"Ann_one.txt": SEA * 4, "ann_two.txt": SEA * 2, "Ann_3.txt": SEA, "Bob_x.txt": LAND * 10}


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    caplog.set_level(logging.INFO, "fcakit")
    save({f"work/novels/{name}": text for name, text in NOVELS.items()})


def save(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, "utf-8")
    return name


def taught(examples, scaler=fcakit.TextScaler):
    return examples.teach(make_pipeline(scaler(), fcakit.HypothesisClassifier()))


@given(st.integers(0, 40), st.integers(1, 9), st.sampled_from(["word ", "“don't,” — ", "明"]))
def test_samples_lose_nothing_and_are_about_equal(count, size, word):
    samples = samples_of(word * count, size)
    sizes = [sample.count(word.strip("“ —")) for sample in samples]
    assert "".join(samples) == word * count
    assert set(sizes[:-1]) <= {size}
    assert min(count, size / 2) <= sizes[-1] < 1.5 * size


def test_classes_from_names():
    save({"work/novels/anonymous.txt": SEA})
    found = read_examples("work/novels")
    assert dict(zip(found.names, found.labels, strict=True)) == {
        name: name[:3].title() for name in NOVELS
    }
    assert isinstance(found.data, FileTexts)


def test_samples_stay_with_their_text(caplog):
    found = read_examples("work/novels", samples=10)
    groups = dict(zip(found.names, found.groups, strict=True))
    assert groups["Ann_one.txt#1"] == groups["Ann_one.txt#2"] != groups["ann_two.txt"]
    assert len({groups[f"Bob_x.txt#{k}"] for k in range(1, 6)}) == 5
    assert caplog.messages[-1].endswith("easier than a new text: Bob_x.txt")
    new = read_examples(save({"new.txt": LAND * 2 + SEA * 2}), model=(model := taught(found)))
    assert new.names == ["new.txt#1", "new.txt#2"]
    assert model.predict(new.data).tolist() == ["Bob", "Ann"]


def test_groups_in_a_folder():
    save({f"k/{name}.txt": SEA for name in ("a/x/p_1", "a/x/q_1", "b/x/p_2", "b/r")})
    assert read_examples("k", group="name").groups == ["p", "q", "b/r.txt", "p"]
    assert read_examples("k", group="folder").groups == ["x", "x", "b/r.txt", "x"]


@pytest.mark.parametrize(
    "spelling", ["novels/{}.txt", "novels\\{}.txt", "work/novels/{}.txt", "{}"]
)
def test_a_sheet_that_lists_files(spelling, caplog):
    rows = [("Ann_one", "sea", "p"), ("lost", "sea", "p"), ("Bob_x", "land", "")]
    lines = (f"{spelling.format(name)},{kind},{author}\n" for name, kind, author in rows)
    sheet = save({"work/list.csv": "file,kind,author\n" + "".join(lines)})
    text = "file" if spelling == "{}" else None
    found = read_examples(sheet, target="kind", text=text, group="author")
    assert list(found.data.values()) == [NOVELS["Ann_one.txt"], NOVELS["Bob_x.txt"]]
    assert (found.labels, found.groups) == (["sea", "land"], ["p", "(row 2)"])
    assert any("left out" in line and "lost" in line for line in caplog.messages)
    assert read_examples(sheet, model=taught(found)).data == found.data


def test_paths_are_never_taken_for_texts():
    sheet = save({"list.csv": "file,kind\nno/a.txt,x\nno/b.txt,y\n"})
    with pytest.raises(fcakit.InputError, match=r"names files, but none is read: no/a\.txt"):
        read_examples(sheet, target="kind", text="file")


def test_a_model_reads_the_annotation_that_it_learned():
    line = "1\t{}\t{}" + "\t_" * 7 + "\n"
    save({"c/a/1.conllu": line.format("went", "go"), "c/b/1.conllu": line.format("was", "be")})
    model = taught(read_examples("c", annotation="lemmas"))
    assert list(read_examples("c", model=model).data.values()) == ["go", "be"]


def test_an_empty_cell_of_a_cross_table_means_no():
    table = save({"t.csv": "name,a,b\np,X,x\nq,,\nr,X,X\ns,,?\nt,,\n"})
    found = read_examples(table, target="b")
    assert found.labels == ["yes", "no", "yes", "no"]
    test = save({"test.csv": "name,a,b\nu,X,X\nv,,X\n"})
    columns = {"target": "b", "text": None}
    assert held_out(test, {}, columns, (), taught(found, fcakit.TableScaler))[1] == ["yes"] * 2


def test_rows_without_names_keep_their_positions_and_a_group_is_no_feature():
    rows = "".join(f"{'ab'[k % 2]},s{k % 3},{'xy'[k % 2] * (k != 1)}\n" for k in range(8))
    found = read_examples(save({"t.csv": "hue,site,kind\n" + rows}), target="kind", group="site")
    context = fcakit.TableScaler().fit(found.data).context(found.data)
    assert tuple(found.names) == context.objects == tuple("0234567")
    assert {name[:3] for name in context.attributes} == {"hue"}


def test_texts_without_spaces_are_found_in_a_table():
    rows = "".join(f"{'甲乙'[k % 2]},明月{chr(0x4E00 + k)}。\n" for k in range(40))
    assert read_examples(save({"t.csv": "poet,poem\n" + rows}), target="poet").text == "poem"


@pytest.mark.parametrize(
    ("path", "options", "message"),
    [
        ("work/novels", {"group": "author"}, "'name' or 'folder'"),
        ("work/novels", {"group": "folder"}, "a further folder"),
        ("work/novels", {"samples": 0}, "samples is"),
        ("numbered", {}, "one subfolder for each class"),
        ("t.csv", {"target": "b", "samples": 9}, "rows of a table"),
        ("t.csv", {"target": "b", "group": "c"}, "no column 'c'"),
        ("t.csv", {"target": "b", "text": "a", "annotation": "pos"}, "only CoNLL-U"),
    ],
)
def test_mistakes(path, options, message):
    save({"numbered/1_a.txt": SEA, "numbered/2_b.txt": SEA, "t.csv": "a,b\n" + "p,x\nq,y\n" * 3})
    with pytest.raises(fcakit.InputError, match=message):
        read_examples(path, **options)


def test_only_a_doubtful_term_is_quoted_and_not_its_threshold():
    assert list(map(quoted, ['">3.4%', "upon≤0.12%", ",=0", "a, b"])) == [
        "[quotation mark]>3.4%",
        "upon≤0.12%",
        "[comma]=0",
        "“a, b”",
    ]


def test_a_hyphen_ends_a_class_only_if_each_start_recurs(tmp_path):
    (plays := tmp_path / "plays").mkdir()
    for name in "plautus-casina", "plautus-miles-gloriosus", "terence-andria", "terence-hecyra":
        (plays / f"{name}.txt").write_text(f"words of {name}")
    assert list(fcakit.read_examples(plays).labels) == ["plautus"] * 2 + ["terence"] * 2
    (plays / "the-ford.txt").write_text("other words")
    with pytest.raises(fcakit.InputError, match="subfolder for each class"):
        fcakit.read_examples(plays)


def test_a_lone_author_among_many_hyphenated_names_is_a_class_and_a_group():
    names = [f"{author}-{k}" for author in ("plautus", "terence") for k in "abcde"] + ["ennius-x"]
    save({f"plays/{name}.txt": SEA for name in names})
    found = read_examples("plays", group="name")
    assert found.labels == found.groups == sorted(name[:-2] for name in names)


def test_amounts_are_no_classes(tmp_path):
    rows = (f"{'ab'[k % 2]},{100 + 7 * k},{k % 25}\n" for k in range(250))
    (path := tmp_path / "loans.csv").write_text("plan,amount,branch\n" + "".join(rows))
    with pytest.raises(fcakit.InputError, match=r"250 amounts.*segments"):
        fcakit.read_examples(path, target="amount")
    assert len(set(fcakit.read_examples(path, target="branch").labels)) == 25
