#include "ops/node_view.h"

#include "ir/refusal.h"
#include "ops/limits.h"
#include "ops/schema/catalogue.h"

#include <algorithm>
#include <numeric>

namespace opscope {
namespace {

template <typename Kind>
Kind schemaDefault(const Node& node, std::string_view name) {
    const OperatorSchema* schema = findSchema(node);
    const SchemaAttribute* formal = schema ? schema->attribute(name) : nullptr;
    if (const Kind* value = formal ? std::get_if<Kind>(&formal->defaultValue) : nullptr)
        return *value;
    throw Refusal({"attribute-missing", name}, fill(Text::tr("%1 needs the attribute `%2`."), node.op, name));
}

} // namespace

const Value& NodeView::inputValue(size_t input) const {
    if (!has(input))
        throw Refusal({"input-missing", input + 1}, fill(Text::tr("Its input %1 is missing."), input + 1));
    return graph.values[node.inputs[input]];
}

const ValueType& NodeView::type(size_t input) const {
    static const ValueType unknown;
    return has(input) ? graph.values[node.inputs[input]].type : unknown;
}

int64_t NodeView::rankOf(size_t input) const {
    if (!shape(input))
        throw Refusal("shape-unknown", fill(Text::tr("The rank of `%1` is unknown."), inputValue(input).name));
    return std::ssize(*shape(input));
}

int64_t NodeView::sizeOf(size_t input, size_t axis) const {
    const std::optional<Shape>& dims = shape(input);
    const int64_t size = dims && axis < dims->size() ? (*dims)[axis].size : -1;
    return size < 0 || size > INT32_MAX ? -1 : size;
}

const Tensor* NodeView::known(size_t input) const {
    if (!has(input))
        return nullptr;
    const std::optional<Tensor>& tensor = graph.values[node.inputs[input]].constant;
    return tensor && isSmallAndLoaded(*tensor) ? &*tensor : nullptr;
}

const Tensor& NodeView::constant(size_t input, const char* role) const {
    if (const std::optional<Tensor>& tensor = inputValue(input).constant)
        return *tensor;
    throw ComputedInput(role);
}

const Tensor& NodeView::setting(size_t input, const char* role) const {
    const Tensor& list = constant(input, role);
    if (list.count() > maxLoadedElements)
        throw Refusal({"setting-too-long", role}, fill(Text::tr("Its `%1` has %2 numbers; the limit is %3."), role,
                                                       list.count(), maxLoadedElements));
    return list;
}

Dims NodeView::integers(const char* name, size_t input) const {
    return has(input) ? setting(input, name).ints() : node.intsOr(name);
}

float NodeView::number(const char* name, size_t input, float otherwise) const {
    if (!has(input))
        return node.floatOr(name, otherwise);
    const Tensor& value = constant(input, name);
    if (value.count() != 1)
        throw Refusal({"setting-not-scalar", name},
                      fill(Text::tr("Its `%1` has the shape %2, not one number."), name, value.dims()));
    return value.floats()[0];
}

size_t NodeView::inputIndex(std::string_view name) const {
    if (const OperatorSchema* schema = findSchema(node)) {
        const auto found = std::ranges::find(schema->inputs, name, &SchemaParameter::name);
        if (found != schema->inputs.end())
            return found - schema->inputs.begin();
    }
    return node.inputs.size();
}

int64_t NodeView::intAttribute(std::string_view name) const {
    return node.attribute(name) ? node.intOr(name, 0) : schemaDefault<int64_t>(node, name);
}

float NodeView::floatAttribute(std::string_view name) const {
    return node.attribute(name) ? node.floatOr(name, 0) : schemaDefault<float>(node, name);
}

std::string NodeView::stringAttribute(std::string_view name) const {
    return node.attribute(name) ? node.stringOr(name, {}) : schemaDefault<std::string>(node, name);
}

bool isSmallAndLoaded(const Tensor& tensor) {
    return tensor.isInMemory() && tensor.count() <= maxLoadedElements;
}

int64_t checkedAxis(int64_t axis, int64_t rank) {
    if (axis < -rank || axis >= rank)
        throw Refusal("axis-out-of-range", fill(Text::tr("There is no axis %1 in a tensor of rank %2."), axis, rank));
    return axis < 0 ? axis + rank : axis;
}

Dims checkedAxes(Dims axes, int64_t rank) {
    for (auto each = axes.begin(); each != axes.end(); ++each) {
        *each = checkedAxis(*each, rank);
        if (std::find(axes.begin(), each, *each) != each)
            throw Refusal("axis-repeated", fill(Text::tr("It names axis %1 twice."), *each));
    }
    return axes;
}

Dims axesFrom(int64_t first, int64_t end) {
    Dims axes(std::max<int64_t>(end - first, 0));
    std::iota(axes.begin(), axes.end(), first);
    return axes;
}

void rejectUndefined(std::string_view attribute, std::string_view value) {
    throw Refusal({"setting-not-defined", attribute, value},
                  fill(Text::tr("The attribute `%1` is `%2`, which ONNX does not define."), attribute, value));
}

} // namespace opscope
