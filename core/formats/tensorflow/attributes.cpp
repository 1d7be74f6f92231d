#include "formats/tensorflow/attributes.h"

#include "formats/mapped.h"
#include "formats/tensorflow/data_types.h"
#include "ir/refusal.h"

#include <array>

namespace opscope::tf {
namespace {

/// In the order of Kind.
constexpr auto kindNames =
    std::to_array<std::string_view>({"no value", "empty list", "placeholder", "string", "int", "float", "bool", "type",
                                     "shape", "tensor", "func", "list(string)", "list(int)", "list(float)",
                                     "list(bool)", "list(type)", "list(shape)", "list(tensor)", "list(func)"});

using Defaults = std::map<std::string, std::vector<Attribute>, std::less<>>;

/// From the op registry of TensorFlow 2.19, for the operators that Opscope reads or translates.
Defaults makeDefaults() {
    Defaults defaults;
    const auto add = [&](const char* name, Kind kind, const AttributeValue& value,
                         std::initializer_list<const char*> ops) {
        for (const char* op : ops)
            defaults[op].push_back(makeAttribute(name, kind, value));
    };
    const AttributeValue zero = int64_t{0};
    const AttributeValue no = "false";
    const AttributeValue emptyList = std::vector<int64_t>();
    const auto convolutions = {"Conv2D", "Conv2DBackpropInput", "DepthwiseConv2dNative"};
    const auto convolutions3D = {"Conv3D", "Conv3DBackpropInputV2"};
    const auto batchNorms = {"FusedBatchNorm", "FusedBatchNormV2", "FusedBatchNormV3"};
    const auto reductions = {"Mean", "Max", "Min", "Sum", "Prod", "All", "Any"};
    const auto resizes = {"ResizeBilinear", "ResizeNearestNeighbor"};
    const auto batchMatMuls = {"BatchMatMul", "BatchMatMulV2", "BatchMatMulV3"};

    add("shape", Kind::Shape, ValueType(), {"Placeholder"});
    add("data_format", Kind::String, "NHWC", convolutions);
    add("data_format", Kind::String, "NHWC", batchNorms);
    add("data_format", Kind::String, "NHWC",
        {"BiasAdd", "AvgPool", "MaxPool", "MaxPoolV2", "DepthToSpace", "SpaceToDepth"});
    add("dilations", Kind::IntList, Dims{1, 1, 1, 1}, convolutions);
    add("data_format", Kind::String, "NDHWC", convolutions3D);
    add("data_format", Kind::String, "NDHWC", {"AvgPool3D", "MaxPool3D"});
    add("dilations", Kind::IntList, Dims{1, 1, 1, 1, 1}, convolutions3D);
    add("explicit_paddings", Kind::EmptyList, emptyList, convolutions);
    add("explicit_paddings", Kind::EmptyList, emptyList, {"MaxPool"});
    add("T", Kind::Type, "float32", {"MaxPool", "MaxPoolV2", "LeakyRelu", "LRN"});
    add("epsilon", Kind::Float, 0.0001F, batchNorms);
    add("exponential_avg_factor", Kind::Float, 1.0F, batchNorms);
    add("is_training", Kind::Bool, "true", batchNorms);
    add("alpha", Kind::Float, 0.2F, {"LeakyRelu"});
    add("depth_radius", Kind::Int, int64_t{5}, {"LRN"});
    add("bias", Kind::Float, 1.0F, {"LRN"});
    add("alpha", Kind::Float, 1.0F, {"LRN"});
    add("beta", Kind::Float, 0.5F, {"LRN"});
    add("transpose_a", Kind::Bool, no, {"MatMul"});
    add("transpose_b", Kind::Bool, no, {"MatMul"});
    add("adj_x", Kind::Bool, no, batchMatMuls);
    add("adj_y", Kind::Bool, no, batchMatMuls);
    add("keep_dims", Kind::Bool, no, reductions);
    add("Tidx", Kind::Type, "int32", reductions);
    add("Tidx", Kind::Type, "int32", {"ArgMax", "ArgMin"});
    add("output_type", Kind::Type, "int64", {"ArgMax", "ArgMin"});
    add("squeeze_dims", Kind::EmptyList, emptyList, {"Squeeze"});
    for (const char* mask : {"begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask"})
        add(mask, Kind::Int, zero, {"StridedSlice"});
    add("align_corners", Kind::Bool, no, resizes);
    add("half_pixel_centers", Kind::Bool, no, resizes);
    add("axis", Kind::Int, zero, {"Pack", "Unpack"});
    add("batch_dims", Kind::Int, zero, {"GatherV2", "ResourceGather"});
    add("out_type", Kind::Type, "int32", {"Shape", "ShapeN", "Size"});
    add("exclusive", Kind::Bool, no, {"Cumsum"});
    add("reverse", Kind::Bool, no, {"Cumsum"});
    add("Truncate", Kind::Bool, no, {"Cast"});
    add("is_constant", Kind::Bool, no, {"Enter"});
    return defaults;
}

} // namespace

std::string_view kindName(Kind kind) {
    return kindNames[static_cast<size_t>(kind)];
}

Attribute makeAttribute(std::string name, Kind kind, AttributeValue value) {
    return {std::move(name), std::move(value), std::string(1, static_cast<char>(kind))};
}

Kind kindOf(const Attribute& attribute) {
    return attribute.opaque.empty() ? Kind::Missing : static_cast<Kind>(attribute.opaque[0]);
}

bool hasKind(const Attribute& attribute, Kind kind) {
    const Kind held = kindOf(attribute);
    return held == kind || (kind >= Kind::StringList && (held == Kind::Missing || held == Kind::EmptyList));
}

void addDefaults(Node& node) {
    static const Defaults defaults = makeDefaults();
    const auto found = defaults.find(node.op);
    if (found == defaults.end())
        return;
    for (const Attribute& attribute : found->second) {
        if (!node.attribute(attribute.name))
            node.attributes.push_back(attribute);
    }
}

const Attribute& Attributes::checked(std::string_view name, Kind kind) const {
    const Attribute* attribute = m_node.attribute(name);
    if (!attribute)
        throw Refusal(
            {"attribute-missing", name},
            fill(Text::tr("The node `%1` lacks the attribute `%2`, of kind `%3`."), m_node.name, name, kindName(kind)));
    if (!hasKind(*attribute, kind))
        throw Refusal({"attribute-kind-differs", name},
                      fill(Text::tr("The attribute `%2` of the node `%1` should be of kind `%3`, but is of kind `%4`."),
                           m_node.name, name, kindName(kind), kindName(kindOf(*attribute))));
    return *attribute;
}

GraphId Attributes::function(std::string_view name) const {
    const AttributeValue& value = checked(name, Kind::Func).value;
    if (const auto* body = std::get_if<Subgraph>(&value))
        return body->graph;
    throw Refusal("function-missing", fill(Text::tr("The node `%1` calls the function `%2`, which is not in the file."),
                                           m_node.name, attributeText(value)));
}

std::vector<ValueType> Attributes::types(std::string_view name) const {
    return mapped(get<std::vector<std::string>>(name, Kind::TypeList),
                  [&](const std::string& typeName) { return parsed(name, typeName); });
}

ValueType Attributes::parsed(std::string_view name, const std::string& typeName) const {
    if (const std::optional<ValueType> type = parseDataType(typeName))
        return *type;
    throw Refusal({"type-unknown", name},
                  fill(Text::tr("The attribute `%2` of the node `%1` is `%3`, which is not a data type."), m_node.name,
                       name, typeName));
}

} // namespace opscope::tf
