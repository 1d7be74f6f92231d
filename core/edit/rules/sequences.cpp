// Sequences whose length and positions are constant, as plain tensors.
#include "edit/rule.h"
#include "edit/shaping.h"

#include <algorithm>
#include <ranges>

namespace opscope::rewrite {
namespace {

/// Each reader follows its sequence from the start, so the time goes with the square of this.
constexpr int64_t longestUnrolled = 256;

/// A tensor of the model, or else a part of the sequence's SplitToSequence.
struct Member {
    ValueId value = noId;
    size_t part = 0;
};

class KnownSequence {
public:
    explicit KnownSequence(RewriteContext& context) : m_context(context) {}

    /// False if the file does not tell what the sequence holds.
    bool follow(ValueId sequence) {
        std::vector<Node> edits;
        while (std::optional<Node> edit = m_context.takeProducer(sequence, {"SequenceErase", "SequenceInsert"})) {
            if (std::ssize(edits) == longestUnrolled)
                return false;
            sequence = edits.emplace_back(std::move(*edit)).input(0);
        }
        const std::optional<Node> start =
            m_context.takeProducer(sequence, {"SequenceConstruct", "SequenceEmpty", "SplitToSequence"});
        if (!start || std::ssize(start->inputs) > longestUnrolled || (start->is("SplitToSequence") && !split(*start)))
            return false;
        for (const ValueId input : start->is("SequenceConstruct") ? start->inputs : std::vector<ValueId>())
            m_members.push_back({input});
        for (const Node& edit : edits | std::views::reverse) {
            if (edit.is("SequenceInsert"))
                m_members.insert(m_members.begin() + position(edit, 2, length()), {edit.input(1)});
            else
                m_members.erase(m_members.begin() + position(edit, 1, length() - 1));
        }
        return true;
    }

    int64_t length() const { return std::ssize(m_members); }

    /// `last` is the highest that the node may name, and the one that it means if it names none.
    int64_t position(const Node& node, size_t input, int64_t last) const {
        const NodeView view = m_context.view(node);
        const int64_t given = view.has(input) ? view.setting(input, "position").reshaped({}).ints()[0] : last;
        if (given < -length() || given > last || last < 0)
            throw Error(Text::tr("The position %1 lies outside a sequence of length %2."), given, length());
        return given < 0 ? given + length() : given;
    }

    /// Each reader gets a Split of its own, and `merge-duplicates` makes one of them.
    ValueId at(int64_t position) {
        const auto [value, part] = m_members[position];
        if (value != noId)
            return value;
        if (m_parts.empty())
            m_parts = m_context.addMany("Split", {m_whole, m_context.integers(m_lengths)}, {{"axis", m_axis}},
                                        m_lengths.size());
        return m_dropsAxis ? m_context.add("Squeeze", {m_parts[part], m_context.integers({m_axis})}) : m_parts[part];
    }

private:
    bool split(const Node& node) {
        const NodeView view = m_context.view(node);
        m_whole = node.input(0);
        m_axis = checkedAxis(node.intOr("axis", 0), view.rankOf(0));
        m_dropsAxis = !view.has(1) && node.intOr("keepdims", 1) == 0;
        if (view.has(1) && node.intOr("keepdims", 1) == 0)
            return false; // ONNX says that it then means nothing, and ONNX Runtime heeds it for a scalar.
        m_lengths = view.has(1) ? view.setting(1, "split").ints() : Dims{1};
        if (!view.has(1) || view.rankOf(1) == 0) {
            const int64_t size = view.sizeOf(0, m_axis);
            const int64_t each = m_lengths[0];
            if (size < 1 || each < 1 || size / each > longestUnrolled)
                return false;
            m_lengths.assign(size / each, each);
            if (size % each != 0)
                m_lengths.push_back(size % each);
        }
        for (size_t part = 0; part < m_lengths.size(); ++part)
            m_members.push_back({noId, part});
        return length() <= longestUnrolled;
    }

    RewriteContext& m_context;
    std::vector<Member> m_members;
    ValueId m_whole = noId;
    int64_t m_axis = 0;
    Dims m_lengths;
    bool m_dropsAxis = false;
    std::vector<ValueId> m_parts;
};

bool withoutSequence(RewriteContext& context, const Node& node) {
    KnownSequence sequence(context);
    if (!sequence.follow(node.input(0)))
        return false;
    if (node.is("SequenceLength"))
        return context.finish(node, context.store(Tensor::fromInts({}, Dims{sequence.length()})));
    if (node.is("SequenceAt"))
        return context.finish(node, sequence.at(sequence.position(node, 1, sequence.length() - 1)));
    const int64_t axis = node.intOr("axis", 0);
    std::vector<ValueId> parts;
    for (int64_t position = 0; position < sequence.length(); ++position) {
        const ValueId part = sequence.at(position);
        parts.push_back(node.intOr("new_axis", 0) == 0 ? part
                                                       : context.add("Unsqueeze", {part, context.integers({axis})}));
    }
    return !parts.empty() && context.finish(node, context.add("Concat", parts, {{"axis", axis}}));
}

} // namespace

Rules sequenceRules() {
    return {
        {.id = "unroll-sequences",
         .summary = QT_TRANSLATE_NOOP("opscope::Text", "Replace sequences of a constant length by Split and Concat"),
         .operators = {"ConcatFromSequence", "SequenceAt", "SequenceLength"},
         .forms = {withoutSequence},
         .needsTarget = false}};
}

} // namespace opscope::rewrite
