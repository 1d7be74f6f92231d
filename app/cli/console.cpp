#include "console.h"

#include "base/error.h"
#include "base/platform.h"
#include "base/printable.h"

#include <atomic>
#include <cerrno>
#include <cstdio>

namespace opscope::cli {
namespace {

std::atomic<bool> isStatusShown = false;
bool isOutputTaken = false;

void printMessage(const QString& kind, QStringList lines) {
    showStatus({});
    for (QString& line : lines)
        line = printable(line);
    std::fprintf(stderr, "%s: %s\n", qUtf8Printable(kind), qUtf8Printable(lines.join("\n  ")));
}

} // namespace

void printResult(const QByteArray& bytes) {
    showStatus({});
    std::FILE* const stream = isOutputTaken ? stderr : stdout;
    const auto size = static_cast<size_t>(bytes.size());
    if (std::fwrite(bytes.constData(), 1, size, stream) != size || std::fflush(stream) != 0)
        throw Error(Text::tr("Cannot write to standard output: %1"), qt_error_string(errno));
}

void printLine(const QString& line) {
    printResult(printable(line).toUtf8() + '\n');
}

void leaveStandardOutputToFile() {
    isOutputTaken = true;
}

bool showStatus(const QString& text) {
    static const bool isWatched = isTerminal(stderr) && qgetenv("TERM") != "dumb";
    if (isWatched && (isStatusShown.exchange(!text.isEmpty()) || !text.isEmpty()))
        std::fprintf(stderr, "\r\033[K%s", qUtf8Printable(printable(text)));
    return isWatched;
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
