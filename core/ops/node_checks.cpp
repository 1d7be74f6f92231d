#include "ops/node_checks.h"

#include "ir/refusal.h"
#include "ops/limits.h"
#include "ops/readers/einsum.h"
#include "ops/readers/resize.h"
#include "ops/schema/catalogue.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

namespace opscope {
namespace {

constexpr int64_t largestSetting = INT32_MAX;

struct Range {
    int64_t least = 0;
    int64_t most = highestInferredRank;
};

/// ONNX's name for each alternative of AttributeValue.
constexpr auto kindNames =
    std::to_array<std::string_view>({"", "INT", "FLOAT", "STRING", "TENSOR", "GRAPH", "TYPE_PROTO", "INTS", "FLOATS",
                                     "STRINGS", "TENSORS", "GRAPHS", "TYPE_PROTOS", ""});
static_assert(kindNames.size() == std::variant_size_v<AttributeValue>);

/// A contrib operator gains inputs from one release to the next under one version, so the release is named.
void checkContribCounts(const Node& node, const OperatorSchema& schema) {
    if (std::ssize(node.inputs) > schema.maxInputs)
        throw Refusal("input-count-differs", fill(Text::tr("It has %1 inputs, but %2 takes at most %3 in %4."),
                                                  node.inputs.size(), node.op, schema.maxInputs, schema.provider));
    if (std::ssize(node.outputs) > schema.maxOutputs)
        throw Refusal("output-count-differs", fill(Text::tr("It has %1 outputs, but %2 gives at most %3 in %4."),
                                                   node.outputs.size(), node.op, schema.maxOutputs, schema.provider));
    for (size_t input = node.inputs.size(); input < schema.inputs.size(); ++input) {
        const SchemaParameter& formal = schema.inputs[input];
        if (std::cmp_less(input, schema.minInputs) && formal.option != SchemaParameter::Option::Optional)
            throw Refusal({"input-missing", formal.name},
                          fill(Text::tr("%1 needs the input `%2`."), node.op, formal.name));
    }
}

void checkCounts(const Node& node, const OperatorSchema& schema) {
    if (schema.isContrib())
        checkContribCounts(node, schema);
    if (std::ssize(node.inputs) < schema.minInputs || std::ssize(node.inputs) > schema.maxInputs)
        throw Refusal("input-count-differs",
                      fill(Text::tr("The number of inputs is %1, which %2 does not take at opset %3."),
                           node.inputs.size(), node.op, node.opset));
    if (std::ssize(node.outputs) < schema.minOutputs || std::ssize(node.outputs) > schema.maxOutputs)
        throw Refusal("output-count-differs",
                      fill(Text::tr("The number of outputs is %1, which %2 does not give at opset %3."),
                           node.outputs.size(), node.op, node.opset));
}

void checkRange(const Attribute& attribute, Range range) {
    const auto isOutside = [&](int64_t number) { return number < range.least || number > range.most; };
    const auto* one = std::get_if<int64_t>(&attribute.value);
    const auto* many = std::get_if<Dims>(&attribute.value);
    if ((one && isOutside(*one)) || (many && std::ranges::any_of(*many, isOutside)))
        throw Refusal({"setting-out-of-range", attribute.name},
                      fill(Text::tr("The attribute `%1` is `%2`, but must lie between %3 and %4."), attribute.name,
                           attributeText(attribute.value), range.least, range.most));
}

/// The inputs that a Scan does not scan are its state, and each of those has an output.
Range scannedInputs(const Node& scan) {
    const int64_t inputs = std::ssize(scan.inputs) - (scan.opset < 9 ? 1 : 0); // There `sequence_lens` comes first.
    return {std::max<int64_t>(inputs - std::ssize(scan.outputs), 1), inputs};
}

void checkRange(const Node& node, const Attribute& attribute) {
    // The same name means the same in every operator that has it.
    static const std::unordered_map<std::string_view, Range> attributeRanges = {
        {"axis", {-highestInferredRank, highestInferredRank}},
        {"batch_dims", {0, highestInferredRank}},
        {"block_size", {0, largestSetting}},
        {"blocksize", {1, 1 << 15}},
        {"dilations", {1, largestSetting}},
        {"group", {1, largestSetting}},
        {"hidden_size", {1, largestSetting}},
        {"interleaved", {0, 1}},
        {"kernel_shape", {1, largestSetting}},
        {"kv_num_heads", {1, largestSetting}},
        {"noop_with_empty_axes", {0, 1}},
        {"num_groups", {1, largestSetting}},
        {"num_outputs", {1, 1 << 20}},
        {"output_padding", {0, largestSetting}},
        {"pads", {-largestSetting, largestSetting}},
        {"q_num_heads", {1, largestSetting}},
        {"strides", {1, largestSetting}},
    };
    if (node.op == "QMoE" && attribute.name == "block_size")
        return; // Any number below 1 says that it has no blocks.
    if (const auto range = attributeRanges.find(attribute.name); range != attributeRanges.end())
        checkRange(attribute, range->second);
    else if (attribute.name == "num_scan_inputs")
        checkRange(attribute, scannedInputs(node));
}

void checkAttributes(const Node& node, const OperatorSchema& schema) {
    for (const SchemaAttribute& formal : schema.attributes) {
        const Attribute* given = node.attribute(formal.name);
        if (!given) {
            if (formal.required)
                throw Refusal({"attribute-missing", formal.name},
                              fill(Text::tr("%1 needs the attribute `%2`."), node.op, formal.name));
            continue;
        }
        // The reader makes a sparse tensor dense.
        const std::string_view kind = formal.type == "SPARSE_TENSOR" ? "TENSOR" : std::string_view(formal.type);
        if (kindNames[given->value.index()] != kind)
            throw Refusal({"attribute-kind-differs", given->name},
                          fill(Text::tr("The attribute `%1` is `%2`, which is not the kind of value that %3 takes."),
                               given->name, attributeText(given->value), node.op));
        checkRange(node, *given);
    }
}

/// Inputs under one type constraint must be of one type.
void checkInputs(const Operation& operation, const OperatorSchema& schema, InputTypes types) {
    const Node& node = operation.node;
    for (size_t input = 0; input < node.inputs.size(); ++input) {
        const size_t place = std::min(input, schema.inputs.size() - 1);
        const SchemaParameter& formal = schema.inputs[place];
        // Resize 11 demands `roi` and `scales`, yet exporters omit them and runtimes accept that.
        if (!operation.has(input) && formal.option != SchemaParameter::Option::Optional &&
            !(node.is("Resize") && input > 0))
            throw Refusal({"input-missing", formal.name},
                          fill(Text::tr("%1 needs the input `%2`."), node.op, formal.name));
        const size_t first =
            std::ranges::find(schema.inputs, formal.typeName, &SchemaParameter::typeName) - schema.inputs.begin();
        const ElementType expected = operation.type(first).element;
        const ElementType given = operation.type(input).element;
        if (types == InputTypes::MustAgree && formal.isHomogeneous && given != expected &&
            given != ElementType::Undefined && expected != ElementType::Undefined)
            throw Refusal("types-differ", fill(Text::tr("The inputs of %1 must be of one type, but are %2 and %3."),
                                               node.op, elementName(expected), elementName(given)));
    }
}

/// ONNX's checker and inference find these for ONNX's own operators.
void checkContribSignature(const Operation& operation, const OperatorSchema& schema) {
    const Node& node = operation.node;
    for (const Attribute& attribute : node.attributes) {
        if (!schema.attribute(attribute.name) && !schema.ignoresUnknownAttributes && !attribute.name.starts_with("__"))
            throw Refusal("attribute-unknown",
                          fill(Text::tr("%1 has no attribute `%2` in %3."), node.op, attribute.name, schema.provider));
    }
    for (size_t input = 0; input < node.inputs.size(); ++input) {
        const SchemaParameter& formal = *parameterAt(schema.inputs, input);
        const ElementType given = operation.type(input).element;
        if (given != ElementType::Undefined &&
            std::ranges::find(formal.types, given, elementOfSchemaType) == formal.types.end())
            throw Refusal({"type-not-allowed", formal.name, elementName(given)},
                          fill(Text::tr("The input `%1` is `%2`, which %3 does not take in %4."), formal.name,
                               elementName(given), node.op, schema.provider));
    }
}

void checkInputRanks(const Operation& operation, const OperatorSchema& schema) {
    // The ranks that the leading inputs of an operator may have.
    static const std::unordered_map<std::string_view, std::vector<Range>> inputRanks = {
        {"AveragePool", {{3}}},
        {"Conv", {{3}, {3}, {1, 1}}},
        {"ConvInteger", {{3}, {3}}},
        {"ConvTranspose", {{3}, {3}, {1, 1}}},
        {"DeformConv", {{3}, {3}, {3}}},
        {"GRU", {{3, 3}, {3, 3}, {3, 3}}},
        {"Gemm", {{2, 2}, {2, 2}, {0, 2}}},
        {"LSTM", {{3, 3}, {3, 3}, {3, 3}}},
        {"LpPool", {{3}}},
        {"MaxPool", {{3}}},
        {"MaxUnpool", {{3}, {3}}},
        {"QLinearConv", {{3}, {}, {}, {3}}},
        {"RNN", {{3, 3}, {3, 3}, {3, 3}}},
    };
    const auto ranks = inputRanks.find(operation.node.op);
    if (ranks == inputRanks.end())
        return;
    for (size_t input = 0; input < ranks->second.size(); ++input) {
        const std::optional<Shape>& shape = operation.shape(input);
        const Range range = ranks->second[input];
        if (shape && (std::ssize(*shape) < range.least || std::ssize(*shape) > range.most))
            throw Refusal({"rank-not-allowed", schema.inputs[input].name},
                          fill(Text::tr("The input `%1` is %2, and %3 does not take that rank."),
                               schema.inputs[input].name, operation.type(input).text(), operation.node.op));
    }
}

void checkInputValues(const Operation& operation) {
    // The input of an operator that has one element for each axis of the result.
    static const std::unordered_map<std::string_view, size_t> shapeInputs = {
        {"AffineGrid", 1}, {"Col2Im", 1},  {"ConstantOfShape", 0}, {"Expand", 1},
        {"MaxUnpool", 2},  {"Reshape", 1}, {"Resize", 3}};
    const Node& node = operation.node;
    if (const auto input = shapeInputs.find(node.op); input != shapeInputs.end()) {
        const int64_t rank = elementCount(operation.type(input->second).dims().value_or(Dims()));
        if (rank > highestInferredRank)
            throw Refusal("rank-too-high",
                          fill(Text::tr("The result has %1 dimensions; the limit is %2."), rank, highestInferredRank));
    }
    // Inference reads the first element of these without a look at how many there are.
    if ((node.is("OneHot") || node.is("TopK")) && elementCount(operation.type(1).dims().value_or(Dims())) != 1)
        throw Refusal("setting-not-scalar", fill(Text::tr("The second input of %1 must be one number, but is %2."),
                                                 node.op, operation.type(1).text()));
    if (node.is("Resize") && !operation.has(scalesInput(node)) && !operation.has(3))
        throw Refusal({"input-missing", "scales"}, fill(Text::tr("%1 needs the input `%2`."), node.op, "scales"));
    const Tensor* length = node.is("SplitToSequence") ? operation.known(1) : nullptr;
    if (length && length->dims().empty() && length->ints()[0] < 1)
        throw Refusal("split-does-not-fit",
                      fill(Text::tr("A tensor cannot be split into parts of length %1."), length->ints()[0]));
}

/// Inference checks the rest, but reads past its arrays for these two mistakes.
void checkEquation(const Operation& operation) {
    const Equation equation = readEinsum(operation);
    const auto isLetter = [](char label) { return (label >= 'a' && label <= 'z') || (label >= 'A' && label <= 'Z'); };
    std::string labels;
    std::set<int64_t> ellipsisRanks;
    for (size_t input = 0; input < equation.inputs.size(); ++input) {
        const std::string& term = equation.inputs[input];
        labels += term;
        const std::optional<Shape>& shape = operation.shape(input);
        if (shape && term.find(Equation::ellipsis) != std::string::npos)
            ellipsisRanks.insert(std::ssize(*shape) - std::ranges::count_if(term, isLetter));
    }
    const auto isNew = [&](char label) { return isLetter(label) && labels.find(label) == std::string::npos; };
    if (ellipsisRanks.size() > 1 || std::ranges::count_if(equation.result, isLetter) > highestInferredRank ||
        std::ranges::any_of(equation.result, isNew))
        throw Refusal("equation-does-not-fit", fill(Text::tr("The equation `%1` does not fit the inputs of Einsum."),
                                                    operation.node.stringOr("equation", "")));
}

} // namespace

void checkNode(const Operation& operation, InputTypes types) {
    const OperatorSchema* schema = findSchema(operation.node);
    if (!schema)
        return;
    checkCounts(operation.node, *schema);
    checkAttributes(operation.node, *schema);
    checkInputs(operation, *schema, types);
    if (schema->isContrib() && !schema->deprecated)
        checkContribSignature(operation, *schema);
    checkInputRanks(operation, *schema);
    checkInputValues(operation);
    if (operation.node.is("Einsum"))
        checkEquation(operation);
}

} // namespace opscope
