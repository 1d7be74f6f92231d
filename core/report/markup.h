// The HTML that a browser and Qt's rich text both understand: what the HTML and PDF writers share.
#pragma once

#include "report/report.h"

namespace opscope::report {

QString escapedHtml(const QString& text);
/// The CSS class of things in this status's colours.
QString classOf(Status status);

QString htmlOf(const Phrase& phrase);
/// A callout without its box, a tally without its bar, and nothing of a figure: each writer draws those its own way.
QString htmlOf(const Block& block);
/// The report's title and subtitle.
QString titleHtml(const Report& report);

} // namespace opscope::report
