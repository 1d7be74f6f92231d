// The kind of a reason: its sentence without the names, shapes and numbers of the one model that it was said of.
#pragma once

#include "targets/assessment.h"

#include <QRegularExpression>
#include <QSet>

namespace opscope::report {

/// For sentences in the language that `tr` speaks.
class ReasonKinds {
public:
    /// The two tell which quoted words are terms, such as attributes, and which are names.
    ReasonKinds(const Document& document, const Assessment& assessment);

    /// Keeps the terms, and which input, output or axis is meant.
    QString ofFinding(const QString& reason) const;
    /// A problem is about ports or the whole file, so nothing that it quotes counts, nor how many ports it lists.
    QString ofProblem(const QString& reason) const;

private:
    QString withoutSizes(QString text) const;

    QRegularExpression m_size;
    QSet<QString> m_terms;
};

} // namespace opscope::report
