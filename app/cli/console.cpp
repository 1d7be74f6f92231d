#include "console.h"

#include "graph/error.h"
#include "report/report.h"

#include <cerrno>
#include <cstdio>

namespace opscope::cli {
namespace {

void printMessage(const QString& kind, const QString& message) {
    QStringList lines = message.split('\n', Qt::SkipEmptyParts);
    for (QString& line : lines)
        line = report::printable(line);
    std::fprintf(stderr, "%s: %s\n", qUtf8Printable(kind), qUtf8Printable(lines.join("\n  ")));
}

} // namespace

void printResult(const QByteArray& bytes) {
    const auto size = static_cast<size_t>(bytes.size());
    if (std::fwrite(bytes.constData(), 1, size, stdout) != size || std::fflush(stdout) != 0)
        throw Error(Text::tr("Cannot write to standard output: %1"), qt_error_string(errno));
}

void printLine(const QString& line) {
    printResult(report::printable(line).toUtf8() + '\n');
}

void printError(const QString& message) {
    printMessage(Text::tr("error"), message);
}

void printWarning(const QString& message) {
    printMessage(Text::tr("warning"), message);
}

void printNote(const QString& message) {
    printMessage(Text::tr("note"), message);
}

} // namespace opscope::cli
