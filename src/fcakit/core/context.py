"""The formal context: objects, attributes, and which object has which."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NoReturn, Self

import numpy as np

from fcakit.compiled.types import Flags
from fcakit.core.constructions.edits import Edits
from fcakit.core.frames import Backend, frame_of, library
from fcakit.core.inputs.baskets import cells_of_baskets, cells_of_pairs
from fcakit.core.inputs.cells import cells_of
from fcakit.core.labels import Labels, Names
from fcakit.core.sets import Sets
from fcakit.core.support import latex
from fcakit.core.support.display import aligned, visible

if TYPE_CHECKING:
    from fcakit.core.derivation import Derivation

_SHOWN_OBJECTS = 12
_SHOWN_WIDTH = 100


class Context(Edits):
    """A formal context. It is immutable, and its memory follows the number of crosses.

    :param table: a row for each object and a column for each attribute, holding True/False or
        0/1: an array, nested lists, a SciPy sparse matrix or a data frame. A frame's index, or
        else a first column of strings, names the objects, and a null is no cross. Or rows that
        are typed like ``"X.X"``, in a list or as the lines of one text.
    :param objects: names for the rows. By default their positions, ``"0"``, ``"1"`` and so on.
    :param attributes: names for the columns, likewise.

    Names are strings. A repeated name gets a number: ``frog``, ``frog (2)``.
    ``context[g, m]`` says whether the object named g has the attribute named m.

    >>> fcakit.Context([[1, 1], [0, 1]], ["duck", "otter"], ["flies", "swims"])
    <Context: 2 objects × 2 attributes, 3 crosses>
    """

    def __init__(
        self,
        table: Any,
        objects: Iterable[object] | None = None,
        attributes: Iterable[object] | None = None,
    ) -> None:
        cells = cells_of(table)
        objects = cells.objects if objects is None else objects
        attributes = cells.attributes if attributes is None else attributes
        vars(self).update(
            _rows=cells.rows,
            _object_labels=Labels("object", len(cells.rows), objects),
            _attribute_labels=Labels("attribute", cells.rows.width, attributes),
        )

    @classmethod
    def from_baskets(cls, baskets: Any, objects: Iterable[object] | None = None) -> "Context":
        """The context in which each basket is an object, and each item an attribute.

        :param baskets: a list or series of lists of items, a mapping from objects to such lists,
            or a frame with a basket in each row. A null is no item.
        :param objects: names for the baskets, in place of their keys, index or positions.
        :return: the context. Spellings such as ``tea`` and ``Tea`` are one attribute.

        >>> fcakit.Context.from_baskets({"Mon": ["tea", "jam"], "Tue": ["Tea"]}).extent("tea")
        ('Mon', 'Tue')
        """
        rows, own, attributes = cells_of_baskets(baskets)
        return cls(rows, own if objects is None else objects, attributes)

    @classmethod
    def from_pairs(cls, pairs: Any) -> "Context":
        """The context that has a cross for each pair of an object and an attribute.

        :param pairs: a list of pairs, or a frame of two columns. Of more columns, two must be
            headed like ``order`` or ``customer``, and like ``item`` or ``product``.
        :return: the context. Spellings such as ``tea`` and ``Tea`` are one attribute.

        >>> fcakit.Context.from_pairs([(7, "tea"), (7, "jam"), (9, "tea")]).intent(7)
        ('tea', 'jam')
        """
        return cls(*cells_of_pairs(pairs))

    @property
    def objects(self) -> tuple[str, ...]:
        """The names of the objects."""
        return self._object_labels.names

    @property
    def attributes(self) -> tuple[str, ...]:
        """The names of the attributes."""
        return self._attribute_labels.names

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of objects and of attributes."""
        return len(self._rows), self._rows.width

    @property
    def crosses(self) -> int:
        """The number of pairs in which the object has the attribute."""
        return len(self._rows.members)

    @property
    def density(self) -> float:
        """The share of cells that hold a cross."""
        return self.crosses / max(1, self.shape[0] * self.shape[1])

    def extent(self, attributes: Names) -> tuple[str, ...]:
        """The objects that have all these attributes.

        :param attributes: their names. One needs no list.
        :return: the objects' names, in the order of the context.

        >>> fcakit.read("examples/animals.csv").extent(["flies", "hunts"])
        ('bat', 'eagle')
        """
        return self._object_labels.of(self._extents(self._attribute_labels.one_set(attributes))[0])

    def intent(self, objects: Names) -> tuple[str, ...]:
        """The attributes that all these objects share.

        :param objects: their names. One needs no list.
        :return: the attributes' names, in the order of the context.

        >>> fcakit.read("examples/animals.csv").intent(["bat", "otter"])
        ('has fur', 'hunts')
        """
        return self._attribute_labels.of(self._intents(self._object_labels.one_set(objects))[0])

    def closure(self, attributes: Names) -> tuple[str, ...]:
        """The smallest intent that holds these attributes.

        :param attributes: their names. One needs no list.
        :return: the names of all the attributes that their objects share.

        >>> fcakit.read("examples/animals.csv").closure("has feathers")
        ('lays eggs', 'has feathers')
        """
        extent = self._extents(self._attribute_labels.one_set(attributes))
        return self._attribute_labels.of(self._intents(extent)[0])

    def conditions(self, attributes: Names) -> tuple[str, ...]:
        """What some attributes of a scaled table say about its columns, in few words.

        :param attributes: their names, such as an intent.
        :return: a text for each condition. Thresholds that others imply are left out, and a
            lower and an upper one are joined. An attribute without a scale keeps its name.

        >>> hikes = fcakit.read("examples/hikes.csv")
        >>> hikes.conditions(["region=coast", "length≥9", "length≥14", "length<18"])
        ('region = coast', '14 ≤ length < 18')
        """
        labels = self._attribute_labels
        return tuple(map(str, labels.origins.conditions(labels.one_set(attributes))[0]))

    def subcontext(
        self,
        objects: Names | None = None,
        attributes: Names | None = None,
    ) -> "Context":
        """The context of some objects and attributes, in the order given.

        :param objects: the names of those to keep. By default, all.
        :param attributes: likewise.
        :return: the smaller context.

        >>> fcakit.read("examples/animals.csv").subcontext(["bat", "duck"], ["flies", "swims"])
        <Context: 2 objects × 2 attributes, 3 crosses>
        """
        rows, object_labels, attribute_labels = self._parts
        if objects is not None:
            kept = self._object_labels.locate(objects)
            rows, object_labels = rows.take(kept), object_labels.take(kept)
        if attributes is not None:
            kept = self._attribute_labels.locate(attributes)
            rows, attribute_labels = rows.restrict(kept), attribute_labels.take(kept)
        return Context(rows, object_labels, attribute_labels)

    def transpose(self) -> Self:
        """The context in which objects and attributes change places.

        :return: the transposed context.

        >>> fcakit.read("examples/animals.csv").transpose().objects[:2]
        ('flies', 'swims')
        """
        return type(self)(self._columns, self._attribute_labels, self._object_labels)

    def to_numpy(self) -> Flags:
        """The cross table as a dense array.

        :return: a Boolean array with a row for each object.

        >>> fcakit.Context([[1, 0]]).to_numpy()
        array([[ True, False]])
        """
        return self._rows.to_dense()

    def to_frame(self, backend: Backend = "pandas") -> Any:
        """The cross table as a data frame of Booleans.

        :param backend: ``"pandas"``, ``"polars"`` or ``"pyarrow"``.
        :return: the frame. The objects are its index in pandas, and a first column in the others.

        >>> fcakit.Context([[1, 0]], ["bat"], ["flies", "swims"]).to_frame()
             flies  swims
        bat   True  False
        """
        table = self.to_numpy()
        if backend == "pandas":
            return library(backend).DataFrame(table, list(self.objects), list(self.attributes))
        title = Labels("column", self.shape[1] + 1, [*self.attributes, "object"]).names[-1]
        names = list(self.objects) or np.array([], np.str_)
        columns = zip(self.attributes, np.ascontiguousarray(table.T), strict=True)
        return frame_of({title: names, **dict(columns)}, backend)

    def to_sparse(self) -> Any:
        """The cross table as a sparse matrix.

        :return: a Boolean ``scipy.sparse.csr_array`` with a row for each object.

        >>> fcakit.Context([[1, 0], [1, 1]]).to_sparse().nnz
        3
        """
        return self._rows.to_sparse()

    def to_latex(self, math: bool = False) -> str:
        r"""The cross table for a paper or a slide. Long headings are turned, by ``graphicx``.

        :param math: whether names are formulas, such as ``x^2``, which LaTeX then runs as written.
        :return: a ``tabular``, of up to 1,000 objects and 200 attributes.

        >>> print(fcakit.Context(["X."], ["g_1"], ["≤2", r"\alpha"]).to_latex(math=True))
        \begin{tabular}{|l||c|c|}
        \hline
         & $\leq 2$ & $\alpha$ \\ \hline\hline
        $g_1$ & $\times$ &  \\ \hline
        \end{tabular}
        """
        return self._latex({r"$\times$": self._rows}, math)

    # The other folders work on positions, many sets at a time. Numba loads on first use.

    @cached_property
    def _columns(self) -> Sets:
        from fcakit.core.derivation import transpose

        return transpose(self._rows)

    @cached_property
    def _extents(self) -> "Derivation":
        from fcakit.core.derivation import Derivation

        return Derivation(self._columns)

    @cached_property
    def _intents(self) -> "Derivation":
        from fcakit.core.derivation import Derivation

        return Derivation(self._rows)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a Context cannot be changed")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("a Context cannot be changed")

    def __reduce__(self) -> tuple[Any, ...]:
        return Context, self._parts

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Context)
            and self._rows == other._rows
            and (self.objects, self.attributes) == (other.objects, other.attributes)
        )

    def __hash__(self) -> int:
        return hash((self.shape, self.crosses, self.attributes))

    def __repr__(self) -> str:
        objects, attributes = self.shape
        return (
            f"<Context: {objects:,} objects × {attributes:,} attributes, {self.crosses:,} crosses>"
        )

    def _repr_html_(self) -> str:
        return self._html(repr(self)[1:-1], {"×": self._rows})

    def __str__(self) -> str:
        """The top left corner of the cross table."""
        return self._text(repr(self), {"×": self._rows})

    # The arrow relations print through these too. Of two marks in one cell, the later counts.

    def _html(self, title: str, marks: Mapping[str, Sets]) -> str:
        from fcakit.core.support.html import table

        return table(title, self._corner(30, 30, marks, ""), "center")

    def _text(self, title: str, marks: Mapping[str, Sets]) -> str:
        margin = max(map(len, self._first_objects(_SHOWN_OBJECTS)), default=0)
        widths = np.cumsum([len(visible(name)) + 2 for name in self.attributes[:_SHOWN_WIDTH]])
        fitting = max(1, int(np.sum(widths <= _SHOWN_WIDTH - margin)))
        rows = self._corner(_SHOWN_OBJECTS, fitting, marks, "·")
        return "\n".join([title, *aligned(rows, "<" + "^" * (len(rows[0]) - 1))])

    def _latex(self, marks: Mapping[str, Sets], math: bool) -> str:
        latex.require_page(*self.shape)
        return latex.cross_table(self._corner(*self.shape, marks, ""), math)

    def _first_objects(self, count: int) -> tuple[str, ...]:
        return self._object_labels.of(np.arange(min(count, self.shape[0])))

    def _corner(
        self, height: int, width: int, marks: Mapping[str, Sets], blank: str
    ) -> list[list[str]]:
        attributes = self.attributes[:width]
        rows = [["", *attributes, *["…"] * (width < self.shape[1])]]
        for g, name in enumerate(self._first_objects(height)):
            cells = {m: mark for mark, sets in marks.items() for m in sets[g][:width].tolist()}
            rows.append([name, *(cells.get(m, blank) for m in range(len(attributes)))])
        return rows + [["…"]] * (height < self.shape[0])
