"""`packed`: a part of a saved witness, in a file beside the certificate."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from pycheck.checker.site import Site
from pycheck.checker.values import Value
from pycheck.files import MAX_BYTES, locate
from pycheck.numbers.packed import WORD, Packed


@dataclass(frozen=True, eq=False)
class PackedFile:
    noun: ClassVar[str] = "a file of packed integers"
    path: Path
    content: NDArray[np.uint8] = field(repr=False)

    def split(self, count: int) -> Packed | None:
        """So many integers of equal length, if the bytes divide into them."""
        width, rest = divmod(len(self.content), count)
        return None if rest or width < WORD else Packed(self.content.reshape(count, width))

    def __str__(self) -> str:
        return f'packed("{self.path.resolve().as_posix()}")'


def packed(site: Site, file: Value) -> PackedFile:
    path = locate(site.expect(file, str).replace("\\", "/"), site.place.source.folder)
    try:
        if path.stat().st_size > MAX_BYTES:
            raise site.error(f"{path} is longer than the limit of {MAX_BYTES:,} bytes")
        if not path.is_file():
            raise site.error(f"{path} is not a regular file")
        return PackedFile(path, np.fromfile(path, np.uint8))
    except OSError as error:
        hint = "; keep it with the certificate" if isinstance(error, FileNotFoundError) else ""
        raise site.error(f"cannot read {path}: {error.strerror}{hint}") from None


BUILTINS = {"packed": packed}
