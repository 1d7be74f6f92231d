#include "run/compare/compared_side.h"

#include "ir/float16.h"
#include "ir/traversal.h"
#include "run/compare/node_kinds.h"
#include "run/jitter.h"
#include "run/runnable_document.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace opscope::compare {
namespace {

/// From the scale at this input and the zero point after it.
std::optional<QuantParams> gridAt(const Graph& graph, const Node& node, size_t input) {
    const auto single = [&](ValueId id) {
        const std::optional<Tensor>& constant = graph.values[id].constant;
        return constant && constant->count() == 1 && elementBits(constant->type()) > 0 ? &*constant : nullptr;
    };
    const Tensor* scale = node.input(input) == noId ? nullptr : single(node.inputs[input]);
    const ValueId zeroPoint = node.input(input + 1);
    if (!scale || !isFloating(scale->type()) || (zeroPoint != noId && !single(zeroPoint)))
        return std::nullopt;
    const QuantParams grid{scale->floats()[0],
                           zeroPoint == noId ? 0 : static_cast<int32_t>(single(zeroPoint)->ints()[0])};
    return std::isfinite(grid.scale) && grid.scale > 0 ? std::optional(grid) : std::nullopt;
}

std::optional<QuantParams> gridGivenBy(const Graph& graph, const Node& node) {
    if (node.op == "QuantizeLinear")
        return gridAt(graph, node, 1);
    if (!computesOnSteps(node) || node.inputs.size() < 2)
        return std::nullopt;
    const auto scale = std::ranges::find_if(node.inputs.rbegin(), node.inputs.rend(), [&](ValueId id) {
        return id != noId && isFloating(graph.values[id].type.element);
    });
    if (scale == node.inputs.rend())
        return std::nullopt;
    return gridAt(graph, node, node.op == "QLinearConcat" ? 0 : node.inputs.rend() - scale - 1);
}

std::optional<QuantParams> gridReadBy(const Graph& graph, const Node& node, ValueId id) {
    if (node.op != "DequantizeLinear" && !computesOnSteps(node))
        return std::nullopt;
    return gridAt(graph, node, std::ranges::find(node.inputs, id) - node.inputs.begin() + 1);
}

bool keepsSteps(const Node& node) {
    static const std::set<std::string_view> operators = {"DepthToSpace", "Gather", "MaxPool", "NhwcMaxPool",
                                                         "Pad",          "Resize", "Slice",   "Split"};
    return node.input(0) != noId &&
           (operators.contains(node.op) || (isPlumbing(node) && node.op != "Cast" && node.op != "QuantizeLinear"));
}

bool holdsSteps(const Value& value) {
    const int bits = elementBits(value.type.element);
    return !value.constant && isInteger(value.type.element) && (bits == 8 || bits == 16);
}

bool roundsCoarsely(const Node& node) {
    return node.op.find("uantize") != std::string::npos || computesOnSteps(node) || node.op.ends_with("Integer") ||
           node.op.ends_with("NBits") || node.op.starts_with("QAttention") || node.op == "MatMulIntegerToFloat";
}

} // namespace

ComparedSide::ComparedSide(const Document& opened, const CompareOptions& options)
    : document(opened), graph(opened.working.main()), readers(readersOf(graph)),
      runnable(options.runnableOf ? options.runnableOf(opened) : std::make_unique<RunnableDocument>(opened)),
      m_isOutput(graph.values.size()), m_grids(graph.values.size()) {
    for (const ValueId id : graph.outputs)
        m_isOutput[id] = true;
    findSources();
    findGrids();
    for (const Graph& any : opened.working.graphs) {
        for (const Value& value : any.values) {
            m_usesHalfFloats = m_usesHalfFloats || (isHalf(value.type.element) && !value.constant);
            m_isCoarse = m_isCoarse || isHalf(value.type.element);
        }
        m_isCoarse = m_isCoarse || std::ranges::any_of(any.nodes, roundsCoarsely);
    }
}

/// A translation may keep a node's result only in the layout that the next node takes. Where the translation itself is
/// run, that stands in for it.
void ComparedSide::findSources() {
    const bool runsTranslation =
        document.source->format.needsTranslation && dynamic_cast<const RunnableDocument*>(runnable.get());
    for (const Value& value : graph.values) {
        const auto id = static_cast<ValueId>(m_sources.size());
        m_sources.push_back(value.source);
        const NodeRef maker = sourceOf(value.producer);
        if (runsTranslation && !value.source.isValid() && maker.isValid() && !isPlumbing(graph.nodes[value.producer]) &&
            document.source->node(maker).outputs.size() == 1 &&
            std::ranges::any_of(readers[id], [&](NodeId reader) { return sourceOf(reader) != maker; }))
            m_sources.back() = {mainGraph, document.source->node(maker).outputs[0]};
    }
}

void ComparedSide::findGrids() {
    const auto find = [&](ValueId id) {
        if (id == noId || !holdsSteps(graph.values[id]))
            return;
        if (const Node* producer = producerOf(id))
            m_grids[id] = keepsSteps(*producer) ? m_grids[producer->inputs[0]] : gridGivenBy(graph, *producer);
        for (size_t i = 0; !m_grids[id] && i < readers[id].size(); ++i)
            m_grids[id] = gridReadBy(graph, graph.nodes[readers[id][i]], id);
    };
    // An image may be turned before it is dequantized.
    for (const ValueId input : graph.inputs) {
        ValueId moved = input;
        for (find(moved); !m_grids[moved] && holdsSteps(graph.values[moved]); find(moved)) {
            const auto mover = std::ranges::find_if(readers[moved], [&](NodeId id) {
                const Node& node = graph.nodes[id];
                return keepsSteps(node) && node.inputs[0] == moved && node.output(0) != noId;
            });
            if (mover == readers[moved].end())
                break;
            moved = graph.nodes[*mover].outputs[0];
        }
        m_grids[input] = m_grids[moved];
    }
    for (const Node& node : graph.nodes)
        std::ranges::for_each(node.outputs, find);
}

const Node* ComparedSide::producerOf(ValueId id) const {
    const NodeId producer = graph.values[id].producer;
    return producer == noId ? nullptr : &graph.nodes[producer];
}

const Node* ComparedSide::soleReaderOf(ValueId id) const {
    const Node* sole = nullptr;
    for (const NodeId reader : readers[id]) {
        const Node& node = graph.nodes[reader];
        if (readsOnlyShape(node))
            continue;
        if (sole)
            return nullptr;
        sole = &node;
    }
    return m_isOutput[id] ? nullptr : sole;
}

bool ComparedSide::isAlias(const Node& node) const {
    return node.op == "DequantizeLinear" && node.input(0) != noId && node.output(0) != noId &&
           m_grids[node.inputs[0]] && m_grids[node.inputs[0]] == gridAt(graph, node, 1);
}

ValueId ComparedSide::carrierOf(ValueId id) const {
    const Node* producer = producerOf(id);
    return producer && isAlias(*producer) && canBeSeen(producer->inputs[0]) ? producer->inputs[0] : id;
}

bool ComparedSide::canBeSeen(ValueId id) const {
    const Value& value = graph.values[id];
    if (m_isOutput[id] || (value.producer == noId && !value.constant))
        return true;
    const ValueRef source = m_sources[id];
    return !value.constant && source.isValid() && source.graph == mainGraph && !value.type.other &&
           value.type.element != ElementType::String &&
           (document.source->format.needsTranslation || document.source->value(source).name == value.name);
}

bool ComparedSide::isTapped(ValueId id) const {
    return canBeSeen(id) && carrierOf(id) == id;
}

ValueId ComparedSide::shownAs(ValueId id) const {
    const Node* reader = m_grids[id] && producerOf(id) ? soleReaderOf(id) : nullptr;
    return reader && isAlias(*reader) && canBeSeen(reader->outputs[0]) ? reader->outputs[0] : id;
}

const std::string& ComparedSide::nameOf(ValueId id) const {
    const Value& value = graph.values[id];
    const std::string& own = m_sources[id].isValid() ? document.source->value(m_sources[id]).name : value.name;
    return own.empty() ? value.name : own;
}

NodeRef ComparedSide::sourceOf(NodeId id) const {
    if (id == noId)
        return {};
    const Origin& origin = graph.nodes[id].origin;
    const auto inMain = std::ranges::find(origin, mainGraph, &NodeRef::graph);
    return inMain == origin.end() ? NodeRef() : *inMain;
}

} // namespace opscope::compare
