"""Models for quantize_test.cpp, and an independent look at what `quantize` wrote.

Run as a script, it writes the models and their data into the current folder.
"""

from typing import Any

import numpy as np
import onnx
import onnxruntime as ort
from onnx import numpy_helper, parser

Array = np.ndarray[Any, Any]
random = np.random.default_rng(7)


def normal(*shape: int, deviation: float = 1.0) -> Array:
    return random.normal(0, deviation, shape).astype("f4")


def save(name: str, graph: str, opset: int = 17, **weights: object) -> None:
    model = parser.parse_model(f'<ir_version: 8, opset_import: ["" : {opset}]> {graph}')
    model.graph.initializer.extend(numpy_helper.from_array(np.asarray(v), k) for k, v in weights.items())
    onnx.helper.set_model_props(model, {"labels": "cat dog"})
    onnx.checker.check_model(model, full_check=True)
    onnx.save(model, name + ".onnx")


def run(path: str, data: str, optimised: bool = False) -> Array:
    options = ort.SessionOptions()
    options.add_session_config_entry("session.x64quantprecision", "1")
    if not optimised:
        options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
    session = ort.InferenceSession(path, options)
    arrays = dict(np.load(data))
    count = len(next(iter(arrays.values())))
    return np.concatenate([session.run(None, {k: v[i : i + 1] for k, v in arrays.items()})[0] for i in range(count)])


def sqnr(source: str, result: str, data: str = "test.npz", optimised: bool = False) -> float:
    expected, actual = run(source, data).astype("f8"), run(result, data, optimised)
    return float(10 * np.log10(np.sum(expected**2) / max(np.sum((expected - actual) ** 2), 1e-30)))


class Written:
    """A file that has passed ONNX's checker, and has the ports and the metadata of its source."""

    def __init__(self, source: str, path: str) -> None:
        onnx.checker.check_model(path, full_check=True)
        before, self.model = onnx.load(source), onnx.load(path)
        self.graph = self.model.graph
        assert list(self.graph.input) == list(before.graph.input) and list(self.graph.output) == list(
            before.graph.output
        )
        assert self.model.metadata_props == before.metadata_props
        self.constants = {each.name: numpy_helper.to_array(each) for each in self.graph.initializer}
        self.producers = {output: node for node in self.graph.node for output in node.output}

    def nodes(self, op: str) -> list[onnx.NodeProto]:
        return [node for node in self.graph.node if node.op_type == op]

    def grid(self, value: str) -> list[Array] | None:
        """The scale and the zero point of the DequantizeLinear that gives the value, or None."""
        node = self.producers.get(value)
        return (
            [self.constants[each] for each in node.input[1:]] if node and node.op_type == "DequantizeLinear" else None
        )


def write_images() -> None:
    norm = {"g": 1 + normal(8) / 4, "b": normal(8), "m": normal(8), "v": 1 + normal(8) ** 2}
    save(
        "cnn",
        """g (float[1, 3, 12, 12] x) => (float[1, 10] y) {
        [first] c1 = Conv<pads = [1, 1, 1, 1]>(x, w1)  n1 = BatchNormalization(c1, g, b, m, v)  r1 = Relu(n1)
        [depthwise] c2 = Conv<group = 8, pads = [1, 1, 1, 1]>(r1, w2)  shifted = Add(c2, shift)
        r2 = Clip(shifted, lo, hi)
        [sum] s = Add(r1, r2)  p = MaxPool<kernel_shape = [2, 2], strides = [2, 2]>(s)
        [left] l = Conv(p, w3)  h = HardSigmoid(l)  [right] r = Conv(p, w4)  both = Concat<axis = 1>(h, r)
        a = GlobalAveragePool(both)  f = Flatten(a)  [dense] d = MatMul(f, w5)  y = Add(d, b5) }""",
        opset=11,
        w1=normal(8, 3, 3, 3, deviation=0.3),
        w2=normal(8, 1, 3, 3, deviation=0.3),
        w3=normal(4, 8, 1, 1, deviation=0.3),
        w4=normal(4, 8, 1, 1, deviation=0.1),
        w5=normal(8, 10),
        b5=normal(10),
        shift=normal(1, 8, 1, 1),
        lo=np.float32(0),
        hi=np.float32(6),
        **norm,
    )
    # One channel is 300 times the others, and the next layer makes up for that.
    loud = np.array([30, 0.1, 0.1, 0.1], np.float32)
    for name, swish in {"hard": "h = HardSwish(c)", "soft": "s = Sigmoid(c)  h = Mul(c, s)"}.items():
        save(
            name,
            f"""g (float[1, 3, 12, 12] x) => (float[1, 4, 12, 12] y) {{
            [first] c = Conv(x, w1)  {swish}  [second] d = Conv(h, w2)  r = Relu(d)  [last] y = Conv(r, w3) }}""",
            w1=np.cos(np.arange(12, dtype="f4") * 2).reshape(4, 3, 1, 1) * loud[:, None, None, None],
            w2=np.cos(np.arange(16, dtype="f4") ** 2).reshape(4, 4, 1, 1) / loud[:, None, None],
            w3=np.sin(np.arange(16, dtype="f4") ** 2).reshape(4, 4, 1, 1),
        )
    save(
        "scores",
        "g (float[1, 3, 12, 12] x) => (float[1, 1, 12, 12] y) { c = Conv(x, w, b)  y = Sigmoid(c) }",
        w=np.full((1, 3, 1, 1), 0.1, "f4"),
        b=np.array([-8], np.float32),
    )
    head = "g (float[N, 3, 12, 12] x) => (float[N, 4, 12, 12] y) { c = Conv(x, w)"
    save("open", head + " y = Softmax<axis = 1>(c) }", w=normal(4, 3, 1, 1))
    save(
        "joined",
        head.replace("N, 4", "N, 8") + """ s = Sigmoid(c)  m = Mul(c, k)  y = Concat<axis = 1>(s, m) }""",
        w=normal(4, 3, 1, 1),
        k=np.float32(300),
    )
    save(
        "sized",
        head
        + """ s = Shape(x)  side = Gather(s, two)  real = Cast<to = 1>(side)  root = Sqrt(real)
         half = Mul(root, k)  y = Div(c, half) }""",
        w=normal(4, 3, 1, 1),
        two=np.int64(2),
        k=np.float32(0.5),
    )
    save(
        "best",
        "g (float[1, 3, 12, 12] x) => (int64[1, 1, 12, 12] y) { c = Conv(x, w)  y = ArgMax<axis = 1>(c) }",
        w=normal(4, 3, 1, 1),
    )
    # Its result's grid cuts off much at both ends, as if it stood for a Clip.
    save(
        "operators",
        head.replace(
            "c = Conv(x, w)",
            """q = QuantizeLinear(x, scale, zero)
        c = QLinearConv(q, scale, zero, w, fine, zero, fine, zero)  y = DequantizeLinear(c, fine, zero) }""",
        ),
        w=random.integers(0, 256, (4, 3, 1, 1), "u1"),
        scale=np.float32(0.03),
        fine=np.float32(0.005),
        zero=np.uint8(128),
    )
    save(
        "dynamic",
        """g (float[1, 3, 12, 12] x) => (float[1, 3, 12, 12] y) {
        q, s, z = DynamicQuantizeLinear(x)  y = DequantizeLinear(q, s, z) }""",
    )
    np.savez("data.npz", x=normal(32, 3, 12, 12))
    np.savez("test.npz", x=normal(16, 3, 12, 12))


def write_rows() -> None:
    def chain(name: str, gain: float, offset: float) -> None:
        # `up` makes large numbers of the signal, and `down` takes that back.
        save(
            name,
            """g (float[1, 16] x) => (float[1, 16] y) {
            [a] a = Gemm(x, w1)  [b] b = Gemm(a, w2)  [up] u = Gemm(b, up, offset)  t = Identity(u)
            [down] d = Gemm(t, down, back)  [c] c = Gemm(d, w3)  [e] y = Gemm(c, w4) }""",
            up=np.eye(16, dtype="f4") * gain,
            offset=np.full(16, offset, "f4"),
            down=np.eye(16, dtype="f4") / gain,
            back=np.full(16, -offset / gain, "f4"),
            opset=17,
            **{f"w{i}": np.linalg.qr(normal(16, 16))[0] for i in range(1, 5)},
        )

    chain("offset", 1, 150)
    chain("ruined", 1, 9000)
    chain("large", 1e5, 0)
    save(
        "masked",
        """g (float[1, 16] x) => (float[1, 16] y) {
        [scores] s = MatMul(x, w)  hidden = Less(x, zero)  mask = Where(hidden, lowest, zero)
        [masking] m = Add(s, mask)  p = Softmax(m)  [mix] y = MatMul(p, w) }""",
        w=normal(16, 16, deviation=0.25),
        zero=np.float32(0),
        lowest=np.finfo("f4").min,
    )
    save(
        "unit",
        """g (float[1, 16] x) => (float[1, 16] y) { a = MatMul(x, w)  square = Mul(a, a)  sum = ReduceSum(square)
        length = Sqrt(sum)  y = Div(a, length) }""",
        w=normal(16, 16),
    )
    np.savez("quiet.npz", x=normal(8, 16) / 20)
    np.savez("rows.npz", x=normal(64, 16))
    np.savez("rows_test.npz", x=normal(32, 16) * 0.8)


if __name__ == "__main__":
    write_images()
    write_rows()
