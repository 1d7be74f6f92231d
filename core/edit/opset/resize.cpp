// Upsample became Resize in opset 10, which got its modes in 11, optional inputs in 13 and `axes` in 18.
#include "ops/readers/resize.h"

#include "edit/opset/move_node.h"
#include "edit/rules/forms.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

bool isEmpty(const GraphBuilder& context, ValueId value) {
    return value == noId || (context.isConstant(value) && context.constant(value).count() == 0);
}

/// Opset 10 does not say how a shrinking Resize rounds, and runtimes differ. Upsample cannot shrink at all.
void refuseShrinking(const Move& move, ValueId scales) {
    if (!move.context.isConstant(scales))
        throw Error(Text::tr("Its scales are computed, and one below 1 would mean something else in opset %1."),
                    move.to());
    if (std::ranges::any_of(move.context.constant(scales).floats(), [](float scale) { return scale < 1; }))
        move.refuse("scales");
}

void upsampleToResize(const Move& move) {
    auto& [context, node] = move;
    if (node.attribute("height_scale")) {
        node.setAttribute("scales", readScales(context.view(node)));
        removeAttribute(node, "height_scale");
        removeAttribute(node, "width_scale");
    }
    if (node.stringOr("mode", "nearest") == "bilinear")
        node.setAttribute("mode", std::string("linear"));
    if (move.to() >= 10) {
        moveSettings(move);
        node.op = "Resize";
    }
}

void gainModes(const Move& move, bool mayShrink) {
    auto& [context, node] = move;
    node.setAttribute(coordinatesSetting, std::string("asymmetric"));
    if (readResizeModes(node).isNearest()) {
        if (mayShrink)
            refuseShrinking(move, node.input(1));
        node.setAttribute("nearest_mode", std::string("floor"));
    }
    node.inputs = {node.input(0), noId, node.input(1)};
}

ValueId wholeScales(const Move& move) {
    const Dims input = move.context.dims(move.node.input(0));
    const Dims output = move.context.dims(move.node.output(0));
    std::vector<float> scales;
    for (size_t axis = 0; axis < input.size(); ++axis) {
        if (output.size() != input.size() || input[axis] == 0 || output[axis] % input[axis] != 0)
            move.refuse("sizes");
        const int64_t factor = output[axis] / input[axis];
        scales.push_back(static_cast<float>(factor));
    }
    return move.context.store(Tensor::fromFloats({std::ssize(scales)}, scales), "scales");
}

void loseModes(const Move& move) {
    auto& [context, node] = move;
    const ResizeModes modes = readResizeModes(node);
    const ValueId scales = isEmpty(context, node.input(2)) ? wholeScales(move) : node.input(2);
    if (modes.interpolation == "cubic")
        move.refuse("mode");
    if (modes.coordinates != "asymmetric")
        move.refuse(coordinatesSetting);
    if (modes.isNearest() && modes.rounding != "floor")
        move.refuse("nearest_mode");
    if (modes.isNearest())
        refuseShrinking(move, scales);
    for (const char* name : {coordinatesSetting, "nearest_mode", "cubic_coeff_a", "extrapolation_value"})
        removeAttribute(node, name);
    node.inputs = {node.input(0), scales};
}

} // namespace

void adaptResize(const Move& move) {
    auto& [context, node] = move;
    const std::string mode = node.stringOr(coordinatesSetting, "");
    if ((move.fallsBelow(19) && mode == "half_pixel_symmetric") || (move.risesTo(13) && mode == "tf_half_pixel_for_nn"))
        move.refuse(coordinatesSetting);
    if (move.fallsBelow(18))
        resizeAllAxes(context, node);
    const bool isUpsample = node.is("Upsample");
    if (isUpsample)
        upsampleToResize(move);
    if (move.risesTo(11))
        gainModes(move, !isUpsample);
    if (move.fallsBelow(11))
        loseModes(move);
    if (move.fallsBelow(10)) {
        if (!isUpsample)
            refuseShrinking(move, node.input(1));
        node.op = "Upsample";
    }
    // What later opsets omit is an empty tensor in 11 and 12.
    for (size_t input = 1; input <= 2 && move.to() >= 11 && (move.crosses(13) || move.risesTo(11)); ++input) {
        if (isEmpty(context, node.input(input)))
            setInput(node, input, move.to() >= 13 ? noId : context.store(Tensor::fromFloats({0}, {}), "empty"));
    }
}

} // namespace opscope::rewrite
