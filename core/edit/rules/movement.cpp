// Operators that only move elements, as Reshape, Slice and transposes of at most four axes.
#include "edit/rules/forms.h"
#include "edit/shaping.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

/// A transpose of a value that is seen under `sizes`.
struct Permutation {
    Dims sizes;
    Dims order;

    /// Leaves out one axis. Its size must be 1, or have been given to the axis before it.
    void remove(int64_t axis) {
        sizes.erase(sizes.begin() + axis);
        std::erase(order, axis);
        for (int64_t& each : order)
            each -= each > axis ? 1 : 0;
    }

    /// Axes that stay neighbours are one axis.
    void simplify() {
        for (int64_t axis = std::ssize(sizes) - 1; axis >= 0 && sizes.size() > 1; --axis) {
            if (sizes[axis] == 1)
                remove(axis);
        }
        for (int64_t place = std::ssize(order) - 1; place > 0; --place) {
            if (const int64_t axis = order[place]; axis == order[place - 1] + 1) {
                sizes[axis - 1] = sizeOf(sizes, axis - 1, axis + 1);
                remove(axis);
            }
        }
    }
};

/// The elements in their new order, under some shape. Each step brings the first axis that is out of place to it.
ValueId permute(RewriteContext& context, ValueId x, Permutation wanted) {
    for (wanted.simplify(); wanted.order.size() > maxMobileAxes; wanted.simplify()) {
        auto& [sizes, order] = wanted;
        const int64_t place = order[0] == 0 ? 1 : 0;
        const int64_t axis = order[place];
        const Dims parts = {sizeOf(sizes, 0, place), sizeOf(sizes, place, axis), sizes[axis], sizeOf(sizes, axis + 1)};
        x = transpose(context, reshape(context, x, parts), {0, 2, 1, 3});
        std::rotate(sizes.begin() + place, sizes.begin() + axis, sizes.begin() + axis + 1);
        for (int64_t& each : order)
            each = each == axis ? place : each >= place && each < axis ? each + 1 : each;
    }
    return wanted.order.size() < 2 ? x : transpose(context, reshape(context, x, wanted.sizes), wanted.order);
}

/// The value before the Reshapes that lead to `x`, as far as that has more than four axes.
ValueId beforeReshapes(RewriteContext& context, ValueId x) {
    constexpr int maxReshapes = 8;
    for (int count = 0; count < maxReshapes && context.sizes(x).size() > maxMobileAxes; ++count) {
        const std::optional<Node> before = context.takeProducer(x, {"Reshape"});
        if (!before)
            break;
        x = before->input(0);
    }
    return x;
}

ValueId permuteAs(RewriteContext& context, const Node& node) {
    const Dims sizes = context.sizes(node.input(0));
    return permute(context, beforeReshapes(context, node.input(0)), {sizes, permutationOf(context, node)});
}

/// A channel shuffle, say. At the Reshape after a Transpose, no value of the high rank is left.
bool withFewerAxes(RewriteContext& context, const Node& node) {
    if (context.sizes(node.input(0)).size() <= maxMobileAxes)
        return false;
    ValueId x = noId;
    if (node.is("Transpose")) {
        x = permuteAs(context, node);
    } else {
        x = beforeReshapes(context, node.input(0));
        if (const std::optional<Node> before = context.takeProducer(x, {"Transpose"}))
            x = permuteAs(context, *before);
    }
    return x != node.input(0) && context.finish(node, reshape(context, x, context.sizes(node.output(0))));
}

bool blocksByTranspose(RewriteContext& context, const Node& node) {
    const Dims sizes = context.sizes(node.input(0));
    const int64_t block = node.intOr("blocksize", 0);
    if (sizes.size() != 4 || block < 1 || sizeOf(sizes, 1, 4) == 0)
        return false;
    if (sizeOf(sizes, 1, 4) < 0)
        declineOpenSize();
    const auto [batch, channels, height, width] = std::array{sizes[0], sizes[1], sizes[2], sizes[3]};
    const int64_t depth = channels / block / block;
    const Permutation wanted =
        node.is("SpaceToDepth")
            ? Permutation{{batch, channels, height / block, block, width / block, block}, {0, 3, 5, 1, 2, 4}}
        : node.stringOr("mode", "DCR") == "DCR"
            ? Permutation{{batch, block, block, depth, height, width}, {0, 3, 4, 1, 5, 2}}
            : Permutation{{batch, depth, block, block, height, width}, {0, 1, 4, 2, 5, 3}};
    return context.finish(node,
                          reshape(context, permute(context, node.input(0), wanted), context.sizes(node.output(0))));
}

/// The two modes differ only in the order of the channels.
bool depthFirstBlocks(RewriteContext& context, const Node& node) {
    const Dims sizes = context.sizes(node.input(0));
    const int64_t cells = elementCount(Dims(2, node.intOr("blocksize", 0)));
    if (node.stringOr("mode", "DCR") != "CRD" || sizes.size() != 4 || cells < 1 || sizes[1] < 1)
        return false;
    Node changed = node;
    removeAttribute(changed, "mode");
    const Permutation wanted{{sizes[0], sizes[1] / cells, cells, sizeOf(sizes, 2, 4)}, {0, 2, 1, 3}};
    changed.inputs[0] = reshape(context, permute(context, node.input(0), wanted), sizes);
    context.put(std::move(changed));
    return true;
}

bool byReshape(RewriteContext& context, const Node& node) {
    return context.finish(node, reshape(context, node.input(0), context.sizes(node.output(0))));
}

/// For a Gather of one position. It keeps the axis, as a list of one position or as a Slice, and a Squeeze drops it.
template <bool slices>
bool gatherKeepingAxis(RewriteContext& context, const Node& node) {
    const ValueId index = node.input(1);
    if (context.rank(index) != 0 || (slices && !context.isConstant(index)))
        return false;
    const int64_t axis = checkedAxis(node.intOr("axis", 0), context.rank(node.input(0)));
    ValueId kept = noId;
    if (slices) {
        const int64_t start = context.constant(index).ints()[0];
        kept = slice(context, node.input(0), axis, start, start == -1 || start == INT64_MAX ? INT64_MAX : start + 1);
    } else {
        Node gather = node;
        gather.inputs[1] = context.reshape(index, {1});
        kept = context.addChanged(std::move(gather));
    }
    return context.finish(node, context.add("Squeeze", {kept, context.integers({axis})}));
}

bool splitBySlices(RewriteContext& context, const Node& node) {
    const Dims lengths = splitLengths(context, node);
    const int64_t axis = checkedAxis(node.intOr("axis", 0), context.rank(node.input(0)));
    int64_t start = 0;
    for (size_t i = 0; i < node.outputs.size(); start += lengths[i++])
        context.bind(node.outputs[i], slice(context, node.input(0), axis, start, start + lengths[i]));
    return true;
}

} // namespace

ValueId permuteInFewAxes(RewriteContext& context, ValueId x, const Dims& sizes, const Dims& order) {
    return permute(context, x, {sizes, order});
}

Dims splitLengths(const GraphBuilder& context, const Node& split) {
    const int64_t count = std::ssize(split.outputs);
    if (Dims given = context.view(split).integers("split", 1); std::ssize(given) == count)
        return given;
    const Dims sizes = context.sizes(split.input(0));
    const int64_t size = sizes[checkedAxis(split.intOr("axis", 0), std::ssize(sizes))];
    if (size < 0 || count == 0)
        throw Decline("size-open", Text::tr("The size of the axis that it splits is not static."));
    Dims lengths(count, (size + count - 1) / count);
    lengths.back() = size - (count - 1) * lengths.front();
    return lengths;
}

Rules movementRules() {
    return {
        {.id = "flatten",
         .summary = QT_TRANSLATE_NOOP("opscope::Text", "Flatten, Squeeze and Unsqueeze as Reshape"),
         .operators = {"Flatten", "Squeeze", "Unsqueeze"},
         .forms = {byReshape}},
        {.id = "fewer-axes",
         .summary = QT_TRANSLATE_NOOP("opscope::Text", "Reshapes and transposes of many axes as ones of at most four"),
         .operators = {"Reshape", "Transpose"},
         .forms = {withFewerAxes}},
        {.id = "depth-to-space",
         .summary =
             QT_TRANSLATE_NOOP("opscope::Text", "DepthToSpace in its other mode, or it and SpaceToDepth as transposes"),
         .operators = {"DepthToSpace", "SpaceToDepth"},
         .forms = {depthFirstBlocks, blocksByTranspose}},
        {.id = "gather",
         .summary = QT_TRANSLATE_NOOP("opscope::Text", "A Gather of one position as one of a list, or as a Slice"),
         .operators = {"Gather"},
         .forms = {gatherKeepingAxis<false>, gatherKeepingAxis<true>}},
        {.id = "split",
         .summary = QT_TRANSLATE_NOOP("opscope::Text", "Split as a Slice for each part"),
         .operators = {"Split"},
         .forms = {splitBySlices}}};
}

} // namespace opscope::rewrite
