// Emits daq layers in encodings that the stock runtime loads at one API level, or says why not. The letters in
// comments are the runtime's rules, as docs/daq-rules.md lists them.
//
// Every operand is spoken of as having four axes: one of lower rank has leading axes of size 1. The builder changes
// an operand's real rank where a layer demands it.
#pragma once

#include "formats/daq/lowering/draft.h"
#include "formats/daq/lowering/limits.h"
#include "formats/daq/lowering/move_plan.h"

#include <array>
#include <map>

namespace opscope::convert {

/// `count` positions from `start`, `step` apart.
struct Range {
    int64_t start = 0;
    int64_t count = 1;
    int64_t step = 1;

    auto operator<=>(const Range&) const = default;
};

/// Throws Refusal for a shape that is too large for daq. No sum or product of two sizes that pass can overflow.
void requireSize(const Dims& dims);

class DaqProgramBuilder {
public:
    /// A quantized builder makes a draft for quantizeDraft, so operators keep to the few layers that it allows.
    DaqProgramBuilder(int api, bool quantized) : m_api(api), m_quantized(quantized) {}

    int api() const { return m_api; }
    bool isQuantized() const { return m_quantized; }
    bool hasLayer(LayerType type) const { return m_api >= daq::minimumApi(type); }
    /// Whether slices, and so all the general moves, are to be had.
    bool canSlice() const { return hasLayer(LayerType::StridedSlice) && !m_quantized; }
    UnfinishedProgram& draft() { return m_draft; }
    MovePlanner& planner() { return m_planner; }

    /// Layers from now on belong to this node.
    void beginNode(NodeId node, Hazards hazards);
    NodeId owner() const { return m_owner; }
    const Hazards& hazards() const { return m_hazards; }
    /// States that an exact operator's result may differ in the last digit after all.
    void noteRounding() { m_hasRounded = true; }
    bool hasRounded() const { return m_hasRounded; }
    /// Whether slices should move elements even where zeros in the weights would take fewer layers.
    bool avoidsZeroWeights() const { return canSlice() && m_hazards.infinity != InfinitySource::None; }
    /// States that elements are multiplied by zeros which the model does not have.
    void noteZeroWeights();
    /// States that the present node's result is approximate, or holds only for some values.
    void approximate(const Diagnostic& limit) { m_approximation.add(limit); }
    const Diagnostic& approximation() const { return m_approximation; }
    /// The newest type among the present node's layers, if the API level lacks it. Such layers are emitted all the
    /// same, so that one pass tells which level would do.
    std::optional<LayerType> missingLayer() const { return m_missingLayer; }

    /// Throws Refusal from the moment that the graph has taken more than `mostWork`.
    void spend(int64_t work);

    Dims shape(OperandId x) const;
    int rank(OperandId x) const { return static_cast<int>(m_draft.operands[x].shape.size()); }

    /// A tensor from outside. If only its flat order is fixed, its first reader may still choose its shape.
    OperandId input(const Dims& dims, bool onlyOrderIsFixed);
    bool hasOpenShape(OperandId x) const { return freedomOf(x) == Freedom::Shape; }
    void fixShape(OperandId x);
    /// For a view that relies on where the axes are split. Axes of size 1 may still come and go in front.
    void fixSplits(OperandId x);
    void chooseShape(OperandId x, Dims dims);

    /// Equal requests share one initializer.
    OperandId constant(const Tensor& data, std::optional<QuantParams> quantization = {});
    /// The constant `strided(source, sizes, strides)` in the shape `dims`.
    OperandId constant(const Tensor& source, const Dims& sizes, const Dims& strides, Dims dims,
                       std::optional<QuantParams> quantization);
    OperandId filled(float value, const Dims& dims);
    /// Only leading axes of size 1 can be dropped.
    OperandId withRank(OperandId x, int wanted);

    OperandId unary(LayerType type, OperandId x);
    OperandId clamp(OperandId x, FuseCode code);
    /// Broadcasts both ways.
    OperandId binary(LayerType type, OperandId first, OperandId second);
    OperandId softmax(OperandId x);
    OperandId normalize(OperandId x, int64_t radius, float bias, float alpha, float beta);
    OperandId markRounding(OperandId x, QuantParams quantization);

    /// These three have a zero bias, into which fuseLayers folds a constant that is added next.
    OperandId convolve(OperandId image, OperandId weight, daq::WindowAxis y, daq::WindowAxis x);
    OperandId convolveDepthwise(OperandId image, OperandId weight, daq::WindowAxis y, daq::WindowAxis x);
    OperandId fullyConnected(OperandId x, OperandId weight);
    OperandId pool(LayerType type, OperandId image, daq::WindowAxis y, daq::WindowAxis x);

    /// Bit i of `dropped` removes axis i, whose range must hold one position.
    OperandId slice(OperandId x, std::array<Range, 4> ranges, unsigned dropped = 0);
    OperandId slice(OperandId x, int axis, Range range);
    OperandId dropAxis(OperandId x, int axis);
    OperandId concat(std::vector<OperandId> parts, int axis);
    /// `times` copies, one after another along the axis.
    OperandId repeat(OperandId x, int axis, int64_t times);
    OperandId batchToSpace(OperandId x, int64_t blockHeight, int64_t blockWidth);

private:
    /// What may still be chosen of an input.
    enum class Freedom : uint8_t { None, Rank, Shape };

    Freedom freedomOf(OperandId x) const { return x < std::ssize(m_freedoms) ? m_freedoms[x] : Freedom::None; }

    using Key = std::vector<int64_t>;

    void noteUse(LayerType type);
    OperandId addLayer(daq::Layer layer, Dims dims);
    /// For layers that only move data: the same one is never emitted twice.
    OperandId addLayerOnce(daq::Layer layer, Dims dims);
    OperandId sweep(daq::Layer layer, int64_t channels);
    /// Without its leading axes of size 1.
    int lowestRank(OperandId x) const;
    OperandId zeros(const Dims& dims);
    std::array<Range, 4> wholeRanges(OperandId x) const;

    // In builder_splits.cpp.
    OperandId constantPart(OperandId x, int axis, Range range);
    /// Whether some channels of `x` can be had by running only part of the layers that give it.
    bool canRecompute(OperandId x, int depth) const;
    OperandId recomputeChannels(OperandId x, Range range);
    OperandId channelsOf(OperandId x, Range range);
    /// A depthwise convolution, `maxInputs` channels of the image at a time.
    OperandId convolveInParts(OperandId image, OperandId weight, daq::WindowAxis y, daq::WindowAxis x,
                              int64_t maxInputs);
    OperandId withZerosAfter(OperandId x, int axis, int64_t count);
    static bool needsSlicingInParts(Range range, int64_t size);
    OperandId sliceInParts(OperandId x, int axis, Range range);

    int m_api;
    bool m_quantized;
    UnfinishedProgram m_draft;
    MovePlanner m_planner;
    int64_t m_work = 0;
    NodeId m_owner = noId;
    Hazards m_hazards;
    bool m_hasRounded = false;
    Diagnostic m_approximation;
    std::optional<LayerType> m_missingLayer;
    std::vector<Freedom> m_freedoms;
    std::vector<int> m_producers; ///< By operand: the index of the layer that gives it, or noId.
    std::map<Key, OperandId> m_layers;
    std::map<Key, OperandId> m_channelParts;
    /// The tensor is kept so that its identity, which is part of the key, is not given to another.
    std::map<Key, std::pair<OperandId, Tensor>> m_constants;
};

} // namespace opscope::convert
