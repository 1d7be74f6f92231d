#include "checked_output.h"

#include "graph/error.h"
#include "report/formats.h"

#include <QFileInfo>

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
    const QFileInfo file(arguments.value("--report"));
    if (file.absoluteFilePath() == QFileInfo(arguments.value("-o")).absoluteFilePath())
        throw Error(Text::tr("-o and --report name the same file."));
    // Found out now, so that a failure does not come after the output has been replaced.
    if (file.isDir() || !QFileInfo(file.exists() ? file.filePath() : file.path()).isWritable())
        throw Error(Text::tr("Cannot write the report to %1."), file.filePath());
    return report::formatOfPath(file.filePath(), formats);
}

} // namespace opscope::cli
