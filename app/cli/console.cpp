#include "console.h"

#include "graph/error.h"
#include "graph/printable.h"

#include <cerrno>
#include <cstdio>

namespace opscope::cli {
namespace {

void printMessage(const QString& kind, QStringList lines) {
    for (QString& line : lines)
        line = printable(line);
    std::fprintf(stderr, "%s: %s\n", qUtf8Printable(kind), qUtf8Printable(lines.join("\n  ")));
}

} // namespace

void printResult(const QByteArray& bytes) {
    const auto size = static_cast<size_t>(bytes.size());
    if (std::fwrite(bytes.constData(), 1, size, stdout) != size || std::fflush(stdout) != 0)
        throw Error(Text::tr("Cannot write to standard output: %1"), qt_error_string(errno));
}

void printLine(const QString& line) {
    printResult(printable(line).toUtf8() + '\n');
}

void printError(const QString& message) {
    printMessage(Text::tr("error"), {message});
}

void printError(const QStringList& lines) {
    printMessage(Text::tr("error"), lines);
}

void printWarning(const QString& message) {
    printMessage(Text::tr("warning"), {message});
}

void printNote(const QString& message) {
    printMessage(Text::tr("note"), {message});
}

} // namespace opscope::cli
