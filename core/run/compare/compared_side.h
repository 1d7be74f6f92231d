// One of two compared models: which of its values can be seen, and in what units.
#pragma once

#include "ir/quant_params.h"
#include "run/compare/model_comparison.h"

namespace opscope::compare {

/// Places in a Both.
constexpr size_t sideA = 0;
constexpr size_t sideB = 1;

/// All ids are of the working main graph.
class ComparedSide {
public:
    ComparedSide(const Document& opened, const CompareOptions& options);

    const Document& document;
    const Graph& graph;
    const std::vector<std::vector<NodeId>> readers;
    const std::unique_ptr<Runnable> runnable;

    /// Null for an input or a weight.
    const Node* producerOf(ValueId id) const;
    /// Null unless one node alone reads the value's elements, and it is no output.
    const Node* soleReaderOf(ValueId id) const;
    bool isOutput(ValueId id) const { return m_isOutput[id]; }

    /// For integers that stand for real numbers, with one scale for all.
    const std::optional<QuantParams>& gridOf(ValueId id) const { return m_grids[id]; }
    /// Has an input count as the plain integers that it holds.
    void forgetGrid(ValueId id) { m_grids[id].reset(); }
    /// Whether the node dequantizes by its input's own grid, so that in real units it gives what it reads.
    bool isAlias(const Node& node) const;
    /// The value itself, or what the alias that gives it reads if that can be seen.
    ValueId carrierOf(ValueId id) const;
    /// Whether a run can show it.
    bool isTapped(ValueId id) const;

    /// The value under which users know it: for steps that are only dequantized, the result of that.
    ValueId shownAs(ValueId id) const;
    /// The value of the source that it holds, perhaps in another layout. Invalid if there is none.
    ValueRef sourceValueOf(ValueId id) const { return m_sources[id]; }
    const std::string& nameOf(ValueId id) const;
    /// The node of the source's main graph that it belongs to. Invalid for noId.
    NodeRef sourceOf(NodeId id) const;

    bool usesHalfFloats() const { return m_usesHalfFloats; }
    /// Whether it rounds values or weights to quantization steps or 16-bit floats.
    bool isCoarse() const { return m_isCoarse; }

private:
    void findSources();
    void findGrids();
    bool canBeSeen(ValueId id) const;

    std::vector<bool> m_isOutput;
    std::vector<ValueRef> m_sources;
    std::vector<std::optional<QuantParams>> m_grids;
    bool m_usesHalfFloats = false;
    bool m_isCoarse = false;
};

using Sides = Both<ComparedSide>;

} // namespace opscope::compare
