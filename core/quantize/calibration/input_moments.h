// What is kept of a layer's inputs. A *patch* is the elements that one position of the result is computed from, and has
// one for each column of each group. Only some patches of each sample are taken.
#pragma once

#include "quantize/calibration/block_algebra.h"
#include "quantize/calibration/layer_shape.h"

#include <random>

namespace opscope::quantize {

class InputMoments {
public:
    /// Products are kept only within a block of columns, so time and memory are linear in the width of a layer.
    struct Block {
        int64_t first = 0; ///< Among the columns of all groups.
        int64_t size = 0;
        std::vector<float> products; ///< See addRowProducts.
    };

    /// The numbers of samples to come decide how many patches each gives.
    InputMoments(const Graph& graph, const Layer& layer, size_t samples, size_t heldOutSamples);

    void add(std::span<const float> input, const Dims& dims);
    /// Keeps a few patches as they are, to try the result on.
    void holdOut(std::span<const float> input, const Dims& dims);
    /// After the last sample.
    void finish();

    const LayerShape& shape() const { return m_shape; }
    /// Of the patches that were added.
    double count() const { return m_count; }
    const std::vector<Block>& blocks() const { return m_blocks; }
    // These three go by column.
    const std::vector<float>& means() const { return m_means; }
    const std::vector<float>& variances() const { return m_variances; }
    /// Of the elements as they went into the products.
    const std::vector<float>& shiftedMeans() const { return m_shiftedMeans; }
    /// A row for each column, and a column for each patch.
    ConstMatrix heldOut() const;

private:
    /// Stored as heldOut gives them.
    struct Patches {
        int64_t capacity = 0;
        int64_t count = 0;
        std::vector<float> elements;
    };
    /// Where the elements of some patches lie in the input.
    struct Places {
        int64_t channelStride = 1;
        std::vector<int64_t> offsets; ///< By patch and tap, for the first channel; -1 in the padding.
    };

    Places choosePatches(const Dims& dims, int64_t wanted);
    /// Returns how many patches from `first` on there was room for.
    int64_t gather(std::span<const float> input, const Places& places, int64_t first, Patches& into) const;
    void flush();

    Node m_node;
    Dims m_weightDims;
    LayerShape m_shape;
    int64_t m_patchesPerSample;
    int64_t m_heldOutPerSample;
    std::minstd_rand m_random;
    Patches m_pending;
    Patches m_heldOut;
    double m_count = 0;
    std::vector<Block> m_blocks;
    /// Taken from the elements, so that a large mean does not drown their variance in float's rounding.
    std::vector<float> m_shifts;
    std::vector<double> m_sums;
    std::vector<float> m_means;
    std::vector<float> m_variances;
    std::vector<float> m_shiftedMeans;
};

} // namespace opscope::quantize
