#include "formats/tflite/lowering/frame.h"

#include "ops/node_view.h"

#include <algorithm>

namespace opscope::tflite::lowering {

Frame::Frame(const View& view, const Dims& roles) : m_builder(view.builder), m_dims(view.dims) {
    const View source = untangled(view);
    if (!fitTensor(source, roles))
        fitRoles(source, roles);
}

Frame Frame::along(const View& view, int64_t axis, Role role) {
    Dims roles(view.dims.size(), Untouched);
    roles[axis] = role;
    return {view, roles};
}

/// Takes the shape that the tensor has, if the roles allow.
bool Frame::fitTensor(const View& view, const Dims& roles) {
    const Dims shape = m_builder->dims(view.tensor);
    const Dims strides = stridesOf(shape);
    m_rank = std::ssize(shape);
    if (m_rank > maxPortableRank)
        return false;
    const std::vector<Run> runs = runsOf(view).value();
    for (const Run& run : runs) {
        for (int64_t home = 0; home < m_rank; ++home) {
            const int64_t low = std::max(run.stride, strides[home]);
            const int64_t high = std::min(run.stride * run.size, strides[home] * shape[home]);
            if (high <= low)
                continue;
            if (high % low != 0 || low % run.stride != 0 || low % strides[home] != 0)
                return false;
            m_parts.push_back({high / low, run.axis, low, std::ssize(m_parts), home});
        }
    }
    const bool hasSameUnits = std::ranges::count(shape, 1) == std::ranges::count(m_dims, 1);
    auto unit = shape.begin();
    for (int64_t axis = 0; axis < view.rank(); ++axis) {
        if (m_dims[axis] != 1 || (!hasSameUnits && roles[axis] == Untouched))
            continue;
        if (!hasSameUnits)
            return false;
        unit = std::find(unit, shape.end(), 1);
        m_parts.push_back({.axis = axis, .home = unit++ - shape.begin()});
    }
    std::ranges::sort(m_parts, {}, [](const Part& part) { return std::pair(part.home, -part.stride); });
    return keepsRoles(roles);
}

bool Frame::keepsRoles(const Dims& roles) const {
    return std::ranges::all_of(m_parts, [&](const Part& part) {
        const int64_t role = roles[part.axis];
        const auto clashes = [&](const Part& other) {
            return role < 0 ? &other != &part && (other.home == part.home || other.axis == part.axis)
                            : other.home == part.home && roles[other.axis] != role;
        };
        return std::ranges::none_of(m_parts, clashes) && (role != Last || part.home == m_rank - 1);
    });
}

/// Keeps the order in memory, but for the parts of a whole axis and for one that must be last.
void Frame::fitRoles(const View& view, const Dims& roles) {
    m_parts.clear();
    const std::vector<Run> runs = runsOf(view).value();
    for (const Run& run : runs) {
        if (roles[run.axis] < 0 && !m_parts.empty() && m_parts.back().axis == run.axis) {
            m_parts.back().size *= run.size;
            m_parts.back().stride = std::min(m_parts.back().stride, run.stride);
        } else {
            m_parts.push_back({run.size, run.axis, run.stride, std::ssize(m_parts)});
        }
    }
    std::ranges::sort(m_parts, std::greater(), &Part::stride);
    auto next = m_parts.begin();
    for (const int64_t axis : memoryOrder(view)) {
        if (m_dims[axis] == 1)
            next = m_parts.insert(next, {.axis = axis}) + 1;
        else
            next = std::ranges::find(m_parts.rbegin(), m_parts.rend(), axis, &Part::axis).base();
    }
    std::ranges::stable_partition(m_parts, [&](const Part& part) { return roles[part.axis] != Last; });
    shareAxes(roles);
}

/// An axis of the tensor for each of ONNX's, and then fewer until there are four.
void Frame::shareAxes(const Dims& roles) {
    const auto isSameAxis = [](const Part& a, const Part& b) { return a.axis == b.axis; };
    m_rank = std::ssize(m_parts);
    for (size_t index = 1; index < m_parts.size(); ++index)
        m_rank -= isSameAxis(m_parts[index - 1], m_parts[index]);
    // A first axis of 1 stays if others can merge instead: the GPU takes that axis for a batch.
    const auto mayMerge = [&](const Part& a, const Part& b) {
        return (a.size > 1 || roles[a.axis] != Untouched) && a.axis != b.axis && roles[a.axis] >= 0 &&
               roles[a.axis] == roles[b.axis];
    };
    for (size_t index = m_parts.size(); index-- > 0 && m_rank > maxPortableRank;) {
        const bool stays = index == 0 && m_rank == maxPortableRank + 1 &&
                           std::ranges::adjacent_find(m_parts, mayMerge) != m_parts.end();
        if (m_parts[index].size == 1 && roles[m_parts[index].axis] == Untouched && !stays) {
            m_parts.erase(m_parts.begin() + static_cast<int64_t>(index));
            --m_rank;
        }
    }
    int64_t excess = m_rank - maxPortableRank;
    m_rank = 0;
    for (size_t index = 0; index < m_parts.size(); ++index) {
        Part& part = m_parts[index];
        const bool shares =
            index > 0 && (isSameAxis(m_parts[index - 1], part) || (mayMerge(m_parts[index - 1], part) && excess-- > 0));
        part.home = shares ? m_rank - 1 : m_rank++;
    }
}

Dims Frame::axesOf(int64_t axis) const {
    Dims homes;
    for (const Part& part : m_parts) {
        if (part.axis == axis && (homes.empty() || homes.back() != part.home))
            homes.push_back(part.home);
    }
    return homes;
}

int64_t Frame::sizeOf(const Part& part, const Dims& dims) const {
    return dims[part.axis] == m_dims[part.axis] ? part.size : dims[part.axis];
}

Dims Frame::shapeFor(const Dims& dims) const {
    Dims shape(m_rank, 1);
    for (const Part& part : m_parts)
        shape[part.home] *= sizeOf(part, dims);
    return shape;
}

/// The parts as ONNX orders them, by their index in the tensor's order.
Dims Frame::onnxOrder() const {
    Dims order = axesFrom(0, std::ssize(m_parts));
    std::ranges::sort(order, {},
                      [this](int64_t index) { return std::pair(m_parts[index].axis, m_parts[index].place); });
    return order;
}

Dims Frame::partSizes(const Dims& dims) const {
    Dims sizes;
    for (const Part& part : m_parts)
        sizes.push_back(sizeOf(part, dims));
    return sizes;
}

ValueId Frame::store(const View& view) const {
    const Dims order = onnxOrder();
    const View parts = reshaped(view, permuted(partSizes(view.dims), order));
    return plain(reshaped(transposed(parts, inverseOf(order)), shapeFor(view.dims)));
}

View Frame::view(ValueId tensor, const Dims& dims) const {
    return {m_builder, tensor, dims, Layout::of(partSizes(dims), onnxOrder())};
}

Layout shuffleOf(const View& view, int64_t axis) {
    Dims sizes;
    Dims strides;
    for (const Run& run : runsOf(view).value_or(std::vector<Run>())) {
        if (run.axis == axis) {
            sizes.push_back(run.size);
            strides.push_back(run.stride);
        }
    }
    Dims order = axesFrom(0, std::ssize(sizes));
    std::ranges::sort(order, std::greater(), [&](int64_t index) { return strides[index]; });
    return Layout::of(sizes, order);
}

View shuffled(const View& view, int64_t axis, const Layout& shuffle) {
    if (shuffle.isPlain())
        return view;
    Dims sizes = view.dims;
    sizes.insert(sizes.erase(sizes.begin() + axis), shuffle.sizes.begin(), shuffle.sizes.end());
    Dims order = axesFrom(0, std::ssize(sizes));
    std::ranges::transform(shuffle.order, order.begin() + axis, [axis](int64_t part) { return axis + part; });
    return reshaped(transposed(reshaped(view, sizes), order), view.dims);
}

} // namespace opscope::tflite::lowering
