// A report as one HTML page that has no script and fetches nothing.
#include "base/language.h"
#include "render/theme.h"
#include "report/formats.h"
#include "report/html_graph.h"
#include "report/markup.h"

namespace opscope::report {
namespace {

constexpr const char* pageHead = R"(<!DOCTYPE html>
<html lang="%1">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
)";

constexpr const char* pageStyle = R"(
* { box-sizing: border-box; print-color-adjust: exact; }
body { max-width: 64rem; margin: 0 auto; padding: 2rem 1.25rem 4rem; background: var(--card); color: var(--text);
       font: 15px/1.5 system-ui, sans-serif; overflow-wrap: break-word; }
h1 { margin: 0; font-size: 1.6rem; line-height: 1.25; }
h2 { margin: 2.25rem 0 .75rem; font-size: 1.2rem; }
h3 { margin: 0; font-size: 1rem; }
code { font: .88em ui-monospace, monospace; overflow-wrap: anywhere; }
p code, li code { padding: .08em .3em; border-radius: 3px; background: #7d85901f; }
.subtitle { margin: .25rem 0 1.5rem; color: var(--faint); }
.label { padding: .08em .2em; border-radius: 4px; background: var(--fill); color: var(--ink); font-size: .88em;
         white-space: nowrap; }
.callout { margin: .75rem 0; padding: .7rem 1rem; border-left: 5px solid var(--strong); border-radius: 4px;
           background: var(--back); break-inside: avoid; }
.callout p { margin: .35rem 0 0; }
.subtitle + .callout h3 { font-size: 1.25rem; }
.bar { display: flex; gap: 2px; height: 12px; margin-top: 1rem; border-radius: 6px; overflow: hidden; }
.bar div { min-width: 4px; background: var(--strong); }
.legend { margin: .5rem 0; }
.wide { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
td, th { padding: .3rem .6rem; vertical-align: top; }
.data { font-size: .93em; }
.data th { border-bottom: 1px solid var(--faint); color: var(--faint); font-weight: 600; vertical-align: bottom; }
.data td { border-bottom: 1px solid var(--rule); }
.data td[align=right] { white-space: nowrap; }
.facts td { padding: .15rem 1.5rem .15rem 0; }
.name { color: var(--faint); white-space: nowrap; }
)";

QString colourRules() {
    const Theme& theme = lightTheme();
    QString rules = fill(":root { --card: %1; --back: %2; --text: %3; --faint: %4; --rule: %5; }\n", theme.card.name(),
                         theme.background.name(), theme.text.name(), theme.faintText.name(), theme.frameFill.name());
    for (const Status status : allStatuses) {
        const Tint& tint = theme.of(status);
        rules += fill(".%1 { --fill: %2; --ink: %3; --strong: %4; }\n", classOf(status), tint.fill.name(),
                      tint.text.name(), tint.strong.name());
    }
    return rules;
}

QString barHtml(const Tally& tally) {
    QString parts;
    for (const auto& [status, count] : tally.counts) {
        if (count > 0)
            parts += fill(R"(<div class="%1" style="flex: %2"></div>)", classOf(status), count);
    }
    return "<div class=\"bar\">" + parts + "</div>\n";
}

QString browserHtml(const Block& block, const HtmlGraph& graph) {
    if (std::holds_alternative<Figure>(block))
        return graph.figureHtml();
    if (const auto* tally = std::get_if<Tally>(&block))
        return barHtml(*tally) + htmlOf(block);
    if (const auto* callout = std::get_if<Callout>(&block))
        return graph.calloutHtml(*callout);
    return std::holds_alternative<Table>(block) ? "<div class=\"wide\">" + htmlOf(block) + "</div>\n" : htmlOf(block);
}

} // namespace

QByteArray writeHtml(const Report& report) {
    const HtmlGraph graph(report);
    QString page =
        fill(pageHead, languageTag()) + fill("<title>%1</title>\n<style>\n%2%3%4</style>\n</head>\n<body>\n",
                                             escapedHtml(report.title), colourRules(), pageStyle, graph.style());
    page += titleHtml(report);
    for (const Block& block : report.blocks)
        page += browserHtml(block, graph);
    return (page + "</body>\n</html>\n").toUtf8();
}

} // namespace opscope::report
