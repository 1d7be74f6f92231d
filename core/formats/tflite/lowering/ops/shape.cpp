// Operators that change nothing, or only the view.
#include "formats/tflite/lowering/movement.h"
#include "formats/tflite/lowering/operators.h"

namespace opscope::tflite::lowering {
namespace {

void lowerDropout(Context& call) {
    if (call.number("training_mode", 2, 0) != 0 && call.number("ratio", 1, 0.5F) != 0)
        refuseSetting("training_mode", "1", Text::tr("a .tflite only runs inference."));
    const View x = call.input(0);
    call.set(x);
    if (call.wants(1) && call.resultElement(1) == ElementType::Bool)
        call.set(broadcast(constantView(call.builder, Tensor::fromBytes(ElementType::Bool, {}, "\1")), x.dims), 1);
}

/// Inference has read the settings, also those that are computed from an open batch.
void lowerReshape(Context& call) {
    const View x = call.input(0);
    const ValueType& result = call.graph.values[call.node.output(0)].type;
    if (call.has(1) && (result.isDeclared || (!result.dims() && call.builder.program().openSize == 0)))
        call.constant(1, call.node.is("Reshape") ? "shape" : "axes");
    call.set(reshaped(x, call.resultDims()));
}

void lowerTranspose(Context& call) {
    const View x = call.input(0);
    Dims order = axesFrom(0, x.rank());
    std::ranges::reverse(order);
    order = checkedAxes(call.node.intsOr("perm", order), x.rank());
    if (std::ssize(order) != x.rank())
        refuseSetting("perm", toText(order), fill(Text::tr("it must name all %1 axes."), x.rank()));
    call.set(transposed(x, order));
}

} // namespace

Operators shapeOperators() {
    return {{"Dropout", lowerDropout, QT_TRANSLATE_NOOP("opscope::Text", "Not in training mode.")},
            {"Flatten", lowerReshape},
            {"Identity", [](Context& call) { call.set(call.input(0)); }},
            {"Reshape", lowerReshape},
            {"Squeeze", lowerReshape},
            {"Transpose", lowerTranspose},
            {"Unsqueeze", lowerReshape}};
}

} // namespace opscope::tflite::lowering
