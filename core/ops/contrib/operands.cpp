#include "ops/contrib/operands.h"

#include "ir/refusal.h"
#include "ops/broadcast.h"
#include "ops/schema/catalogue.h"

#include <algorithm>

namespace opscope::contrib {
namespace {

std::string formalName(const NodeView& view, size_t input) {
    const OperatorSchema* schema = findSchema(view.node);
    const SchemaParameter* formal = schema ? parameterAt(schema->inputs, input) : nullptr;
    return formal ? formal->name : std::to_string(input + 1);
}

} // namespace

void refuseRank(const NodeView& view, size_t input) {
    const std::string name = formalName(view, input);
    throw Refusal({"rank-not-allowed", name}, fill(Text::tr("The input `%1` is %2, and %3 does not take that rank."),
                                                   name, view.type(input).text(), view.node.op));
}

void refuseSize(const NodeView& view, size_t input) {
    const std::string name = formalName(view, input);
    if (!view.has(input))
        throw Refusal({"input-missing", name}, fill(Text::tr("%1 needs the input `%2`."), view.node.op, name));
    throw Refusal({"size-does-not-fit", name},
                  fill(Text::tr("The input `%1` is %2, which does not fit the other inputs and the attributes."), name,
                       view.type(input).text()));
}

void refuseAttribute(const NodeView& view, const char* name) {
    const Attribute* given = view.node.attribute(name);
    if (!given)
        throw Refusal({"attribute-missing", name}, fill(Text::tr("%1 needs the attribute `%2`."), view.node.op, name));
    throw Refusal({"setting-does-not-fit", name},
                  fill(Text::tr("The attribute `%1` is `%2`, which %3 does not take with these inputs."), name,
                       attributeText(given->value), view.node.op));
}

void requireRank(const NodeView& view, size_t input, std::initializer_list<size_t> ranks) {
    if (view.shape(input) && std::ranges::count(ranks, view.shape(input)->size()) == 0)
        refuseRank(view, input);
}

Shape shapeOfRank(const NodeView& view, size_t input, size_t rank) {
    requireRank(view, input, {rank});
    return view.shape(input).value_or(Shape(rank));
}

Dim lastSize(const NodeView& view, size_t input) {
    const std::optional<Shape>& shape = view.shape(input);
    if (shape && shape->empty())
        refuseRank(view, input);
    return shape ? shape->back() : Dim();
}

Dim agreedSize(const NodeView& view, size_t input, const Dim& size, const Dim& expected) {
    if (size.isKnown() && expected.isKnown() && size.size != expected.size)
        refuseSize(view, input);
    return equalDim(expected, size);
}

Dim evenShare(const NodeView& view, size_t input, const Dim& size, int64_t parts) {
    if (size.isKnown() && size.size % parts != 0)
        refuseSize(view, input);
    return Dim::of(floorDiv(size, parts));
}

int64_t countAttribute(const NodeView& view, const char* name) {
    const int64_t count = view.intAttribute(name);
    if (count < 1 || count > INT32_MAX)
        throw Refusal(
            {"setting-out-of-range", name},
            fill(Text::tr("The attribute `%1` is `%2`, but must lie between %3 and %4."), name, count, 1, INT32_MAX));
    return count;
}

Dims countsAttribute(const NodeView& view, const char* name, size_t length, int64_t least) {
    Dims counts = view.node.intsOr(name);
    const auto isOutside = [least](int64_t count) { return count < least || count > INT32_MAX; };
    if ((!counts.empty() && counts.size() != length) || std::ranges::any_of(counts, isOutside))
        refuseAttribute(view, name);
    return counts;
}

ElementType elementAttribute(const NodeView& view, const char* name) {
    const ElementType element = elementTypeFromOnnx(view.intAttribute(name));
    if (element == ElementType::Undefined)
        refuseAttribute(view, name);
    return element;
}

Shape sizesIn(const Operation& operation, size_t input, size_t count) {
    Shape sizes(count);
    const std::optional<Terms> terms = operation.terms(input);
    if (!terms)
        return sizes;
    if (terms->size() != count)
        refuseSize(operation, input);
    std::ranges::transform(*terms, sizes.begin(), dimOf);
    return sizes;
}

Shape withChannelsFirst(Shape shape) {
    if (shape.size() > 2)
        std::rotate(shape.begin() + 1, shape.end() - 1, shape.end());
    return shape;
}

Shape withChannelsLast(Shape shape) {
    if (shape.size() > 2)
        std::rotate(shape.begin() + 1, shape.begin() + 2, shape.end());
    return shape;
}

} // namespace opscope::contrib
