// Operators on images that have no standard twin: crops, detection, and the way into and out of the nchwc layout.

#include "ops/contrib/contrib_rules.h"
#include "ops/contrib/operands.h"

namespace opscope::contrib {
namespace {

/// `border` is left, top, right and bottom. `scale` is a height and a width that overrule the last two.
std::optional<Types> cropBorder(const Operation& operation) {
    Shape shape = shapeOfRank(operation, 0, 4);
    const Dims border = countsAttribute(operation, "border", 4, 0);
    const Dims kept = countsAttribute(operation, "scale", 2, 0);
    if (border.empty())
        refuseAttribute(operation, "border");
    for (const size_t axis : {0, 1}) {
        Dim& size = shape[2 + axis];
        const int64_t before = border[1 - axis];
        const int64_t after = border[3 - axis];
        if (size.isKnown() && size.size < before + std::max(after, kept.empty() ? 0 : kept[axis]))
            refuseSize(operation, 0);
        size = kept.empty() ? Dim::of(size - (before + after)) : Dim{kept[axis]};
    }
    return Types{shaped(shape)};
}

std::optional<Types> cropAndResize(const Operation& operation) {
    const Shape size = sizesIn(operation, 3, 2);
    return Types{shaped(Shape{shapeOfRank(operation, 2, 1)[0], shapeOfRank(operation, 0, 4)[1], size[0], size[1]})};
}

std::optional<Types> pyramidCrops(const Operation& operation) {
    const Shape boxes = shapeOfRank(operation, 0, 3);
    const Dim side{countAttribute(operation, "pooled_size")};
    return Types{shaped(Shape{boxes[0], boxes[1], shapeOfRank(operation, 1, 4)[1], side, side})};
}

/// The count of detections, then their boxes, scores and classes, padded.
std::optional<Types> paddedDetections(const Operation& operation) {
    const Dim batch = shapeOfRank(operation, 1, 3)[0];
    const Dim most{countAttribute(operation, "max_output_boxes")};
    return Types{shaped(Shape{batch, {1}}), shaped(Shape{batch, most, {4}}), shaped(Shape{batch, most}),
                 shaped(Shape{batch, most})};
}

/// The block that a node was written for, if its sizes allow only one.
std::optional<int64_t> blockShownBy(const NodeView& view) {
    const std::string key = keyOf(view.node);
    if (key == "nchwc.Conv" && view.sizeOf(1, 0) % 16 == 8)
        return 8;
    const int64_t* channels = key == "nchwc.ReorderOutput" ? view.node.find<int64_t>("channels") : nullptr;
    if (!channels || *channels < 1 || view.sizeOf(0, 1) < 0)
        return std::nullopt;
    return view.sizeOf(0, 1) - *channels >= 8 ? std::optional<int64_t>(16) : std::nullopt;
}

/// A block of channels has 8 or 16, by the processor. A saved model is right only for the block that it was made with,
/// which the nodes shortly before this one may show.
std::optional<int64_t> channelBlock(const NodeView& view) {
    constexpr NodeId furthest = 256;
    const NodeId last = view.inputValue(0).producer;
    for (NodeId id = last; id >= 0 && id > last - furthest; --id) {
        if (const std::optional<int64_t> block = blockShownBy({view.graph, view.graph.nodes[id]}))
            return block;
    }
    return std::nullopt;
}

/// Pads the channels to whole blocks.
std::optional<Types> intoBlocks(const Operation& operation) {
    Shape shape = shapeOfRank(operation, 0, 4);
    if (operation.intAttribute("channels_last") != 0)
        shape = withChannelsFirst(std::move(shape));
    const auto padded = [&](int64_t block) { return Dim::of(ceilDiv(shape[1], block) * block); };
    const std::optional<int64_t> block = padded(8) == padded(16) ? 16 : channelBlock(operation);
    shape[1] = block ? padded(*block) : Dim();
    return Types{shaped(shape)};
}

std::optional<Types> outOfBlocks(const Operation& operation) {
    Shape shape = shapeOfRank(operation, 0, 4);
    const int64_t channels = countAttribute(operation, "channels");
    if (shape[1].isKnown() && shape[1].size < channels)
        refuseAttribute(operation, "channels");
    shape[1] = {channels};
    return Types{shaped(operation.intAttribute("channels_last") != 0 ? withChannelsLast(shape) : shape)};
}

std::optional<Types> upsampleBlocks(const Operation& operation) {
    Shape shape = shapeOfRank(operation, 0, 4);
    const Dims scales = countsAttribute(operation, "scales", 4, 1);
    if (scales.empty() || scales[0] != 1 || scales[1] != 1)
        refuseAttribute(operation, "scales");
    for (const size_t axis : {2, 3})
        shape[axis] = Dim::of(shape[axis] * scales[axis]);
    return Types{shaped(shape)};
}

/// Nothing says in which layout an `output_shape` is.
std::optional<Types> unpoolChannelsLast(const Operation& operation) {
    if (!operation.has(2))
        return std::nullopt;
    return Types{operation.shape(0) ? shaped(Shape(operation.shape(0)->size())) : ValueType()};
}

} // namespace

ShapeRules imageRules() {
    return {
        {"CropAndResize", cropAndResize},
        {"nchwc.ReorderInput", intoBlocks},
        {"nchwc.ReorderOutput", outOfBlocks},
        {"nchwc.Upsample", upsampleBlocks},
        {"nhwc.MaxUnpool", unpoolChannelsLast},
        {"onnx.Crop", cropBorder},
        {"onnx.EfficientNMS_TRT", paddedDetections},
        {"onnx.MultilevelCropAndResize_TRT", pyramidCrops},
        {"onnx.PyramidROIAlign_TRT", pyramidCrops},
    };
}

} // namespace opscope::contrib
