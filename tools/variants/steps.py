"""The steps from one form of a model to the next, taken with ONNX Runtime's own tools as its users take them."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnxruntime import GraphOptimizationLevel, quantization
from onnxruntime.quantization import QuantFormat, QuantType
from onnxruntime.quantization.execution_providers.qnn import get_qnn_qdq_config
from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer

from variants.feeds import SETTINGS, feeds


class OneSample(quantization.CalibrationDataReader):
    def __init__(self, path: Path) -> None:
        self.samples = iter([feeds(onnx.load(path).graph, SETTINGS[0])])

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(self.samples, None)


def static(source: Path, out: Path, **options: object) -> None:
    quantization.quantize_static(source, out, OneSample(source), **options)


def for_qnn(source: Path, out: Path, activations: QuantType) -> None:
    quantization.quantize(source, out, get_qnn_qdq_config(source, OneSample(source), activation_type=activations))


def dynamic(source: Path, out: Path) -> None:
    quantization.quantize_dynamic(source, out, extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT})


def nbits(source: Path, out: Path) -> None:
    model = onnx.load(source)
    # For Gather the tool declares opset 21 and converts no node, which breaks an older model.
    is_recent = any(not opset.domain and opset.version >= 20 for opset in model.opset_import)
    operators = ("MatMul", "Gather") if is_recent else ("MatMul",)
    packer = MatMulNBitsQuantizer(model, block_size=32, is_symmetric=True, op_types_to_quantize=operators)
    packer.process()
    packer.model.save_model_to_file(str(out))


def fuse(source: Path, out: Path) -> None:
    from onnxruntime.transformers import optimizer  # It loads PyTorch, which takes seconds.

    optimizer.optimize_model(str(source), "bert", opt_level=0).save_model_to_file(str(out))


def optimise(source: Path, out: Path, level: GraphOptimizationLevel) -> None:
    """The suffix of `out` chooses between ONNX and ONNX Runtime's own format."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = level
    options.optimized_model_filepath = str(out)
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    onnxruntime.InferenceSession(source, options, providers=["CPUExecutionProvider"])


def graphs(graph: onnx.GraphProto) -> Iterator[onnx.GraphProto]:
    """The graph and all that are nested in it."""
    yield graph
    for node in graph.node:
        for attribute in node.attribute:
            if attribute.HasField("g"):
                yield from graphs(attribute.g)


def forget_shapes(model: onnx.ModelProto) -> None:
    """Leaves no declared sizes but those of the inputs."""
    for graph in graphs(model.graph):
        del graph.value_info[:]
        for value in graph.output:
            for dim in value.type.tensor_type.shape.dim:
                dim.Clear()


OPTIMISERS = {
    "basic": partial(optimise, level=GraphOptimizationLevel.ORT_ENABLE_BASIC),
    "extended": partial(optimise, level=GraphOptimizationLevel.ORT_ENABLE_EXTENDED),
    "all": partial(optimise, level=GraphOptimizationLevel.ORT_ENABLE_ALL),
}

STEPS: dict[str, Callable[[Path, Path], None]] = {
    "qdq_s8": static,
    "qdq_u8": partial(for_qnn, activations=QuantType.QUInt8),
    "qdq_a16": partial(for_qnn, activations=QuantType.QUInt16),
    "qoperator": partial(static, quant_format=QuantFormat.QOperator, activation_type=QuantType.QUInt8),
    "dynamic": dynamic,
    "nbits": nbits,
    "fuse": fuse,
    **OPTIMISERS,
}
