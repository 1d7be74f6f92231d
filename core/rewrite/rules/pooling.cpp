// The padding of windows, and means and maxima as pools or reductions.
#include "rewrite/rules/forms.h"
#include "rewrite/shaping.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

/// How far the last window reaches beyond the input, by spatial axis, if the first starts at the input's start.
Dims overhangs(const Site& site, const Node& node) {
    const Dims input = site.sizes(node.input(0));
    const Dims output = site.sizes(node.output(0));
    const Dims strides = windowSetting(site, node, "strides", 1);
    const Dims dilations = windowSetting(site, node, "dilations", 1);
    const Dims weight = node.is("Conv") ? site.dims(node.input(1)) : Dims();
    const Dims kernel =
        weight.empty() ? windowSetting(site, node, "kernel_shape", 1) : Dims(weight.begin() + 2, weight.end());
    Dims result;
    for (size_t i = 0; i < strides.size(); ++i) {
        if (input[i + 2] < 0 || output.at(i + 2) < 0)
            throw Error(Text::tr("The size of its input is not static."));
        result.push_back((output[i + 2] - 1) * strides[i] + (kernel.at(i) - 1) * dilations[i] + 1 - input[i + 2]);
    }
    return result;
}

bool hasPads(const Node& node) {
    return std::ranges::any_of(node.intsOr("pads"), std::identity());
}

/// Pads after the input so that rounding down gives as many windows. The padding must not count in the result.
void roundDown(const Site& site, Node& pool) {
    if (pool.intOr("ceil_mode", 0) == 0)
        return;
    const Dims reach = overhangs(site, pool);
    const Dims kernel = windowSetting(site, pool, "kernel_shape", 1);
    Dims pads = windowSetting(site, pool, "pads", 0, 2);
    for (size_t i = 0; i < reach.size(); ++i) {
        pads[reach.size() + i] = std::max<int64_t>(reach[i] - pads[i], 0);
        if (pads[reach.size() + i] >= kernel[i])
            throw Error(Text::tr("A pool's padding must be smaller than its kernel."));
    }
    pool.setAttribute("pads", pads);
    removeAttribute(pool, "ceil_mode");
}

bool explicitPads(Site& site, const Node& node) {
    if (node.stringOr("auto_pad", "NOTSET") == "NOTSET")
        return false;
    Node changed = node;
    spellOutAutoPad(site, changed);
    site.put(std::move(changed));
    return true;
}

bool withoutCeilMode(Site& site, const Node& node) {
    if (node.intOr("ceil_mode", 0) == 0 || node.intOr("count_include_pad", 0) != 0)
        return false;
    Node pool = node;
    spellOutAutoPad(site, pool);
    roundDown(site, pool);
    site.put(std::move(pool));
    return true;
}

/// Zeros that a Pad has added count as any other element.
bool withoutCountedPads(Site& site, const Node& node) {
    if (node.intOr("count_include_pad", 0) == 0)
        return false;
    Node pool = node;
    spellOutAutoPad(site, pool);
    removeAttribute(pool, "count_include_pad");
    if (hasPads(pool)) {
        Dims pads = windowSetting(site, pool, "pads", 0, 2);
        pads.insert(pads.begin() + std::ssize(pads) / 2, 2, 0);
        pads.insert(pads.begin(), 2, 0);
        pool.inputs[0] = site.add("Pad", {pool.input(0), site.integers(pads)});
        removeAttribute(pool, "pads");
    }
    roundDown(site, pool);
    site.put(std::move(pool));
    return true;
}

/// Sorted. Empty if the node reduces nothing.
Dims reducedAxes(const Site& site, const Node& node) {
    const int64_t rank = site.rank(node.input(0));
    Dims axes = listOf(site, node, "axes", 1);
    if (axes.empty() && node.intOr("noop_with_empty_axes", 0) == 0)
        return axesFrom(0, rank);
    for (int64_t& axis : axes)
        axis = checkedAxis(axis, rank);
    std::ranges::sort(axes);
    return axes;
}

/// Neighbouring axes become the plane of an image.
bool reduceByGlobalPool(Site& site, const Node& node) {
    const Dims axes = reducedAxes(site, node);
    if (axes.empty() || axes != axesFrom(axes.front(), axes.back() + 1) || !isFloating(site.element(node.input(0))))
        return false;
    ValueId x = node.input(0);
    if (const Dims sizes = site.sizes(x); sizes.size() != 4 || axes != Dims{2, 3}) {
        const int64_t end = axes.back() + 1;
        const int64_t after = sizeOf(sizes, end, std::ssize(sizes));
        const Dims parts = {sizeOf(sizes, 0, axes.front()), sizeOf(sizes, axes.front(), end), 1, after};
        x = after == 1 ? reshape(site, x, {1, parts[0], parts[1], 1})
                       : transpose(site, reshape(site, x, parts), {0, 3, 1, 2});
    }
    const ValueId pooled = site.add(node.is("ReduceMean") ? "GlobalAveragePool" : "GlobalMaxPool", {x});
    return site.finish(node, reshape(site, pooled, site.sizes(node.output(0))));
}

bool meanBySum(Site& site, const Node& node) {
    const Dims axes = reducedAxes(site, node);
    const Dims sizes = site.sizes(node.input(0));
    Dims reduced;
    for (const int64_t axis : axes)
        reduced.push_back(sizes[axis]);
    const int64_t count = sizeOf(reduced, 0, std::ssize(reduced));
    if (!node.is("ReduceMean") || axes.empty() || count < 1 || site.element(node.input(0)) != ElementType::Float32)
        return false;
    const ValueId sum =
        site.add("ReduceSum", {node.input(0), site.integers(axes)}, {{"keepdims", node.intOr("keepdims", 1)}});
    return site.finish(node, scale(site, sum, 1 / double(count)));
}

bool globalPoolByReduction(Site& site, const Node& node) {
    const Dims axes = axesFrom(2, site.rank(node.input(0)));
    const char* op = node.is("GlobalMaxPool") ? "ReduceMax" : "ReduceMean";
    return !axes.empty() && site.finish(node, site.add(op, {node.input(0)}, {{"axes", axes}}));
}

bool globalPoolByWindow(Site& site, const Node& node) {
    const Dims sizes = site.sizes(node.input(0));
    if (sizes.size() < 3 || sizeOf(sizes, 2, std::ssize(sizes)) < 1)
        return false;
    return site.finish(node, site.add(node.is("GlobalMaxPool") ? "MaxPool" : "AveragePool", {node.input(0)},
                                      {{"kernel_shape", Dims(sizes.begin() + 2, sizes.end())}}));
}

} // namespace

Dims windowSetting(const Site& site, const Node& node, const char* name, int64_t otherwise, int64_t perAxis) {
    const int64_t count = std::max<int64_t>(site.rank(node.input(0)) - 2, 0) * perAxis;
    Dims values = node.intsOr(name);
    if (values.empty())
        values.assign(count, otherwise);
    if (std::ssize(values) != count)
        throw Error(Text::tr("`%1` is %2, but must be %3 numbers."), name, values, count);
    return values;
}

void spellOutAutoPad(const Site& site, Node& node) {
    const std::string mode = node.stringOr("auto_pad", "NOTSET");
    if (mode == "NOTSET")
        return;
    Dims pads;
    if (mode == "SAME_UPPER" || mode == "SAME_LOWER") {
        const Dims totals = overhangs(site, node);
        pads.resize(2 * totals.size());
        for (size_t i = 0; i < totals.size(); ++i) {
            // ONNX does not pad then, while ONNX Runtime may crop the front.
            if (totals[i] < (mode == "SAME_UPPER" ? -1 : -2))
                throw Error(Text::tr("Runtimes disagree on where its windows lie."));
            const int64_t total = std::max<int64_t>(totals[i], 0);
            pads[i] = mode == "SAME_UPPER" ? total / 2 : total - total / 2;
            pads[totals.size() + i] = total - pads[i];
        }
    }
    removeAttribute(node, "auto_pad");
    removeAttribute(node, "pads");
    if (!pads.empty())
        node.setAttribute("pads", pads);
}

Rules poolingRules() {
    return {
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
         .forms = {withoutCountedPads}},
        {.id = "reduction",
         .summary = QT_TRANSLATE_NOOP("opscope::Text", "ReduceMean and ReduceMax as a global pool, or a mean as a sum"),
         .operators = {"ReduceMean", "ReduceMax"},
         .forms = {reduceByGlobalPool, meanBySum}},
        {.id = "global-pool",
         .summary = QT_TRANSLATE_NOOP("opscope::Text", "A global pool as a reduction, or as a pool with one window"),
         .operators = {"GlobalAveragePool", "GlobalMaxPool"},
         .forms = {globalPoolByReduction, globalPoolByWindow}}};
}

} // namespace opscope::rewrite
