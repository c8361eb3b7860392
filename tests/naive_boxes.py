"""Boxes, arrows and irreducibles from their definitions."""

import naive
import numpy as np


def rows_of(table):
    return [naive.intent(table, [g]) for g in range(len(table))]


def boxes(table):
    """The distinct pairs (m′, g′) of crosses."""
    rows, columns = rows_of(table), rows_of(table.T)
    return {(columns[m], rows[g]) for g, m in np.argwhere(table).tolist()}


def down_arrows(table):
    rows = rows_of(table)
    larger = [[other for other in rows if row < other] for row in rows]
    return {(g, m) for g, m in np.argwhere(~table).tolist() if all(m in h for h in larger[g])}


def irreducible_rows(table):
    """The first of each row that is not the intersection of other rows."""
    rows, everything = rows_of(table), frozenset(range(table.shape[1]))
    return [
        g
        for g, row in enumerate(rows)
        if rows.index(row) == g and everything.intersection(*(h for h in rows if row < h)) != row
    ]
