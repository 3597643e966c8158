"""Writes the few ONNX messages that a graph needs, which spares the 24 MB of the `onnx` package.

Field numbers are those of `onnx.proto`, and the encoding is that of Protocol Buffers.
"""

import struct
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

FLOAT, INT8, INT64 = 1, 3, 7

_ELEMENTS = {np.dtype("<f4"): FLOAT, np.dtype("i1"): INT8, np.dtype("<i8"): INT64}
_IR_VERSION = 8
_EXTERNAL = 1
_FLOAT_ATTRIBUTE, _INT_ATTRIBUTE = 1, 2

_Value = int | float | str | bytes


def tensor(name: str, array: NDArray[Any]) -> bytes:
    """Return a `TensorProto`."""
    return _message((1, *array.shape), (2, _ELEMENTS[array.dtype]), (8, name), (9, array.tobytes()))


def external_tensor(name: str, array: NDArray[Any], file: str, offset: int) -> bytes:
    """Return a `TensorProto` whose bytes lie in a file beside the model."""
    place = {"location": file, "offset": offset, "length": array.nbytes}
    entries = (_message((1, key), (2, str(value))) for key, value in place.items())
    return _message(
        (1, *array.shape), (2, _ELEMENTS[array.dtype]), (8, name), (13, *entries), (14, _EXTERNAL)
    )


def value_info(name: str, element: int, shape: Sequence[int | str] = ()) -> bytes:
    """Return a `ValueInfoProto`. A dimension is a size or a name, and no shape means any."""
    dimensions = (_message((1 if isinstance(size, int) else 2, size)) for size in shape)
    shaped = [(2, _message((1, *dimensions)))] if shape else []
    return _message((1, name), (2, _message((1, _message((1, element), *shaped)))))


def node(
    operator: str, inputs: Iterable[str], output: str, domain: str = "", **attributes: float
) -> bytes:
    """Return a `NodeProto`."""
    named = (
        _message((1, name), (2, value), (20, _FLOAT_ATTRIBUTE))
        if isinstance(value, float)
        else _message((1, name), (3, value), (20, _INT_ATTRIBUTE))
        for name, value in sorted(attributes.items())
    )
    foreign = [(7, domain)] if domain else []
    return _message((1, *inputs), (2, output), (4, operator), (5, *named), *foreign)


def graph(
    name: str, nodes: list[bytes], constants: list[bytes], inputs: list[bytes], output: bytes
) -> bytes:
    """Return a `GraphProto`."""
    return _message((1, *nodes), (2, name), (5, *constants), (11, *inputs), (12, output))


def model(graph: bytes, opsets: Mapping[str, int]) -> bytes:
    """Return a `ModelProto`. `opsets` has the version of each domain of operators."""
    imports = (_message((1, domain), (2, version)) for domain, version in opsets.items())
    return _message((1, _IR_VERSION), (7, graph), (8, *imports))


def _message(*fields: tuple[int, *tuple[_Value, ...]]) -> bytes:
    """Encode each field, given as its number and then its values."""
    parts: list[bytes] = []
    for number, *values in fields:
        for value in values:
            if isinstance(value, int):
                parts += _varint(number << 3), _varint(value)
            elif isinstance(value, float):
                parts += _varint(number << 3 | 5), struct.pack("<f", value)
            else:
                data = value.encode() if isinstance(value, str) else value
                parts += _varint(number << 3 | 2), _varint(len(data)), data
    return b"".join(parts)


def _varint(number: int) -> bytes:
    rest, low = divmod(number % 2**64, 128)
    return bytes([low | 128]) + _varint(rest) if rest else bytes([low])
