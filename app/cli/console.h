// Where a command's words go: results to standard output or a file, all else to standard error.
#pragma once

#include <QByteArray>
#include <QStringList>

namespace opscope::cli {

constexpr const char* programName = "opscope-cli";

/// Throws Error if standard output does not take it.
void printResult(const QByteArray& bytes);
/// A result of one line.
void printLine(const QString& line);
/// From now on results go to standard error, since a file is written to standard output.
void leaveStandardOutputToFile();

/// Shows a line until anything else is printed, or an empty text removes it. False unless standard error is a terminal.
bool showStatus(const QString& text);

// A message is one line: a line break in it may come from a name, and is spelt out.

void printError(const QString& message);
/// An error, and below it its causes.
void printError(const QStringList& lines);
void printWarning(const QString& message);
void printNote(const QString& message);

} // namespace opscope::cli
