// The shape in which an operator works on a view: as near to how its elements lie as the operator allows, and of at
// most four axes wherever that can be.
#pragma once

#include "formats/tflite/lowering/view.h"

namespace opscope::tflite::lowering {

/// What an operator needs of one of ONNX's axes. Parts of axes may share an axis of the tensor if they have the same
/// role and that is not negative. Any positive number is a role, for axes that are treated alike.
enum Role : int64_t {
    Untouched = 0,
    Whole = -1, ///< It is one axis of the tensor.
    Last = -2,  ///< It is the last one.
};

/// For an operator along one axis of `x`, such as CUMSUM:
///
///     const Frame frame = Frame::along(x, axis);
///     const ValueId y = builder.add("CUMSUM", {frame.store(x), builder.integer(frame.axisOf(axis))}, ...);
///     return frame.view(y, x.dims);
///
/// It serves any sizes that differ from those of its view only on a whole axis, by being 1, or where those are 1 and
/// the role is not Untouched.
class Frame {
public:
    /// A role for each axis.
    Frame(const View& view, const Dims& roles);
    static Frame along(const View& view, int64_t axis, Role role = Whole);

    int64_t rank() const { return m_rank; }
    /// The axes of the tensor that hold this one of ONNX's, in rising order.
    Dims axesOf(int64_t axis) const;
    int64_t axisOf(int64_t wholeAxis) const { return axesOf(wholeAxis).front(); }
    /// The sizes of the tensor that holds a value with these.
    Dims shapeFor(const Dims& dims) const;

    ValueId store(const View& view) const;
    /// The value of these sizes that the tensor holds.
    View view(ValueId tensor, const Dims& dims) const;

private:
    /// A part of one of ONNX's axes.
    struct Part {
        int64_t size = 1;
        int64_t axis = 0;
        int64_t stride = 0; ///< In the view's tensor.
        int64_t place = 0;  ///< Parts in ONNX's order have rising ones.
        int64_t home = 0;   ///< The axis of the tensor.
    };

    bool fitTensor(const View& view, const Dims& roles);
    void fitRoles(const View& view, const Dims& roles);
    bool keepsRoles(const Dims& roles) const;
    void shareAxes(const Dims& roles);
    int64_t sizeOf(const Part& part, const Dims& dims) const;
    Dims partSizes(const Dims& dims) const;
    Dims onnxOrder() const;

    Builder* m_builder;
    Dims m_dims;
    std::vector<Part> m_parts; ///< In the tensor's order.
    int64_t m_rank = 0;
};

/// How the positions along an axis are mixed up in memory: as `sizes`, they lie transposed by `order`.
Layout shuffleOf(const View& view, int64_t axis);
/// With the positions of an axis in the order of the shuffle. Done to a product's data and to its weights, it leaves
/// the product as it is, and the data need not move.
View shuffled(const View& view, int64_t axis, const Layout& shuffle);

} // namespace opscope::tflite::lowering
