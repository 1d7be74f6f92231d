// The padding of windows: `auto_pad`, `ceil_mode` and `count_include_pad` as plain pads.
#include "edit/rules/forms.h"
#include "edit/shaping.h"
#include "ops/limits.h"
#include "ops/readers/window.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

/// Whether rounding up may give a window that starts in the padding.
bool mayOvershoot(const SweptAxis& axis) {
    return axis.isStatic() ? axis.overhang() < axis.padAfter : axis.padAfter + axis.stride > axis.extent();
}

/// The padding after the input that holds the last window, and no further one.
int64_t coveringPad(const SweptAxis& axis, bool roundsUp) {
    if (axis.isStatic())
        return std::max<int64_t>(axis.overhang(), roundsUp ? 0 : axis.padAfter);
    // Rounding up is `stride - 1` more cells, but no window starts in the padding.
    return roundsUp ? std::min(axis.padAfter + axis.stride, axis.extent()) - 1 : axis.padAfter;
}

bool roundsUp(const Node& node) {
    return node.intOr("ceil_mode", 0) != 0;
}

/// ONNX Runtime pads such a pool as if it had no dilation.
void refuseDilatedSame(const Node& node, const WindowGeometry& window) {
    if (!node.is("Conv") && std::ranges::any_of(window.axes, &SweptAxis::isDilated))
        throw Decline("runtimes-disagree", Text::tr("Runtimes disagree on where its windows lie."));
}

/// Replaces the `auto_pad` of a Conv or a pool by `pads`.
Node withExplicitPads(const GraphBuilder& context, Node node) {
    if (const AutoPad mode = readAutoPad(node); mode == AutoPad::Valid) {
        removeAttribute(node, "pads");
    } else if (mode != AutoPad::NotSet) {
        const WindowGeometry window = readWindow(context.view(node));
        refuseDilatedSame(node, window);
        if (!std::ranges::all_of(window.axes, &SweptAxis::isStatic))
            declineOpenSize();
        if (window.cropsToSame())
            throw Decline("runtimes-disagree", Text::tr("Runtimes disagree on where its windows lie."));
        node.setAttribute("pads", window.pads());
        removeAttribute(node, "ceil_mode");
    }
    removeAttribute(node, "auto_pad");
    return node;
}

/// Gives the pool these pads, under which it rounds down.
void setPads(Node& pool, const WindowGeometry& window) {
    if (std::ranges::any_of(window.axes, [](const SweptAxis& axis) { return axis.padAfter >= axis.kernel; }))
        throw Error(Text::tr("A pool's padding must be smaller than its kernel."));
    for (const char* name : {"auto_pad", "ceil_mode", "pads"})
        removeAttribute(pool, name);
    if (std::ranges::any_of(window.pads(), std::identity()))
        pool.setAttribute("pads", window.pads());
}

/// Zeros that a Pad has added count as any other element. What the pool still pads itself does not count.
void moveCountedPadsOut(GraphBuilder& context, Node& pool) {
    WindowGeometry window = readWindow(context.view(pool));
    const size_t rank = window.axes.size() + 2;
    Dims zeros(2 * rank);
    for (size_t i = 2; i < rank; ++i) {
        SweptAxis& axis = window.axes[i - 2];
        const int64_t covering = coveringPad(axis, window.roundsUp);
        zeros[i] = std::exchange(axis.padBefore, 0);
        zeros[rank + i] = window.countsOverhang ? covering : std::min(axis.padAfter, covering);
        axis.padAfter = covering - zeros[rank + i];
    }
    if (std::ranges::any_of(zeros, std::identity()))
        pool.inputs[0] = context.add("Pad", {pool.input(0), context.integers(zeros)});
    removeAttribute(pool, "count_include_pad");
    setPads(pool, window);
}

bool explicitPads(GraphBuilder& context, const Node& node) {
    if (node.stringOr("auto_pad", "NOTSET") == "NOTSET")
        return false;
    context.put(withExplicitPads(context, node));
    return true;
}

bool putRoundedDown(GraphBuilder& context, Node pool) {
    roundDown(context, pool);
    context.put(std::move(pool));
    return true;
}

bool withoutCeilMode(GraphBuilder& context, const Node& node) {
    return roundsUp(node) && putRoundedDown(context, withExplicitPads(context, node));
}

/// Before opset 22, ONNX infers a size that no runtime gives, and its checker rejects a file that declares the true
/// one.
bool withTrueCount(GraphBuilder& context, const Node& node) {
    const auto overshoots = [](const SweptAxis& axis) { return axis.isStatic() && mayOvershoot(axis); };
    return node.opset < 22 && roundsUp(node) && std::ranges::any_of(readWindow(context.view(node)).axes, overshoots) &&
           putRoundedDown(context, node);
}

bool withoutCountedPads(GraphBuilder& context, const Node& node) {
    if (node.intOr("count_include_pad", 0) == 0)
        return false;
    Node pool = withExplicitPads(context, node);
    moveCountedPadsOut(context, pool);
    context.put(std::move(pool));
    return true;
}

/// For each window along the axis: how many of its cells lie from `first` up to `end`.
std::vector<float> cellsWithin(const SweptAxis& axis, int64_t first, int64_t end) {
    std::vector<float> counts;
    for (int64_t output = 0; output < axis.count; ++output) {
        const int64_t start = axis.position(output, 0);
        counts.push_back(float(std::min(start + axis.kernel, end) - std::max(start, first)));
    }
    return counts;
}

/// The mean of the input's own cells, times their share of those that counted. ONNX Runtime folds a Pad of zeros into
/// the pool after it, so such a Pad goes too.
bool withShareOfCells(RewriteContext& context, const Node& node) {
    Node pool = withExplicitPads(context, node);
    WindowGeometry window = readWindow(context.view(pool));
    std::vector<PaddedAxis> zeros(window.axes.size());
    const std::optional<Node> pad = context.producer(node.input(0), {"Pad"});
    if (const std::optional<Padding> added = pad ? spatialPadding(context, *pad) : std::nullopt) {
        for (const PaddedAxis& each : added->axes) {
            if (each.axis >= 2)
                zeros.at(each.axis - 2) = each;
        }
        pool.inputs[0] = context.takeProducer(node.input(0), {"Pad"})->input(0);
    } else if (!window.countsPadding) {
        return false;
    }
    if (!std::ranges::all_of(window.axes, &SweptAxis::isStatic))
        declineOpenSize();
    if (std::ranges::any_of(window.axes, &SweptAxis::isDilated) ||
        elementCount(window.each(&SweptAxis::count)) > maxLoadedElements * 16)
        return false;
    context.roundOtherwise();
    std::vector<float> shares = {1};
    for (size_t i = 0; i < zeros.size(); ++i) {
        SweptAxis& axis = window.axes[i];
        const int64_t covering = coveringPad(axis, window.roundsUp);
        const int64_t countedAfter = window.countsOverhang ? covering : axis.padAfter;
        const std::vector<float> counted = window.countsPadding
                                               ? cellsWithin(axis, -axis.padBefore, axis.size + countedAfter)
                                               : cellsWithin(axis, 0, axis.size);
        const std::vector<float> own = cellsWithin(axis, zeros[i].before, axis.size - zeros[i].after);
        if (std::ranges::any_of(own, [](float cells) { return cells < 1; }))
            return false;
        for (const float outer : std::exchange(shares, {})) {
            for (size_t output = 0; output < own.size(); ++output)
                shares.push_back(outer * own[output] / counted[output]);
        }
        axis.padAfter = std::max<int64_t>(axis.overhang() + zeros[i].after, 0);
        axis.padBefore += zeros[i].before;
    }
    removeAttribute(pool, "count_include_pad");
    setPads(pool, window);
    const ValueId mean = context.addChanged(std::move(pool));
    const ValueId factors = context.store(Tensor::fromFloats(window.each(&SweptAxis::count), shares), "shares");
    return context.finish(node, context.add("Mul", {mean, cast(context, factors, context.element(mean))}));
}

} // namespace

bool countsCellsBeyondPads(const GraphBuilder& context, const Node& pool) {
    const WindowGeometry window = readWindow(context.view(pool));
    const auto overhangs = [&](const SweptAxis& axis) { return coveringPad(axis, window.roundsUp) > axis.padAfter; };
    return window.countsPadding && !window.padsToSame() && std::ranges::any_of(window.axes, overhangs);
}

bool mayStartWindowInPadding(const GraphBuilder& context, const Node& pool) {
    return roundsUp(pool) && std::ranges::any_of(readWindow(context.view(pool)).axes, mayOvershoot);
}

void roundDown(GraphBuilder& context, Node& pool) {
    WindowGeometry window = readWindow(context.view(pool));
    if (window.padsToSame()) {
        refuseDilatedSame(pool, window);
        removeAttribute(pool, "ceil_mode");
    } else if (!window.countsOverhang && countsCellsBeyondPads(context, pool)) {
        moveCountedPadsOut(context, pool);
    } else {
        for (SweptAxis& axis : window.axes)
            axis.padAfter = coveringPad(axis, window.roundsUp);
        setPads(pool, window);
    }
}

Rules windowRules() {
    return {
        {.id = "last-window",
         .summary =
             QT_TRANSLATE_NOOP("opscope::Text", "Restate a pool whose last window ONNX counts and no runtime computes"),
         .operators = {"MaxPool", "AveragePool", "LpPool"},
         .forms = {withTrueCount},
         .needsTarget = false},
        {.id = "auto-pad",
         .summary = QT_TRANSLATE_NOOP("opscope::Text", "auto_pad as explicit pads"),
         .operators = {"Conv", "MaxPool", "AveragePool"},
         .forms = {explicitPads}},
        {.id = "ceil-mode",
         .summary = QT_TRANSLATE_NOOP("opscope::Text", "ceil_mode as more padding at the end"),
         .operators = {"MaxPool", "AveragePool"},
         .forms = {withoutCeilMode}},
        {.id = "count-include-pad",
         .summary = QT_TRANSLATE_NOOP("opscope::Text", "count_include_pad as a Pad before the pool, or a Mul after it"),
         .operators = {"AveragePool"},
         .forms = {withoutCountedPads, withShareOfCells}}};
}

} // namespace opscope::rewrite
