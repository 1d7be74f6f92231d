// TensorFlow's images are NHWC and those of ONNX's operators are NCHW, here called planar. Volumes, NDHWC and
// NCDHW, are images of rank 5.
//
// Each operator transposes its result back to NHWC, and the next one looks through that transpose. Operators that work
// in either layout follow suit, so transposes remain only where a network starts, ends or flattens its images.
#pragma once

#include "formats/tensorflow/translation/translation_context.h"

#include <array>

namespace opscope::tf {

/// Where each axis of an NHWC image is in the planar one.
inline constexpr std::array<int64_t, 4> nchwAxes = {0, 2, 3, 1};

ValueId toNchw(TranslationContext& call, ValueId image, int64_t rank = 4);
ValueId fromNchw(TranslationContext& call, ValueId nchw, int64_t rank = 4);
/// Whether the value is the transpose of a planar one of that rank.
bool wasNchw(const TranslationContext& call, ValueId value, int64_t rank = 4);

/// Adds an operator that broadcasts its inputs and treats all axes alike.
ValueId elementwise(TranslationContext& call, std::string op, Values inputs, Settings settings = {});

/// A node's `data_format`.
class DataFormat {
public:
    explicit DataFormat(TranslationContext& call);

    bool isNchw() const { return m_isNchw; }
    int64_t rank() const { return m_rank; }
    ValueId enter(ValueId image) const { return m_isNchw ? image : toNchw(m_call, image, m_rank); }
    ValueId leave(ValueId nchw) const { return m_isNchw ? nchw : fromNchw(m_call, nchw, m_rank); }
    /// One item for each axis of the node's images, or `perAxis` items, put in planar order.
    Dims reordered(const Dims& items, std::string_view name, int64_t perAxis = 1) const;

private:
    TranslationContext& m_call;
    bool m_isNchw = false;
    int64_t m_rank = 4;
};

} // namespace opscope::tf
