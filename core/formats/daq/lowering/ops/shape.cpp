// Operators that change nothing, or only the view.
#include "formats/daq/lowering/movement.h"
#include "formats/daq/lowering/operators.h"

namespace opscope::convert {
namespace {

void lowerIdentity(LoweringContext& call) {
    call.set(call.input(0));
}

void lowerCast(LoweringContext& call) {
    const ElementType from = call.inputValue(0).type.element;
    const ElementType to = call.outputValue().type.element;
    if (from == ElementType::Undefined && to == ElementType::Float32)
        throw unknownShapeRefusal();
    if (from != to)
        throw Refusal(
            {"cast-not-supported", elementName(from), elementName(to)},
            fill(Text::tr("It casts `%1` to `%2`; daq computes in float32."), elementName(from), elementName(to)),
            castRemedy());
    lowerIdentity(call);
}

void lowerDropout(LoweringContext& call) {
    if (call.number("training_mode", 2, 0) != 0 && call.number("ratio", 1, 0.5F) != 0)
        refuseSetting("training_mode", "1", Text::tr("daq only runs inference."),
                      Text::tr("Export the model in evaluation mode."));
    lowerIdentity(call);
}

/// Shape inference has read the settings already, whichever opset's they are.
void lowerReshape(LoweringContext& call) {
    const View x = call.input(0);
    if (call.has(1))
        call.constant(1, call.node.is("Reshape") ? "shape" : "axes");
    call.setView(reshape(x, call.outputDims()));
}

void lowerTranspose(LoweringContext& call) {
    const View x = call.input(0);
    const std::vector<int64_t> reversed = listPositions(x.rank(), [&](int64_t i) { return x.rank() - 1 - i; });
    const std::vector<int64_t> order = checkedAxes(call.node.intsOr("perm", reversed), x.rank());
    if (std::ssize(order) != x.rank())
        refuseSetting("perm", toText(order), fill(Text::tr("it must name all %1 axes."), x.rank()));
    call.setView(transpose(x, order));
}

int64_t blockSizeOf(const LoweringContext& call, const View& x) {
    const int64_t block = call.node.intOr("blocksize", 0);
    if (x.rank() != 4 || block < 1 || block > elementCount(x.dims))
        refuseForInput("blocksize", toText(block), x);
    return block;
}

/// Whether the place within the block is the slowest part of the channel, as in TensorFlow, or the fastest.
bool hasBlockFirst(const LoweringContext& call) {
    const std::string mode = call.node.stringOr("mode", "DCR");
    if (mode != "DCR" && mode != "CRD")
        refuseSetting("mode", toText(mode), Text::tr("ONNX does not define that."));
    return mode == "DCR";
}

void lowerDepthToSpace(LoweringContext& call) {
    const View x = call.input(0);
    const int64_t block = blockSizeOf(call, x);
    const int64_t channels = x.dims[1] / block / block;
    const View spread =
        hasBlockFirst(call)
            ? transpose(reshape(x, {x.dims[0], block, block, channels, x.dims[2], x.dims[3]}), {0, 3, 4, 1, 5, 2})
            : transpose(reshape(x, {x.dims[0], channels, block, block, x.dims[2], x.dims[3]}), {0, 1, 4, 2, 5, 3});
    call.setView(reshape(spread, {x.dims[0], channels, x.dims[2] * block, x.dims[3] * block}));
}

void lowerSpaceToDepth(LoweringContext& call) {
    const View x = call.input(0);
    const int64_t block = blockSizeOf(call, x);
    const int64_t height = x.dims[2] / block;
    const int64_t width = x.dims[3] / block;
    const View blocks = reshape(x, {x.dims[0], x.dims[1], height, block, width, block});
    const View gathered = transpose(blocks, hasBlockFirst(call) ? Dims{0, 3, 5, 1, 2, 4} : Dims{0, 1, 3, 5, 2, 4});
    call.setView(reshape(gathered, {x.dims[0], x.dims[1] * block * block, height, width}));
}

} // namespace

Operators shapeOperators() {
    const char* sameType = QT_TRANSLATE_NOOP("opscope::Text", "Only from float32 to float32.");
    return {
        {"Cast", lowerCast, sameType},
        {"CastLike", lowerCast, sameType},
        {"DepthToSpace", lowerDepthToSpace},
        {"Dropout", lowerDropout, QT_TRANSLATE_NOOP("opscope::Text", "Not in training mode; no `mask`.")},
        {"Flatten", lowerReshape},
        {"Identity", lowerIdentity},
        {"Reshape", lowerReshape},
        {"SpaceToDepth", lowerSpaceToDepth},
        {"Squeeze", lowerReshape},
        {"Transpose", lowerTranspose},
        {"Unsqueeze", lowerReshape},
    };
}

} // namespace opscope::convert
