// The HTML that a browser and Qt's rich text both understand: what the HTML and PDF writers share.
#pragma once

#include "report/report.h"

#include <functional>

namespace opscope::report {

QString escapedHtml(const QString& text);
/// The CSS class of things in this status's colours.
QString classOf(Status status);

/// Where a link to a node leads; empty for no link.
using NodeAddresses = std::function<QString(NodeRef)>;

QString htmlOf(const Phrase& phrase, const NodeAddresses& addressOf = {});
QString htmlOf(const Callout& callout, const NodeAddresses& addressOf);
/// A callout without its box, a tally without its bar, and nothing of a figure: each writer draws those its own way.
QString htmlOf(const Block& block);
/// The report's title and subtitle.
QString titleHtml(const Report& report);

} // namespace opscope::report
