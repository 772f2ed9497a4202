"""Writes a solution as a certificate: the model's file, the witness and the claim."""

import os
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from flint import fmpq

from pycheck.errors import InputError
from pycheck.files import MAX_BYTES, write_atomically
from pycheck.language.parser import MAX_CHARACTERS
from pycheck.numbers.integers import MACHINE_BITS, Integers, bits
from pycheck.numbers.packed import packed, shortened

_LISTED_STATES = 50
_DECIMAL_BITS = 200
"""Longer integers are written in hexadecimal, which is read in linear time."""
_WRITTEN_BITS = 1_000_000
"""More of long integers go into a file, which is checked several times faster than text."""
_DIGEST_CHARACTERS = 12


def write_solution(
    path: Path,
    model: Path,
    options: Mapping[str, object],
    witness: Mapping[str, Integers],
    denominator: int,
    claim: str,
) -> None:
    """The claim may speak of the model `M` and the witness `W`."""
    file = Path(os.path.relpath(model.resolve(), path.resolve().parent)).as_posix()
    given = [f"{name} = {_literal(value)}" for name, value in options.items() if value]
    lines = [f"let M = load({', '.join([_literal(file), *given])})", ""]
    beside: dict[Path, bytes] = {}
    if witness:
        parts = [f"  {name} = {_part(values, path, beside)}," for name, values in witness.items()]
        lines += ["let W = witness(", *parts, f"  denominator = {fmpq(denominator)})", ""]
    text = "\n".join([*lines, f"claim solution: {claim}", ""])
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the certificate is beyond the limit of {MAX_CHARACTERS:,} characters")
    for each, content in beside.items():
        write_atomically(each, content)
    write_atomically(path, text)


def _part(values: Integers, certificate: Path, beside: dict[Path, bytes]) -> str:
    """One number stands for all states. A string of many is far quicker to parse than a list."""
    if len(shortened(values)) == 1:
        return str(fmpq(int(values[0])))
    if (length := bits(values)) > MACHINE_BITS and len(values) * length > _WRITTEN_BITS:
        content = packed(values).rows.tobytes()
        beside[file := _file_for(content, certificate)] = content
        return f"packed({_literal(file.name)})"
    numbers, is_short = values.tolist(), length <= _DECIMAL_BITS
    if is_short and len(numbers) <= _LISTED_STATES:
        return str(numbers)
    return f'"{" ".join(map(str if is_short else hex, numbers))}"'


def _file_for(content: bytes, certificate: Path) -> Path:
    """Named after its content, so that it replaces nothing that an earlier certificate needs."""
    if len(content) > MAX_BYTES:
        raise InputError(f"the witness is beyond the limit of {MAX_BYTES:,} bytes")
    return certificate.with_suffix(f".{sha256(content).hexdigest()[:_DIGEST_CHARACTERS]}.witness")


def _literal(value: object) -> str:
    if not isinstance(value, str):
        return str(value).lower()
    if '"' in value or not value.isprintable():
        raise InputError(f"a certificate cannot hold {value!r}: it has a quote or a control code")
    return f'"{value}"'
