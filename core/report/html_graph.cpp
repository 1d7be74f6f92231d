#include "report/html_graph.h"

#include "render/picture.h"
#include "render/theme.h"
#include "report/markup.h"

#include <algorithm>

namespace opscope::report {
namespace {

/// For each cause, beyond the nodes that it names.
constexpr size_t maxMarks = 300;

// A frame snaps to `.start` for as long as the animation makes that a place to snap to, and then stays there.
constexpr const char* graphStyle = R"(
.graph { max-height: 85vh; margin-top: .5rem; overflow: auto; border: 1px solid var(--rule); border-radius: 4px;
         background: var(--back); scroll-snap-type: both mandatory; }
.sheet { position: relative; width: var(--width); max-width: max(100%, var(--width) * .8); margin: auto; }
.sheet svg { display: block; width: 100%; height: auto; }
.sheet > a, .sheet > span { position: absolute; border-radius: 4px; scroll-margin: 35vh 30vw; }
.sheet > span { pointer-events: none; }
.sheet > .start { scroll-margin: 0; animation: start .5s; }
@keyframes start { from, to { scroll-snap-align: center; } }
.sheet > a:target { outline: 3px solid var(--selection); outline-offset: 2px; }
.callout:target { outline: 2px solid var(--selection); }
a { color: var(--selection); }
input:checked ~ .graph .sheet { width: min(100%, 83vh * var(--ratio)); }
@media print { .graph { max-height: none; } .sheet { max-width: min(100%, 90vh * var(--ratio)); } }
)";

} // namespace

HtmlGraph::HtmlGraph(const Report& report) {
    for (const Block& block : report.blocks)
        m_figure = m_figure ? m_figure : std::get_if<Figure>(&block);
    for (const Block& block : report.blocks) {
        if (const auto* callout = std::get_if<Callout>(&block); callout && m_figure)
            addCause(*callout);
    }
}

void HtmlGraph::addCause(const Callout& callout) {
    std::vector<NodeRef> nodes;
    for (const Phrase& line : callout.lines) {
        for (const Span& span : line.spans) {
            if (span.node.isValid())
                nodes.push_back(span.node);
        }
    }
    nodes.insert(nodes.end(), callout.nodes.begin(), callout.nodes.end());
    const size_t cause = m_causes.size();
    size_t marked = 0;
    for (size_t index = 0; index < nodes.size() && marked < maxMarks; ++index) {
        const auto [box, rect] = m_figure->picture->placeOf(nodes[index]);
        if (box == noId)
            continue;
        if (marked == 0)
            m_causes.push_back({&callout, rect});
        Mark& mark = m_marks.try_emplace(box, Mark{rect}).first->second;
        if (mark.causes.empty() || mark.causes.back() != cause) {
            mark.causes.push_back(cause);
            ++marked;
        }
    }
}

QString HtmlGraph::addressOf(NodeRef node) const {
    const int32_t box = m_figure ? m_figure->picture->placeOf(node).box : noId;
    return m_marks.contains(box) ? fill("#box-%1", box) : QString();
}

QString HtmlGraph::calloutHtml(const Callout& callout) const {
    const QString html = htmlOf(callout, [this](NodeRef node) { return addressOf(node); });
    const auto cause = std::ranges::find(m_causes, &callout, &MarkedCause::callout);
    if (cause == m_causes.end())
        return fill("<div class=\"callout %1\">%2</div>\n", classOf(callout.status), html);
    return fill("<div class=\"callout %1\" id=\"cause-%3\">%2<p><a href=\"#nodes-%3\">%4</a></p></div>\n",
                classOf(callout.status), html, cause - m_causes.begin(), escapedHtml(Text::tr("Show in the graph")));
}

QString HtmlGraph::placeStyle(const QRectF& rect) const {
    const QSizeF whole = m_figure->picture->size();
    const auto share = [](double part, double all) { return QString::number(100 * part / all, 'f', 5) + '%'; };
    return fill("left: %1; top: %2; width: %3; height: %4", share(rect.x(), whole.width()),
                share(rect.y(), whole.height()), share(rect.width(), whole.width()),
                share(rect.height(), whole.height()));
}

QString HtmlGraph::figureHtml() const {
    const Picture& picture = *m_figure->picture;
    QString marks;
    for (size_t cause = 0; cause < m_causes.size(); ++cause)
        marks += fill("<span id=\"nodes-%1\" style=\"%2\"></span>\n", cause, placeStyle(m_causes[cause].first));
    for (const auto& [box, mark] : m_marks) {
        QStringList classes;
        for (const size_t cause : mark.causes)
            classes << fill("of-%1", cause);
        QString title;
        for (const Span& span : m_causes[mark.causes.front()].callout->title.spans)
            title += span.text;
        marks += fill("<a id=\"box-%1\" class=\"%2\" href=\"#cause-%3\" title=\"%4\" style=\"%5\"></a>\n", box,
                      classes.join(' '), mark.causes.front(), escapedHtml(title), placeStyle(mark.rect));
    }
    marks += fill(R"(<span class="start" style="%1"></span>)",
                  placeStyle(m_causes.empty() ? picture.start() : m_causes.front().first));
    const QByteArray svg = picture.svg();
    return htmlOf(Heading{m_figure->heading}) +
           fill("<div><input type=\"checkbox\" id=\"fit\"> <label for=\"fit\">%1</label>\n"
                "<div class=\"graph\"><div class=\"sheet\" style=\"--width: %2px; --ratio: "
                "%3\">%4%5</div></div></div>\n",
                escapedHtml(Text::tr("Show the whole graph at once")), qRound(picture.size().width()),
                QString::number(picture.size().width() / picture.size().height(), 'f', 6),
                QString::fromUtf8(svg.mid(svg.indexOf("<svg"))), marks);
}

QString HtmlGraph::style() const {
    if (!m_figure)
        return {};
    QString rules = fill(":root { --selection: %1; }", lightTheme().selection.name()) + graphStyle;
    for (size_t cause = 0; cause < m_causes.size(); ++cause)
        rules +=
            fill("#nodes-%1:target ~ .of-%1 { outline: 3px solid var(--selection); outline-offset: 2px; }\n", cause);
    return rules;
}

} // namespace opscope::report
