// The values whose channels `quantize` has multiplied by factors. Their names say so in every format.
#pragma once

#include "run/compare/probe.h"
#include "run/compare/regions.h"

namespace opscope::compare {

constexpr std::string_view equalizedMark = "/equalized";

/// The name in the float model, for a value that `quantize` has equalized or rounded.
std::string_view nameBeforeQuantizing(std::string_view name);

/// Gives each such pair its gains, or drops it if its channels are too short to show them. They are fitted to what its
/// nodes make of A's values, one pair after the other, so that no error further up is in them. Returns whether there
/// was such a pair. Throws as Runner does.
bool fitEqualizedPairs(const Sides& sides, const Stores& stores, const std::vector<Region>& regions, Pairing& pairing,
                       Probe& probe);

} // namespace opscope::compare
