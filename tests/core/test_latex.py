"""LaTeX really compiles tables and implications, and prints each name as it is."""

import shutil
import subprocess
import unicodedata

import pytest
from click.testing import CliRunner
from pypdf import PdfReader

import fcakit
from fcakit.cli.commands.convert import convert

HOSTILE = [
    r"\input{x}\end{document}",
    "[1cm] & * \\\\",
    "} $x^2_i$ 50% #1 {",
    "^^5c ~ | !` << -- 'b'",
    "Größe",
]
FORMULAS = ["x^2", r"\alpha_1", "≤n", r"$\pi$ is 5% ≥ 3", "[0, 1)", ""]

needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")


def letters(text):
    return "".join(unicodedata.normalize("NFKC", text).split())


def typeset(pieces, folder):
    """The text of a paper with these pieces."""
    start = r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{graphicx}\begin{document}"
    (folder / "main.tex").write_text("\n\n".join([start, *pieces, r"\end{document}"]), "utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", "main"]
    run = subprocess.run(command, cwd=folder, capture_output=True, timeout=300)
    assert run.returncode == 0, run.stdout[-1500:].decode(errors="replace")
    assert b"Missing character" not in (folder / "main.log").read_bytes()
    return letters("".join(page.extract_text() for page in PdfReader(folder / "main.pdf").pages))


def chain(names):
    return fcakit.Context(fcakit.standard_scale("ordinal", len(names)).to_numpy(), names, names)


@needs_latex
def test_names_stay_text(tmp_path):
    context = chain(HOSTILE)
    others = [fcakit.Context([]), chain(["a\n\nb"]), fcakit.standard_scale("boolean", 2)]
    pieces = [it.to_latex() for it in (context, fcakit.arrows(context), *others)]
    text = typeset(pieces, tmp_path)
    assert [text.count(letters(name)) for name in HOSTILE[:4]] == [4] * 4
    assert text.count("↗") == text.count("↙") == 4


@needs_latex
def test_names_as_formulas(tmp_path):
    text = typeset([chain(FORMULAS).to_latex(math=True)], tmp_path)
    assert [text.count(printed) for printed in ("x2", "α1", "≤n", "πis5%≥3")] == [2] * 4


@needs_latex
def test_implications(tmp_path):
    plain, formulas = (fcakit.canonical_basis(chain(names)) for names in (HOSTILE, FORMULAS))
    others = fcakit.Implications(["a, b -> ⊥"] * 80).to_latex(), plain[:0].to_latex()
    text = typeset([plain.to_latex(), formulas.to_latex(math=True), *others], tmp_path)
    assert all(letters(name) in text for name in [*HOSTILE[:4], "α1", "πis5%≥3", "(5 objects)"])
    assert text.count("{a,b}→⊥") == 80


def test_files_and_the_command(tmp_path):
    context, path = chain(["x^2", "y"]), tmp_path / "table.tex"
    fcakit.write(context, source := tmp_path / "table.cxt")
    for options, expected in [
        ([], context.to_latex()),
        (["--math"], context.to_latex(math=True)),
        (["--arrows"], fcakit.arrows(context).to_latex()),
    ]:
        assert CliRunner().invoke(convert, [str(source), str(path), *options]).exit_code == 0
        assert path.read_text() == expected
    assert "end OUT in .tex" in CliRunner().invoke(convert, [str(source), "a.csv", "--math"]).stderr
    with pytest.raises(fcakit.InputError, match="not read"):
        fcakit.read(path)
    with pytest.raises(fcakit.InputError, match="subcontext"):
        fcakit.write(fcakit.random_context(1001, 2), path)
    assert path.read_text() == expected


def test_words_among_formulas_stay_text():
    names = ["lays eggs", "is odd", "one-to-one", "x", "ab", "x-y", "x^2", "αβγ"]
    heading = fcakit.Context([[1] * len(names)], None, names).to_latex(math=True)
    assert all(rf"{{{name}\ }}" in heading for name in names[:3])
    assert all(f"${name}$" in heading for name in names[3:-1])
    assert r"$\alpha \beta \gamma $" in heading
