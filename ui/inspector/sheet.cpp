#include "ui/inspector/sheet.h"

#include "base/printable.h"
#include "base/text.h"
#include "ui/common/markup.h"
#include "ui/graph/graph_view.h"

#include <QPalette>

#include <algorithm>

namespace opscope {
namespace {

// Laying out text is the GUI thread's work, so a page is kept to what it does in a blink.
constexpr int64_t maxRows = 100;
constexpr qsizetype maxCharacters = 2000;
/// A label with a longer word gets a line of its own, since it would break beside its value.
constexpr qsizetype longestWordBeside = 13;

QString anchor(const char* kind, GraphId graph, int32_t id, const QString& text) {
    return fill("<a href='%1/%2/%3' style='text-decoration:none'>%4</a>", kind, graph, id,
                Sheet::plain(text.isEmpty() ? Text::tr("(no name)") : printable(text)));
}

} // namespace

Sheet::Sheet(const QPalette& palette) : m_faintColour(palette.placeholderText().color().name()) {}

void Sheet::title(const QString& text, const QString& subtitle) {
    m_html += fill("<div style='font-size:large; font-weight:bold'>%1</div><div>%2</div>", plain(printable(text)),
                   faint(printable(subtitle)));
}

void Sheet::heading(const QString& text) {
    m_pendingHeading = text;
}

void Sheet::startBlock(bool isRow) {
    if (m_isInTable && (!isRow || !m_pendingHeading.isEmpty())) {
        m_html += "</table>";
        m_isInTable = false;
    }
    if (!m_pendingHeading.isEmpty())
        m_html += fill("<div style='margin-top:14px; font-weight:bold'>%1</div>", plain(m_pendingHeading));
    m_pendingHeading.clear();
    if (isRow && !m_isInTable)
        m_html += "<table width='100%' cellspacing='0' style='margin-top:4px'>";
    m_isInTable = isRow;
}

void Sheet::paragraph(const QString& html) {
    if (html.isEmpty())
        return;
    startBlock(false);
    m_html += fill("<div style='margin-top:6px'>%1</div>", html);
}

void Sheet::row(const QString& label, const QString& html, const QString& toolTip) {
    if (html.isEmpty())
        return;
    startBlock(true);
    const QString name =
        fill("<span title=\"%1\">%2</span>", plainToolTip(toolTip).toHtmlEscaped(), faint(printable(label)));
    const QStringList words = label.split(' ');
    if (std::ranges::any_of(words, [](const QString& word) { return word.size() > longestWordBeside; }))
        m_html += fill("<tr><td colspan='2' style='padding:2px 0 0 0'>%1</td></tr>"
                       "<tr><td width='36%'></td><td width='64%' style='padding:0 0 2px 0'>%2</td></tr>",
                       name, html);
    else
        m_html += fill("<tr><td width='36%' style='padding:2px 8px 2px 0; white-space:%1'>%2</td>"
                       "<td width='64%' style='padding:2px 0'>%3</td></tr>",
                       words.size() == 1 ? "nowrap" : "normal", name, html);
}

void Sheet::rows(int64_t count, const std::function<void(int64_t)>& add) {
    for (int64_t index = 0; index < std::min(count, maxRows); ++index)
        add(index);
    if (count > maxRows)
        paragraph(faint(fill(Text::tr("and %1 more"), count - maxRows)));
}

void Sheet::box(const QString& html, const QString& fillColour, const QString& textColour) {
    startBlock(false);
    m_html += fill("<table width='100%' cellspacing='0' cellpadding='7' bgcolor='%1' style='margin-top:10px'>"
                   "<tr><td style='color:%2'>%3</td></tr></table>",
                   fillColour, textColour, html);
}

QString Sheet::faint(const QString& text) const {
    return fill("<span style='color:%1'>%2</span>", m_faintColour, plain(text));
}

QString Sheet::plain(const QString& text) {
    const QString shown = text.size() > maxCharacters ? text.left(maxCharacters) + "…" : text;
    return printableLines(shown).toHtmlEscaped().replace('\n', "<br>");
}

QString Sheet::link(NodeRef node, const QString& text) {
    return anchor("node", node.graph, node.node, text);
}

QString Sheet::link(ValueRef value, const QString& text) {
    return anchor("value", value.graph, value.value, text);
}

GraphSelection Sheet::targetOf(const QString& address) {
    const QStringList parts = address.split('/');
    if (parts.size() == 3 && parts[0] == "node")
        return {.nodes = {{parts[1].toInt(), parts[2].toInt()}}};
    if (parts.size() == 3 && parts[0] == "value")
        return {.value = {parts[1].toInt(), parts[2].toInt()}};
    return {};
}

QString Sheet::html() const {
    return m_html + (m_isInTable ? "</table>" : "");
}

} // namespace opscope
