// Showing text from a model so that it can neither break a line, turn one round, nor command a terminal.
#pragma once

#include <QString>

namespace opscope {

/// With control, direction and other invisible characters spelt out: "\x0a", "\u202e". The result is one line.
QString printable(const QString& text);
/// The same for a description, whose line breaks and tabs are its layout. A name never comes this way.
QString printableLines(const QString& text);

} // namespace opscope
