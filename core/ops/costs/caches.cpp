#include "ops/costs/caches.h"

#include "ir/traversal.h"
#include "ops/schema/catalogue.h"

#include <algorithm>
#include <set>

namespace opscope {
namespace {

bool hasOpAmong(const Node& node, std::initializer_list<std::string_view> ops) {
    return std::ranges::find(ops, node.op) != ops.end();
}

bool keepsAxes(const Node& node) {
    return hasOpAmong(node, {"Identity", "Cast", "QuantizeLinear", "DequantizeLinear"});
}

bool movesAxes(const Node& node) {
    return hasOpAmong(node, {"Reshape", "Squeeze", "Transpose", "Unsqueeze"});
}

/// For an attention's `present_key`, its `past_key`, and so on; otherwise noId.
ValueId pastOf(const Node& node, ValueId output) {
    const OperatorSchema* schema = node.op.ends_with("Attention") ? findSchema(node) : nullptr;
    const size_t place = std::ranges::find(node.outputs, output) - node.outputs.begin();
    const SchemaParameter* present = schema ? parameterAt(schema->outputs, place) : nullptr;
    // A state is not a list of tokens.
    if (!present || !present->name.starts_with("present") || present->name.ends_with("state"))
        return noId;
    const std::string past = "past" + present->name.substr(std::string_view("present").size());
    const auto formal = std::ranges::find(schema->inputs, past, &SchemaParameter::name);
    return formal == schema->inputs.end() ? noId : node.input(formal - schema->inputs.begin());
}

/// The one axis in which they differ.
std::optional<int64_t> grownAxis(const ValueType& input, const ValueType& output) {
    if (!input.shape || !output.shape || input.shape->size() != output.shape->size())
        return std::nullopt;
    std::optional<int64_t> axis;
    for (int64_t place = 0; place < std::ssize(*input.shape); ++place) {
        const Dim& before = (*input.shape)[place];
        const Dim& after = (*output.shape)[place];
        if (before == after)
            continue;
        if (axis || !isAtLeast(after, before))
            return std::nullopt;
        axis = place;
    }
    return axis;
}

/// Walks from each output back to an input, through nodes that only move data. No value is visited twice.
class CacheFinder {
public:
    explicit CacheFinder(const Document& document) : m_source(*document.source), m_working(document.working) {
        for (const Graph& graph : m_working.graphs) {
            std::vector<int32_t>& reads = m_reads.emplace_back(graph.values.size());
            for (const Node& node : graph.nodes)
                forEachRead(node, [&](ValueId value) { ++reads[value]; });
            for (const ValueId output : graph.outputs) {
                if (output != noId)
                    ++reads[output];
            }
        }
    }

    std::optional<CacheInput> behind(ValueId output) {
        m_pending.clear();
        follow({}, {mainGraph, output});
        while (!m_pending.empty()) {
            const Step step = m_pending.back();
            m_pending.pop_back();
            const Value& value = m_working.value(step.value);
            const Graph& graph = m_working.graphs[step.value.graph];
            if (value.outer != noId)
                follow(step, {graph.parent.graph, value.outer});
            else if (value.producer != noId)
                passThrough(graph.nodes[value.producer], step);
            else if (const std::optional<int64_t> axis = tokenAxis(step, m_working.main().values[output].type))
                return CacheInput{step.value.value, *axis};
        }
        return std::nullopt;
    }

private:
    struct Step {
        ValueRef value;
        bool isJoined = false;       ///< Something is added to it on the way to the output.
        bool isRead = false;         ///< And then the model computes with it.
        std::optional<int64_t> axis; ///< Of that join, while it is an axis of this value.
    };

    void follow(Step step, ValueRef value) {
        if (value.value == noId || m_working.value(value).constant)
            return;
        // An input may be reached as it is, and once more through a join.
        if (!m_visited.emplace(value, step.isJoined).second)
            return;
        step.value = value;
        m_pending.push_back(step);
    }

    void passThrough(const Node& node, Step step) {
        const GraphId graph = step.value.graph;
        const ValueId value = step.value.value;
        step.isRead = step.isRead || ((!step.isJoined || node.is("Concat")) && m_reads[graph][value] > 1);
        if (const ValueId past = pastOf(node, value); past != noId) {
            follow({.isJoined = true, .isRead = true, .axis = -2}, {graph, past});
        } else if (node.is("Concat") || node.is("TensorScatter")) {
            const auto* axis = node.find<int64_t>("axis");
            step.isJoined = true;
            step.axis = axis ? *axis : -2;
            // New tokens come last.
            follow(step, {graph, node.input(0)});
        } else if (node.is("If")) {
            const size_t place = std::ranges::find(node.outputs, value) - node.outputs.begin();
            for (const GraphId branch : node.subgraphs()) {
                if (const std::vector<ValueId>& results = m_working.graphs[branch].outputs; place < results.size())
                    follow(step, {branch, results[place]});
            }
        } else if (keepsAxes(node)) {
            follow(step, {graph, node.input(0)});
        } else if (movesAxes(node) || (step.isJoined && hasOpAmong(node, {"Gather", "Slice", "Split"}))) {
            step.axis.reset();
            follow(step, {graph, node.input(0)});
        }
    }

    std::optional<int64_t> tokenAxis(const Step& step, const ValueType& output) const {
        const ValueType& input = m_working.value(step.value).type;
        if (!step.isJoined || step.value.graph != mainGraph || !input.shape ||
            (output.shape && output.shape->size() != input.shape->size()))
            return std::nullopt;
        const int64_t rank = std::ssize(*input.shape);
        const std::optional<int64_t> axis = step.axis ? step.axis : grownAxis(input, output);
        if (!axis || *axis < -rank || *axis >= rank)
            return std::nullopt;
        const int64_t place = *axis < 0 ? *axis + rank : *axis;
        return step.isRead || isLeftOpen(step.value, place) ? std::optional(place) : std::nullopt;
    }

    /// By the file, whatever sizes were given. A fixed input that is only joined to another is no cache.
    bool isLeftOpen(ValueRef input, int64_t axis) const {
        const ValueRef own = m_working.value(input).source;
        const ValueType& type = own.isValid() ? m_source.value(own).type : m_working.value(input).type;
        return type.shape && axis < std::ssize(*type.shape) && !(*type.shape)[axis].isKnown();
    }

    const Model& m_source;
    const Model& m_working;
    std::vector<std::vector<int32_t>> m_reads; ///< By graph and value; being an output counts.
    std::set<std::pair<ValueRef, bool>> m_visited;
    std::vector<Step> m_pending;
};

} // namespace

std::vector<CacheInput> findCaches(const Document& document) {
    CacheFinder finder(document);
    std::vector<CacheInput> caches;
    for (const ValueId output : document.working.main().outputs) {
        if (const std::optional<CacheInput> cache = finder.behind(output))
            caches.push_back(*cache);
    }
    return caches;
}

} // namespace opscope
