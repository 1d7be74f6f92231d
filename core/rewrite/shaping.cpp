#include "rewrite/shaping.h"

#include <algorithm>
#include <numeric>

namespace opscope::rewrite {

int64_t sizeOf(const Dims& sizes, int64_t first, int64_t end) {
    const Dims part(sizes.begin() + first, sizes.begin() + end);
    return std::ranges::any_of(part, [](int64_t size) { return size < 0; }) ? -1 : elementCount(part);
}

Dims axesFrom(int64_t first, int64_t end) {
    Dims axes(std::max<int64_t>(end - first, 0));
    std::iota(axes.begin(), axes.end(), first);
    return axes;
}

ValueId reshape(Site& site, ValueId x, const Dims& sizes) {
    if (std::ranges::count(sizes, -1) > 1 || std::ranges::count(sizes, 0) > 0)
        throw Error(Text::tr("Reshape cannot state the shape %1."), sizes);
    return site.type(x).shape && site.sizes(x) == sizes ? x : site.add("Reshape", {x, site.integers(sizes)});
}

ValueId transpose(Site& site, ValueId x, Dims order) {
    return std::ranges::is_sorted(order) ? x : site.add("Transpose", {x}, {{"perm", std::move(order)}});
}

ValueId slice(Site& site, ValueId x, int64_t axis, int64_t start, int64_t end, int64_t step) {
    Node node{.op = "Slice",
              .opset = Site::spelling,
              .inputs = {x, site.integers({start}), site.integers({end}), site.integers({axis})}};
    if (step != 1)
        node.inputs.push_back(site.integers({step}));
    return site.addChanged(std::move(node));
}

ValueId scale(Site& site, ValueId x, double factor) {
    return factor == 1 ? x : site.add("Mul", {x, site.number(factor, x)});
}

Dims listOf(const Site& site, const Node& node, std::string_view attribute, size_t input) {
    return node.input(input) == noId ? node.intsOr(attribute) : site.constant(node.input(input)).ints();
}

} // namespace opscope::rewrite
