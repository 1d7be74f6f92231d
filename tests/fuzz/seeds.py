"""Writes the fuzzer's seeds into FOLDER/ENTRY/. Usage: seeds.py FOLDER [ENTRY...]

They are made from the project's own examples, ONNX's backend tests and, where it is there, the shared data. With
OPSCOPE_BIN set, the converter's own output is among the seeds of `daq` and `tflite`.
"""

import os
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import onnx

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "tests/app/examples"
LARGEST_SEED = 16384

Seeds = Iterator[bytes]


def files(folder: Path, pattern: str) -> Seeds:
    return (path.read_bytes() for path in sorted(folder.glob(pattern)))


def shared(pattern: str) -> Seeds:
    if folder := os.environ.get("OPSCOPE_SHARED"):
        yield from files(Path(folder, "data"), pattern)


def text_models() -> Seeds:
    for folder in (EXAMPLES, ROOT / "tests/fuzz/seeds"):
        for text in files(folder, "*.onnxtxt"):
            yield onnx.parser.parse_model(text.decode()).SerializeToString()


def backend_models() -> Seeds:
    """Each with all inputs but the first as weights, which takes it to the converter; one in four is all constant."""
    tests = sorted(Path(onnx.__file__).parent.glob("backend/test/data/*/*/model.onnx"))
    for index, path in enumerate(tests):
        model = onnx.load(path)
        if "expanded" in path.parent.name and index % 8:
            continue
        weights = {tensor.name for tensor in model.graph.initializer}
        inputs = [value for value in model.graph.input if value.name not in weights]
        for place, value in list(enumerate(inputs))[0 if index % 4 == 0 else 1 :]:
            if value.type.HasField("tensor_type"):
                model.graph.initializer.append(onnx.load_tensor(path.parent / f"test_data_set_0/input_{place}.pb"))
                model.graph.initializer[-1].name = value.name
        yield model.SerializeToString()


def model_with_external_data() -> bytes:
    model = onnx.parser.parse_model((EXAMPLES / "model.onnxtxt").read_text())
    for index, tensor in enumerate(model.graph.initializer):
        tensor.ClearField("float_data")
        tensor.data_location = onnx.TensorProto.EXTERNAL
        tensor.external_data.add(key="location", value="weights")
        tensor.external_data.add(key="offset", value=str(64 * index))
    return bytes(model.SerializeToString())


def onnx_seeds() -> Seeds:
    yield from text_models()
    yield model_with_external_data()
    yield from shared("daq-golden/*.onnx")
    yield from backend_models()


def tensorflow_seeds() -> Seeds:
    yield from files(EXAMPLES, "*.pbtxt")
    yield from shared("tensorflow/*.pb")


def checksum(data: bytes) -> bytes:
    """CRC-32C, as LevelDB stores it."""
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ 0x82F63B78 * (crc & 1)
    crc ^= 0xFFFFFFFF
    return struct.pack("<I", ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF)


def checkpoint_seeds() -> Seeds:
    """A block, plain and as a literal of Snappy's, which the entry puts in a table; then whole tables."""
    one_shard = bytes([0x08, 1])
    float_2x3 = bytes([0x08, 1, 0x12, 8, 0x12, 2, 0x08, 2, 0x12, 2, 0x08, 3, 0x20, 4, 0x28, 24, 0x35])
    entries = {b"": one_shard, b"w": float_2x3 + checksum(b"=" * 24)}
    block = b"".join(bytes([0, len(key), len(value)]) + key + value for key, value in entries.items())
    block += struct.pack("<II", 0, 1)
    yield block + b"\0"
    yield bytes([len(block), (len(block) - 1) << 2]) + block + b"\1"
    yield from shared("reports/tf_snappy_index/**/*.index")
    yield from shared("tensorflow/**/*.index")


def converted_seeds(ending: str) -> Seeds:
    if not (programs := os.environ.get("OPSCOPE_BIN")):
        return
    with tempfile.TemporaryDirectory() as folder:
        model, result = Path(folder, "model.onnx"), Path(folder, f"model.{ending}")
        for seed in files(ROOT / "tests/fuzz/seeds", "*.onnxtxt"):
            onnx.save(onnx.parser.parse_model(seed.decode()), model)
            command = [f"{programs}/opscope-cli", "convert", str(model), "-o", str(result), "--no-verify"]
            subprocess.run(command, capture_output=True, check=True)
            yield result.read_bytes()


def daq_seeds() -> Seeds:
    yield from shared("daq-golden/*.daq")
    yield from converted_seeds("daq")


def tflite_seeds() -> Seeds:
    yield from shared("tflite/*.tflite")
    yield from converted_seeds("tflite")
    sys.path.append(str(ROOT / "tools"))
    from rig.litert.cases import drawn_cases

    with tempfile.TemporaryDirectory() as folder:
        yield from (case.path.read_bytes() for case in drawn_cases(range(2), Path(folder)))


def ort_seeds() -> Seeds:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    with tempfile.TemporaryDirectory() as folder:
        options = onnxruntime.SessionOptions()
        options.optimized_model_filepath = f"{folder}/model.ort"
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
        options.log_severity_level = 4
        for model in text_models():
            try:
                onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
            except Exception:  # Some examples are of what the runtime refuses.
                continue
            yield Path(options.optimized_model_filepath).read_bytes()


def table_seeds() -> Seeds:
    yield from files(EXAMPLES, "*.table")
    table = (EXAMPLES / "uint8.table").read_bytes()
    yield table + b"".join(name + b" 1 0.0078125 1 0 quant8_asymm\n" for name in (b"r", b"p", b"s", b"y"))


def profile_seeds() -> Seeds:
    yield from files(EXAMPLES, "*.json")
    yield from files(ROOT / "resources/targets", "*.json")


def python_seeds() -> Seeds:
    yield from files(EXAMPLES, "**/*.py")
    yield from files(ROOT / "tests/fuzz/seeds", "*.pytxt")


def model_seeds() -> Seeds:
    yield from onnx_seeds()
    yield from tensorflow_seeds()
    yield from daq_seeds()
    yield from tflite_seeds()


SEEDS: dict[str, Callable[[], Seeds]] = {
    "onnx": onnx_seeds,
    "tensorflow": tensorflow_seeds,
    "checkpoint": checkpoint_seeds,
    "daq": daq_seeds,
    "ort": ort_seeds,
    "tflite": tflite_seeds,
    "table": table_seeds,
    "profile": profile_seeds,
    "python": python_seeds,
    "outputs": model_seeds,
}


def main() -> None:
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(SEEDS):
        sys.exit(f"The entries are: {', '.join(SEEDS)}")
    for entry in sys.argv[2:] or SEEDS:
        folder = Path(sys.argv[1], entry)
        folder.mkdir(parents=True, exist_ok=True)
        for index, seed in enumerate(SEEDS[entry]()):
            if len(seed) <= LARGEST_SEED:
                (folder / f"seed-{index:04}").write_bytes(seed)


if __name__ == "__main__":
    main()
