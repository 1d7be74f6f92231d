#include "formats/tensorflow/translation/stand_ins.h"

#include "formats/tensorflow/checkpoint.h"
#include "formats/tensorflow/data_types.h"
#include "formats/tensorflow/translation/order.h"

#include <algorithm>

namespace opscope::tf {
namespace {

Verdict unsupported(const Cause& cause, const QString& reason, const Remedy& remedy) {
    return {{cause, reason, remedy}, Status::Unsupported};
}

bool isFlowOf(const Node& node, std::initializer_list<std::string_view> ops) {
    return std::ranges::any_of(ops, [&](std::string_view op) { return isFlow(node, op); });
}

/// What several values that may take one place have in common.
ValueType commonType(const std::vector<ValueType>& types) {
    ValueType common = types.front();
    if (std::ranges::any_of(types, [&](const ValueType& type) { return type.shape != common.shape; }))
        common.shape.reset();
    return common;
}

/// The type that the operator's rule gives an output; undefined if there is no such rule.
ValueType typeByRule(const Node& node, const std::vector<ValueType>& inputs, size_t output) {
    if (inputs.empty())
        return {};
    if (isFlowOf(node, {"Enter", "Exit", "Switch", "NextIteration", "LoopCond"}))
        return inputs[0];
    if (isFlow(node, "Merge"))
        return output == 0 ? commonType(inputs) : ValueType::tensor(ElementType::Int32, {});
    // The inputs end with the results of a loop's body, or with those of one branch and then the other.
    const size_t count = node.outputs.size();
    const size_t own = node.inputs.size();
    if (node.op.ends_with("While") && own == count && inputs.size() > 2 * count)
        return commonType({inputs[output], inputs[own + output]});
    if (node.op.ends_with("If") && inputs.size() == own + 2 * count)
        return commonType({inputs[own + output], inputs[own + count + output]});
    const auto* declared = node.find<std::string>("dtype");
    return declared && node.op.starts_with("TensorArrayRead") ? parseDataType(*declared).value_or(ValueType())
                                                              : ValueType();
}

} // namespace

Verdict untranslatedVerdict(const Node& node) {
    if (node.op == checkpointOp)
        return unsupported("checkpoint-without-graph",
                           Text::tr("The file is a checkpoint, which has weights but no graph."),
                           unfrozenVerdict().remedies().front());
    if (isFlowOf(node, {"Enter", "Exit", "NextIteration", "LoopCond"}) || node.op.ends_with("While") ||
        node.op.starts_with("TensorArray") || node.op.starts_with("TensorList"))
        return unsupported("loop-not-translated", Text::tr("It belongs to a loop, which has no translation to ONNX."),
                           Text::tr("Unroll the loop before exporting the model, as Keras does with `unroll=True`."));
    if (isFlowOf(node, {"Switch", "Merge"}) || node.op.ends_with("If") || node.op.ends_with("Case"))
        return unsupported(
            "branch-not-translated",
            Text::tr("It has no translation to ONNX, because the way taken is decided while the model runs."),
            {Text::tr("If an input decides it, give that a value, as in %1. Otherwise export the model with loops "
                      "unrolled and constant conditions, such as `training=False`."),
             {Means::Value},
             "is_training=false"});
    if (node.op.starts_with("Random") || node.op.starts_with("StatelessRandom"))
        return unsupported("random-not-translated",
                           Text::tr("It draws random numbers, which has no translation to ONNX."),
                           {Text::tr("Export the model for inference, without dropout, or turn that off, as in %1."),
                            {Means::Value},
                            "keep_prob=1"});
    if (isWrite(node))
        return unsupported("write-not-translated", Text::tr("It changes a variable, which has no translation to ONNX."),
                           Text::tr("Export the model for inference, with any state as inputs and outputs."));
    return unsupported(
        "operator-not-translated", Text::tr("This TensorFlow operator has no translation to ONNX."),
        {Text::tr("Start the model after it with %1, or end it before with %2."), {Means::Start, Means::End}});
}

Verdict unfrozenVerdict() {
    return unsupported(
        "variable-not-frozen", Text::tr("It is a variable whose value is not in the model's files."),
        Text::tr("Freeze the graph: restore its checkpoint in TensorFlow and save what "
                 "`tf.compat.v1.graph_util.convert_variables_to_constants` returns. Or open a whole SavedModel, or "
                 "a `.meta` file with its checkpoint beside it."));
}

QString optionName(const Value& value) {
    const QString name = toText(value.name);
    return name.endsWith(":0") ? name.chopped(2) : name;
}

std::vector<ValueType> standInTypes(const Graph& source, const Node& node, const std::vector<ValueType>& inputs,
                                    bool areSizesStale) {
    std::vector<ValueType> types;
    for (const ValueId output : node.outputs) {
        const ValueType ruled = typeByRule(node, inputs, types.size());
        ValueType declared = source.values[output].type;
        if (declared.shape && areSizesStale)
            declared.shape.emplace(declared.shape->size());
        const bool saysMore = declared.shape || declared.other || declared.element != ElementType::Undefined;
        types.push_back(ruled.shape || !saysMore ? ruled : declared);
        if (types.back().element == ElementType::Undefined && !types.back().other)
            types.back().element = ruled.element;
    }
    return types;
}

bool isWrite(const Node& node) {
    return node.op.starts_with("Assign") || node.op.starts_with("ResourceScatter") ||
           node.op.find("Apply") != std::string::npos || node.op == "ScatterUpdate" || node.op == "ScatterAdd" ||
           node.op == "ResourceStridedSliceAssign";
}

} // namespace opscope::tf
