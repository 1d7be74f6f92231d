#include "edit/shaping.h"

#include "edit/rewrite_context.h"

#include <algorithm>

namespace opscope::rewrite {

int64_t sizeOf(const Dims& sizes, int64_t first, int64_t end) {
    const Dims part(sizes.begin() + first, sizes.begin() + std::min<int64_t>(end, std::ssize(sizes)));
    return std::ranges::any_of(part, [](int64_t size) { return size < 0; }) ? -1 : elementCount(part);
}

bool isPlainShape(const Dims& sizes) {
    return std::ranges::count(sizes, -1) <= 1 && std::ranges::count(sizes, 0) == 0;
}

ValueId reshape(GraphBuilder& context, ValueId x, const Dims& sizes) {
    if (std::ranges::count(sizes, -1) > 1)
        declineOpenSize();
    if (!isPlainShape(sizes))
        throw Error(Text::tr("Reshape cannot state the shape %1."), sizes);
    return context.type(x).shape && context.sizes(x) == sizes ? x : context.reshape(x, sizes);
}

ValueId reshapeLike(GraphBuilder& context, ValueId x, ValueId like) {
    if (context.type(like).shape && isPlainShape(context.sizes(like)))
        return reshape(context, x, context.sizes(like));
    return context.addChanged({.op = "Reshape",
                               .opset = 14,
                               .inputs = {x, context.add("Shape", {like})},
                               .attributes = {{"allowzero", int64_t{1}}}});
}

ValueId transpose(GraphBuilder& context, ValueId x, const Dims& order) {
    return std::ranges::is_sorted(order) ? x : context.transpose(x, order);
}

Dims permutationOf(const GraphBuilder& context, const Node& transpose) {
    Dims reversed = axesFrom(0, context.rank(transpose.input(0)));
    std::ranges::reverse(reversed);
    Dims order = transpose.intsOr("perm", reversed);
    if (!std::ranges::is_permutation(order, reversed))
        throw Error(Text::tr("`perm` is %1, which does not fit %2 axes."), order, reversed.size());
    return order;
}

ValueId slice(GraphBuilder& context, ValueId x, int64_t axis, int64_t start, int64_t end, int64_t step) {
    std::vector<ValueId> inputs = {x, context.integers({start}), context.integers({end}), context.integers({axis})};
    if (step != 1)
        inputs.push_back(context.integers({step}));
    return context.add("Slice", std::move(inputs));
}

ValueId scale(GraphBuilder& context, ValueId x, double factor) {
    return factor == 1 ? x : context.add("Mul", {x, context.number(factor, x)});
}

ValueId cast(GraphBuilder& context, ValueId x, ElementType type) {
    return context.element(x) == type ? x : context.add("Cast", {x}, {{"to", static_cast<int64_t>(type)}});
}

} // namespace opscope::rewrite
