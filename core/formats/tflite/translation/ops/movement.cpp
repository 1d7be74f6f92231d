// The operators that move, pick, join or pad elements, and those that read a shape.
#include "formats/mapped.h"
#include "formats/tflite/translation/operators.h"

#include <algorithm>

namespace opscope::tflite::translation {
namespace {

/// The first `count` inputs: the one at `data` as `first`, and the others as they are stored.
Values inputsAround(OperatorCall& call, int64_t count, int64_t data, ValueId first) {
    return mapped(axesFrom(0, count), [&](int64_t input) { return input == data ? first : call.stored(input); });
}

/// TensorFlow's operator of the same inputs.
Translate moving(const char* op, int64_t count, int64_t data = 0) {
    return [=](OperatorCall& call) { return call.tensorFlow(op, inputsAround(call, count, data, call.moved(data))); };
}

/// Likewise for one that adds zeros, which have to be real ones.
Translate padding(const char* op, int64_t count) {
    return [=](OperatorCall& call) { return call.tensorFlow(op, inputsAround(call, count, 0, call.real(0))); };
}

ValueId axisInput(OperatorCall& call) {
    return call.onnx.integers({call.option("axis")});
}

/// A second input counts only if it is a list. Old files say [0] for a scalar.
Values reshape(OperatorCall& call) {
    const bool hasList = call.has(1) && call.onnx.rankIfKnown(call.stored(1)).value_or(1) == 1;
    const Dims option = call.node.intsOr("new_shape");
    const ValueId shape = hasList ? call.stored(1) : call.onnx.integers(option == Dims{0} ? Dims() : option);
    return call.tensorFlow("Reshape", {call.inFlatOrder(call.moved(0)), shape});
}

Values squeeze(OperatorCall& call) {
    const ValueId x = call.moved(0);
    Dims axes = mapped(call.node.intsOr("squeeze_dims"), [&](int64_t axis) { return call.onnx.axisOf(x, axis); });
    std::ranges::sort(axes);
    const bool dropsPixels = axes == Dims{1, 2} && tf::wasNchw(call.onnx, x);
    return call.tensorFlow("Squeeze", {dropsPixels ? tf::toNchw(call.onnx, x) : x},
                           {tf::makeAttribute("squeeze_dims", tf::Kind::IntList, dropsPixels ? Dims{2, 3} : axes)});
}

/// Slices the planar form of an image, if it has one and the lists that follow it are constant.
Values sliceInEitherLayout(OperatorCall& call, const char* op, Values inputs, Settings masks = {}) {
    tf::TranslationContext& onnx = call.onnx;
    const auto isFixed = [&](ValueId list) { return onnx.isConstant(list) && onnx.dims(list) == Dims{4}; };
    const bool keepsAxes =
        (call.option("ellipsis_mask") | call.option("new_axis_mask") | call.option("shrink_axis_mask")) == 0;
    if (!tf::wasNchw(onnx, inputs[0]) || !keepsAxes || !std::all_of(inputs.begin() + 1, inputs.end(), isFixed))
        return call.tensorFlow(op, inputs, masks);
    inputs[0] = tf::toNchw(onnx, inputs[0]);
    for (ValueId& list : std::span(inputs).subspan(1)) {
        const Dims numbers = onnx.numbers(list);
        list = onnx.integers({numbers[0], numbers[3], numbers[1], numbers[2]});
    }
    for (Attribute& mask : masks) {
        const int64_t bits = std::get<int64_t>(mask.value);
        mask.value = (bits & 0b0001) | (bits & 0b1000) >> 2 | (bits & 0b0110) << 1;
    }
    return {tf::fromNchw(onnx, call.tensorFlow(op, inputs, masks)[0])};
}

Values stridedSlice(OperatorCall& call) {
    Values inputs = inputsAround(call, 4, 0, call.moved(0));
    if (call.option("offset") != 0)
        inputs[2] = call.onnx.add("Add", {inputs[1], inputs[2]});
    Settings masks;
    for (const char* mask : {"begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask"})
        masks.push_back(call.intSetting(mask));
    return sliceInEitherLayout(call, "StridedSlice", inputs, masks);
}

Values concatenation(OperatorCall& call) {
    Values inputs = call.realInputs();
    inputs.push_back(axisInput(call));
    return call.tensorFlow("ConcatV2", inputs);
}

Values gather(OperatorCall& call) {
    return call.tensorFlow("GatherV2", {call.moved(0), call.stored(1), axisInput(call)},
                           {call.intSetting("batch_dims")});
}

/// The inputs are the positions and the table, whose rows may each have a scale.
Values embeddingLookup(OperatorCall& call) {
    const bool isHybrid = isFloating(call.declaredOutput().type.element);
    if (isHybrid && call.declared(1).type.element == ElementType::UInt8)
        throw Refusal(
            "grid-not-translated",
            fill(Text::tr("The scales of `%1` do not fit its shape, or have no form in ONNX."), call.declared(1).name));
    if (isHybrid && !quantParamsOf(call.declared(1)))
        return {call.onnx.add("Gather", {call.real(1), call.stored(0)})};
    const ValueId rows = call.onnx.add("Gather", {call.stored(1), call.stored(0)});
    return {isHybrid ? call.real(1, rows) : rows};
}

Values gatherNd(OperatorCall& call) {
    return {call.onnx.add("GatherND", {call.moved(0), call.onnx.cast(call.stored(1), ElementType::Int64)})};
}

/// The inputs are positions, what is added at each, and the shape.
Values scatterNd(OperatorCall& call) {
    tf::TranslationContext& onnx = call.onnx;
    const ValueId updates = call.real(1);
    const ValueId zeros = onnx.filled(onnx.asList(call.stored(2)), onnx.scalar(0, updates));
    return {
        onnx.add("ScatterND", {zeros, onnx.cast(call.stored(0), ElementType::Int64), updates}, {{"reduction", "add"}})};
}

/// The second input replaces a part of the first, at a start that is clamped so that it fits.
Values dynamicUpdateSlice(OperatorCall& call) {
    tf::TranslationContext& onnx = call.onnx;
    struct Margins {
        int64_t axis;
        ValueId before;
        ValueId after;
    };
    const ValueId whole = call.real(0);
    ValueId result = call.real(1);
    ValueId rest = whole;
    std::vector<Margins> margins;
    for (int64_t axis = 0; axis < onnx.rank(whole); ++axis) {
        const int64_t size = onnx.size(whole, axis);
        const int64_t length = onnx.size(result, axis);
        if (length == size)
            continue;
        const ValueId wanted = onnx.slice(onnx.asList(call.stored(2)), 0, axis, axis + 1);
        const ValueId start =
            onnx.add("Max", {onnx.add("Min", {wanted, onnx.integers({size - length})}), onnx.integers({0})});
        const ValueId end = onnx.add("Add", {start, onnx.integers({length})});
        const auto part = [&](ValueId from, ValueId to) {
            return onnx.add("Slice", {rest, from, to, onnx.integers({axis})});
        };
        margins.push_back({axis, part(onnx.integers({0}), start), part(end, onnx.integers({size}))});
        rest = part(start, end);
    }
    for (; !margins.empty(); margins.pop_back())
        result =
            onnx.add("Concat", {margins.back().before, result, margins.back().after}, {{"axis", margins.back().axis}});
    return {onnx.reshape(result, onnx.dims(whole))};
}

/// The side of a square block of an image whose sizes or margins are open, which TensorFlow's translation refuses; or
/// 0.
int64_t openBlockSide(OperatorCall& call) {
    tf::TranslationContext& onnx = call.onnx;
    const ValueId x = call.stored(0);
    if (onnx.rankIfKnown(x) != 4 ||
        (onnx.sizeIfKnown(x, 1) && onnx.sizeIfKnown(x, 2) && onnx.isConstant(call.stored(2))))
        return 0;
    const Dims block = onnx.numbers(call.stored(1));
    return block.size() == 2 && block[0] == block[1] ? block[0] : 0;
}

/// With the batch in the place of the channels, ONNX's operators on blocks order it as these two do.
Values spaceToBatch(OperatorCall& call) {
    tf::TranslationContext& onnx = call.onnx;
    const int64_t side = openBlockSide(call);
    if (side == 0)
        return padding("SpaceToBatchND", 3)(call);
    const ValueId pads = onnx.add("Pad", {onnx.asList(call.stored(2)), onnx.integers({1, 0, 1, 0})});
    const ValueId padded = call.tensorFlow("Pad", {call.real(0), pads})[0];
    const ValueId blocks = onnx.add("SpaceToDepth", {onnx.transpose(padded, {3, 0, 1, 2})}, {{"blocksize", side}});
    return {tf::fromNchw(onnx, onnx.transpose(blocks, {1, 0, 2, 3}))};
}

Values batchToSpace(OperatorCall& call) {
    tf::TranslationContext& onnx = call.onnx;
    const int64_t side = openBlockSide(call);
    if (side == 0)
        return moving("BatchToSpaceND", 3)(call);
    const ValueId swapped = onnx.transpose(call.image(0), {1, 0, 2, 3});
    const ValueId whole = onnx.transpose(onnx.add("DepthToSpace", {swapped}, {{"blocksize", side}}), {1, 0, 2, 3});
    const auto crops = [&](int64_t column) {
        return onnx.reshape(onnx.slice(onnx.asList(call.stored(2)), 1, column, column + 1), {2});
    };
    const ValueId ends = onnx.add("Sub", {onnx.slice(onnx.add("Shape", {whole}), 0, 2, 4), crops(1)});
    return {tf::fromNchw(onnx, onnx.add("Slice", {whole, crops(0), ends, onnx.integers({2, 3})}))};
}

/// Of the planar form, so that no transpose is kept for its sizes alone.
Values shapeOf(OperatorCall& call) {
    tf::TranslationContext& onnx = call.onnx;
    const ValueId x = call.stored(0);
    if (!tf::wasNchw(onnx, x))
        return {onnx.add("Shape", {x})};
    return {onnx.add("Gather", {onnx.add("Shape", {tf::toNchw(onnx, x)}), onnx.integers({0, 2, 3, 1})})};
}

} // namespace

Operators movingOperators() {
    return {
        {"BATCH_TO_SPACE_ND", batchToSpace},
        {"BROADCAST_TO", moving("BroadcastTo", 2)},
        {"CONCATENATION", concatenation},
        {"DYNAMIC_UPDATE_SLICE", dynamicUpdateSlice},
        {"EMBEDDING_LOOKUP", embeddingLookup},
        {"EXPAND_DIMS", moving("ExpandDims", 2)},
        {"FILL", moving("Fill", 2, 1)},
        {"GATHER", gather},
        {"GATHER_ND", gatherNd},
        {"MIRROR_PAD",
         [](OperatorCall& call) {
             return call.tensorFlow(
                 "MirrorPad", {call.moved(0), call.stored(1)},
                 {tf::makeAttribute("mode", tf::Kind::String, call.node.stringOr("mode", "REFLECT"))});
         }},
        {"PACK",
         [](OperatorCall& call) { return call.tensorFlow("Pack", call.realInputs(), {call.intSetting("axis")}); }},
        {"PAD", padding("Pad", 2)},
        {"PADV2",
         [](OperatorCall& call) {
             if (!call.has(2))
                 return padding("Pad", 2)(call);
             return call.tensorFlow(
                 "PadV2", {call.real(0), call.stored(1), call.real(2, call.onnx.reshape(call.stored(2), {}))});
         }},
        {"RANK", moving("Rank", 1)},
        {"RESHAPE", reshape},
        {"REVERSE_V2", moving("ReverseV2", 2)},
        {"SCATTER_ND", scatterNd},
        {"SHAPE", shapeOf},
        {"SLICE",
         [](OperatorCall& call) {
             return sliceInEitherLayout(call, "Slice", inputsAround(call, 3, 0, call.moved(0)));
         }},
        {"SPACE_TO_BATCH_ND", spaceToBatch},
        {"SPLIT", moving("Split", 2, 1)},
        {"SPLIT_V", moving("SplitV", 3)},
        {"SQUEEZE", squeeze},
        {"STRIDED_SLICE", stridedSlice},
        {"TILE", moving("Tile", 2)},
        {"TRANSPOSE", moving("Transpose", 2)},
        {"UNPACK",
         [](OperatorCall& call) { return call.tensorFlow("Unpack", {call.moved(0)}, {call.intSetting("axis")}); }},
        {"WHERE",
         [](OperatorCall& call) {
             return Values{call.onnx.transpose(call.onnx.add("NonZero", {call.stored(0)}), {1, 0})};
         }},
    };
}

} // namespace opscope::tflite::translation
