// The README and the pages of docs/, and the commands that they show.
#pragma once

#include <QStringList>

namespace opscope::testing {

/// Paths below the checkout.
QStringList manualPages();
QString manualText(const QString& page);

/// Every line of the `sh` blocks. A `text` block holds a synopsis or output.
QStringList commandsOf(QString text);
/// 0, unless the command's comment ends in "exits N".
int statusOf(const QString& command);

} // namespace opscope::testing
