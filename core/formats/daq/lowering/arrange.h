// Materialising a view: emitting the layers that bring a value into the stored order that a reader needs.
#pragma once

#include "formats/daq/lowering/view.h"

namespace opscope::convert {

/// Where the value's axes lie now. Rearranges it first if they lie nowhere in particular, and stores a constant.
Layout layoutOf(View& view);

/// Brings the value into whichever of the layouts is cheapest to reach, and returns that one.
Layout arrange(View& view, const std::vector<Layout>& choices);
/// The operand that holds the value in this layout.
OperandId store(View view, const Layout& layout);
/// An operand of any shape that holds the value in its own flat order.
OperandId storeFlat(View view);

/// Gives one axis a stored axis to itself, in order.
Layout isolate(View& view, int64_t axis);
/// Gives one axis stored axis 3 to itself, its pieces in any order.
Layout moveToChannels(View& view, int64_t axis);
/// Brings an NCHW value into NHWC. The channels' pieces keep their order if they are on axis 3 already.
Layout moveToImage(View& view);

} // namespace opscope::convert
