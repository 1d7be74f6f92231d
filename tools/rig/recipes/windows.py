"""Operators over the spatial axes of an image."""

from rig.recipes.registry import recipe
from rig.sketch import Shape, Sketch


def image(s: Sketch, channels: int | None = None, axes: int | None = None) -> Shape:
    """Gives the first input, and returns its spatial sizes."""
    spatial = [s.pick(7, 8, 8, 9, 12) for _ in range(axes or s.pick(1, 1, 2, 2, 2, 2, 2, 3))]
    s.tensor(0, [s.pick(1, 1, 1, 2), channels or s.pick(1, 3, 4, 8), *spatial])
    return spatial


def per_axis(s: Sketch, count: int, *choices: int) -> list[int]:
    return [s.pick(*choices)] * count if s.chance(0.7) else [s.pick(*choices) for _ in range(count)]


def window(s: Sketch, axes: int) -> Shape:
    """Gives strides, dilations and padding, and returns the kernel's shape."""
    kernel = per_axis(s, axes, 1, 2, 3, 3)
    s.maybe("strides", per_axis(s, axes, 1, 2, 2, 3))
    s.maybe("dilations", per_axis(s, axes, 1, 2), probability=0.35)
    if s.maybe("auto_pad", "SAME_UPPER", "SAME_LOWER", "VALID", "NOTSET", probability=0.3) in (None, "NOTSET"):
        uneven = [s.between(0, size - 1) for size in kernel * 2]
        s.maybe("pads", [(size - 1) // 2 for size in kernel * 2], uneven, probability=0.65)
    return kernel


def filters(s: Sketch) -> Shape:
    """Gives a convolution's input and attributes, and returns the shape of its weights."""
    group = s.maybe("group", 1, 2, 4) or 1
    inputs, outputs = (s.pick(1, 1, 2, 3), s.pick(1, 1, 2)) if group > 1 else (s.pick(1, 3, 4), s.pick(1, 2, 8))
    kernel = window(s, len(image(s, inputs * group)))
    s.maybe("kernel_shape", kernel, probability=0.7)
    return [inputs * group, outputs, *kernel] if s.op == "ConvTranspose" else [outputs * group, inputs, *kernel]


@recipe("Conv")
def conv(s: Sketch) -> None:
    weights = filters(s)
    s.weight(1, weights)
    if s.chance(0.6):
        s.weight(2, weights[:1])


@recipe("ConvTranspose")
def conv_transpose(s: Sketch) -> None:
    weights = filters(s)
    s.weight(1, weights)
    if s.chance(0.6):
        s.weight(2, [weights[1] * s.attributes.get("group", 1)])
    ones = [1] * (len(weights) - 2)
    strides, dilations = s.attributes.get("strides", ones), s.attributes.get("dilations", ones)
    if not s.maybe("output_padding", [stride - 1 for stride in strides], probability=0.25):
        sizes = zip(s.operands[0].shape[2:], strides, weights[2:], dilations, strict=True)
        full = [(size - 1) * stride + (kernel - 1) * dilation + 1 for size, stride, kernel, dilation in sizes]
        if not {"pads", "auto_pad"} & s.attributes.keys():
            s.maybe("output_shape", full, probability=0.4)


@recipe("AveragePool MaxPool")
@recipe("LpPool", in_units=False)
def pool(s: Sketch) -> None:
    s.set("kernel_shape", window(s, len(image(s))))
    s.maybe("ceil_mode", 0, 1, probability=0.4)
    s.maybe("count_include_pad", 0, 1)
    s.maybe("storage_order", 0, 1, probability=0.15)
    s.maybe("p", 1, 2, 3)
    if len(s.schema.outputs) > 1 and s.chance(0.12):
        s.outputs = 2


@recipe("GlobalAveragePool GlobalMaxPool")
@recipe("GlobalLpPool", in_units=False)
def global_pool(s: Sketch) -> None:
    image(s)
    s.maybe("p", 1, 2, 3)


@recipe("MaxUnpool", in_units=False)
def max_unpool(s: Sketch) -> None:
    axes = len(image(s))
    s.tensor(1, s.operands[0].shape, 0.2, steers=True)
    s.set("kernel_shape", [2] * axes)
    s.maybe("strides", [2] * axes)


@recipe("Resize")
@recipe("Upsample", in_units=False)
def resize(s: Sketch) -> None:
    if s.chance(0.9):
        image(s)
    else:
        s.tensor(0, [8] * s.pick(1, 2))
    shape, modern = s.operands[0].shape, s.op == "Resize" and s.version >= 11
    rank = len(shape)
    kept = 2 if rank > 2 else 0
    factors = (2.0, 2.0, 3.0, 1.5) if s.op == "Upsample" else (2.0, 2.0, 4.0, 1.5, 0.5)
    scales = [1.0] * kept + [s.pick(*factors)] * (rank - kept)
    if s.chance(0.2):
        scales[s.between(0, rank - 1)] = s.pick(*factors[:3])
    mode = s.maybe("mode", "nearest", "linear", "linear", "cubic" if modern else "nearest", probability=0.85)
    axes = s.maybe("axes", list(range(kept, rank)), probability=0.2) or list(range(rank))
    by_sizes = modern and s.chance(0.45)
    if by_sizes:
        s.set("sizes", [int(shape[axis] * scales[axis]) for axis in axes])
        s.maybe("keep_aspect_ratio_policy", "stretch", "not_larger", "not_smaller", probability=0.2)
    else:
        s.set("scales", [scales[axis] for axis in axes])
    ways = ["half_pixel", "asymmetric", "align_corners", "pytorch_half_pixel"] * 3 + ["tf_crop_and_resize"]
    ways += ["half_pixel_symmetric"] * (s.version >= 19) + ["tf_half_pixel_for_nn"] * (s.version == 11)
    if s.maybe("coordinate_transformation_mode", *ways, probability=0.8) == "tf_crop_and_resize":
        s.choose_type("T2", "float")
        s.set("roi", [0.0] * len(axes) + [1.0] * len(axes))
    elif s.version == 11:
        s.choose_type("T2", "float")
        s.tensor(1, [0], 1, steers=True)
    if s.version == 11 and by_sizes:
        s.tensor(2, [0], 1, steers=True)
    if mode in (None, "nearest"):
        s.maybe("nearest_mode", "floor", "floor", "ceil", "round_prefer_floor", "round_prefer_ceil", probability=0.7)
    else:
        s.maybe("antialias", 0, 1, probability=0.25)
    if mode == "cubic":
        s.maybe("cubic_coeff_a", -0.5, -0.75)
        s.maybe("exclude_outside", 0, 1, probability=0.3)


@recipe("GridSample")
def grid_sample(s: Sketch) -> None:
    axes = len(image(s, axes=s.pick(2, 2, 2, 3) if s.version >= 20 else 2))
    s.tensor(1, [s.operands[0].shape[0], *s.sizes(axes), axes], 0.2, like=0 if s.is_float(0) else None)
    prefix = "bi" if s.version < 20 else ""
    s.maybe("mode", "nearest", f"{prefix}linear", f"{prefix}cubic" if axes == 2 else "nearest", probability=0.7)
    s.maybe("padding_mode", "zeros", "border", "reflection")
    s.maybe("align_corners", 0, 1)


@recipe("AffineGrid", in_units=False)
def affine_grid(s: Sketch) -> None:
    axes = s.pick(2, 2, 3)
    s.tensor(0, [2, axes, axes + 1])
    s.set("size", [2, 3, *s.sizes(axes)])
    s.maybe("align_corners", 0, 1)


@recipe("RoiAlign")
def roi_align(s: Sketch) -> None:
    image(s, axes=2)
    count = s.between(1, 4)
    s.tensor(1, [count, 4], 0.2)
    s.tensor(2, [count], 0.5, [0], steers=True)
    s.maybe("mode", "avg", "max")
    s.maybe("coordinate_transformation_mode", "half_pixel", "output_half_pixel")
    s.maybe("sampling_ratio", 0, 2)
    s.maybe("spatial_scale", 1.0, 0.5)
    s.set("output_height", s.between(1, 4))
    s.set("output_width", s.between(1, 4))


@recipe("Col2Im", in_units=False)
def col2im(s: Sketch) -> None:
    axes = s.pick(2, 2, 3)
    s.tensor(0, [1, s.pick(1, 3) * 2**axes, 3**axes])
    s.set("image_shape", [4] * axes)
    s.set("block_shape", [2] * axes)


@recipe("DeformConv", in_units=False)
def deform_conv(s: Sketch) -> None:
    sizes = [size - 1 for size in image(s, 4, 2)]
    batch = s.operands[0].shape[0]
    s.weight(1, [2, 4, 2, 2])
    s.tensor(2, [batch, 8, *sizes])
    if s.chance(0.5):
        s.weight(3, [2])
    if s.chance(0.5):
        s.tensor(4, [batch, 4, *sizes])
    s.maybe("kernel_shape", [2, 2])
