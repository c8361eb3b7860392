"""Names stay text in every format."""

import io
import re
import sys
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest

import fcakit


def test_svg(awkward):
    root = ElementTree.fromstring(awkward.render("svg"))
    texts = [text.text for text in root.findall(".//{*}text")]
    assert all(texts.count(name) >= 3 for name in awkward.poset.context.attributes)
    assert not root.findall(".//{*}script")


def test_signs_that_no_format_can_hold():
    context = fcakit.Context([[1, 0], [0, 1]], ["a\x00\x1bb\ud800", ""], ["two\nlines", "x" * 9999])
    diagram = fcakit.draw(context, title="\x08")
    texts = {text.text for text in ElementTree.fromstring(diagram.render()).findall(".//{*}text")}
    assert {"a\ufffd\ufffdb\\ud800", '""', "two lines"} <= texts
    assert diagram._scene.width < 800
    assert all(b"\x1b" not in diagram.render(format) for format in ("html", "tex", "dot"))


def test_tikz(awkward):
    picture = awkward.render("tikz").decode()
    assert (
        r"{\textbackslash{}N\textbackslash{}input\{x\}\textbackslash{}\textbackslash{}}" in picture
    )
    assert r"{R\&D \&amp; 50\%}" in picture
    assert r"{a\_b\textasciicircum{}c \#1 \$x\$ \{y\}}" in picture
    assert "Тыва дыл" in picture
    assert picture.count(r"\draw[cover") == len(awkward.poset.covers)
    assert re.search(r"T2A.*" + re.escape(picture), awkward.render("tex").decode(), re.DOTALL)


def test_dot(awkward):
    assert rb"<i>\\N\\input{x}\\\\</i>" in awkward.render("dot")
    assert b"<script" not in awkward.render("dot")


def test_pdf(awkward):
    from pypdf import PdfReader

    [page] = PdfReader(io.BytesIO(awkward.render("pdf"))).pages
    assert all(name in page.extract_text() for name in awkward.poset.context.attributes)


def test_png_has_a_glyph_for_each_cyrillic_letter():
    images = [fcakit.draw(fcakit.Context([[1]], attributes=[name])).render("png") for name in "ЖЩ"]
    assert images[0].startswith(b"\x89PNG")
    assert images[0][16:24] == images[1][16:24]  # the same size, so only the glyphs can differ
    assert images[0] != images[1]


def test_a_missing_extra_is_named_and_loses_nothing(awkward, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "vl_convert", None)
    (path := tmp_path / "old.png").write_text("old")
    with pytest.raises(fcakit.MissingExtraError, match=r"fcakit\[images\]"):
        awkward.save(path)
    assert path.read_text() == "old"


def test_the_suffix_names_the_format(awkward, tmp_path):
    awkward.save(tmp_path / "a.GV")
    assert (tmp_path / "a.GV").read_bytes() == awkward.render("dot")
    with pytest.raises(fcakit.InputError, match="names no format"):
        awkward.save(tmp_path / "a.jpg")


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.texts.append(data)


def test_notebooks(awkward):
    context = awkward.poset.context
    for thing in context, fcakit.mine(context):
        parsed = Parsed(thing._repr_html_())
        assert all(name in "".join(parsed.texts) for name in context.attributes)
        assert "script" not in dict(parsed.tags)
    assert Parsed(context._repr_html_()).texts.count("×") == context.crosses
    assert fcakit.Lattice(context)._repr_svg_().count('class="concept"') == 10
    assert awkward._repr_svg_().encode() == awkward.render()
    [(_, frame)] = Parsed(awkward.explore()._repr_html_()).tags
    assert frame["srcdoc"].encode() == awkward.render("html")


def test_notebooks_show_only_part_of_a_large_table():
    context = fcakit.Context(np.eye(300, dtype=bool))
    for thing in context, fcakit.mine(context):
        assert thing._repr_html_().count("<tr>") == 32


@pytest.mark.parametrize(("copies", "named"), [(30, True), (31, False)])
def test_crowded_nodes_show_counts(copies, named):
    names = [f"person {k}" for k in range(2 * copies)]
    picture = fcakit.draw(fcakit.Context([[1, 0], [0, 1]] * copies, names)).render()
    assert (b"Grey numbers" not in picture) == named


def test_a_long_name_without_spaces_breaks_after_its_signs():
    context = fcakit.Context([[1], [0]], None, ["exist serves.(tzone=America/New_York_City)"])
    picture = fcakit.draw(context).render("svg").decode()
    shown = "|".join(re.findall(r"<text[^>]*>(.*?)</text>", picture, re.DOTALL))
    assert all(word in shown for word in ("serves", "tzone", "America", "New", "York", "City"))
