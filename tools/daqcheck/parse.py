"""Bounds-checked decoding of a .daq file into plain data."""

from __future__ import annotations

import struct
from dataclasses import dataclass
from typing import Any

import numpy as np

from .schema import LAYER_SPECS, MODEL_VERSION, DataType, LayerSpec, RuleError, require

Shape = tuple[int, ...]


@dataclass(frozen=True)
class Initializer:
    name: str
    dtype: DataType
    shape: Shape
    data: np.ndarray  # flat, as stored


@dataclass(frozen=True)
class QuantInfo:
    data_type: int
    scales: tuple[float, ...] | None
    zero_point: int


@dataclass(frozen=True)
class Layer:
    spec: LayerSpec
    tensors: tuple[str, ...]  # in field order; "" stands for an absent name
    params: dict[str, Any]
    output: str


@dataclass(frozen=True)
class Model:
    layers: list[Layer]
    initializers: list[Initializer]
    inputs: list[tuple[str, Shape]]
    quant_infos: dict[str, QuantInfo]
    outputs: list[str]


def _read(data: bytes, code: str, at: int) -> Any:  # noqa: ANN401 - the type follows `code`
    size = struct.calcsize(code)
    require(0 <= at <= len(data) - size, "F1", f"offset {at} lies outside the file")
    require(at % size == 0, "F1", f"offset {at} is misaligned")
    return struct.unpack_from("<" + code, data, at)[0]


def _follow(data: bytes, at: int) -> int:
    return at + int(_read(data, "I", at))


def _array(data: bytes, at: int, dtype: str) -> np.ndarray:
    count = _read(data, "I", at)
    end = at + 4 + count * np.dtype(dtype).itemsize
    require(end <= len(data), "F1", f"the vector at offset {at} runs past the end of the file")
    return np.frombuffer(data, dtype, count, at + 4)


def _text(data: bytes, at: int) -> str:
    return _array(data, at, "u1").tobytes().decode("utf-8", "surrogateescape")


class _Table:
    """A FlatBuffers table. Accessors that take `what` refuse an absent field."""

    def __init__(self, data: bytes, at: int) -> None:
        self._data = data
        self._at = at
        self._vtable = at - _read(data, "i", at)
        self._slots = _read(data, "H", self._vtable) // 2 - 2

    def _position(self, slot: int) -> int | None:
        offset = _read(self._data, "H", self._vtable + 4 + 2 * slot) if slot < self._slots else 0
        return self._at + offset if offset else None

    def _target(self, slot: int, what: str) -> int:
        at = self._position(slot)
        if at is None:
            raise RuleError("F3", f"{what} is absent")
        return _follow(self._data, at)

    def _elements(self, slot: int, what: str) -> list[int]:
        at = self._target(slot, what)
        count = len(_array(self._data, at, "<u4"))
        return [_follow(self._data, at + 4 + 4 * i) for i in range(count)]

    def has(self, slot: int) -> bool:
        return self._position(slot) is not None

    def scalar(self, slot: int, code: str) -> Any:  # noqa: ANN401 - the type follows `code`
        at = self._position(slot)
        return 0 if at is None else _read(self._data, code, at)

    def array(self, slot: int, dtype: str, what: str) -> np.ndarray:
        return _array(self._data, self._target(slot, what), dtype)

    def numbers(self, slot: int, dtype: str, what: str) -> tuple[Any, ...]:
        return tuple(self.array(slot, dtype, what).tolist())

    def string(self, slot: int, what: str) -> str:
        return _text(self._data, self._target(slot, what))

    def string_or_empty(self, slot: int) -> str:
        return self.string(slot, "a name") if self.has(slot) else ""

    def strings(self, slot: int, what: str) -> list[str]:
        return [_text(self._data, at) for at in self._elements(slot, what)]

    def table(self, slot: int, what: str) -> _Table:
        return _Table(self._data, self._target(slot, what))

    def tables(self, slot: int, what: str) -> list[_Table]:
        return [_Table(self._data, at) for at in self._elements(slot, what)]


_PAYLOAD = {
    DataType.QUANT8_ASYMM: (1, "u1"),
    DataType.FLOAT32: (2, "<f4"),
    DataType.INT32: (7, "<i4"),
}
_SCALAR_CODES = {"int": "i", "float": "f", "byte": "b"}


def _initializer(table: _Table) -> Initializer:
    name = table.string(4, "an initializer's name")
    code = table.scalar(0, "b")
    require(code in _PAYLOAD, "T1", f"initializer {name!r} has unloadable data type {code}")
    dtype = DataType(code)
    shape = table.numbers(3, "<u4", f"the shape of {name!r}")
    return Initializer(name, dtype, shape, table.array(*_PAYLOAD[dtype], f"the data of {name!r}"))


def _layer(table: _Table, index: int) -> Layer:
    code = table.scalar(0, "b")
    require(0 <= code < len(LAYER_SPECS), "F4", f"layer {index} has unknown type {code}")
    spec = LAYER_SPECS[code]
    where = f"layer {index} ({spec.name})"
    body = table.table(code + 1, f"the parameter table of {where}")
    fields = body.table(0, f"the input table of {where}")
    tensors: list[str] = []
    params: dict[str, Any] = {}
    for slot, (name, kind) in enumerate(spec.fields):
        if kind == "tensor":
            tensors.append(fields.string_or_empty(slot))
        elif kind == "tensors":
            tensors += fields.strings(slot, f"{name} of {where}")
        elif kind == "ints":
            params[name] = fields.numbers(slot, "<i4", f"{name} of {where}")
        else:
            params[name] = fields.scalar(slot, _SCALAR_CODES[kind])
    require(0 <= params.get("fuse_code", 0) <= 3, "F4", f"{where} has an unknown fuse code")
    output = body.table(1, f"the output table of {where}").string_or_empty(0)
    return Layer(spec, tuple(tensors), params, output)


def parse(data: bytes) -> Model:
    require(len(data) < 2**31, "F1", "the file is over the FlatBuffers limit of 2 GiB")
    root = _Table(data, _follow(data, 0))
    version = root.scalar(5, "I")
    require(version == MODEL_VERSION, "F2", f"model version is {version}, not {MODEL_VERSION}")
    quant_infos: dict[str, QuantInfo] = {}
    for table in root.tables(3, "quant_infos") if root.has(3) else []:
        scales = table.numbers(2, "<f4", "scales") if table.has(2) else None
        info = QuantInfo(table.scalar(1, "b"), scales, table.scalar(3, "i"))
        quant_infos.setdefault(table.string(0, "a QuantInfo's name"), info)
    return Model(
        layers=[_layer(t, i) for i, t in enumerate(root.tables(0, "Model.layers"))],
        initializers=[_initializer(t) for t in root.tables(1, "Model.initializers")],
        inputs=[
            (t.string(1, "an input's name"), t.numbers(0, "<u4", "an input's shape"))
            for t in root.tables(2, "Model.inputs")
        ],
        quant_infos=quant_infos,
        outputs=root.strings(4, "outputs") if root.has(4) else [],
    )
