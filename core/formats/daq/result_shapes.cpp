#include "formats/daq/rules.h"

#include <algorithm>

namespace opscope::daq {
namespace {

/// Works out the result of one layer. Each function returns an empty shape where there is no result.
class ShapeFinder {
public:
    ShapeFinder(const Program& program, const Layer& layer, ViolationLog& log)
        : m_program(program), m_layer(layer), m_log(log) {}

    Dims find() const {
        using enum LayerType;
        switch (m_layer.type) {
        case Conv2d:
        case DepthwiseConv2d:
            return convolution();
        case AveragePool2d:
        case MaxPool2d:
            return hasRank(0, 4, 4) ? windows(m_layer.y.kernel, m_layer.x.kernel, shape(0)[3]) : Dims();
        case FullyConnected:
            return fullyConnected();
        case Add:
        case Sub:
        case Mul:
            return hasRank(0, 1, 4) && hasRank(1, 1, 4) ? broadcast() : Dims();
        case Minimum:
        case Maximum:
        case Pow:
        case Prelu:
            return broadcast();
        case Concatenation:
            return concatenation();
        case BatchToSpace:
            return batchToSpace();
        case SpaceToBatch:
            return broken("L11", Text::tr("The runtime passes the pads of this layer in a shape that NNAPI refuses."));
        case StridedSlice:
            return stridedSlice();
        case Neg:
        case Log:
        case Abs:
        case Exp:
            return shape(0);
        default:
            return hasRank(0, 1, 4) ? shape(0) : Dims();
        }
    }

private:
    const Operand& operand(size_t input) const { return m_program.operands[m_layer.inputs[input]]; }
    const Dims& shape(size_t input) const { return operand(input).shape; }

    template <typename... Values>
    Dims broken(std::string_view rule, const QString& pattern, const Values&... values) const {
        m_log.add(rule, pattern, values...);
        return {};
    }

    bool hasRank(size_t input, size_t least, size_t most) const {
        const size_t rank = shape(input).size();
        if (rank >= least && rank <= most)
            return true;
        m_log.add("L2",
                  least == most ? Text::tr("`%1` has rank %2, and the layer needs rank %3.")
                                : Text::tr("`%1` has rank %2, and the layer needs a rank from %3 to %4."),
                  operand(input).name, rank, least, most);
        return false;
    }

    /// 0 if the window does not fit.
    int64_t windowCount(int64_t size, int64_t kernel, const WindowAxis& axis) const {
        if (axis.dilation < 1) {
            m_log.add("L5", Text::tr("A dilation is %1; one that is left out reads as 0."), axis.dilation);
            return 0;
        }
        const int64_t extent = (kernel - 1) * axis.dilation + 1;
        const int64_t padded = size + axis.padBefore + axis.padAfter;
        if (kernel < 1 || axis.stride < 1)
            m_log.add("L4", Text::tr("The kernel size %1 and the stride %2 must be at least 1."), kernel, axis.stride);
        else if (std::min(axis.padBefore, axis.padAfter) < 0 || std::max(axis.padBefore, axis.padAfter) >= extent)
            m_log.add("L4", Text::tr("The pads %1 must be at least 0 and smaller than the kernel's extent %2."),
                      Dims{axis.padBefore, axis.padAfter}, extent);
        else if (extent > padded)
            m_log.add("L4", Text::tr("The kernel's extent %1 exceeds the padded input size %2."), extent, padded);
        else
            return (padded - extent) / axis.stride + 1;
        return 0;
    }

    Dims windows(int64_t kernelHeight, int64_t kernelWidth, int64_t channels) const {
        const int64_t height = windowCount(shape(0)[1], kernelHeight, m_layer.y);
        const int64_t width = height > 0 ? windowCount(shape(0)[2], kernelWidth, m_layer.x) : 0;
        return width > 0 ? Dims{shape(0)[0], height, width, channels} : Dims();
    }

    bool biasFits(int64_t channels) const {
        // The runtime's own bias has the length of the weight's first axis.
        const bool given = m_layer.inputs.size() > 2;
        const Dims bias = given ? shape(2) : Dims{shape(1)[0]};
        if (bias == Dims{channels})
            return true;
        m_log.add("L6",
                  given ? Text::tr("The bias has the shape %1 instead of [%2].")
                        : Text::tr("There is no bias, and the one that the runtime makes has the shape %1 instead of "
                                   "[%2]."),
                  bias, channels);
        return false;
    }

    Dims convolution() const {
        if (!hasRank(0, 4, 4) || !hasRank(1, 4, 4))
            return {};
        if (m_layer.nchw)
            return broken("L5", Text::tr("`nchw` is set, but the runtime's images are NHWC."));
        const Dims& weight = shape(1);
        const bool depthwise = m_layer.type == LayerType::DepthwiseConv2d;
        const int64_t channels = depthwise ? shape(0)[3] * m_layer.depthMultiplier : weight[0];
        if (depthwise ? weight[0] != 1 || weight[3] != channels : weight[3] != shape(0)[3])
            return broken("L6", Text::tr("The weight %1 does not fit the input %2."), weight, shape(0));
        return biasFits(channels) ? windows(weight[1], weight[2], channels) : Dims();
    }

    Dims fullyConnected() const {
        if (!hasRank(0, 2, 4) || !hasRank(1, 2, 2))
            return {};
        const Dims& weight = shape(1);
        if (elementCount(shape(0)) != shape(0)[0] * weight[1])
            return broken("L7", Text::tr("Each batch item of the input %1 must hold one row of the weight %2."),
                          shape(0), weight);
        return biasFits(weight[0]) ? Dims{shape(0)[0], weight[0]} : Dims();
    }

    Dims broadcast() const {
        const auto result = broadcastDims(shape(0), shape(1));
        if (!result)
            return broken("L3", Text::tr("The shapes %1 and %2 do not broadcast."), shape(0), shape(1));
        const bool alwaysFirst = m_layer.type == LayerType::Pow || m_layer.type == LayerType::Prelu;
        const Dims& declared = shape(alwaysFirst || shape(0).size() >= shape(1).size() ? 0 : 1);
        if (declared != *result)
            m_log.add("L3", Text::tr("The runtime declares the shape %1 for a result of shape %2."), declared, *result);
        return *result;
    }

    Dims concatenation() const {
        if (m_layer.inputs.empty())
            return broken("L8", Text::tr("There is nothing to concatenate."));
        if (!hasRank(0, 1, 4))
            return {};
        const int64_t axis = m_layer.axis;
        Dims result = shape(0);
        if (axis < 0 || axis >= std::ssize(result))
            return broken("L8", Text::tr("The axis %1 is not an axis of the shape %2."), axis, result);
        for (size_t input = 1; input < m_layer.inputs.size(); ++input) {
            Dims other = shape(input);
            if (other.size() == result.size())
                other[axis] = result[axis];
            if (other != result)
                return broken("L8", Text::tr("The shapes %1 and %2 differ off the axis %3."), shape(0), shape(input),
                              axis);
            result[axis] += shape(input)[axis];
        }
        return result;
    }

    Dims batchToSpace() const {
        if (!hasRank(0, 4, 4))
            return {};
        const Dims& block = m_layer.blockSizes;
        const Dims& input = shape(0);
        if (block.size() != 2 || std::ranges::min(block) < 1 || input[0] % elementCount(block) != 0)
            return broken("L10",
                          Text::tr("The block %1 must be two positive sizes whose product divides the batch %2."),
                          block, input[0]);
        return {input[0] / elementCount(block), input[1] * block[0], input[2] * block[1], input[3]};
    }

    Dims stridedSlice() const {
        if (!hasRank(0, 1, 4))
            return {};
        const size_t rank = shape(0).size();
        if (m_layer.starts.size() != rank || m_layer.ends.size() != rank || m_layer.strides.size() != rank ||
            std::ranges::count(m_layer.strides, 0) > 0)
            return broken("L9", Text::tr("Each of the %1 axes needs a start, an end and a stride other than 0."), rank);
        Dims result;
        Dims declared;
        for (size_t axis = 0; axis < rank; ++axis) {
            const int64_t size = shape(0)[axis];
            const SliceRange range = sliceRange(m_layer, axis, size);
            if (range.count == 0)
                return broken("L9", Text::tr("Nothing is selected on the axis %1."), axis);
            if (hasBit(m_layer.shrinkMask, axis)) {
                if (range.count != 1 || range.step < 0)
                    return broken("L9", Text::tr("The shrunk axis %1 must select one element, going forward."), axis);
                continue;
            }
            const int64_t start = hasBit(m_layer.beginMask, axis) ? 0 : m_layer.starts[axis];
            const int64_t end = hasBit(m_layer.endMask, axis) ? size : m_layer.ends[axis];
            declared.push_back((end - start) / range.step);
            result.push_back(range.count);
        }
        if (result.empty())
            return broken("L9", Text::tr("Every axis is shrunk, but one must remain."));
        if (declared != result)
            m_log.add("L9", Text::tr("The runtime declares the shape %1 for a result of shape %2."), declared, result);
        return result;
    }

    const Program& m_program;
    const Layer& m_layer;
    ViolationLog& m_log;
};

} // namespace

SliceRange sliceRange(const Layer& layer, size_t axis, int64_t size) {
    const int64_t step = layer.strides[axis];
    // Going backwards, both bounds lie one lower: from the last element to just before the first.
    const int64_t low = step > 0 ? 0 : -1;
    const int64_t high = low + size;
    const auto wrapped = [&](int64_t bound) { return std::clamp(bound < 0 ? bound + size : bound, low, high); };
    const int64_t start = hasBit(layer.beginMask, axis) ? (step > 0 ? low : high) : wrapped(layer.starts[axis]);
    const int64_t end = hasBit(layer.endMask, axis) ? (step > 0 ? high : low) : wrapped(layer.ends[axis]);
    const int64_t distance = step > 0 ? end - start : start - end;
    return {start, distance > 0 ? (distance - 1) / std::abs(step) + 1 : 0, step};
}

Dims resultShape(const Program& program, const Layer& layer, ViolationLog& log) {
    // An operand that is unknown or breaks rule T4 has been reported, and its sizes could overflow.
    const bool usable = std::ranges::all_of(layer.inputs, [&](OperandId input) {
        const Dims& shape = program.operands[input].shape;
        return !shape.empty() && fitsRuntime(shape);
    });
    return usable ? ShapeFinder(program, layer, log).find() : Dims();
}

} // namespace opscope::daq
