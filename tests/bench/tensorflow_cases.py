"""The graphs and inputs of tensorflow_agreement.py."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from numpy.typing import NDArray

Array = NDArray[Any]
RANDOM = np.random.default_rng(1)
raw = tf.raw_ops


@dataclass(frozen=True)
class Case:
    name: str
    build: Callable[..., Any]
    inputs: Sequence[Array]
    relative: float = 0
    absolute: float = 0
    open_axes: Sequence[int] = range(8)
    last_is_value: bool = False


def normal(*shape: int) -> Array:
    return np.asarray(RANDOM.standard_normal(shape), np.float32)


def pairs(numbers: Sequence[float], dtype: str) -> list[Array]:
    return list(np.array(list(product(numbers, numbers)), dtype).T.copy())


def divisions() -> Iterator[Case]:
    reals = [0, 0.1, -0.1, 0.3, 1, -1, 2, 6, -7.5, 1e-20, -1e-20, 3e9, -1e30, np.inf, -np.inf, np.nan]
    for op in ("FloorMod", "FloorDiv", "TruncateMod", "Mod"):
        for dtype in ("float32", "float64"):
            yield Case(f"{op} {dtype}", partial(binary, op), pairs(reals, dtype))
    for op, dtype in product(("FloorMod", "FloorDiv", "TruncateMod", "TruncateDiv"), ("int32", "int64")):
        limits = np.iinfo(dtype)
        yield Case(f"{op} {dtype}", partial(binary, op), pairs([1, 2, -2, 7, -7, limits.max, limits.min], dtype))
    for divisor in (0.1, -0.3, 1, 2, -2, 360):
        yield Case(f"FloorMod by {divisor}", partial(binary, "FloorMod", y=float(divisor)), pairs(reals, "float32")[:1])
    for op in ("DivNoNan", "MulNoNan", "Xdivy", "Xlogy", "Xlog1py"):
        yield Case(op, partial(binary, op), pairs(reals, "float32"), 1e-6, 1e-37)
    yield Case("Log1p", tf.math.log1p, pairs(reals, "float32")[:1], 1e-6)
    yield Case("Erfc", tf.math.erfc, [np.linspace(-5, 9, 999, dtype="float32")], 2e-5)
    yield Case("Erfc extremes", tf.math.erfc, pairs(reals, "float32")[:1], 2e-5, 1e-37)
    yield Case("GELU", tf.nn.gelu, [normal(3, 50) * 3], 1e-5, 1e-6)


def binary(op: str, x: object, y: object) -> object:
    return getattr(raw, op)(x=x, y=y)


def einsums() -> Iterator[Case]:
    for equation, *shapes in [
        ("bij,bjk->bik", (2, 3, 4), (2, 4, 5)),
        ("abc,cde->abde", (2, 3, 4), (4, 5, 6)),
        ("aecd,abcd->acbe", (2, 3, 4, 5), (2, 6, 4, 5)),
        ("BTNH,BSNH->BNTS", (2, 3, 4, 5), (2, 6, 4, 5)),
        ("aA,Ab->ba", (2, 3), (3, 4)),
        ("...ij,...jk->...ik", (2, 6, 3, 4), (6, 4, 5)),
        ("...ij,...jk->...ik", (2, 1, 3, 4), (1, 6, 4, 5)),
        ("i...,...i->...", (3, 4), (2, 4, 3)),
        ("...c,cd->...d", (2, 3, 4), (4, 5)),
        ("...c,cd->...d", (4,), (4, 5)),
        ("i,j->ij", (3,), (4,)),
        ("i,i->", (3,), (3,)),
        ("ab,cd->ad", (2, 3), (4, 5)),
        (",ab->ba", (), (2, 3)),
        ("ii->i", (3, 3)),
        ("ii->", (3, 3)),
        ("iji->j", (3, 2, 3)),
        ("ijk->kj", (2, 3, 4)),
    ]:
        inputs = [normal(*shape) for shape in shapes]
        build = partial(lambda *given, equation: raw.Einsum(inputs=given, equation=equation), equation=equation)
        yield Case(f"Einsum {equation} {shapes}", build, inputs, 1e-5, 1e-5)


def selections() -> Iterator[Case]:
    def select(condition: object, x: object, y: object) -> object:
        return raw.Select(condition=condition, x=x, y=y)

    for shape in ((), (3,), (3, 3, 3)):
        condition = np.asarray(normal(*shape) > 0)
        yield Case(f"Select by {shape}", select, [condition, normal(3, 3, 3), normal(3, 3, 3)])
    yield Case("Select of bools", select, [np.array([True, False, True]), normal(3, 3) > 0, normal(3, 3) > 0])
    yield Case("SelectV2", tf.where, [normal(3) > 0, normal(3, 3), normal(2, 1, 1)])
    for dtype in ("int8", "int16", "int64", "uint8", "float16"):
        yield Case(f"SelectV2 {dtype}", tf.where, [normal(64) > 0, *pairs(range(8), dtype)])
    for axis in (None, 0, -1):
        yield Case(f"All {axis}", partial(tf.reduce_all, axis=axis), [normal(4, 3) > -1])
        yield Case(f"Any {axis}", partial(tf.reduce_any, axis=axis), [normal(4, 3) > 1])


def volumes() -> Iterator[Case]:
    x = [normal(2, 5, 6, 7, 4)]
    weights = normal(2, 3, 4, 4, 3)
    for padding, strides in product(("SAME", "VALID"), ([1, 1, 1, 1, 1], [1, 2, 1, 3, 1])):
        window = {"strides": strides, "padding": padding}
        name = f"{padding} {strides}"
        yield Case(f"Conv3D {name}", partial(tf.nn.conv3d, filters=weights, **window), x, 1e-4, 1e-4)
        yield Case(f"MaxPool3D {name}", partial(tf.nn.max_pool3d, ksize=[1, 2, 3, 4, 1], **window), x)
        yield Case(f"AvgPool3D {name}", partial(tf.nn.avg_pool3d, ksize=[1, 2, 3, 4, 1], **window), x, 1e-5, 1e-6)
        small = normal(*tf.nn.conv3d(x[0], weights, **window).shape)
        undo = partial(tf.nn.conv3d_transpose, filters=weights, output_shape=x[0].shape, **window)
        yield Case(f"Conv3DBackpropInputV2 {name}", undo, [small], 1e-4, 1e-4)
    dilated = partial(tf.nn.convolution, filters=weights, padding="SAME", dilations=[2, 1, 2])
    yield Case("Conv3D dilated", dilated, x, 1e-4, 1e-4, open_axes=[0])


def dropouts() -> Iterator[Case]:
    def floored(x: tf.Tensor, keep: tf.Tensor) -> tf.Tensor:
        return x / keep * tf.floor(keep + tf.random.uniform(tf.shape(x)))

    def switched(x: tf.Tensor, training: tf.Tensor) -> tf.Tensor:
        return tf.cond(training, lambda: tf.nn.dropout(x, 0.5), lambda: x)

    builds: list[tuple[str, Callable[..., Any], object]] = [
        ("floor", floored, np.float32(1)),
        ("keep_prob", lambda x, keep: tf.compat.v1.nn.dropout(x, keep_prob=keep), np.float32(1)),
        ("rate", tf.nn.dropout, np.float32(0)),
        ("noise_shape", partial(tf.nn.dropout, noise_shape=[1, 4]), np.float32(0)),
        ("stateless", partial(tf.nn.experimental.stateless_dropout, seed=[1, 2]), np.float32(0)),
        ("training", switched, False),
    ]
    for name, build, value in builds:
        yield Case(f"dropout {name}", build, [normal(3, 4), np.array(value)], last_is_value=True)


def positions() -> Iterator[Case]:
    def doubled(x: tf.Tensor, factor: int) -> tf.Tensor:
        return tf.image.resize(x, tf.shape(x)[1:3] * factor, "nearest")

    for (corners, centres), size in product(((False, False), (True, False), (False, True)), ([21, 4], [12, 28])):
        resize = partial(tf.compat.v1.image.resize_nearest_neighbor, align_corners=corners, half_pixel_centers=centres)
        yield Case(f"nearest {corners} {centres} {size}", partial(resize, size=size), [normal(1, 6, 14, 2)])
    yield Case("nearest times 3", partial(doubled, factor=3), [normal(1, 7, 11, 2)])
    for start, end, step in ((1, 4, 1), (-2, -9, -1), (-9, 0, -1), (9, 1, -2), (-9, 9, 2)):
        bounds = [np.array(start, "int32"), np.array(end, "int32")]
        take = partial(lambda x, start, end, step: x[:, start:end:step], step=step)
        yield Case(f"StridedSlice {start}:{end}:{step}", take, [normal(2, 6), *bounds])
    yield Case("StridedSlice at", lambda x, at: x[1:, at, ::-1], [normal(3, 4, 5), np.array(-2, "int32")])
    for exclusive, reverse in product((False, True), repeat=2):
        running = partial(tf.cumsum, axis=-1, exclusive=exclusive, reverse=reverse)
        yield Case(f"Cumsum {exclusive} {reverse}", running, [normal(3, 4)], 1e-5, 1e-6)
    yield Case("Range", lambda end: tf.range(0.5, end, 0.1), [np.array(900.03, "float32")], 2e-7)


def cases() -> Iterator[Case]:
    for family in (divisions, einsums, selections, volumes, dropouts, positions):
        yield from family()


def keras_models() -> Iterator[Case]:
    """Their `build` gives the model, which is saved with its checkpoint."""
    layers = keras.layers

    def attention() -> keras.Model:
        tokens = keras.Input([None], dtype="int32")
        x = layers.Embedding(500, 16)(tokens)
        x = layers.LayerNormalization()(x + layers.MultiHeadAttention(2, 8, dropout=0.1)(x, x))
        return keras.Model(tokens, layers.Dense(4, "gelu")(layers.Dropout(0.5)(x)))

    def masked() -> keras.Model:
        tokens = keras.Input([7], dtype="int32")
        x = layers.Embedding(500, 16, mask_zero=True)(tokens)
        x = layers.MultiHeadAttention(2, 8)(x, x, use_causal_mask=True)
        return keras.Model(tokens, layers.GlobalAveragePooling1D()(x))

    def video() -> keras.Model:
        stack = [layers.Conv3D(4, 3, padding="same", activation="relu"), layers.BatchNormalization()]
        stack += [layers.MaxPool3D(), layers.Conv3DTranspose(2, 3, 2), layers.GlobalAveragePooling3D()]
        return keras.Sequential([keras.Input([4, 6, 8, 3]), *stack])

    keras.utils.set_random_seed(1)
    tokens = np.array([[3, 499, 7, 1, 20, 0, 0], [5, 4, 3, 2, 1, 9, 8]], "int32")
    yield Case("Keras attention", attention, [tokens], 1e-4, 1e-5)
    yield Case("Keras masked attention", masked, [tokens], 1e-4, 1e-5)
    yield Case("Keras video", video, [normal(2, 4, 6, 8, 3)], 1e-4, 1e-5)
