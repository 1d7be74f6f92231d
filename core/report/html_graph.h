// The graph in an HTML report, and the links between it and the problems. It all works without a script.
#pragma once

#include "report/report.h"

#include <QRectF>

#include <map>

namespace opscope::report {

class HtmlGraph {
public:
    /// The report must outlive it. Without a figure, nothing is linked.
    explicit HtmlGraph(const Report& report);

    /// Where a link to the node leads; empty if the picture does not show it.
    QString addressOf(NodeRef node) const;
    /// With its box, and a link to all its nodes. It must be one of the report's own.
    QString calloutHtml(const Callout& callout) const;
    /// The picture, in a frame that opens on the first problem.
    QString figureHtml() const;
    /// For the page's style sheet.
    QString style() const;

private:
    /// A box of the picture that has a problem.
    struct Mark {
        QRectF rect;
        std::vector<size_t> causes; ///< In m_causes.
    };

    struct MarkedCause {
        const Callout* callout;
        QRectF first;
    };

    void addCause(const Callout& callout);
    QString placeStyle(const QRectF& rect) const;

    const Figure* m_figure = nullptr;
    std::vector<MarkedCause> m_causes;
    std::map<int32_t, Mark> m_marks; ///< By box.
};

} // namespace opscope::report
