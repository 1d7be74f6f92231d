#include "edit/rules/contrib/attending.h"

#include <algorithm>
#include <cmath>

namespace opscope::rewrite {
namespace {

/// No head is wider, and the lists that turn one stay small.
constexpr int64_t maxTurnedWidth = 1 << 16;

} // namespace

ValueId splitHeads(GraphBuilder& context, ValueId x, int64_t heads, int64_t headSize) {
    return transpose(context, context.reshape(x, {0, 0, heads, headSize}), {0, 2, 1, 3});
}

ValueId joinHeads(GraphBuilder& context, ValueId x, int64_t width) {
    return context.reshape(transpose(context, x, {0, 2, 1, 3}), {0, 0, width});
}

ValueId attentionScores(GraphBuilder& context, const Node& node, ValueId queries, ValueId keys, int64_t headSize) {
    const float given = node.floatOr("scale", 0);
    return scale(context, context.add("MatMul", {queries, transpose(context, keys, {0, 1, 3, 2})}),
                 given != 0 ? given : 1 / std::sqrt(static_cast<double>(headSize)));
}

Rotation::Rotation(GraphBuilder& context, ValueId positions, ValueId cosines, ValueId sines, bool isInterleaved)
    : m_context(context),
      m_width(context.rank(cosines) == 2 ? 2 * std::min(context.sizes(cosines)[1], maxTurnedWidth) : 0) {
    if (m_width < 2 || m_width > maxTurnedWidth)
        declineSetting("cos_cache");
    const int64_t half = m_width / 2;
    Dims pairs;
    Dims partners;
    std::vector<float> signs;
    for (int64_t i = 0; i < m_width; ++i) {
        pairs.push_back(isInterleaved ? i / 2 : i % half);
        partners.push_back(isInterleaved ? i ^ 1 : (i + half) % m_width);
        signs.push_back(partners.back() > i ? -1 : 1);
    }
    const ValueId places = unsqueeze(context, positions, {1});
    const ValueId columns = context.integers(pairs);
    const auto byElement = [&](ValueId table) {
        const ValueId rows = widened(context, context.add("Gather", {table, places}));
        return context.add("Gather", {rows, columns}, {{"axis", int64_t{3}}});
    };
    m_cosines = byElement(cosines);
    m_signedSines = context.add("Mul", {byElement(sines), context.store(Tensor::fromFloats({m_width}, signs))});
    m_partners = context.integers(partners);
}

ValueId Rotation::turned(ValueId x) const {
    const bool isWhole = m_context.sizes(x)[3] == m_width;
    const ValueId front = isWhole ? x : slice(m_context, x, 3, 0, m_width);
    const ValueId partners = m_context.add("Gather", {front, m_partners}, {{"axis", int64_t{3}}});
    const ValueId result = m_context.add(
        "Add", {m_context.add("Mul", {front, m_cosines}), m_context.add("Mul", {partners, m_signedSines})});
    return isWhole
               ? result
               : m_context.add("Concat", {result, slice(m_context, x, 3, m_width, INT64_MAX)}, {{"axis", int64_t{3}}});
}

} // namespace opscope::rewrite
