"""The encoding of a text."""

import re

import numpy as np

from fcakit.core.errors import InputError

_DECLARATION = re.compile(rb"""\s*<\?xml[^>]* encoding=["'](?!(?i:utf))([\w-]+)""")
# Each further candidate makes a wrong choice likelier for a file with few such letters.
_CANDIDATES = """ascii utf-8 utf-8-sig utf-16 utf-16-be utf-16-le utf-32 utf-32-be utf-32-le big5
    cp932 cp949 euc-jp gb18030 iso2022-jp cp874 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256
    cp1257 cp1258 koi8-r koi8-u cp866 cp850 mac-roman iso8859-2"""


def encoding_of(data: bytes) -> str:
    if declared := _DECLARATION.match(data):
        return declared[1].decode()
    import chardet

    # It weighs only its first 16 KB, which in a table are mostly numbers. So it gets the words
    # that reach beyond ASCII.
    raw = np.frombuffer(data, np.int8)
    near = np.flatnonzero(raw <= 0)[:10_000, None] + np.arange(-5, 6)
    words = raw[np.unique(near.clip(0, len(raw) - 1))].tobytes()
    found = chardet.detect(words, include_encodings=_CANDIDATES.split(), prefer_superset=True)
    if (name := found["encoding"]) is None:
        raise InputError("this is neither text, nor a workbook, nor a Parquet file")
    return name
