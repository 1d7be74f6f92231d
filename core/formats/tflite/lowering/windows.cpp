#include "formats/tflite/lowering/windows.h"

#include "formats/tflite/lowering/movement.h"

#include <algorithm>

namespace opscope::tflite::lowering {

WindowGeometry windowOf(const Context& call) {
    const View x = call.input(0);
    WindowGeometry window = readWindow(call);
    if (std::ssize(window.axes) + 2 != x.rank() || window.axes.empty() || x.count() == 0)
        refuseSetting("kernel_shape", toText(window.each(&SweptAxis::kernel)),
                      fill(Text::tr("that does not fit an input of shape %1."), x.dims));
    if (!std::ranges::all_of(window.axes, &SweptAxis::isStatic))
        call.builder.fixed(call.builder.program().openSize);
    if (!std::ranges::all_of(window.axes, &SweptAxis::isStatic) ||
        (window.cropsToSame() && !call.node.is("ConvTranspose")))
        refuseSetting("auto_pad", toText(call.node.stringOr("auto_pad", "")),
                      Text::tr("with these strides, runtimes disagree on where the windows lie."));
    return window;
}

View asImage(const View& view) {
    return view.rank() == 3 ? reshaped(view, {view.dims[0], view.dims[1], 1, view.dims[2]}) : view;
}

Sweep asImage(Sweep sweep) {
    if (sweep.size() == 1)
        sweep.insert(sweep.begin(), SweptAxis());
    return sweep;
}

std::optional<std::string> paddingOf(const Sweep& sweep) {
    const auto isValid = [](const SweptAxis& axis) {
        return axis.padBefore == 0 && axis.overhang() <= 0 && axis.overhang() > -axis.stride;
    };
    const auto isSame = [](const SweptAxis& axis) {
        return axis.count == (axis.size + axis.stride - 1) / axis.stride &&
               axis.padBefore == std::max<int64_t>(axis.padBefore + axis.overhang(), 0) / 2;
    };
    if (std::ranges::all_of(sweep, isValid))
        return "VALID";
    return std::ranges::all_of(sweep, isSame) ? std::optional("SAME") : std::nullopt;
}

View framed(const View& x, const Sweep& sweep, double filler) {
    Dims before(2);
    Dims after(2);
    for (const SweptAxis& axis : sweep) {
        before.push_back(std::max<int64_t>(axis.padBefore, 0));
        after.push_back(std::max<int64_t>(axis.overhang(), 0));
    }
    View result = padded(x, before, after, scalarLike(x, filler));
    for (int64_t index = 0; index < std::ssize(sweep); ++index) {
        const SweptAxis& axis = sweep[index];
        if (axis.padBefore < 0 || axis.overhang() <= -axis.stride)
            result = sliced(result, index + 2, before[index + 2] - axis.padBefore,
                            (axis.count - 1) * axis.stride + axis.extent());
    }
    return result;
}

Attributes sweepOptions(const Sweep& sweep, std::string padding) {
    Attributes options = {{"padding", std::move(padding)},
                          {"stride_w", sweep.back().stride},
                          {"stride_h", sweep[sweep.size() - 2].stride}};
    if (sweep.size() == 3)
        options.push_back({"stride_d", sweep[0].stride});
    return options;
}

TensorType sweptType(const View& x, const Sweep& sweep, int64_t channels) {
    Dims dims = {x.dims[0]};
    for (const SweptAxis& axis : sweep)
        dims.push_back(axis.count);
    dims.push_back(channels);
    return {ElementType::Float32, std::move(dims)};
}

} // namespace opscope::tflite::lowering
