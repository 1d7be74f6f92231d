// The HTML that a browser and Qt's rich text both understand: what the HTML and PDF writers share.
#pragma once

#include "report/report.h"

namespace opscope::report {

QString escapedHtml(const QString& text);
/// The CSS class of things in this status's colours.
QString classOf(Status status);

QString htmlOf(const Phrase& phrase);
QString htmlOf(const Heading& heading);
QString htmlOf(const Paragraph& paragraph);
QString htmlOf(const List& list);
QString htmlOf(const Facts& facts);
QString htmlOf(const Table& table);
/// The title and the lines, without the box.
QString calloutContent(const Callout& callout);
/// The counts that are not zero, each in its colours.
QString tallyLegend(const Tally& tally);
/// The report's title and subtitle.
QString titleHtml(const Report& report);

} // namespace opscope::report
