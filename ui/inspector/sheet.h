// The inspector's page, built from headings and rows. It is HTML in the part of it that Qt's text engine reads.
#pragma once

#include "ir/ids.h"

#include <QString>

#include <functional>

class QPalette;

namespace opscope {

struct GraphSelection;

/// Arguments named `html` are markup; all others are plain text.
class Sheet {
public:
    explicit Sheet(const QPalette& palette);

    void title(const QString& text, const QString& subtitle);
    /// It is left out if nothing follows it.
    void heading(const QString& text);
    void paragraph(const QString& html);
    void row(const QString& label, const QString& html, const QString& toolTip = {});
    /// Calls `add` for the first hundred of `count` items, and then counts the rest.
    void rows(int64_t count, const std::function<void(int64_t index)>& add);
    void box(const QString& html, const QString& fillColour, const QString& textColour);

    QString faint(const QString& text) const;
    /// Escaped, and cut short if it is very long.
    static QString plain(const QString& text);
    static QString link(NodeRef node, const QString& text);
    static QString link(ValueRef value, const QString& text);
    /// Where a link that this class wrote leads; empty for any other.
    static GraphSelection targetOf(const QString& address);

    QString html() const;

private:
    void startBlock(bool isRow);

    QString m_faintColour;
    QString m_html;
    QString m_pendingHeading;
    bool m_isInTable = false;
};

} // namespace opscope
