"""Many-valued tables, which rows of cells are unless they are baskets or pairs."""

from fcakit.core.context import Context
from fcakit.formats.format import Format
from fcakit.formats.guess.baskets import baskets
from fcakit.formats.guess.pairs import pairs
from fcakit.formats.source import Source
from fcakit.formats.tabular.delimited import without_comments
from fcakit.formats.tabular.tables import grid_in, table_in
from fcakit.scaling.fitted import Scaling, specs_of
from fcakit.scaling.scales import Boolean, ObjectNames
from fcakit.tables.table import Table

_HEAD = 1 << 18  # bytes


def layout_of(source: Source) -> str:
    """The name of the layout of a file's cells."""
    if source.scales:
        return "table"
    grid = None if source.header else grid_in(source)
    if grid and not source.rows:
        grid = without_comments(grid, _HEAD)
    guess = baskets(grid.head) if grid else None
    return source.assume(guess) if (guess := guess or pairs(table_in(source))) else "table"


def scaled(table: Table, source: Source) -> tuple[Context, Scaling, str]:
    """The context, the scaling, and ``cross`` or ``table`` by what the scales turn out to be."""
    scaling = scaling_for(table, source)
    return scaling.apply(table), scaling, "cross" if is_cross(scaling) else "table"


def is_cross(scaling: Scaling) -> bool:
    return all(isinstance(scale, Boolean | ObjectNames) for scale in scaling.scales.values())


def scaling_for(table: Table, source: Source) -> Scaling:
    """The scaling that the user gave, or one fitted to the user's scales and the format's."""
    if isinstance(source.scales, Scaling):
        return source.scales
    given = specs_of(source.scales)
    stated = {c: s for c, s in source.stated_scales.items() if "*" not in given or s == "names"}
    return Scaling.fit(table, stated | given)


TABLE = Format("table", "many-valued table", table_in, columns=table_in)
