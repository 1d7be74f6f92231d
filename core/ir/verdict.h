// What a target makes of a node, and why.
#pragma once

#include "ir/diagnostic.h"

#include <array>
#include <cstdint>
#include <string_view>

namespace opscope {

/// From best to worst.
enum class Status : uint8_t {
    Supported,
    Partial, ///< The result is approximate, or a stated limit cannot be decided for this node.
    Unknown, ///< The target does not speak of the node's domain, or a needed shape is unknown.
    Unsupported,
};

inline constexpr std::array allStatuses = {Status::Supported, Status::Partial, Status::Unsupported, Status::Unknown};

/// What becomes of a node that the target takes, from most work to least.
enum class Disposition : uint8_t {
    Runs,
    Fused,  ///< Merged into a neighbour.
    Folded, ///< Computed beforehand, or it changes nothing.
    Unused, ///< The chosen outputs do not need it.
};

struct Verdict : Diagnostic {
    Status status = Status::Supported;
    Disposition disposition = Disposition::Runs;

    /// Whether the node keeps the model from running on the target.
    bool blocks() const { return status >= Status::Unknown; }
};

/// A refusal that no node owns.
using Problem = Diagnostic;

/// The name in JSON and CSV: "supported", "partial", "unsupported", "unknown".
std::string_view statusKey(Status status);
/// The name for people.
QString statusText(Status status);

} // namespace opscope
