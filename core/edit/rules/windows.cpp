// The padding of windows: `auto_pad`, `ceil_mode` and `count_include_pad` as plain pads.
#include "edit/rules/forms.h"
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
    return {{.id = "last-window",
             .summary = QT_TRANSLATE_NOOP("opscope::Text",
                                          "Restate a pool whose last window ONNX counts and no runtime computes"),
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
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "count_include_pad as a Pad before the pool"),
             .operators = {"AveragePool"},
             .forms = {withoutCountedPads}}};
}

} // namespace opscope::rewrite
