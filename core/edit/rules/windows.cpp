// The padding of windows: `auto_pad`, `ceil_mode` and `count_include_pad` as plain pads.
#include "edit/rules/forms.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

/// From this opset on, ONNX Runtime does not count the part of an average's window that lies beyond the padding.
constexpr int32_t firstOpsetWithClippedWindows = 19;

/// One spatial axis of a Conv or a pool.
struct WindowAxis {
    int64_t size = -1;  ///< Of the input; -1 if it is open.
    int64_t count = -1; ///< Of the windows; likewise.
    int64_t kernel = 1;
    int64_t stride = 1;
    int64_t dilation = 1;
    int64_t before = 0;
    int64_t after = 0;

    bool isStatic() const { return size >= 0 && count >= 0; }
    int64_t span() const { return (kernel - 1) * dilation + 1; }
    /// The padding of both sides together that the windows reach into. Negative if they leave some of the input out.
    int64_t reach() const { return (count - 1) * stride + span() - size; }

    /// Whether rounding up may give a window that starts in the padding.
    bool mayOvershoot() const { return isStatic() ? reach() < before + after : after + stride > span(); }

    /// The padding after the input that holds the last window, and no further one.
    int64_t coveringPad(bool roundsUp) const {
        if (isStatic())
            return std::max<int64_t>(reach() - before, roundsUp ? 0 : after);
        // Rounding up is `stride - 1` more cells, but no window starts in the padding.
        return roundsUp ? std::min(after + stride, span()) - 1 : after;
    }
};

using WindowAxes = std::vector<WindowAxis>;

bool roundsUp(const Node& node) {
    return node.intOr("ceil_mode", 0) != 0;
}

bool padsToSame(const Node& node) {
    return autoPadOf(node).starts_with("SAME");
}

WindowAxes windowAxes(const RewriteContext& context, const Node& node) {
    const Dims strides = windowSetting(context, node, "strides", 1);
    const Dims dilations = windowSetting(context, node, "dilations", 1);
    const size_t count = strides.size();
    const Dims pads = autoPadOf(node) == "NOTSET" ? windowSetting(context, node, "pads", 0, 2) : Dims(2 * count);
    const auto spatial = [&](ValueId value, size_t i) {
        return context.type(value).shape ? context.sizes(value).at(i + 2) : -1;
    };
    const Dims kernel = windowSetting(context, node, "kernel_shape", 1);
    WindowAxes axes;
    for (size_t i = 0; i < count; ++i)
        axes.push_back({spatial(node.input(0), i), spatial(node.output(0), i),
                        node.is("Conv") ? context.dims(node.input(1)).at(i + 2) : kernel[i], strides[i], dilations[i],
                        pads[i], pads[count + i]});
    return axes;
}

/// ONNX Runtime pads such a pool as if it had no dilation.
void refuseDilatedSame(const RewriteContext& context, const Node& node) {
    const auto isDilated = [](const WindowAxis& axis) { return axis.span() != axis.kernel; };
    if (!node.is("Conv") && std::ranges::any_of(windowAxes(context, node), isDilated))
        throw Inexact(Text::tr("Runtimes disagree on where its windows lie."));
}

/// Gives the pool these pads, under which it rounds down.
void setPads(Node& pool, const WindowAxes& axes) {
    Dims pads(2 * axes.size());
    for (size_t i = 0; i < axes.size(); ++i) {
        if (axes[i].after >= axes[i].kernel)
            throw Error(Text::tr("A pool's padding must be smaller than its kernel."));
        pads[i] = axes[i].before;
        pads[axes.size() + i] = axes[i].after;
    }
    for (const char* name : {"auto_pad", "ceil_mode", "pads"})
        removeAttribute(pool, name);
    if (std::ranges::any_of(pads, std::identity()))
        pool.setAttribute("pads", pads);
}

/// Zeros that a Pad has added count as any other element. What the pool still pads itself does not count.
void moveCountedPadsOut(RewriteContext& context, Node& pool) {
    WindowAxes axes = windowAxes(context, pool);
    const size_t rank = axes.size() + 2;
    Dims zeros(2 * rank);
    for (size_t i = 0; i < axes.size(); ++i) {
        const int64_t covering = axes[i].coveringPad(roundsUp(pool));
        const int64_t counted =
            pool.opset < firstOpsetWithClippedWindows ? covering : std::min(axes[i].after, covering);
        zeros[i + 2] = std::exchange(axes[i].before, 0);
        zeros[rank + i + 2] = counted;
        axes[i].after = covering - counted;
    }
    if (std::ranges::any_of(zeros, std::identity()))
        pool.inputs[0] = context.add("Pad", {pool.input(0), context.integers(zeros)});
    removeAttribute(pool, "count_include_pad");
    setPads(pool, axes);
}

bool explicitPads(RewriteContext& context, const Node& node) {
    if (node.stringOr("auto_pad", "NOTSET") == "NOTSET")
        return false;
    Node changed = node;
    spellOutAutoPad(context, changed);
    context.put(std::move(changed));
    return true;
}

bool withoutCeilMode(RewriteContext& context, const Node& node) {
    if (!roundsUp(node))
        return false;
    Node pool = node;
    spellOutAutoPad(context, pool);
    roundDown(context, pool);
    context.put(std::move(pool));
    return true;
}

/// Before opset 22, ONNX infers a size that no runtime gives, and its checker rejects a file that declares the true
/// one.
bool withTrueCount(RewriteContext& context, const Node& node) {
    const auto overshoots = [](const WindowAxis& axis) { return axis.isStatic() && axis.mayOvershoot(); };
    if (node.opset >= 22 || !roundsUp(node) || std::ranges::none_of(windowAxes(context, node), overshoots))
        return false;
    Node pool = node;
    roundDown(context, pool);
    context.put(std::move(pool));
    return true;
}

bool withoutCountedPads(RewriteContext& context, const Node& node) {
    if (node.intOr("count_include_pad", 0) == 0)
        return false;
    Node pool = node;
    spellOutAutoPad(context, pool);
    moveCountedPadsOut(context, pool);
    context.put(std::move(pool));
    return true;
}

} // namespace

std::string autoPadOf(const Node& node) {
    const std::string mode = node.stringOr("auto_pad", "");
    return mode.empty() ? "NOTSET" : mode;
}

Dims windowSetting(const RewriteContext& context, const Node& node, const char* name, int64_t otherwise,
                   int64_t perAxis) {
    const Dims kernel = node.intsOr("kernel_shape");
    const int64_t count =
        perAxis * (kernel.empty() ? std::max<int64_t>(context.rank(node.input(0)) - 2, 0) : std::ssize(kernel));
    Dims values = node.intsOr(name);
    if (values.empty())
        values.assign(count, otherwise);
    if (std::ssize(values) != count)
        throw Error(Text::tr("`%1` is %2, but must be %3 numbers."), name, values, count);
    return values;
}

void spellOutAutoPad(const RewriteContext& context, Node& node) {
    const std::string mode = autoPadOf(node);
    if (padsToSame(node)) {
        refuseDilatedSame(context, node);
        const WindowAxes axes = windowAxes(context, node);
        Dims pads(2 * axes.size());
        for (size_t i = 0; i < axes.size(); ++i) {
            if (!axes[i].isStatic())
                throw Error(Text::tr("The size of its input is not static."));
            // ONNX does not pad then, while ONNX Runtime may crop the front.
            if (axes[i].reach() < (mode == "SAME_UPPER" ? -1 : -2))
                throw Inexact(Text::tr("Runtimes disagree on where its windows lie."));
            const int64_t total = std::max<int64_t>(axes[i].reach(), 0);
            pads[i] = mode == "SAME_UPPER" ? total / 2 : total - total / 2;
            pads[axes.size() + i] = total - pads[i];
        }
        node.setAttribute("pads", pads);
        removeAttribute(node, "ceil_mode");
    } else if (mode == "VALID") {
        removeAttribute(node, "pads");
    }
    removeAttribute(node, "auto_pad");
}

bool countsCellsBeyondPads(const RewriteContext& context, const Node& pool) {
    const auto overhangs = [&](const WindowAxis& axis) { return axis.coveringPad(roundsUp(pool)) > axis.after; };
    return pool.intOr("count_include_pad", 0) != 0 && !padsToSame(pool) &&
           std::ranges::any_of(windowAxes(context, pool), overhangs);
}

bool mayStartWindowInPadding(const RewriteContext& context, const Node& pool) {
    return roundsUp(pool) && std::ranges::any_of(windowAxes(context, pool), &WindowAxis::mayOvershoot);
}

void roundDown(RewriteContext& context, Node& pool) {
    if (padsToSame(pool)) {
        refuseDilatedSame(context, pool);
        removeAttribute(pool, "ceil_mode");
    } else if (pool.opset >= firstOpsetWithClippedWindows && countsCellsBeyondPads(context, pool)) {
        moveCountedPadsOut(context, pool);
    } else {
        WindowAxes axes = windowAxes(context, pool);
        for (WindowAxis& axis : axes)
            axis.after = axis.coveringPad(roundsUp(pool));
        setPads(pool, axes);
    }
}

Rules windowRules() {
    return {{.id = "last-window",
             .summary = QT_TRANSLATE_NOOP("opscope::Text",
                                          "Restate a pool whose last window ONNX counts and no runtime computes"),
             .use = RewriteRule::Use::Always,
             .operators = {"MaxPool", "AveragePool", "LpPool"},
             .forms = {withTrueCount}},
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
