// The options of the commands that check a file before they write it, and report on that. The readers throw Error.
#pragma once

#include "command.h"
#include "run/verification.h"

#include <optional>

namespace opscope::cli {

Options toleranceOption();
std::optional<double> readTolerance(const Arguments& arguments);

/// The one of `formats` that --report asks for; empty without it.
QString readReportFormat(const Arguments& arguments, const QStringList& formats);

Exit exitOf(const Verification& verification);
/// Names the data file of a model that was written, if it has one.
void printDataPath(const QString& dataPath);

} // namespace opscope::cli
