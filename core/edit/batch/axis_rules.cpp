#include "edit/batch/axis_rules.h"

#include "ops/readers/einsum.h"
#include "ops/readers/pad.h"
#include "ops/readers/reduce.h"

#include <QStringList>

#include <algorithm>
#include <unordered_map>

namespace opscope::rewrite {
namespace {

using Axis = std::optional<int64_t>;

struct AxisQuestion {
    const NodeView& view;
    size_t input;
    int64_t axis;
    size_t output;

    const Node& node() const { return view.node; }
    int64_t rank() const { return view.rankOf(input); }
    int64_t resultRank() const {
        return std::ssize(view.graph.values[node().output(output)].type.shape.value_or(Shape()));
    }
    int64_t ownAxis(int64_t otherwise) const { return checkedAxis(node().intOr("axis", otherwise), view.rankOf(0)); }
    /// The same axis, for the first input.
    Axis keptIf(bool condition) const { return input == 0 && condition ? Axis(axis) : std::nullopt; }
};

Axis anyAxis(const AxisQuestion& asked) {
    return asked.keptIf(true);
}

Axis firstAxis(const AxisQuestion& asked) {
    return asked.keptIf(asked.axis == 0 && asked.output == 0 && asked.node().intOr("training_mode", 0) == 0);
}

Axis fromTheEnd(const AxisQuestion& asked) {
    // Before opset 7 a smaller operand lies where `axis` says.
    if (asked.node().attribute("axis") && asked.rank() != asked.resultRank())
        return std::nullopt;
    return asked.axis + asked.resultRank() - asked.rank();
}

Axis ofExpand(const AxisQuestion& asked) {
    return asked.input == 0 ? fromTheEnd(asked) : std::nullopt;
}

Axis ofSoftmax(const AxisQuestion& asked) {
    return asked.keptIf(asked.node().opset < 13 ? asked.axis < asked.ownAxis(1) : asked.axis != asked.ownAxis(-1));
}

Axis beforeOwnAxis(const AxisQuestion& asked) {
    return asked.keptIf(asked.axis < asked.ownAxis(-1));
}

template <int64_t Otherwise>
Axis besideOwnAxis(const AxisQuestion& asked) {
    return asked.keptIf(asked.axis != asked.ownAxis(Otherwise));
}

template <int64_t Otherwise>
Axis besideOwnAxisOfAll(const AxisQuestion& asked) {
    return asked.axis != asked.ownAxis(Otherwise) ? Axis(asked.axis) : std::nullopt;
}

Axis ofCumSum(const AxisQuestion& asked) {
    return asked.keptIf(asked.axis != checkedAxis(asked.view.constant(1, "axis").ints().at(0), asked.view.rankOf(0)));
}

Axis ofQuantizer(const AxisQuestion& asked) {
    const bool hasOneScale = elementCount(asked.view.type(1).dims().value_or(Dims{0})) == 1;
    return asked.keptIf(hasOneScale || (asked.view.rankOf(1) == 1 && asked.axis != asked.ownAxis(1)));
}

Axis withoutAxes(const AxisQuestion& asked, const Dims& axes, bool keepsThem) {
    if (asked.input != 0 || std::ranges::count(axes, asked.axis) > 0)
        return std::nullopt;
    return asked.axis - (keepsThem ? 0 : std::ranges::count_if(axes, [&](int64_t each) { return each < asked.axis; }));
}

Axis ofReduction(const AxisQuestion& asked) {
    const ReducedAxes reduced = readReduce(asked.view);
    return withoutAxes(asked, reduced.axes, reduced.keepsDims);
}

Axis ofArgExtreme(const AxisQuestion& asked) {
    return withoutAxes(asked, {asked.ownAxis(0)}, asked.node().intOr("keepdims", 1) != 0);
}

Axis ofSqueeze(const AxisQuestion& asked) {
    // Without axes it would drop a batch of 1, and only that.
    const Dims axes = asked.view.integers("axes", 1);
    return axes.empty() ? std::nullopt : withoutAxes(asked, checkedAxes(axes, asked.view.rankOf(0)), false);
}

Axis ofUnsqueeze(const AxisQuestion& asked) {
    Dims axes = checkedAxes(asked.view.integers("axes", 1), asked.resultRank());
    std::ranges::sort(axes);
    int64_t axis = asked.axis;
    for (const int64_t added : axes)
        axis += added <= axis ? 1 : 0;
    return asked.input == 0 ? Axis(axis) : std::nullopt;
}

Axis ofFlatten(const AxisQuestion& asked) {
    const int64_t split = asked.node().intOr("axis", 1);
    return asked.axis < (split < 0 ? split + asked.rank() : split) ? 0 : 1;
}

Axis ofTranspose(const AxisQuestion& asked) {
    const Dims order = asked.node().intsOr("perm");
    return order.empty() ? asked.rank() - 1 - asked.axis : std::ranges::find(order, asked.axis) - order.begin();
}

Axis ofGather(const AxisQuestion& asked) {
    const int64_t own = asked.ownAxis(0);
    if (asked.input == 1)
        return own + asked.axis;
    if (asked.axis == own)
        return std::nullopt;
    return asked.axis < own ? asked.axis : asked.axis + asked.view.rankOf(1) - 1;
}

Axis ofGatherNd(const AxisQuestion& asked) {
    const int64_t shared = asked.node().intOr("batch_dims", 0);
    if (asked.axis < shared || (asked.input == 1 && shared == 0 && asked.axis < asked.rank() - 1))
        return asked.axis;
    // Every index into an axis of one sample names that sample.
    const bool namesOnlySample =
        asked.view.sizeOf(0, 0) == 1 && asked.view.rankOf(1) > 1 && asked.view.sizeOf(1, asked.view.rankOf(1) - 1) > 1;
    return asked.keptIf(asked.axis == 0 && asked.node().opset >= 12 && namesOnlySample);
}

Axis ofSlice(const AxisQuestion& asked) {
    const Dims steps = asked.view.integers("steps", 4);
    const Dims axes = asked.view.integers("axes", 3);
    const Dims named = axes.empty() ? axesFrom(0, std::ssize(steps)) : checkedAxes(axes, asked.view.rankOf(0));
    const size_t place = std::ranges::find(named, asked.axis) - named.begin();
    return asked.keptIf(place >= std::min(named.size(), steps.size()) || steps[place] == 1);
}

Axis ofPad(const AxisQuestion& asked) {
    const Padding padding = readPad(asked.view);
    return asked.keptIf(std::ranges::none_of(padding.axes, [&](const PaddedAxis& each) {
        return each.axis == asked.axis && (each.before != 0 || each.after != 0);
    }));
}

Axis ofTrilu(const AxisQuestion& asked) {
    return asked.keptIf(asked.axis < asked.rank() - 2);
}

Axis ofOneHot(const AxisQuestion& asked) {
    const int64_t added = checkedAxis(asked.node().intOr("axis", -1), asked.resultRank());
    return asked.input == 0 ? Axis(asked.axis + (added <= asked.axis ? 1 : 0)) : std::nullopt;
}

Axis ofGridSample(const AxisQuestion& asked) {
    return asked.axis == 0 ? Axis(0) : std::nullopt;
}

Axis ofMatMul(const AxisQuestion& asked) {
    const size_t second = asked.node().op == "QLinearMatMul" ? 3 : 1;
    const int64_t fromEnd = asked.rank() - asked.axis;
    if ((asked.input != 0 && asked.input != second) || asked.rank() < 2 || fromEnd == (asked.input == 0 ? 1 : 2))
        return std::nullopt;
    // A vector leaves no axis of its own.
    const bool isOtherVector = asked.view.rankOf(asked.input == 0 ? second : 0) == 1;
    return asked.resultRank() - fromEnd + (isOtherVector && fromEnd > 1 ? 1 : 0);
}

Axis beforeLastAxis(const AxisQuestion& asked) {
    return asked.keptIf(asked.axis < asked.rank() - 1);
}

Axis ofSkipNorm(const AxisQuestion& asked) {
    return asked.input < 2 && asked.axis < asked.rank() - 1 ? fromTheEnd(asked) : std::nullopt;
}

Axis ofGemm(const AxisQuestion& asked) {
    if (asked.input == 2)
        return fromTheEnd(asked);
    const bool isTransposed = asked.node().intOr(asked.input == 0 ? "transA" : "transB", 0) != 0;
    const int64_t axis = isTransposed ? 1 - asked.axis : asked.axis;
    return axis == static_cast<int64_t>(asked.input) ? Axis(axis) : std::nullopt;
}

Axis ofEinsum(const AxisQuestion& asked) {
    const Equation equation = readEinsum(asked.view);
    // The axes of an ellipsis get letters that no equation has, counted from its end.
    const auto spelt = [](std::string term, int64_t rank) {
        if (const size_t dots = term.find(Equation::ellipsis); dots != std::string::npos) {
            std::string letters;
            for (int64_t left = rank - std::ssize(term) + 1; left > 0; --left)
                letters += static_cast<char>(left);
            term.replace(dots, 1, letters);
        }
        return term;
    };
    const std::string own = spelt(equation.inputs.at(asked.input), asked.rank());
    if (asked.axis >= std::ssize(own) || std::ranges::count(own, own[asked.axis]) > 1)
        return std::nullopt;
    const size_t place = spelt(equation.result, asked.resultRank()).find(own[asked.axis]);
    return place == std::string::npos ? std::nullopt : Axis(place);
}

Axis ofRecurrence(const AxisQuestion& asked) {
    const bool isBatchFirst = asked.node().intOr("layout", 0) != 0;
    const bool isData = asked.input == 0 || asked.input == 5 || asked.input == 6;
    if (isData ? asked.axis != (isBatchFirst ? 0 : 1) : asked.input != 4)
        return std::nullopt;
    return isBatchFirst ? 0 : (asked.output == 0 ? 2 : 1);
}

constexpr const char* stretchingOperators =
    "Add And BiasGelu BitShift BitwiseAnd BitwiseOr BitwiseXor Div Equal FastGelu Greater GreaterOrEqual Less "
    "LessOrEqual Max Mean Min Mod Mul Or Pow PRelu Sub Sum Where Xor";

using AxisRule = Axis (*)(const AxisQuestion&);

AxisRule axisRuleOf(const Node& node) {
    static const auto rules = [] {
        const std::pair<AxisRule, const char*> families[] = {
            {anyAxis,
             "Abs Acos Acosh Asin Asinh Atan Atanh BitwiseNot Cast CastLike Ceil Celu Clip Cos Cosh Dropout Elu "
             "Erf Exp Floor Gelu HardSigmoid HardSwish Identity IsInf IsNaN LeakyRelu Log Mish Neg Not "
             "QLinearLeakyRelu QLinearSigmoid QuickGelu Reciprocal Relu Resize Round Selu Shrink Sigmoid Sign "
             "Sin Sinh Softplus Softsign Sqrt Swish Tan Tanh ThresholdedRelu Tile Upsample"},
            {firstAxis,
             "AveragePool BatchNormalization Conv ConvInteger ConvTranspose DepthToSpace FusedConv GlobalAveragePool "
             "GlobalLpPool GlobalMaxPool GroupNormalization ImageScaler InstanceNormalization LpPool LRN "
             "MaxPool QLinearAveragePool QLinearConv QLinearGlobalAveragePool SpaceToDepth"},
            {fromTheEnd, stretchingOperators},
            {ofExpand, "Expand"},
            {ofSoftmax, "Hardmax LogSoftmax Softmax"},
            {beforeOwnAxis, "LayerNormalization RMSNormalization SimplifiedLayerNormalization"},
            {ofSkipNorm, "SkipLayerNormalization SkipSimplifiedLayerNormalization"},
            {besideOwnAxis<-1>, "LpNormalization TopK"},
            {besideOwnAxis<0>, "Split"},
            {besideOwnAxisOfAll<0>, "GatherElements ScatterElements"},
            {besideOwnAxisOfAll<1>, "Concat"},
            {ofCumSum, "CumSum"},
            {ofQuantizer, "DequantizeLinear QuantizeLinear"},
            {ofReduction, "ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd "
                          "ReduceSum ReduceSumSquare"},
            {ofArgExtreme, "ArgMax ArgMin"},
            {ofSqueeze, "Squeeze"},
            {ofUnsqueeze, "Unsqueeze"},
            {ofFlatten, "Flatten"},
            {ofTranspose, "Transpose"},
            {ofGather, "Gather"},
            {ofGatherNd, "GatherND"},
            {ofSlice, "Slice"},
            {ofPad, "Pad"},
            {ofTrilu, "Trilu"},
            {ofOneHot, "OneHot"},
            {ofGridSample, "GridSample"},
            {ofMatMul, "MatMul MatMulInteger QLinearMatMul"},
            {beforeLastAxis, "MatMulNBits"},
            {ofGemm, "FusedGemm Gemm"},
            {ofEinsum, "Einsum"},
            {ofRecurrence, "GRU LSTM RNN"}};
        std::unordered_map<std::string, AxisRule> all;
        for (const auto& [rule, operators] : families) {
            for (const QString& op : QString(operators).split(' '))
                all.emplace(op.toStdString(), rule);
        }
        return all;
    }();
    const auto found = rules.find(node.op);
    const bool isKnownDomain = node.domain.empty() || node.domain == "com.microsoft";
    return found != rules.end() && isKnownDomain && node.function == noId ? found->second : nullptr;
}

} // namespace

std::optional<int64_t> axisAfter(const NodeView& view, size_t input, int64_t axis, size_t output) {
    const AxisRule rule = axisRuleOf(view.node);
    const AxisQuestion asked{view, input, axis, output};
    try {
        const Axis after = rule ? rule(asked) : std::nullopt;
        return after && *after >= 0 && *after < asked.resultRank() ? after : std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
}

bool stretchesInputs(const Node& node) {
    const AxisRule rule = axisRuleOf(node);
    return rule == fromTheEnd || rule == ofMatMul || rule == ofGemm;
}

} // namespace opscope::rewrite
