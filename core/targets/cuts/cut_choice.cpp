#include "targets/cuts/cut_choice.h"

#include "edit/editing.h"
#include "edit/shaping.h"
#include "ir/traversal.h"

#include <algorithm>

namespace opscope {
namespace {

/// With less, what goes is a part of the network and no tail.
constexpr double leastMacShare = 0.75;
/// Likewise with more nodes than this between the last weights and the refused nodes.
constexpr int64_t maxUndecidedNodes = 2000;
constexpr int64_t uncuttable = INT64_MAX / 1024;

/// The least cut between the vertices 0 and 1, by Edmonds and Karp's method.
class CutNetwork {
public:
    static constexpr int source = 0;
    static constexpr int sink = 1;

    int addVertex() {
        m_arcsOf.emplace_back();
        return static_cast<int>(m_arcsOf.size()) - 1;
    }

    void addArc(int from, int to, int64_t capacity) {
        for (const auto& [tail, arc] : {std::pair(from, Arc{to, capacity}), std::pair(to, Arc{from, 0})}) {
            m_arcsOf[tail].push_back(m_arcs.size());
            m_arcs.push_back(arc);
        }
    }

    /// By vertex: whether it lies after the latest of the least cuts. Empty if every cut has an uncuttable arc.
    std::vector<bool> verticesAfterCut() {
        while (true) {
            std::vector<size_t> onward(m_arcsOf.size());
            std::vector<bool> reaches(m_arcsOf.size());
            std::vector<int> found = {sink};
            reaches[sink] = true;
            for (size_t next = 0; next < found.size() && !reaches[source]; ++next) {
                for (const size_t back : m_arcsOf[found[next]]) {
                    if (const int tail = m_arcs[back].head; !reaches[tail] && m_arcs[back ^ 1].room > 0) {
                        reaches[tail] = true;
                        onward[tail] = back ^ 1;
                        found.push_back(tail);
                    }
                }
            }
            if (!reaches[source])
                return reaches;
            int64_t flow = uncuttable;
            for (int at = source; at != sink; at = m_arcs[onward[at]].head)
                flow = std::min(flow, m_arcs[onward[at]].room);
            if (flow > uncuttable / 2)
                return {};
            for (int at = source; at != sink; at = m_arcs[onward[at]].head) {
                m_arcs[onward[at]].room -= flow;
                m_arcs[onward[at] ^ 1].room += flow;
            }
        }
    }

private:
    struct Arc {
        int head = 0;
        int64_t room = 0;
    };

    std::vector<Arc> m_arcs; ///< Each beside its reverse.
    std::vector<std::vector<size_t>> m_arcsOf = std::vector<std::vector<size_t>>(2);
};

/// The part of a source's main graph that computes its chosen outputs at run time.
class ComputedPart {
public:
    explicit ComputedPart(const Document& document)
        : m_document(document), m_graph(document.source->main()), m_readers(readersOf(m_graph)),
          m_isOutput(m_graph.values.size()), m_isInput(m_graph.values.size()) {
        const auto mark = [&](const std::vector<ValueId>& ports, std::vector<bool>& marks) {
            std::vector<ValueId> values;
            for (const ValueId port : ports) {
                if (const ValueRef source = document.working.main().values[port].source; source.isValid()) {
                    values.push_back(source.value);
                    marks[source.value] = true;
                }
            }
            return values;
        };
        m_isNeeded = nodesFeeding(m_graph, mark(document.working.main().outputs, m_isOutput),
                                  mark(document.working.main().inputs, m_isInput));
        for (std::vector<NodeId>& readers : m_readers)
            std::erase_if(readers, [&](NodeId reader) { return !m_isNeeded[reader]; });
    }

    bool isNeeded(NodeId node) const { return m_isNeeded[node]; }
    bool isOutput(ValueId value) const { return m_isOutput[value]; }
    const std::vector<NodeId>& readers(ValueId value) const { return m_readers[value]; }

    bool isComputed(ValueId value) const {
        const NodeId producer = m_graph.values[value].producer;
        return producer != noId && m_isNeeded[producer] && !m_isInput[value] &&
               !m_document.constantOf({mainGraph, value});
    }

    /// Adds all that is computed from the marked nodes.
    void markLater(std::vector<bool>& marks) const {
        std::vector<NodeId> due;
        for (NodeId node = 0; node < std::ssize(marks); ++node) {
            if (marks[node])
                due.push_back(node);
        }
        for (size_t next = 0; next < due.size(); ++next) {
            for (const ValueId output : m_graph.nodes[due[next]].outputs) {
                for (const NodeId reader : output == noId ? std::span<const NodeId>() : std::span(m_readers[output])) {
                    if (!marks[reader])
                        due.push_back(reader);
                    marks[reader] = true;
                }
            }
        }
    }

    /// In the order in which they are computed.
    std::vector<ValueId> outputsWithout(const std::vector<bool>& goes) const {
        std::vector<ValueId> outputs;
        for (NodeId node = 0; node < std::ssize(goes); ++node) {
            for (const ValueId value : m_graph.nodes[node].outputs) {
                if (value != noId && !goes[node] && isComputed(value) &&
                    (m_isOutput[value] ||
                     std::ranges::any_of(m_readers[value], [&](NodeId reader) { return goes[reader]; })))
                    outputs.push_back(value);
            }
        }
        return outputs;
    }

private:
    const Document& m_document;
    const Graph& m_graph;
    std::vector<std::vector<NodeId>> m_readers;
    std::vector<bool> m_isOutput;
    std::vector<bool> m_isInput;
    std::vector<bool> m_isNeeded;
};

/// A value between a node and its quantizers has no meaning of its own, and one of unknown size is no port.
int64_t bytesAtCut(const Document& document, const ComputedPart& part, ValueId value) {
    const Graph& graph = document.source->main();
    const ValueType& type = document.typeOf({mainGraph, value});
    const auto quantizes = [&](NodeId node) { return graph.nodes[node].op == "QuantizeLinear"; };
    const bool isInUnit =
        quantizes(graph.values[value].producer) || std::ranges::any_of(part.readers(value), quantizes);
    if (!type.shape || !document.workingValues[mainGraph][value].isValid() || (isInUnit && !part.isOutput(value)))
        return uncuttable;
    Dims dims;
    for (const Dim& dim : *type.shape)
        dims.push_back(std::max<int64_t>(valueWithAllAt(dim, document.assumedSize).value_or(document.assumedSize), 0));
    return std::min(byteCount(type.element, elementCount(dims)), uncuttable / 4096);
}

/// Marks the further nodes that go. Those that stay in any case are in `stays`. False if there is no cut.
bool markLeastCut(const Document& document, const ComputedPart& part, const std::vector<bool>& stays,
                  std::vector<bool>& goes) {
    const Graph& graph = document.source->main();
    CutNetwork network;
    std::vector<int> vertices;
    vertices.reserve(goes.size());
    for (NodeId node = 0; node < std::ssize(goes); ++node) {
        const bool isDecided = stays[node] || !part.isNeeded(node);
        vertices.push_back(goes[node] ? CutNetwork::sink : isDecided ? CutNetwork::source : network.addVertex());
    }
    if (std::ranges::max(vertices) > maxUndecidedNodes)
        return false;
    for (ValueId value = 0; value < std::ssize(graph.values); ++value) {
        if (!part.isComputed(value) || goes[graph.values[value].producer])
            continue;
        const int producer = vertices[graph.values[value].producer];
        std::vector<int> readers(part.isOutput(value) ? 1 : 0, CutNetwork::sink);
        for (const NodeId reader : part.readers(value))
            readers.push_back(vertices[reader]);
        if (std::erase(readers, CutNetwork::source); readers.empty())
            continue;
        // It crosses once, however many read it. Each output counts a byte more, so that fewer are better.
        const int crossing = network.addVertex();
        network.addArc(producer, crossing, std::min(bytesAtCut(document, part, value) + 1, uncuttable));
        for (const int reader : readers) {
            network.addArc(crossing, reader, uncuttable);
            if (reader != CutNetwork::sink && producer != CutNetwork::source)
                network.addArc(reader, producer, uncuttable);
        }
    }
    const std::vector<bool> isAfter = network.verticesAfterCut();
    for (size_t node = 0; node < goes.size() && !isAfter.empty(); ++node)
        goes[node] = isAfter[vertices[node]];
    return !isAfter.empty();
}

std::vector<NodeRef> refusedNodes(const Assessment& assessment) {
    std::vector<NodeRef> refused;
    for (const Finding& finding : assessment.findings) {
        const QString& code = finding.verdict.cause().code;
        if (finding.verdict.blocks() && code != outsidePartitionCode && code != "partition-dropped")
            refused.insert(refused.end(), finding.nodes.begin(), finding.nodes.end());
    }
    return refused;
}

/// The source nodes that compute after the last weights, and are no part of the layers that have those.
std::vector<NodeRef> decodingNodes(const Document& document) {
    const Graph& graph = document.working.main();
    const auto isHeavy = [&](NodeId node) {
        return node != noId && !graph.nodes[node].origin.empty() &&
               document.costs[graph.nodes[node].origin.front()].macs.assumed > 0;
    };
    std::vector<ValueId> results;
    for (NodeId node = 0; node < std::ssize(graph.nodes); ++node) {
        if (isHeavy(node))
            std::ranges::remove_copy(graph.nodes[node].outputs, std::back_inserter(results), noId);
    }
    const std::vector<bool> isOfNetwork = nodesFeeding(graph, results);
    std::vector<NodeRef> decoding;
    for (NodeId id = 0; id < std::ssize(graph.nodes); ++id) {
        const Node& node = graph.nodes[id];
        const bool addsBias = node.is("Add") && node.input(0) != noId && isHeavy(graph.values[node.input(0)].producer);
        if (!isOfNetwork[id] && !addsBias && !isFolded(graph, node) &&
            !rewrite::isOneOf(node, rewrite::movingOperators) &&
            !rewrite::isOneOf(node, {"BatchNormalization", "Clip", "Concat", "DequantizeLinear", "Identity",
                                     "QuantizeLinear", "Relu", "Shape", "Split"}))
            decoding.insert(decoding.end(), node.origin.begin(), node.origin.end());
    }
    return decoding;
}

} // namespace

std::optional<ProposedCut> proposeCut(const Document& given, const Assessment& assessment) {
    const Document& document = given.costed();
    const std::vector<NodeRef> tail = assessment.passes() ? decodingNodes(document) : refusedNodes(assessment);
    if (tail.empty())
        return std::nullopt;
    const Graph& graph = document.source->main();
    const ComputedPart part(document);
    std::vector<bool> goes(graph.nodes.size());
    for (const NodeRef node : tail) {
        if (node.graph == mainGraph && part.isNeeded(node.node))
            goes[node.node] = true;
    }
    part.markLater(goes);

    double kept = 0;
    double all = 0;
    std::vector<ValueId> heavy;
    for (NodeId node = 0; node < std::ssize(goes); ++node) {
        const auto macs = static_cast<double>(document.costs[{mainGraph, node}].macs.assumed);
        all += macs;
        if (!goes[node] && macs > 0) {
            kept += macs;
            std::ranges::remove_copy(graph.nodes[node].outputs, std::back_inserter(heavy), noId);
        }
    }
    if (kept == 0 || kept < leastMacShare * all || std::ranges::count(goes, true) == 0 ||
        !markLeastCut(document, part, nodesFeeding(graph, heavy), goes))
        return std::nullopt;
    ProposedCut cut{part.outputsWithout(goes), kept / all};
    for (const ValueId output : cut.outputs)
        cut.bytes += bytesAtCut(document, part, output);
    for (NodeId node = 0; node < std::ssize(goes); ++node)
        cut.nodesLeft += goes[node] && part.isNeeded(node) ? 1 : 0;
    return cut.outputs.empty() ? std::nullopt : std::optional(std::move(cut));
}

std::vector<ValueId> outputsBefore(const Document& document, const std::vector<NodeRef>& nodes) {
    const ComputedPart part(document);
    std::vector<bool> goes(document.source->main().nodes.size());
    for (NodeRef node : nodes) {
        while (node.graph != mainGraph && document.source->graphs[node.graph].parent.isValid())
            node = document.source->graphs[node.graph].parent;
        if (node.graph == mainGraph && part.isNeeded(node.node))
            goes[node.node] = true;
    }
    part.markLater(goes);
    return std::ranges::count(goes, true) == 0 ? std::vector<ValueId>() : part.outputsWithout(goes);
}

} // namespace opscope
