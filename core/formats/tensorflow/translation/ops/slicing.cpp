// Taking parts of a tensor.
#include "formats/tensorflow/translation/operators.h"

#include <algorithm>
#include <bit>
#include <limits>

namespace opscope::tf {
namespace {

constexpr int64_t toTheEnd = std::numeric_limits<int64_t>::max();
constexpr int64_t toTheStart = std::numeric_limits<int64_t>::min();

/// The inputs of ONNX's Slice, for the axes that lose anything.
struct Ranges {
    Dims starts, ends, axes, steps;

    void add(int64_t axis, int64_t start, int64_t end, int64_t step = 1) {
        if (start == 0 && end == toTheEnd && step == 1)
            return;
        starts.push_back(start);
        ends.push_back(end);
        axes.push_back(axis);
        steps.push_back(step);
    }

    ValueId of(TranslationContext& call, ValueId x) const {
        if (axes.empty())
            return x;
        return call.add("Slice",
                        {x, call.integers(starts), call.integers(ends), call.integers(axes), call.integers(steps)});
    }
};

/// A size of -1 takes all that is left.
Values slice(TranslationContext& call) {
    const ValueId x = call.input(0);
    if (!call.isConstant(call.input(1)) || !call.isConstant(call.input(2))) {
        const ValueId starts = call.asList(call.input(1));
        const ValueId sizes = call.asList(call.input(2));
        const ValueId isOpen = call.add("Equal", {sizes, call.integers({-1})});
        const ValueId ends = call.add("Where", {isOpen, call.integers({toTheEnd}), call.add("Add", {starts, sizes})});
        return {call.add("Slice", {x, starts, ends})};
    }
    const Dims starts = call.numbers(call.input(1), call.rankIfKnown(x));
    const Dims sizes = call.numbers(call.input(2), std::ssize(starts));
    Ranges ranges;
    for (int64_t axis = 0; axis < std::ssize(starts); ++axis) {
        const int64_t end = starts[axis] + std::max<int64_t>(sizes[axis], 0);
        if (starts[axis] < 0 || sizes[axis] < -1 || end > call.sizeIfKnown(x, axis).value_or(end))
            throw Refusal(
                "slice-out-of-range",
                fill(Text::tr("The slice of size `%1` at `%2` does not lie inside its input."), sizes, starts));
        ranges.add(axis, starts[axis], sizes[axis] == -1 ? toTheEnd : end);
    }
    return {ranges.of(call, x)};
}

/// Goes through the items of a NumPy index, such as `x[..., None, 0, 1:-1:2]`; bit i of a mask speaks of item i.
class StridedSlice {
public:
    explicit StridedSlice(TranslationContext& call)
        : m_call(call), m_x(call.input(0)), m_steps(call.numbers(call.input(3))) {
        if (m_steps.size() > 64 || std::ranges::count(m_steps, 0) > 0 ||
            std::popcount(static_cast<uint64_t>(call.integer("ellipsis_mask"))) > 1)
            throw Refusal("slice-malformed",
                          Text::tr("It has a stride of 0, several ellipses, or more than 64 indices."));
    }

    ValueId translate() {
        for (size_t item = 0; item < m_steps.size(); ++item) {
            if (has("ellipsis_mask", item))
                skipEllipsis(item);
            else if (has("new_axis_mask", item))
                m_added.push_back(m_resultAxis++);
            else if (has("shrink_axis_mask", item))
                takeOne(item);
            else
                takeRange(item);
        }
        ValueId result = m_ranges.of(m_call, m_x);
        if (!m_dropped.empty())
            result = m_call.add("Squeeze", {result, m_call.integers(m_dropped)});
        return m_added.empty() ? result : m_call.add("Unsqueeze", {result, m_call.integers(m_added)});
    }

private:
    bool has(const char* mask, size_t item) const { return (m_call.integer(mask) >> item & 1) != 0; }

    /// As a list. One at a time, since others may depend on sizes that are not known.
    ValueId bound(size_t input, size_t item) const {
        const auto at = static_cast<int64_t>(item);
        return m_call.asList(m_call.slice(m_call.input(input), 0, at, at + 1));
    }

    void skipEllipsis(size_t item) {
        if (item + 1 == m_steps.size())
            return;
        int64_t skipped = m_call.rank(m_x) - m_axis;
        for (size_t later = item + 1; later < m_steps.size(); ++later)
            skipped -= has("new_axis_mask", later) ? 0 : 1;
        m_axis += std::max<int64_t>(skipped, 0);
        m_resultAxis += std::max<int64_t>(skipped, 0);
    }

    /// The end, and the masks of both bounds, do not count here.
    void takeOne(size_t item) {
        const int64_t axis = m_axis++;
        m_dropped.push_back(axis);
        const ValueId place = bound(1, item);
        if (!m_call.isConstant(place)) {
            m_x = m_call.add("Gather", {m_x, place}, {{"axis", axis}});
            return;
        }
        const int64_t index = m_call.soleNumber(place);
        if (const auto size = m_call.sizeIfKnown(m_x, axis); size && (index < -*size || index >= *size))
            throw Refusal("index-out-of-range",
                          fill(Text::tr("It takes position `%1` of an axis of size `%2`."), index, *size));
        m_ranges.add(axis, index, index == -1 ? toTheEnd : index + 1);
    }

    void takeRange(size_t item) {
        const int64_t axis = m_axis++;
        ++m_resultAxis;
        const int64_t step = m_steps[item];
        const int64_t openEnd = step > 0 ? toTheEnd : toTheStart;
        const ValueId from = has("begin_mask", item) ? m_call.integers({step > 0 ? 0 : -1}) : bound(1, item);
        const ValueId to = has("end_mask", item) ? m_call.integers({openEnd}) : bound(2, item);
        const std::optional<int64_t> size = m_call.sizeIfKnown(m_x, axis);
        // Going backwards from before the axis, ONNX would take its first element.
        if (!m_call.isConstant(from) || !m_call.isConstant(to) || (step < 0 && !size && m_call.soleNumber(from) < -1)) {
            sliceForwards(axis, from, to, step);
            return;
        }
        const int64_t start = m_call.soleNumber(from);
        int64_t end = has("end_mask", item) ? openEnd : m_call.soleNumber(to);
        // ONNX Runtime also reads the largest 32-bit end as an open one.
        if (step < 0 && ((size && start < -*size) || end >= std::numeric_limits<int32_t>::max()))
            end = -1;
        m_ranges.add(axis, start, end, step);
    }

    /// Right for any bounds and size: it turns the axis round rather than go backwards.
    void sliceForwards(int64_t axis, ValueId from, ValueId to, int64_t step) {
        if (step < 0) {
            m_x = m_call.slice(m_x, axis, -1, toTheStart, -1);
            from = m_call.add("Sub", {m_call.integers({-1}), from});
            to = m_call.add("Sub", {m_call.integers({-1}), to});
        }
        m_x = m_call.add("Slice", {m_x, from, to, m_call.integers({axis}), m_call.integers({std::abs(step)})});
    }

    TranslationContext& m_call;
    ValueId m_x;
    Dims m_steps;
    int64_t m_axis = 0;
    int64_t m_resultAxis = 0;
    Ranges m_ranges;
    Dims m_dropped; ///< Axes of the input.
    Dims m_added;   ///< Axes of the result.
};

Values reverse(TranslationContext& call) {
    Ranges ranges;
    for (const int64_t axis : call.numbers(call.input(1)))
        ranges.add(axis, -1, toTheStart, -1);
    return {ranges.of(call, call.input(0))};
}

/// The first input of a ResourceGather is a variable's handle, which stands for its value.
Values gather(TranslationContext& call) {
    const bool hasAxis = call.node.op == "GatherV2";
    if (call.node.op != "Gather" && call.integer("batch_dims") != 0)
        throw Refusal("batch-dims-not-translated",
                      fill(Text::tr("Its `batch_dims` is `%1`; only 0 is translated."), call.integer("batch_dims")));
    const int64_t axis = hasAxis ? call.soleNumber(call.input(2)) : 0;
    return {call.add("Gather", {call.input(0), call.input(1)}, {{"axis", axis}})};
}

} // namespace

Operators slicingOperators() {
    return {
        {"Slice", slice},
        {"StridedSlice", [](TranslationContext& call) { return Values{StridedSlice(call).translate()}; }},
        {"ReverseV2", reverse},
        {"Gather", gather},
        {"GatherV2", gather},
        {"ResourceGather", gather},
    };
}

} // namespace opscope::tf
