// Small models and profiles for the tests of this folder.
#pragma once

#include "targets/assessment.h"

namespace opscope::testing {

/// `graph` is in ONNX's text syntax, from its signature on; local functions may follow it.
Document documentOf(const QString& graph, int opset = 18, int ir = 9);

/// Reads `json` as a user's profile file. Throws Error.
Target targetOf(const QByteArray& json);

/// A letter for each node of the main graph: Supported, Partial, Unsupported, or ? for unknown.
QString lettersOf(const Assessment& assessment);

/// The words of each finding, a line each.
QString findingsOf(const Assessment& assessment);

} // namespace opscope::testing
