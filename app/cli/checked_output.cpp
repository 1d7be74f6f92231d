#include "checked_output.h"

#include "base/error.h"
#include "base/output_place.h"
#include "console.h"
#include "report/formats.h"

#include <algorithm>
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

Options reportOption() {
    return {{.name = "--report",
             .valueName = "FILE",
             .help = Text::tr("Also write a report, as .txt, .md, .html, .pdf or .json; repeatable"),
             .isRepeatable = true}};
}

bool paintsReport(const Arguments& arguments) {
    return std::ranges::any_of(arguments.values("--report"), [](const QString& path) {
        return report::formatOfPath(path, report::resultFormats()) == "pdf";
    });
}

Reports::Reports(const Arguments& arguments) {
    for (const QString& path : arguments.values("--report")) {
        const OutputPlace place(path);
        const auto isTaken = [&](const QString& other) {
            return place.kind != OutputPlace::Kind::Stream && place.path == OutputPlace(other).path;
        };
        if (isTaken(arguments.value("-o")))
            throw Error(Text::tr("-o and --report name the same file."));
        if (std::ranges::none_of(m_files, isTaken, &OutputFile::path))
            m_files.push_back({path, report::formatOfPath(path, report::resultFormats())});
    }
}

void Reports::expect(OutputTransaction& output) const {
    for (const OutputFile& file : m_files)
        output.expect(file);
}

void Reports::write(OutputTransaction& output,
                    const std::function<QByteArray(const QString& format)>& contentOf) const {
    for (const OutputFile& file : m_files)
        output.write(file, contentOf(file.format));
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
