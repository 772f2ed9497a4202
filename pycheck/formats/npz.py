"""numpy's archives. Nothing is unpickled, and nothing is unpacked before its size is known."""

import math
import zlib
from pathlib import Path
from tokenize import TokenError
from zipfile import BadZipFile, ZipFile

from numpy.lib import format as npy

from pycheck.errors import InputError
from pycheck.files import MAX_BYTES
from pycheck.formats.arrays import Array, named_arrays
from pycheck.formats.numerals import quoted
from pycheck.formats.table import Contents, Options, require_small

_DAMAGE = (BadZipFile, EOFError, OSError, RuntimeError, TokenError, ValueError, zlib.error)


def read(path: Path, options: Options) -> Contents:
    require_small(path)
    try:
        with ZipFile(path) as archive:
            members = {name.removesuffix(".npy"): name for name in archive.namelist()}
            return named_arrays(list(members), lambda key: _array(archive, members[key]), options)
    except _DAMAGE as error:
        raise InputError(f"this is no sound .npz file: {error}") from None


def _array(archive: ZipFile, member: str) -> Array:
    with archive.open(member) as stream:
        is_old = npy.read_magic(stream) == (1, 0)
        shape, _, kind = (npy.read_array_header_1_0 if is_old else npy.read_array_header_2_0)(
            stream
        )
        if kind.hasobject:
            raise InputError(f"{quoted(member)} holds pickled objects, which are never read")
        if math.prod(shape) * max(kind.itemsize, 8) > MAX_BYTES:
            raise InputError(f"{quoted(member)} expands beyond the limit of {MAX_BYTES:,} bytes")
        stream.seek(0)
        return npy.read_array(stream, allow_pickle=False)
