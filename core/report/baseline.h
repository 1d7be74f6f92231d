// An earlier JSON report, against which a model may keep its old problems but gain none.
#pragma once

#include "targets/assessment.h"

namespace opscope::report {

class Baseline {
public:
    /// Throws Error, naming the file and what is wrong with it.
    explicit Baseline(const QString& path);

    /// What has become worse, a sentence each. The model is looked up by its path, then by its file's name if only
    /// one has that; `isOnlyModel` lets it stand against a baseline of one model of any name. The names and sizes in
    /// `document` may be other than they were.
    QStringList regressions(const QString& modelPath, bool isOnlyModel, const Document& document,
                            const Assessment& assessment) const;

    /// The tag of the language that the report is in. One without codes goes by wording, so assess in it.
    const QString& language() const { return m_language; }

private:
    /// A problem, or the nodes of one operator with one reason. Names and places would change with every export.
    /// The operator is empty for a problem, and the cause has no code in a report of Opscope 0.1.
    using Known = std::tuple<QString, Cause, QString>;
    struct Entry {
        std::map<Known, int64_t> counts;
        std::map<QString, int64_t> undecided; ///< By operator: the unknown nodes, which `counts` leaves out.
        QStringList notes;
        std::optional<int64_t> partitions;
    };
    using Targets = std::map<QString, Entry>;

    const Targets* findModel(const QString& modelPath, bool isOnlyModel) const;

    std::map<QString, Targets> m_models;
    QString m_language = "en";
};

} // namespace opscope::report
