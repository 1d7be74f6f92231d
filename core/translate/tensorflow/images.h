// TensorFlow's images are NHWC and those of ONNX's operators are NCHW, here called planar. Volumes, NDHWC and
// NCDHW, are images of rank 5.
//
// Each operator transposes its result back to NHWC, and the next one looks through that transpose. Operators that work
// in either layout follow suit, so transposes remain only where a network starts, ends or flattens its images.
#pragma once

#include "translate/tensorflow/call.h"

#include <array>

namespace opscope::tf {

/// Where each axis of an NHWC image is in the planar one.
inline constexpr std::array<int64_t, 4> planarAxes = {0, 2, 3, 1};

ValueId toPlanar(Call& call, ValueId image, int64_t rank = 4);
ValueId fromPlanar(Call& call, ValueId planar, int64_t rank = 4);
/// Whether the value is the transpose of a planar one of that rank.
bool wasPlanar(const Call& call, ValueId value, int64_t rank = 4);

/// Adds an operator that broadcasts its inputs and treats all axes alike.
ValueId elementwise(Call& call, std::string op, Values inputs, Settings settings = {});

/// A node's `data_format`.
class DataFormat {
public:
    explicit DataFormat(Call& call);

    bool isPlanar() const { return m_isPlanar; }
    int64_t rank() const { return m_rank; }
    ValueId enter(ValueId image) const { return m_isPlanar ? image : toPlanar(m_call, image, m_rank); }
    ValueId leave(ValueId planar) const { return m_isPlanar ? planar : fromPlanar(m_call, planar, m_rank); }
    /// One item for each axis of the node's images, or `perAxis` items, put in planar order.
    Dims reordered(const Dims& items, std::string_view name, int64_t perAxis = 1) const;
    /// The depth, if any, height and width of strides, dilations or a window, which must be 1 for batch and channels.
    Dims spatial(const Dims& items, std::string_view name) const;

private:
    Call& m_call;
    bool m_isPlanar = false;
    int64_t m_rank = 4;
};

/// Each has one number for each spatial axis.
struct Window {
    Dims kernel;
    Dims strides;
    Dims dilations = Dims(kernel.size(), 1);

    int64_t extent(size_t axis) const { return (kernel[axis] - 1) * dilations[axis] + 1; }
};

/// The node's `padding` for an image of that size, as ONNX orders it: before each axis, then after each.
Dims paddingFor(Call& call, const Window& window, const Dims& sizes);
/// ONNX's attributes for the window and the node's `padding` over a planar image, whose size need not be known.
Settings windowSettings(Call& call, const Window& window, ValueId planar);

} // namespace opscope::tf
