#include "translate/tensorflow/images.h"

#include <algorithm>

namespace opscope::tf {
namespace {

/// Far above any real window or padding, and low enough for products of two.
constexpr int64_t largestWindow = 1 << 24;

/// The operand as it broadcasts against planar images.
ValueId planarOperand(Call& call, ValueId value) {
    if (wasPlanar(call, value) || call.rank(value) == 4)
        return toPlanar(call, value);
    Dims dims = *call.draft.graph.values[value].type.dims();
    if (elementCount(dims) == 1)
        return value;
    if (dims.size() == 1)
        return call.reshape(value, {1, dims[0], 1, 1});
    dims.insert(dims.begin(), 4 - dims.size(), 1);
    return toPlanar(call, call.reshape(value, dims));
}

} // namespace

ValueId toPlanar(Call& call, ValueId image) {
    if (wasPlanar(call, image))
        return call.draft.producer(image, "Transpose")->inputs[0];
    // Old placeholders have no shape, and ONNX wants at least the rank of an input.
    if (!call.rankIfKnown(image))
        call.draft.graph.values[image].type.shape.emplace(4);
    if (call.rank(image) != 4)
        throw Error(Text::tr("It is translated for images of 4 dimensions, but `%1` has %2."),
                    call.draft.graph.values[image].name, call.rank(image));
    if (!call.draft.planarForms.contains(image))
        call.draft.planarForms.emplace(image, call.transpose(image, {0, 3, 1, 2}));
    return call.draft.planarForms[image];
}

ValueId fromPlanar(Call& call, ValueId planar) {
    return call.transpose(planar, {planarAxes.begin(), planarAxes.end()});
}

bool wasPlanar(const Call& call, ValueId value) {
    const Node* transpose = call.draft.producer(value, "Transpose");
    return transpose && std::ranges::equal(transpose->intsOr("perm"), planarAxes);
}

ValueId elementwise(Call& call, std::string op, Values inputs, Settings settings) {
    const auto isPlanar = [&](ValueId value) { return wasPlanar(call, value); };
    const auto canFollow = [&](ValueId value) {
        return isPlanar(value) || call.rankIfKnown(value) == 4 || (call.isConstant(value) && call.rank(value) < 4);
    };
    if (std::ranges::none_of(inputs, isPlanar) || !std::ranges::all_of(inputs, canFollow))
        return call.make(std::move(op), std::move(inputs), std::move(settings));
    for (ValueId& input : inputs)
        input = planarOperand(call, input);
    return fromPlanar(call, call.make(std::move(op), std::move(inputs), std::move(settings)));
}

DataFormat::DataFormat(Call& call) : m_call(call), m_isPlanar(call.text("data_format") == "NCHW") {
    if (!m_isPlanar && call.text("data_format") != "NHWC")
        throw Error(Text::tr("Its `data_format` is `%1`; only NHWC and NCHW are translated."),
                    call.text("data_format"));
}

Dims DataFormat::reordered(const Dims& items, std::string_view name, int64_t perAxis) const {
    if (std::ssize(items) != 4 * perAxis)
        throw Error(Text::tr("Its `%1` is `%2`, but must have %3 numbers."), name, items, 4 * perAxis);
    Dims planar = items;
    if (!m_isPlanar)
        std::rotate(planar.begin() + perAxis, planar.end() - perAxis, planar.end());
    return planar;
}

Dims DataFormat::spatial(const Dims& items, std::string_view name) const {
    const Dims planar = reordered(items, name);
    if (planar[0] != 1 || planar[1] != 1 || std::ranges::min(planar) < 1 || std::ranges::max(planar) > largestWindow)
        throw Error(Text::tr("Its `%1` is `%2`, but must be 1 for batch and channels, and from 1 to %3 otherwise."),
                    name, items, largestWindow);
    return {planar[2], planar[3]};
}

Dims paddingFor(Call& call, const Window& window, const Dims& sizes) {
    const std::string padding = call.text("padding");
    Dims pads(4);
    if (padding == "SAME") {
        for (size_t axis = 0; axis < 2; ++axis) {
            const int64_t stride = window.strides[axis];
            const int64_t lastStart = (sizes[axis] - 1) / stride * stride;
            const int64_t total = std::max<int64_t>(lastStart + window.extent(axis) - sizes[axis], 0);
            pads[axis] = total / 2;
            pads[axis + 2] = total - total / 2;
        }
    } else if (padding == "EXPLICIT") {
        const Dims listed = call.integers("explicit_paddings");
        const Dims given = DataFormat(call).reordered(listed, "explicit_paddings", 2);
        if (std::count(given.begin(), given.begin() + 4, 0) != 4 || std::ranges::min(given) < 0 ||
            std::ranges::max(given) > largestWindow)
            throw Error(Text::tr("Its `explicit_paddings` is `%1`, but must be 0 for batch and channels, and from 0 "
                                 "to %2 otherwise."),
                        listed, largestWindow);
        pads = {given[4], given[6], given[5], given[7]};
    } else if (padding != "VALID") {
        throw Error(Text::tr("Its `padding` is `%1`, which is none of SAME, VALID and EXPLICIT."), padding);
    }
    return pads;
}

Settings windowSettings(Call& call, const Window& window, ValueId planar) {
    Settings settings = {{"kernel_shape", window.kernel}, {"strides", window.strides}};
    const bool isDilated = window.dilations != Dims{1, 1};
    if (isDilated)
        settings.push_back({"dilations", window.dilations});

    Dims sizes = {1, 1};
    for (size_t axis = 0; axis < 2; ++axis) {
        if (call.text("padding") != "SAME" || window.strides[axis] == 1 || window.extent(axis) == 1)
            continue; // Any size gives the same padding.
        // ONNX Runtime has no `auto_pad` for dilations, and lets it go negative for a window below its stride.
        const bool padsByItself =
            !isDilated && window.kernel[0] >= window.strides[0] && window.kernel[1] >= window.strides[1];
        if (padsByItself && !call.sizeIfKnown(planar, 2 + axis)) {
            settings.push_back({"auto_pad", "SAME_UPPER"});
            return settings;
        }
        sizes[axis] = call.size(planar, 2 + axis);
    }
    settings.push_back({"pads", paddingFor(call, window, sizes)});
    return settings;
}

} // namespace opscope::tf
