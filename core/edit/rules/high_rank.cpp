// Computes under shapes of at most four axes what a model computes under more, as in a detector's head.
#include "edit/rules/forms.h"
#include "edit/shaping.h"
#include "ops/readers/reduce.h"
#include "ops/schema/catalogue.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

using namespace std::string_view_literals;

constexpr std::array unaryOperators = {"Abs"sv,       "Cast"sv,        "Ceil"sv,      "Clip"sv,    "Cos"sv,  "Elu"sv,
                                       "Erf"sv,       "Exp"sv,         "Floor"sv,     "Gelu"sv,    "Log"sv,  "Neg"sv,
                                       "HardSwish"sv, "HardSigmoid"sv, "LeakyRelu"sv, "Sigmoid"sv, "Relu"sv, "Sin"sv,
                                       "Softplus"sv,  "Reciprocal"sv,  "Sqrt"sv,      "Tanh"sv};
constexpr std::array broadcastingOperators = {"Add"sv, "Div"sv, "Max"sv, "Min"sv, "Mul"sv, "Pow"sv, "Sub"sv, "Where"sv};
constexpr std::array operatorsAlongAnAxis = {"Concat"sv,    "Gather"sv, "ReduceMax"sv, "ReduceMean"sv,
                                             "ReduceSum"sv, "Slice"sv,  "Softmax"sv,   "Split"sv};

const std::vector<std::string_view>& lowerableOperators() {
    static const auto all = [] {
        std::vector<std::string_view> list = {"MatMul", "Transpose"};
        for (const Operators family : {Operators(unaryOperators), Operators(broadcastingOperators),
                                       Operators(operatorsAlongAnAxis), Operators(reshapingOperators)})
            list.insert(list.end(), family.begin(), family.end());
        return list;
    }();
    return all;
}

[[noreturn]] void declineManyAxes() {
    throw Decline("no-exact-form", Text::tr("Its axes cannot be joined into four."));
}

/// The operands of one node, under shapes of one rank.
struct JointShapes {
    std::vector<Dims> shapes;
    Dims fixed; ///< The axes that the node works along, which must stay as they are.

    /// Drops axes of size 1, and then joins neighbours along which each operand is either whole or broadcast.
    void lower() {
        while (shapes.front().size() > maxMobileAxes) {
            const Dims axes = axesFrom(0, std::ssize(shapes.front()));
            if (const auto one = std::ranges::find_if(axes, [this](int64_t axis) { return isOne(axis); });
                one != axes.end())
                remove(*one);
            else if (const auto next = std::ranges::find_if(axes, [this](int64_t axis) { return joins(axis); });
                     next != axes.end())
                remove(*next);
            else
                declineManyAxes();
        }
    }

    bool isFixed(int64_t axis) const { return std::ranges::count(fixed, axis) > 0; }
    bool isOne(int64_t axis) const {
        return !isFixed(axis) && std::ranges::all_of(shapes, [&](const Dims& shape) { return shape[axis] == 1; });
    }

    /// Whether the axis can go into the one before it. An open size may be 1 on some runs, and broadcast.
    bool joins(int64_t axis) const {
        return axis > 0 && !isFixed(axis) && !isFixed(axis - 1) && std::ranges::all_of(shapes, [&](const Dims& shape) {
                   return (shape[axis - 1] == 1) == (shape[axis] == 1) &&
                          (shapes.size() == 1 || std::min(shape[axis - 1], shape[axis]) > 0);
               });
    }

    void remove(int64_t axis) {
        for (Dims& shape : shapes) {
            if (axis > 0)
                shape[axis - 1] = sizeOf(shape, axis - 1, axis + 1);
            shape.erase(shape.begin() + axis);
        }
        for (int64_t& each : fixed)
            each -= each > axis ? 1 : 0;
    }
};

JointShapes jointShapesOf(const GraphBuilder& context, std::span<const ValueId> operands) {
    int64_t rank = 0;
    for (const ValueId operand : operands)
        rank = std::max(rank, context.rank(operand));
    JointShapes joint;
    for (const ValueId operand : operands) {
        Dims& shape = joint.shapes.emplace_back(context.sizes(operand));
        shape.insert(shape.begin(), rank - std::ssize(shape), 1);
    }
    return joint;
}

/// In the node's order.
Dims axesOfWork(const NodeView& view, int64_t rank) {
    const Node& node = view.node;
    if (node.is("MatMul") && std::min(view.rankOf(0), view.rankOf(1)) > 1)
        return {rank - 2, rank - 1};
    if (node.is("Slice")) {
        const Dims axes = view.integers("axes", 3);
        return axes.empty() ? axesFrom(0, std::ssize(view.integers("starts", 1))) : checkedAxes(axes, rank);
    }
    if (node.op.starts_with("Reduce"))
        return readReduce(view).axes;
    // An old Softmax works along all the axes from its own on.
    const bool isOld = node.is("Softmax") && node.opset < 13;
    if (node.is("MatMul") || (node.is("Gather") && view.rankOf(1) > 1) ||
        (isOld && checkedAxis(view.intAttribute("axis"), rank) != rank - 1))
        declineManyAxes();
    return isOneOf(node, operatorsAlongAnAxis) ? Dims{checkedAxis(view.intAttribute("axis"), rank)} : Dims();
}

void setAxesOfWork(GraphBuilder& context, Node& node, const Dims& axes) {
    if (!node.is("Slice") && !node.op.starts_with("Reduce")) {
        node.setAttribute("axis", axes.front());
    } else if (findSchema(node)->attribute("axes")) {
        node.setAttribute("axes", axes);
    } else { // Slice's may be int32, as its other settings then are.
        const ElementType type = node.is("Slice") ? context.element(node.input(1)) : ElementType::Int64;
        setInput(node, context.view(node).inputIndex("axes"), cast(context, context.integers(axes), type));
    }
}

/// The elements of each result in their order, under some shape.
std::vector<ValueId> resultsInFewAxes(RewriteContext& context, const Node& node) {
    if (isOneOf(node, reshapingOperators))
        return {node.input(0)};
    if (node.is("Transpose"))
        return {permuteInFewAxes(context, node.input(0), context.sizes(node.input(0)), permutationOf(context, node))};
    const bool hasOneOperand = !isOneOf(node, broadcastingOperators) && !isOneOf(node, {"Concat", "MatMul"});
    const std::span operands(node.inputs.data(), hasOneOperand ? 1 : node.inputs.size());
    JointShapes joint = jointShapesOf(context, operands);
    joint.fixed = axesOfWork(context.view(node), std::ssize(joint.shapes.front()));
    joint.lower();
    Node copy = node;
    for (size_t i = 0; i < operands.size(); ++i) {
        if (context.rank(operands[i]) > 0)
            copy.inputs[i] = reshape(context, operands[i], joint.shapes[i]);
    }
    if (isOneOf(node, operatorsAlongAnAxis))
        setAxesOfWork(context, copy, joint.fixed);
    for (ValueId& output : copy.outputs)
        output = context.newValue(node.op + "_output");
    context.put(copy);
    return copy.outputs;
}

/// Between Reshapes. Where two such nodes meet, `merge-moves` leaves no value of many axes.
bool inFourAxes(RewriteContext& context, const Node& node) {
    const auto isHigh = [&](ValueId input) { return input != noId && context.sizes(input).size() > maxMobileAxes; };
    if (node.opset < 7 || std::ranges::none_of(node.inputs, isHigh) || context.isConstant(node.output(0)) ||
        (node.is("Reshape") && context.isConstant(node.input(1)) &&
         isPlainShape(context.constant(node.input(1)).ints())))
        return false;
    const std::vector<ValueId> results = resultsInFewAxes(context, node);
    for (size_t i = 0; i < results.size(); ++i) {
        if (context.readCount(node.outputs[i]) > 0)
            context.bind(node.outputs[i], reshape(context, results[i], context.sizes(node.outputs[i])));
    }
    return true;
}

} // namespace

Rules highRankRules() {
    return {{.id = "four-axes",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "Arithmetic on many axes as the same on at most four"),
             .operators = lowerableOperators(),
             .forms = {inFourAxes},
             .isAllOrNone = true}};
}

} // namespace opscope::rewrite
