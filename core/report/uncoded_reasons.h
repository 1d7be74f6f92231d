// A report of Opscope 0.1 has no codes. Each of its reasons takes the cause of the present finding that reads the same
// but for the names, shapes and numbers of the one model that it was said of.
#pragma once

#include "targets/assessment.h"

#include <QRegularExpression>
#include <QSet>

namespace opscope::report {

/// For sentences in the language that `tr` speaks.
class UncodedReasons {
public:
    UncodedReasons(const Document& document, const Assessment& assessment);

    // These give no code if the assessment has nothing like it.
    Cause causeOfFinding(const QString& op, const QString& reason) const;
    /// `text` ends with a remedy, which does not count.
    Cause causeOfProblem(const QString& text) const;
    /// Whether one of the notes stands in place of the problem of open sizes, as it did if only the batch was open.
    bool notesOpenBatch(const QStringList& notes) const;

private:
    /// Keeps the terms, and which input, output or axis is meant.
    QString kindOfFinding(const QString& reason) const;
    /// A problem is about ports or the whole file, so nothing that it quotes counts, nor how many ports it lists.
    QString kindOfProblem(const QString& reason) const;
    QString withoutSizes(QString text) const;

    const Assessment& m_assessment;
    QRegularExpression m_size;
    QSet<QString> m_terms;                                 ///< The quoted words that are no names, such as attributes.
    std::map<std::pair<QString, QString>, Cause> m_causes; ///< By operator and kind.
};

} // namespace opscope::report
