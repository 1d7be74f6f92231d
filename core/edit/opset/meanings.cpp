// The operators whose meaning changed between opsets, each with what it takes to keep the old one.
#include "edit/opset/move_node.h"
#include "edit/rules/forms.h"
#include "edit/shaping.h"
#include "ops/readers/pad.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

/// Three functions see to the small changes of all operators. A larger change has one of its own.
struct Adapter : Move {
    bool isReplaced = false;

    void replaceBy(ValueId value) { isReplaced = context.finish(node, value); }
    bool isQuantization() const { return isOneOf(node, {"DequantizeLinear", "QuantizeLinear"}); }
    bool isAll(ValueId value, double number) const {
        return context.isConstant(value) &&
               std::ranges::all_of(context.constant(value).doubles(), [number](double each) { return each == number; });
    }

    void refuseWhatCannotMove() const {
        if (node.is("BatchNormalization") && (crosses(14) || risesTo(7)) && node.output(1) != noId)
            throw Error(Text::tr("It is in training mode, whose outputs differ between opsets."));
        const auto broadcasts = [&](ValueId input) { return context.dims(input) != context.dims(node.input(0)); };
        if (isOneOf(node, {"Max", "Mean", "Min", "Sum"}) && fallsBelow(8) &&
            std::ranges::any_of(node.inputs, broadcasts))
            throw Error(Text::tr("Its inputs differ in shape, and it broadcasts only from opset 8 on."));
        if (node.is("Scan") && crosses(9))
            throw Error(Text::tr("Scan has a batch axis in opset 8 and none from opset 9 on."));
        if (const std::vector<GraphId> graphs = node.subgraphs();
            node.is("If") && fallsBelow(11) && graphs.size() == 2 &&
            !std::ranges::equal(context.outputTypes(graphs[0]), context.outputTypes(graphs[1]),
                                std::not_fn(contradicts)))
            throw Error(Text::tr("Its branches give different shapes, which needs opset 11."));
        if (isQuantization() && fallsBelow(13) && elementCount(context.dims(node.input(1))) != 1)
            throw Error(Text::tr("It has a scale for each channel, which needs opset 13."));
        if (node.is("RoiAlign") && fallsBelow(16) &&
            node.stringOr(coordinatesSetting, "half_pixel") != "output_half_pixel")
            refuse(coordinatesSetting);
        if (const std::string how = node.op.starts_with("Scatter") ? node.stringOr("reduction", "none") : "";
            fallsBelow(18) && (how == "max" || how == "min"))
            refuse("reduction");
        if (node.is("GridSample") && fallsBelow(20) && context.rank(node.input(0)) != 4)
            throw Error(Text::tr("It samples a tensor that is not an image, which needs opset 20."));
    }

    /// Where the other opset has another default, or none.
    void stateDefaults() {
        if (node.is("Concat") && risesTo(4))
            node.setAttribute("axis", node.intOr("axis", 1));
        if (node.is("Selu") && risesTo(6)) { // The defaults got more digits.
            node.setAttribute("alpha", node.floatOr("alpha", 1.6732F));
            node.setAttribute("gamma", node.floatOr("gamma", 1.0507F));
        }
        if (node.is("Gemm") && fallsBelow(11) && node.input(2) == noId)
            setInput(node, 2, context.number(0, node.input(0)));
        if (node.is("RoiAlign") && risesTo(16))
            node.setAttribute(coordinatesSetting, std::string("output_half_pixel"));
        if (node.is("MeanVarianceNormalization") && risesTo(18))
            node.setAttribute("axes", node.intsOr("axes", {0, 2, 3}));
        if (node.is("Split") && risesTo(18) && node.input(1) == noId && !node.attribute("split"))
            node.setAttribute("num_outputs", std::ssize(node.outputs));
        // The default of `axis` changed when it became an input.
        if (node.is("DFT") && crosses(20) && !node.attribute("axis") && node.input(2) == noId)
            node.setAttribute("axis", int64_t{risesTo(20) ? 1 : -2});
    }

    /// Where the other opset says the same in other words, or takes it for granted.
    void respell() {
        if (node.is("Slice") && fallsBelow(10) && isAll(node.input(4), 1))
            setInput(node, 4, noId);
        if (isOneOf(node, {"Scatter", "ScatterElements"}) && crosses(11))
            node.op = to() < 11 ? "Scatter" : "ScatterElements";
        if (isQuantization() && fallsBelow(13))
            removeAttribute(node, "axis");
        if (node.is("RoiAlign") && fallsBelow(16))
            removeAttribute(node, coordinatesSetting);
        if (node.is("Split") && fallsBelow(18) && node.attribute("num_outputs")) {
            setInput(node, 1, context.integers(splitLengths(context, node)));
            removeAttribute(node, "num_outputs");
        }
        if (const std::string mode = node.is("GridSample") ? node.stringOr("mode", "nearest") : "nearest";
            crosses(20) && mode != "nearest")
            node.setAttribute("mode", mode.starts_with("bi") ? mode.substr(2) : "bi" + mode);
    }

    /// Before opset 13 it took all the axes from `axis` on as one.
    void softmax() {
        if (!crosses(13))
            return;
        const ValueId x = node.input(0);
        const int64_t given = node.intOr("axis", node.opset < 13 ? 1 : -1);
        if (given == -1 || given == context.rank(x) - 1)
            return node.setAttribute("axis", given);
        const int64_t axis = checkedAxis(given, context.rank(x));
        const auto alongLast = [&](ValueId value) { return context.add(node.op, {value}); };
        if (risesTo(13))
            return replaceBy(reshapeLike(context, alongLast(context.add("Flatten", {x}, {{"axis", axis}})), x));
        Dims order = axesFrom(0, context.rank(x));
        std::swap(order[axis], order.back());
        replaceBy(transpose(context, alongLast(transpose(context, x, order)), order));
    }

    void reduction() {
        if (node.intOr("noop_with_empty_axes", 0) == 0 || !fallsBelow(node.is("ReduceSum") ? 13 : 18))
            return;
        if (!context.view(node).integers("axes", 1).empty())
            removeAttribute(node, "noop_with_empty_axes");
        else if (isOneOf(node, {"ReduceSum", "ReduceMean", "ReduceMax", "ReduceMin", "ReduceProd"}))
            replaceBy(node.input(0));
    }

    /// ONNX Runtime counts the cells beyond an average's padding up to opset 18. ONNX counts a window that starts in
    /// the padding up to 21, though no runtime computes it.
    void pool() {
        const bool losesCeilMode = fallsBelow(node.is("LpPool") ? 18 : 10) && node.intOr("ceil_mode", 0) != 0;
        if (losesCeilMode || (crosses(19) && countsCellsBeyondPads(context, node)) ||
            (fallsBelow(22) && mayStartWindowInPadding(context, node)))
            roundDown(context, node);
    }

    /// Before opset 11, an omitted bound was that of float32 for every type, and the bounds had to be in order.
    void clip() {
        if (crosses(11) && context.element(node.input(0)) == ElementType::Float64) {
            const auto [low, high] = clipBounds(context, node);
            node.inputs = {node.input(0), low, high};
            node.attributes.clear();
        }
        if (fallsBelow(11) && context.isConstant(node.input(1)) && context.isConstant(node.input(2)) &&
            context.constant(node.input(1)).doubles() > context.constant(node.input(2)).doubles())
            node.inputs[1] = node.input(2);
    }

    void shape() {
        if (fallsBelow(15) && (node.intOr("start", 0) != 0 || node.attribute("end")))
            replaceBy(slice(context, context.add("Shape", {node.input(0)}), 0, node.intOr("start", 0),
                            node.intOr("end", INT64_MAX)));
    }

    void pad() {
        if (fallsBelow(19) && readPadMode(node) == PadMode::Wrap)
            refuse("mode");
        if (fallsBelow(18) && node.input(3) != noId) {
            setInput(node, 1, context.integers(readPad(context.view(node)).pads()));
            setInput(node, 3, noId);
        }
        if (risesTo(2)) {
            node.setAttribute("pads", node.intsOr("paddings"));
            removeAttribute(node, "paddings");
        }
    }

    void dropout() {
        if (risesTo(7) && node.intOr("is_test", 0) == 0)
            refuse("is_test");
        // The mask became boolean in opset 10, and got its meaning outside training in 12.
        if ((crosses(10) || crosses(12)) && context.readCount(node.output(1)) > 0)
            refuse("mask");
        if (crosses(10))
            node.outputs.resize(1);
        if (fallsBelow(12) && (node.input(2) == noId || isAll(node.input(2), 0))) {
            setInput(node, 2, noId);
            removeAttribute(node, "seed");
        }
    }

    /// Before opset 7 the second input lined up with the first at `axis`, and PRelu's slope with the channels.
    void broadcasting() {
        if (!risesTo(7) || (node.is("PRelu") ? context.rank(node.input(1)) != 1 : !node.attribute("axis")))
            return;
        const int64_t rank = context.rank(node.input(0));
        const int64_t axis = node.intOr("axis", 1);
        const Dims added = axesFrom(context.rank(node.input(1)), rank - (axis < 0 ? axis + rank : axis));
        if (!added.empty())
            node.inputs[1] = context.add("Unsqueeze", {node.input(1), context.integers(added)});
        removeAttribute(node, "axis");
    }

    void constant() {
        const bool isSpeltLater = fallsBelow(12) && !node.attribute("value");
        if (isSpeltLater || (fallsBelow(9) && !isFloating(context.element(node.output(0)))))
            replaceBy(context.store(context.constant(node.output(0))));
    }

    void casting() {
        const ElementType type = context.element(node.is("CastLike") ? node.input(1) : node.output(0));
        // For these two types an infinity became no number, and saturates from opset 24 on.
        if (crosses(24) && node.intOr("saturate", 1) != 0 &&
            (type == ElementType::Float8E4M3FNUZ || type == ElementType::Float8E5M2FNUZ))
            refuse("saturate");
        if (node.is("CastLike") && fallsBelow(15) && type != ElementType::Undefined)
            replaceBy(context.add("Cast", {node.input(0)}, {{"to", static_cast<int64_t>(type)}}));
    }

    /// A mask that is shorter than the keys is broadcast in opset 23, and hides the rest from 24 on.
    void attention() {
        if (!crosses(24) || node.input(3) == noId)
            return;
        const auto lengthOf = [&](ValueId value, int64_t fromEnd) {
            const std::optional<Shape> shape = context.type(value).shape;
            return shape && std::ssize(*shape) >= fromEnd ? shape->end()[-fromEnd].size : -1;
        };
        const int64_t mask = lengthOf(node.input(3), 1);
        const int64_t keys = lengthOf(node.input(1), 2);
        const int64_t past = node.input(4) == noId ? 0 : lengthOf(node.input(4), 2);
        const bool isWhole = risesTo(24) ? mask > 1 || (mask == 1 && keys == 1 && past == 0)
                                         : keys >= 0 && past >= 0 && mask == keys + past;
        isReplaced = !isWhole;
        if (isReplaced)
            decompose(*this);
    }
};

} // namespace

bool adaptMeaning(const Move& move) {
    const Node& node = move.node;
    Adapter adapter{move};
    adapter.refuseWhatCannotMove();
    adapter.stateDefaults();
    adapter.respell();
    static const std::vector<std::pair<void (Adapter::*)(), std::vector<std::string_view>>> larger = {
        {&Adapter::attention, {"Attention"}},
        {&Adapter::broadcasting,
         {"Add", "And", "Div", "Equal", "Greater", "Less", "Mul", "Or", "PRelu", "Pow", "Sub", "Xor"}},
        {&Adapter::casting, {"Cast", "CastLike"}},
        {&Adapter::clip, {"Clip"}},
        {&Adapter::constant, {"Constant"}},
        {&Adapter::dropout, {"Dropout"}},
        {&Adapter::pad, {"Pad"}},
        {&Adapter::pool, {"AveragePool", "LpPool", "MaxPool"}},
        {&Adapter::shape, {"Shape"}},
        {&Adapter::softmax, {"Hardmax", "LogSoftmax", "Softmax"}}};
    const auto own = std::ranges::find_if(larger, [&](const auto& each) { return isOneOf(node, each.second); });
    if (own != larger.end())
        (adapter.*own->first)();
    else if (node.op.starts_with("Reduce"))
        adapter.reduction();
    else if (node.is("Reshape"))
        adaptReshape(move);
    else if (isOneOf(node, {"Resize", "Upsample"}))
        adaptResize(move);
    return adapter.isReplaced;
}

} // namespace opscope::rewrite
