// The operators whose meaning changed between opsets, each with what it takes to keep the old one.
#include "edit/opset/move_node.h"
#include "edit/rules/forms.h"
#include "edit/shaping.h"
#include "ops/readers/pad.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

Moved replaceBy(const Move& move, ValueId value) {
    move.context.finish(move.node, value);
    return Moved::Replaced;
}

bool isAll(const GraphBuilder& context, ValueId value, double number) {
    return context.isConstant(value) &&
           std::ranges::all_of(context.constant(value).doubles(), [number](double each) { return each == number; });
}

/// Before opset 13 it took all the axes from `axis` on as one.
Moved softmax(const Move& move) {
    auto& [context, node] = move;
    if (!move.crosses(13))
        return Moved::InPlace;
    const ValueId x = node.input(0);
    const int64_t given = node.intOr("axis", node.opset < 13 ? 1 : -1);
    if (given == -1 || given == context.rank(x) - 1) {
        node.setAttribute("axis", given);
        return Moved::InPlace;
    }
    const int64_t axis = checkedAxis(given, context.rank(x));
    const auto alongLast = [&](ValueId value) { return move.context.add(move.node.op.c_str(), {value}); };
    if (move.risesTo(13))
        return replaceBy(move, reshapeLike(context, alongLast(context.add("Flatten", {x}, {{"axis", axis}})), x));
    Dims order = axesFrom(0, context.rank(x));
    std::swap(order[axis], order.back());
    return replaceBy(move, transpose(context, alongLast(transpose(context, x, order)), order));
}

Moved reduction(const Move& move) {
    auto& [context, node] = move;
    if (node.intOr("noop_with_empty_axes", 0) == 0 || !move.fallsBelow(node.is("ReduceSum") ? 13 : 18))
        return Moved::InPlace;
    if (!context.view(node).integers("axes", 1).empty())
        removeAttribute(node, "noop_with_empty_axes");
    else if (node.is("ReduceSum") || node.is("ReduceMean") || node.is("ReduceMax") || node.is("ReduceMin") ||
             node.is("ReduceProd"))
        return replaceBy(move, node.input(0));
    return Moved::InPlace;
}

Moved split(const Move& move) {
    auto& [context, node] = move;
    if (move.risesTo(18) && node.input(1) == noId && !node.attribute("split"))
        node.setAttribute("num_outputs", std::ssize(node.outputs));
    if (move.fallsBelow(18) && node.attribute("num_outputs")) {
        setInput(node, 1, context.integers(splitLengths(context, node)));
        removeAttribute(node, "num_outputs");
    }
    return Moved::InPlace;
}

/// ONNX Runtime counts the cells beyond an average's padding up to opset 18. ONNX counts a window that starts in the
/// padding up to 21, though no runtime computes it.
Moved pool(const Move& move) {
    auto& [context, node] = move;
    const bool losesCeilMode = move.fallsBelow(node.is("LpPool") ? 18 : 10) && node.intOr("ceil_mode", 0) != 0;
    if (losesCeilMode || (move.crosses(19) && countsCellsBeyondPads(context, node)) ||
        (move.fallsBelow(22) && mayStartWindowInPadding(context, node)))
        roundDown(context, node);
    return Moved::InPlace;
}

/// Before opset 11, an omitted bound was that of float32 for every type, and the bounds had to be in order.
Moved clip(const Move& move) {
    auto& [context, node] = move;
    if (move.crosses(11) && context.element(node.input(0)) == ElementType::Float64) {
        const auto [low, high] = clipBounds(context, node);
        node.inputs = {node.input(0), low, high};
        node.attributes.clear();
    }
    if (move.fallsBelow(11) && context.isConstant(node.input(1)) && context.isConstant(node.input(2)) &&
        context.constant(node.input(1)).doubles() > context.constant(node.input(2)).doubles())
        node.inputs[1] = node.input(2);
    return Moved::InPlace;
}

Moved meanVarianceNorm(const Move& move) {
    if (move.risesTo(18))
        move.node.setAttribute("axes", move.node.intsOr("axes", {0, 2, 3}));
    return Moved::InPlace;
}

Moved selu(const Move& move) {
    if (move.risesTo(6)) { // The defaults got more digits.
        move.node.setAttribute("alpha", move.node.floatOr("alpha", 1.6732F));
        move.node.setAttribute("gamma", move.node.floatOr("gamma", 1.0507F));
    }
    return Moved::InPlace;
}

Moved shape(const Move& move) {
    auto& [context, node] = move;
    if (!move.fallsBelow(15) || (node.intOr("start", 0) == 0 && !node.attribute("end")))
        return Moved::InPlace;
    return replaceBy(move, slice(context, context.add("Shape", {node.input(0)}), 0, node.intOr("start", 0),
                                 node.intOr("end", INT64_MAX)));
}

Moved pad(const Move& move) {
    auto& [context, node] = move;
    if (move.fallsBelow(19) && readPadMode(node) == PadMode::Wrap)
        move.refuse("mode");
    if (move.fallsBelow(18) && node.input(3) != noId) {
        setInput(node, 1, context.integers(readPad(context.view(node)).pads()));
        setInput(node, 3, noId);
    }
    if (move.risesTo(2)) {
        node.setAttribute("pads", node.intsOr("paddings"));
        removeAttribute(node, "paddings");
    }
    return Moved::InPlace;
}

Moved slicing(const Move& move) {
    if (move.fallsBelow(10) && isAll(move.context, move.node.input(4), 1))
        setInput(move.node, 4, noId);
    return Moved::InPlace;
}

Moved dropout(const Move& move) {
    auto& [context, node] = move;
    if (move.risesTo(7) && node.intOr("is_test", 0) == 0)
        move.refuse("is_test");
    // The mask became boolean in opset 10, and got its meaning outside training in 12.
    if ((move.crosses(10) || move.crosses(12)) && context.readCount(node.output(1)) > 0)
        move.refuse("mask");
    if (move.crosses(10))
        node.outputs.resize(1);
    if (move.fallsBelow(12) && (node.input(2) == noId || isAll(context, node.input(2), 0))) {
        setInput(node, 2, noId);
        removeAttribute(node, "seed");
    }
    return Moved::InPlace;
}

Moved batchNorm(const Move& move) {
    if ((move.crosses(14) || move.risesTo(7)) && move.node.output(1) != noId)
        throw Error(Text::tr("It is in training mode, whose outputs differ between opsets."));
    return Moved::InPlace;
}

Moved gemm(const Move& move) {
    if (move.fallsBelow(11) && move.node.input(2) == noId)
        setInput(move.node, 2, move.context.number(0, move.node.input(0)));
    return Moved::InPlace;
}

/// Before opset 7 the second input lined up with the first at `axis`, and PRelu's slope with the channels.
Moved broadcasting(const Move& move) {
    auto& [context, node] = move;
    if (!move.risesTo(7) || (node.is("PRelu") ? context.rank(node.input(1)) != 1 : !node.attribute("axis")))
        return Moved::InPlace;
    const int64_t rank = context.rank(node.input(0));
    const int64_t axis = node.intOr("axis", 1);
    const Dims added = axesFrom(context.rank(node.input(1)), rank - (axis < 0 ? axis + rank : axis));
    if (!added.empty())
        node.inputs[1] = context.add("Unsqueeze", {node.input(1), context.integers(added)});
    removeAttribute(node, "axis");
    return Moved::InPlace;
}

Moved variadic(const Move& move) {
    for (const ValueId input : move.node.inputs) {
        if (move.fallsBelow(8) && move.context.dims(input) != move.context.dims(move.node.input(0)))
            throw Error(Text::tr("Its inputs differ in shape, and it broadcasts only from opset 8 on."));
    }
    return Moved::InPlace;
}

Moved constant(const Move& move) {
    auto& [context, node] = move;
    const bool isSpeltLater = move.fallsBelow(12) && !node.attribute("value");
    if (isSpeltLater || (move.fallsBelow(9) && !isFloating(context.element(node.output(0)))))
        return replaceBy(move, context.store(context.constant(node.output(0))));
    return Moved::InPlace;
}

Moved casting(const Move& move) {
    auto& [context, node] = move;
    const ElementType type = context.element(node.is("CastLike") ? node.input(1) : node.output(0));
    // For these two types an infinity became no number, and saturates from opset 24 on.
    if (move.crosses(24) && node.intOr("saturate", 1) != 0 &&
        (type == ElementType::Float8E4M3FNUZ || type == ElementType::Float8E5M2FNUZ))
        move.refuse("saturate");
    if (!node.is("CastLike") || !move.fallsBelow(15) || type == ElementType::Undefined)
        return Moved::InPlace;
    return replaceBy(move, context.add("Cast", {node.input(0)}, {{"to", static_cast<int64_t>(type)}}));
}

Moved quantization(const Move& move) {
    if (move.fallsBelow(13) && elementCount(move.context.dims(move.node.input(1))) != 1)
        throw Error(Text::tr("It has a scale for each channel, which needs opset 13."));
    if (move.fallsBelow(13))
        removeAttribute(move.node, "axis");
    return Moved::InPlace;
}

Moved scatter(const Move& move) {
    Node& node = move.node;
    if (const std::string how = node.stringOr("reduction", "none");
        move.fallsBelow(18) && (how == "max" || how == "min"))
        move.refuse("reduction");
    if (move.crosses(11) && !node.is("ScatterND"))
        node.op = move.to() < 11 ? "Scatter" : "ScatterElements";
    return Moved::InPlace;
}

Moved roiAlign(const Move& move) {
    constexpr const char* name = "coordinate_transformation_mode";
    if (move.risesTo(16))
        move.node.setAttribute(name, std::string("output_half_pixel"));
    if (move.fallsBelow(16) && move.node.stringOr(name, "half_pixel") != "output_half_pixel")
        move.refuse(name);
    if (move.fallsBelow(16))
        removeAttribute(move.node, name);
    return Moved::InPlace;
}

Moved gridSample(const Move& move) {
    const std::string mode = move.node.stringOr("mode", "nearest");
    if (move.fallsBelow(20) && move.context.rank(move.node.input(0)) != 4)
        throw Error(Text::tr("It samples a tensor that is not an image, which needs opset 20."));
    if (move.crosses(20) && mode != "nearest")
        move.node.setAttribute("mode", mode.starts_with("bi") ? mode.substr(2) : "bi" + mode);
    return Moved::InPlace;
}

/// The default of `axis` changed when it became an input.
Moved fourier(const Move& move) {
    if (move.crosses(20) && !move.node.attribute("axis") && move.node.input(2) == noId)
        move.node.setAttribute("axis", int64_t{move.risesTo(20) ? 1 : -2});
    return Moved::InPlace;
}

Moved concat(const Move& move) {
    if (move.risesTo(4))
        move.node.setAttribute("axis", move.node.intOr("axis", 1));
    return Moved::InPlace;
}

/// A mask that is shorter than the keys is broadcast in opset 23, and hides the rest from 24 on.
Moved attention(const Move& move) {
    const Node& node = move.node;
    if (!move.crosses(24) || node.input(3) == noId)
        return Moved::InPlace;
    const auto lengthOf = [&](ValueId value, int64_t fromEnd) {
        const std::optional<Shape> shape = move.context.type(value).shape;
        return shape && std::ssize(*shape) >= fromEnd ? shape->end()[-fromEnd].size : -1;
    };
    const int64_t mask = lengthOf(node.input(3), 1);
    const int64_t keys = lengthOf(node.input(1), 2);
    const int64_t past = node.input(4) == noId ? 0 : lengthOf(node.input(4), 2);
    const bool isWhole = move.risesTo(24) ? mask > 1 || (mask == 1 && keys == 1 && past == 0)
                                          : keys >= 0 && past >= 0 && mask == keys + past;
    return isWhole ? Moved::InPlace : decompose(move);
}

Moved branches(const Move& move) {
    const std::vector<GraphId> graphs = move.node.subgraphs();
    if (move.fallsBelow(11) && graphs.size() == 2 &&
        !std::ranges::equal(move.context.outputTypes(graphs[0]), move.context.outputTypes(graphs[1]),
                            std::not_fn(contradicts)))
        throw Error(Text::tr("Its branches give different shapes, which needs opset 11."));
    return Moved::InPlace;
}

Moved scan(const Move& move) {
    if (move.crosses(9))
        throw Error(Text::tr("Scan has a batch axis in opset 8 and none from opset 9 on."));
    return Moved::InPlace;
}

} // namespace

Moved adaptMeaning(const Move& move) {
    using Adapter = Moved (*)(const Move&);
    static const std::map<std::string_view, Adapter> adapters = {{"Add", broadcasting},
                                                                 {"And", broadcasting},
                                                                 {"Attention", attention},
                                                                 {"AveragePool", pool},
                                                                 {"BatchNormalization", batchNorm},
                                                                 {"Cast", casting},
                                                                 {"CastLike", casting},
                                                                 {"Clip", clip},
                                                                 {"Concat", concat},
                                                                 {"Constant", constant},
                                                                 {"DFT", fourier},
                                                                 {"DequantizeLinear", quantization},
                                                                 {"Div", broadcasting},
                                                                 {"Dropout", dropout},
                                                                 {"Equal", broadcasting},

                                                                 {"Gemm", gemm},
                                                                 {"Greater", broadcasting},
                                                                 {"GridSample", gridSample},
                                                                 {"Hardmax", softmax},
                                                                 {"If", branches},
                                                                 {"Less", broadcasting},
                                                                 {"LogSoftmax", softmax},
                                                                 {"LpPool", pool},
                                                                 {"Max", variadic},
                                                                 {"MaxPool", pool},
                                                                 {"Mean", variadic},
                                                                 {"MeanVarianceNormalization", meanVarianceNorm},
                                                                 {"Min", variadic},
                                                                 {"Mul", broadcasting},
                                                                 {"Or", broadcasting},
                                                                 {"PRelu", broadcasting},
                                                                 {"Pad", pad},
                                                                 {"Pow", broadcasting},
                                                                 {"QuantizeLinear", quantization},
                                                                 {"Reshape", adaptReshape},
                                                                 {"Resize", adaptResize},
                                                                 {"RoiAlign", roiAlign},
                                                                 {"Scan", scan},
                                                                 {"Scatter", scatter},
                                                                 {"ScatterElements", scatter},
                                                                 {"ScatterND", scatter},
                                                                 {"Selu", selu},
                                                                 {"Shape", shape},
                                                                 {"Slice", slicing},
                                                                 {"Softmax", softmax},
                                                                 {"Split", split},
                                                                 {"Sub", broadcasting},
                                                                 {"Sum", variadic},
                                                                 {"Upsample", adaptResize},
                                                                 {"Xor", broadcasting}};
    if (move.node.op.starts_with("Reduce"))
        return reduction(move);
    const auto found = adapters.find(move.node.op);
    return found == adapters.end() ? Moved::InPlace : found->second(move);
}

} // namespace opscope::rewrite
