// Where a command's words go: results to standard output or a file, all else to standard error.
#pragma once

#include <QByteArray>
#include <QString>

namespace opscope::cli {

constexpr const char* programName = "opscope-cli";

/// Throws Error if standard output does not take it.
void printResult(const QByteArray& bytes);
/// A result of one line.
void printLine(const QString& line);

void printError(const QString& message);
void printWarning(const QString& message);
void printNote(const QString& message);

} // namespace opscope::cli
