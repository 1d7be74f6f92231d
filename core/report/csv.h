// Lines of CSV that a spreadsheet reads as text, whatever a model's names hold.
#pragma once

#include <QStringList>

namespace opscope::report {

/// One record as RFC 4180 has it, in UTF-8. A cell that would start a formula gets an apostrophe in front.
QByteArray csvLine(const QStringList& cells);

} // namespace opscope::report
