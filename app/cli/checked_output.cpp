#include "checked_output.h"

#include "base/error.h"
#include "base/output_place.h"
#include "console.h"
#include "report/formats.h"

#include <cmath>

namespace opscope::cli {

Options toleranceOption() {
    return {{.name = "--tolerance",
             .valueName = "X",
             .help = Text::tr("The error to allow, as a fraction of an output's largest value; 1e-4 for float32")}};
}

std::optional<double> readTolerance(const Arguments& arguments) {
    if (!arguments.has("--tolerance"))
        return std::nullopt;
    const QString text = arguments.value("--tolerance");
    const double tolerance = text.toDouble();
    if (!(tolerance > 0 && std::isfinite(tolerance))) // Text that is no number reads as 0.
        throw Error(Text::tr("--tolerance takes a number above 0, such as 1e-3, not `%1`."), text);
    return tolerance;
}

QString readReportFormat(const Arguments& arguments, const QStringList& formats) {
    if (!arguments.has("--report"))
        return {};
    const QString path = arguments.value("--report");
    if (const OutputPlace place(path);
        place.kind != OutputPlace::Kind::Stream && place.path == OutputPlace(arguments.value("-o")).path)
        throw Error(Text::tr("-o and --report name the same file."));
    return report::formatOfPath(path, formats);
}

Exit exitOf(const Verification& verification) {
    if (verification.outcome == Verification::Outcome::Mismatch)
        return Exit::Finding;
    return verification.outcome == Verification::Outcome::NotChecked ? Exit::NotChecked : Exit::Good;
}

void printDataPath(const QString& dataPath) {
    if (!dataPath.isEmpty())
        printLine(fill(Text::tr("Its weights are in %1."), dataPath));
}

} // namespace opscope::cli
