#include "run/changed_regions.h"

#include "edit/cut.h"
#include "ir/traversal.h"
#include "run/model_match.h"
#include "run/runnable_document.h"

#include <unordered_map>

namespace opscope {
namespace {

/// One of the two models, as it is cut down to its changed regions.
class Side {
public:
    Side(const Document& document, size_t index) : m_model(RunnableDocument(document).model()), m_index(index) {
        for (const Value& value : document.working.main().values)
            m_types.emplace(value.name, &value.type);
    }

    const Model& model() const { return m_model; }
    const std::string& nameOf(ValueId id) const { return m_model.main().values[id].name; }

    ValueType typeOf(ValueId id) const {
        const auto found = m_types.find(nameOf(id));
        return found == m_types.end() ? ValueType() : *found->second;
    }

    /// Marks the pairs at which the regions start.
    std::vector<bool> pairsRead(const ModelMatch& match) const {
        const Graph& graph = m_model.main();
        std::vector<int64_t> pairOf(graph.values.size(), -1);
        for (size_t i = 0; i < match.pairs.size(); ++i)
            pairOf[match.pairs[i][m_index]] = static_cast<int64_t>(i);
        std::vector<ValueId> pending;
        std::vector<bool> isWalked(graph.nodes.size());
        const auto walkPast = [&](ValueId id) {
            if (const NodeId producer = graph.values[id].producer; producer != noId && !isWalked[producer]) {
                isWalked[producer] = true;
                forEachRead(graph.nodes[producer], [&](ValueId read) { pending.push_back(read); });
            }
        };
        for (const ModelMatch::Claim& claim : match.claims) {
            if (claim.isComputed)
                walkPast(claim.values[m_index]);
            else
                pending.push_back(claim.values[m_index]);
        }
        std::vector<bool> isRead(match.pairs.size());
        while (!pending.empty()) {
            const ValueId id = pending.back();
            pending.pop_back();
            if (pairOf[id] >= 0)
                isRead[pairOf[id]] = true;
            else
                walkPast(id);
        }
        return isRead;
    }

    /// `starts` has a type for each pair that becomes an input, and `ends` a name and a type for each claim.
    Document regions(const ModelMatch& match, const std::map<size_t, ValueType>& starts, const std::vector<Value>& ends,
                     const Progress& progress) && {
        Graph& graph = m_model.main();
        std::vector<InputPort> inputs;
        std::vector<bool> isInput(graph.values.size());
        for (const auto& [pair, type] : starts)
            isInput[inputs.emplace_back(InputPort{match.pairs[pair][m_index], type}).value] = true;
        std::vector<ValueId> outputs;
        const auto opset = static_cast<int32_t>(m_model.opsets.emplace("", anyOpset).first->second);
        for (const ModelMatch::Claim& claim : match.claims) {
            ValueId id = claim.values[m_index];
            if (claim.isComputed && isInput[id])
                id = rewrite::detachFromProducer(graph, id, nameOf(id) + "/cut off");
            outputs.push_back(graph.addValue(ends[outputs.size()]));
            graph.addNode({.op = "Identity", .opset = opset, .inputs = {id}, .outputs = {outputs.back()}});
        }
        rewrite::cutAt(m_model, inputs, std::move(outputs));
        m_model.format = {};
        return analyze(std::make_shared<const Model>(std::move(m_model)), {.keepSymbolicBatch = true}, progress);
    }

private:
    static constexpr int64_t anyOpset = 13;

    Model m_model;
    size_t m_index;
    std::unordered_map<std::string_view, const ValueType*> m_types;
};

ValueType typeOf(const Side& original, const Side& rewritten, const std::array<ValueId, 2>& values) {
    const ValueType first = original.typeOf(values[0]);
    const ValueType second = rewritten.typeOf(values[1]);
    return first.element == ElementType::Undefined || (second.dims() && !first.dims()) ? second : first;
}

} // namespace

std::optional<ChangedRegions> changedRegions(const Document& original, const Document& rewritten,
                                             const Progress& progress) {
    Side before(original, 0);
    Side after(rewritten, 1);
    const ModelMatch match = matchModels(before.model(), after.model(), progress);
    if (match.claims.empty())
        return std::nullopt;

    const std::vector<bool> readBefore = before.pairsRead(match);
    const std::vector<bool> readAfter = after.pairsRead(match);
    std::map<size_t, ValueType> starts;
    for (size_t i = 0; i < match.pairs.size(); ++i) {
        if (!readBefore[i] && !readAfter[i])
            continue;
        starts[i] = typeOf(before, after, match.pairs[i]);
        if (starts[i].element == ElementType::Undefined)
            throw RunFailure(Text::tr("the type of `%1` is not known"), before.nameOf(match.pairs[i][0]));
    }
    std::vector<Value> ends;
    ends.reserve(match.claims.size());
    for (const ModelMatch::Claim& claim : match.claims)
        ends.push_back({before.nameOf(claim.values[0]) + " (" + std::to_string(ends.size() + 1) + ")",
                        {typeOf(before, after, claim.values).element}});
    return ChangedRegions{std::move(before).regions(match, starts, ends, progress),
                          std::move(after).regions(match, starts, ends, progress), readBefore == readAfter};
}

} // namespace opscope
