"""Names and tables as LaTeX, in which users' text stays text."""

import re
from collections.abc import Sequence

from fcakit.core.errors import InputError
from fcakit.core.support.display import visible

_GREEK = (
    "αalpha βbeta γgamma δdelta εvarepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu νnu ξxi πpi "
    "ρrho σsigma τtau υupsilon φvarphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi "
    "ΣSigma ΦPhi ΨPsi ΩOmega"
)
_SYMBOLS = (
    f"{_GREEK} ≤leq ≥geq ≠neq ≈approx ∞infty ∅emptyset ∈in ∧wedge ∨vee \ufffddiamond ⊆subseteq "
    "⊂subset ∩cap ∪cup ∀forall ∃exists ⊥bot ⊤top →rightarrow"
)
# The gap in each pair of signs that TeX would join into a dash, a quote, ¡ or ¿.
_LIGATURES = re.compile(r"(?<=([-,<>'`]))(?=\1)|(?<=[!?])(?=`)")
_SIGNS = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {entry[0]: f"\\ensuremath{{\\{entry[1:]}}}" for entry in _SYMBOLS.split()}
    | {
        sign: f"\\{command}{{}}"
        for sign, command in {
            "\\": "textbackslash",
            "^": "textasciicircum",
            "~": "textasciitilde",
            "<": "textless",
            ">": "textgreater",
            "|": "textbar",
            '"': "textquotedbl",
            "'": "textquotesingle",
            "`": "textasciigrave",
            "…": "dots",
            "−": "ensuremath{-}",
        }.items()
    }
)
_WORDS = re.compile(r"(?=.*[^\W\d_]{3})[^\W\d_Α-ω]+([ -][^\W_Α-ω]+)*")  # Greek letters are signs
_COMMENTS_AND_TABS = re.compile(r"(?<!\\)(?=[%#&])")
_MATH_SIGNS = str.maketrans(
    {entry[0]: f"\\{entry[1:]} " for entry in _SYMBOLS.split()} | {"−": "-"}
)
_MIXED_SIGNS = {sign: _SIGNS[sign] for sign in _MATH_SIGNS}

MOST_COLUMNS, MOST_ROWS = 200, 1000  # TeX has no length above 16,384 points
_UPRIGHT = 4  # characters in the longest heading that is not turned on its side


def escaped(text: str) -> str:
    """The LaTeX that prints this text."""
    return _LIGATURES.sub("\0", text).translate(_SIGNS).replace("\0", r"\kern0pt{}")


def label(name: str, math: bool = False) -> str:
    """A name as text or as a formula. Words are text, and a name with ``$`` marks its formulas."""
    if not math or _WORDS.fullmatch(name):
        return escaped(visible(name))
    source = _COMMENTS_AND_TABS.sub(r"\\", visible(name))
    if "$" in name or not name:
        return source.translate(_MIXED_SIGNS)
    return f"${source.translate(_MATH_SIGNS)}$"


def require_page(height: int, width: int) -> None:
    if height > MOST_ROWS or width > MOST_COLUMNS:
        raise InputError(
            f"a table in LaTeX holds up to {MOST_ROWS:,} objects and {MOST_COLUMNS} attributes, "
            f"not {height:,} and {width:,}; take a subcontext"
        )


def cross_table(rows: Sequence[Sequence[str]], math: bool) -> str:
    """A ``tabular``. The first row and column hold names, and the other cells LaTeX."""
    attributes = rows[0][1:]
    headings, lines = [label(name, math) for name in attributes], []
    # A command such as \alpha prints one sign.
    printed = (
        re.sub(r"\\[a-zA-Z]+", "x", re.sub("[$^_{}]", "", n)) if math else n for n in attributes
    )
    if max(map(len, printed), default=0) > _UPRIGHT:
        headings = [rf"\rotatebox{{90}}{{{heading}\ }}" for heading in headings]
        lines.append(r"% This needs \usepackage{graphicx}.")
    lines += [rf"\begin{{tabular}}{{|l||{'c|' * len(attributes)}}}", r"\hline"]
    lines.append(" & ".join(["", *headings]) + r" \\ \hline\hline")
    for name, *row in rows[1:]:
        lines.append(" & ".join([label(name, math), *row]) + r" \\ \hline")
    return "\n".join([*lines, "\\end{tabular}\n"])
