// GroupQueryAttention, whose cache may be longer than what it holds, and by another amount for each sequence.
#include "edit/rules/contrib/attending.h"
#include "ops/contrib/attention_sizes.h"

#include <limits>

namespace opscope::rewrite {
namespace {

class GroupedAttention {
public:
    GroupedAttention(GraphBuilder& context, const Node& node)
        : m_context(context), m_node(node), m_sizes(*contrib::readAttention(context.view(node))),
          m_headSize(staticSize(m_sizes.headSize)) {}

    void build() {
        findPlaces();
        ValueId queries = operand(0, 0, m_sizes.heads);
        ValueId keys = operand(1, m_sizes.heads, m_sizes.keyHeads);
        if (m_node.intOr("do_rotary", 0) == 1) {
            const Rotation rotation(m_context, turningPositions(), m_node.input(7), m_node.input(8),
                                    m_node.intOr("rotary_interleaved", 0) == 1);
            queries = rotation.turned(queries);
            keys = rotation.turned(keys);
        }
        keys = cacheWith(m_node.input(3), keys);
        const ValueId values =
            cacheWith(m_node.input(4), operand(2, m_sizes.heads + m_sizes.keyHeads, m_sizes.keyHeads));
        const ValueId scores = attentionScores(m_context, m_node, queries, byQueryHead(keys), m_headSize);
        const ValueId mixed = add("MatMul", {sharesOf(scores), byQueryHead(values)});
        const ValueId results[] = {joinHeads(m_context, mixed, m_sizes.heads * m_headSize), keys, values};
        for (size_t i = 0; i < std::size(results); ++i)
            m_context.bind(m_node.output(i), cast(m_context, results[i], m_context.element(m_node.input(0))));
    }

private:
    ValueId add(const char* op, std::vector<ValueId> inputs) { return m_context.add(op, std::move(inputs)); }
    ValueId along(int64_t axis, const char* op, std::vector<ValueId> inputs) {
        return m_context.add(op, std::move(inputs), {{"axis", axis}});
    }
    ValueId integerInput(size_t input, const Dims& sizes) {
        return reshape(m_context, cast(m_context, m_node.input(input), ElementType::Int64), sizes);
    }

    /// A prompt, whose queries are the whole sequence, starts at 0 and may be padded. Other queries end the sequence.
    void findPlaces() {
        const ValueId total = integerInput(6, {});
        const ValueId count = sizeAlong(m_context, m_node.input(0), 1);
        const ValueId zero = m_context.number(0, total);
        const ValueId past = m_node.input(3) == noId ? zero : sizeAlong(m_context, m_node.input(3), 2);
        const ValueId lengths = add("Add", {integerInput(5, {-1, 1}), m_context.number(1, total)});
        m_isPrompt = add("Equal", {total, count});
        const ValueId starts = add("Where", {m_isPrompt, zero, add("Sub", {lengths, count})});
        m_offsets = countUpTo(m_context, count);
        m_positions = add("Add", {starts, m_offsets});
        m_slots = countUpTo(m_context, add("Max", {total, past}));

        const ValueId isWritten = add("Less", {m_slots, add("Add", {starts, count})});
        const ValueId amongNew = add("Add", {add("Sub", {m_slots, starts}), past});
        const ValueId inSequence =
            add("Where", {add("Less", {m_slots, starts}), m_slots, add("Where", {isWritten, amongNew, zero})});
        const ValueId sequences =
            unsqueeze(m_context, countUpTo(m_context, sizeAlong(m_context, m_node.input(0), 0)), {1});
        m_sources = add("Add", {inSequence, add("Mul", {sequences, add("Add", {past, count})})});
        m_isWritten = unsqueeze(m_context, isWritten, {1, 3});
        m_isInUse = unsqueeze(m_context, add("Less", {m_slots, lengths}), {1, 3});
    }

    /// Without keys, the first input has all three side by side.
    ValueId operand(size_t input, int64_t firstHead, int64_t heads) {
        const ValueId x = m_node.input(1) != noId ? m_node.input(input)
                                                  : slice(m_context, m_node.input(0), 2, firstHead * m_headSize,
                                                          (firstHead + heads) * m_headSize);
        return splitHeads(m_context, widened(m_context, x), heads, m_headSize);
    }

    /// Of the positions that a prompt is given, the kernel reads only the first.
    ValueId turningPositions() {
        if (m_node.input(9) == noId)
            return m_positions;
        const ValueId first = slice(m_context, reshape(m_context, m_node.input(9), {-1}), 0, 0, 1);
        return add("Where", {m_isPrompt, add("Add", {first, m_offsets}), m_node.input(9)});
    }

    ValueId zeroUnless(ValueId isKept, ValueId x) { return add("Where", {isKept, x, m_context.number(0, x)}); }

    ValueId cacheWith(ValueId past, ValueId added) {
        const ValueId all = past == noId ? added : along(2, "Concat", {widened(m_context, past), added});
        const ValueId tokens =
            m_context.reshape(transpose(m_context, all, {0, 2, 1, 3}), {-1, m_sizes.keyHeads, m_headSize});
        return zeroUnless(m_isWritten, transpose(m_context, add("Gather", {tokens, m_sources}), {0, 2, 1, 3}));
    }

    /// The padding of a prompt is in the cache, but counts as zeros.
    ValueId byQueryHead(ValueId cache) {
        const ValueId used = zeroUnless(m_isInUse, cache);
        if (m_sizes.heads == m_sizes.keyHeads)
            return used;
        Dims shared;
        for (int64_t head = 0; head < m_sizes.heads; ++head)
            shared.push_back(head / (m_sizes.heads / m_sizes.keyHeads));
        return along(1, "Gather", {used, m_context.integers(shared)});
    }

    ValueId isSeen() {
        const ValueId behind = add("Sub", {unsqueeze(m_context, m_positions, {1, 3}), m_slots});
        const ValueId isEarlier = add("Greater", {behind, m_context.number(-1, behind)});
        const int64_t window = m_node.intOr("local_window_size", -1);
        if (window == 0)
            declineSetting("local_window_size");
        return window < 0 ? isEarlier : add("And", {isEarlier, add("Less", {behind, m_context.integers({window})})});
    }

    /// A sink is one more score, which takes its share from the others.
    ValueId sharesOf(ValueId scores) {
        if (const float cap = m_node.floatOr("softcap", 0); cap > 0)
            scores = scale(m_context, add("Tanh", {add("Div", {scores, m_context.float32(cap)})}), cap);
        if (const ValueId bias = widened(m_context, m_node.input(10)); bias != noId) {
            const ValueId last = add("Sub", {sizeAlong(m_context, bias, 3), m_context.number(1, m_slots)});
            scores = add("Add", {scores, along(3, "Gather", {bias, add("Min", {m_slots, last})})});
        }
        // A key that is not seen gets no share, even where a bias gives all the others the lowest number.
        using Limits = std::numeric_limits<float>;
        const float hidden = m_node.input(10) == noId ? Limits::lowest() : -Limits::infinity();
        scores = add("Where", {isSeen(), scores, m_context.float32(hidden)});
        if (m_node.input(11) == noId && m_node.intOr("smooth_softmax", 0) != 1)
            return add("Softmax", {scores});
        const ValueId sinks = m_node.input(11) == noId
                                  ? m_context.float32(0)
                                  : reshape(m_context, widened(m_context, m_node.input(11)), {m_sizes.heads, 1, 1});
        const ValueId column = add("Expand", {sinks, add("Shape", {slice(m_context, scores, 3, 0, 1)})});
        return slice(m_context, add("Softmax", {along(3, "Concat", {column, scores})}), 3, 1, INT64_MAX);
    }

    GraphBuilder& m_context;
    const Node& m_node;
    contrib::AttentionSizes m_sizes;
    int64_t m_headSize;
    ValueId m_isPrompt = noId;
    ValueId m_offsets = noId;   ///< Of the queries, from the first.
    ValueId m_positions = noId; ///< By sequence and query.
    ValueId m_slots = noId;     ///< The places of the cache that goes out.
    ValueId m_sources = noId;   ///< By sequence and slot: its token among the past and new ones of all sequences.
    ValueId m_isWritten = noId; ///< For a cache.
    ValueId m_isInUse = noId;   ///< Likewise.
};

} // namespace

bool expandGroupedAttention(GraphBuilder& context, const Node& node) {
    constexpr int64_t maxHeads = 1 << 16;
    declineAnyOf(context, node, {"k_scale", "v_scale", "kv_cache_bit_width", "output_qk"});
    if (node.intOr("num_heads", 0) > maxHeads)
        declineSetting("num_heads");
    declineBelowOpset(context, 12);
    GroupedAttention(context, node).build();
    return true;
}

} // namespace opscope::rewrite
