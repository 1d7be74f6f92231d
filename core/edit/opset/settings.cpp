// The settings that early opsets give as attributes and later ones as inputs.
#include "edit/opset/move_node.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace opscope::rewrite {
namespace {

enum class Kind {
    Integers,
    Floats,
    Integer,       ///< As an input, a scalar.
    IntegerInList, ///< As an input, a list of one.
    Float,         ///< As an input, a float32 scalar.
    Element,       ///< As an input, a scalar of the first input's type.
};

struct Setting {
    std::string_view op;
    const char* attribute;
    size_t input;
    int32_t inputSince;
    Kind kind = Kind::Integers;
};

constexpr Setting settings[] = {
    {"Clip", "min", 1, 11, Kind::Element},
    {"Clip", "max", 2, 11, Kind::Element},
    {"DFT", "axis", 2, 20, Kind::Integer},
    {"Dropout", "ratio", 1, 12, Kind::Float},
    {"Pad", "pads", 1, 11},
    {"Pad", "value", 2, 11, Kind::Element},
    {"ReduceL1", "axes", 1, 18},
    {"ReduceL2", "axes", 1, 18},
    {"ReduceLogSum", "axes", 1, 18},
    {"ReduceLogSumExp", "axes", 1, 18},
    {"ReduceMax", "axes", 1, 18},
    {"ReduceMean", "axes", 1, 18},
    {"ReduceMin", "axes", 1, 18},
    {"ReduceProd", "axes", 1, 18},
    {"ReduceSum", "axes", 1, 13},
    {"ReduceSumSquare", "axes", 1, 18},
    {"Reshape", "shape", 1, 5},
    {"Slice", "starts", 1, 10},
    {"Slice", "ends", 2, 10},
    {"Slice", "axes", 3, 10},
    {"Split", "split", 1, 13},
    {"Squeeze", "axes", 1, 13},
    {"TopK", "k", 1, 10, Kind::IntegerInList},
    {"Unsqueeze", "axes", 1, 13},
    {"Upsample", "scales", 1, 9, Kind::Floats},
};

ValueId asInput(GraphBuilder& context, const Node& node, const Setting& setting) {
    const char* name = setting.attribute;
    switch (setting.kind) {
    case Kind::Integers:
        return context.integers(node.intsOr(name));
    case Kind::Floats:
        return context.store(Tensor::fromFloats({std::ssize(node.floatsOr(name))}, node.floatsOr(name)));
    case Kind::Integer:
        return context.store(Tensor::fromInts({}, Dims{node.intOr(name, 0)}));
    case Kind::IntegerInList:
        return context.integers({node.intOr(name, 0)});
    case Kind::Float:
        return context.store(Tensor::splat(node.floatOr(name, 0), {}).loaded());
    default:
        return context.number(node.floatOr(name, 0), node.input(0));
    }
}

bool isFloat32(double number) {
    return !std::isfinite(number) ||
           (std::abs(number) <= std::numeric_limits<float>::max() && static_cast<float>(number) == number);
}

AttributeValue asAttribute(const Tensor& tensor, Kind kind) {
    switch (kind) {
    case Kind::Integers:
        return tensor.ints();
    case Kind::Floats:
        return tensor.floats();
    case Kind::Integer:
    case Kind::IntegerInList:
        return tensor.ints().front();
    default:
        return tensor.floats().front();
    }
}

} // namespace

void moveSettings(const Move& move) {
    Node& node = move.node;
    for (const Setting& setting : settings) {
        if (!node.is(setting.op))
            continue;
        const ValueId input = node.input(setting.input);
        if (move.risesTo(setting.inputSince) && node.attribute(setting.attribute)) {
            setInput(node, setting.input, asInput(move.context, node, setting));
            removeAttribute(node, setting.attribute);
        } else if (move.fallsBelow(setting.inputSince) && input != noId) {
            if (!move.context.isConstant(input))
                throw Error(Text::tr("`%1` is computed, and opset %2 takes only a constant."), setting.attribute,
                            move.to());
            const Tensor tensor = move.context.constant(input);
            if (setting.kind == Kind::Element && !std::ranges::all_of(tensor.doubles(), isFloat32))
                move.refuse(setting.attribute);
            if (tensor.count() > 0)
                node.setAttribute(setting.attribute, asAttribute(tensor, setting.kind));
            setInput(node, setting.input, noId);
        }
    }
}

} // namespace opscope::rewrite
