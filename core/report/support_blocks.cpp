// The support report for people: the answer first, then what is wrong, then the details.
#include "base/version.h"
#include "render/picture.h"
#include "report/formats.h"
#include "report/model_summary.h"
#include "report/support_parts.h"
#include "targets/ask/contrast.h"
#include "targets/cost_text.h"
#include "targets/notes.h"

#include <algorithm>

namespace opscope::report {
namespace {

constexpr qsizetype maxRegressions = 20;

QString answerText(const Assessment& assessment) {
    const auto answer = [&](const QString& pattern) { return fill(pattern, assessment.target.name); };
    switch (assessment.overallStatus()) {
    case Status::Supported:
        return answer(Text::tr("Yes: %1 supports this model."));
    case Status::Partial:
        return answer(Text::tr("Yes, with caveats: %1 supports some nodes only in part."));
    case Status::Unknown:
        return answer(Text::tr("Not known: some nodes cannot be judged for %1."));
    default:
        return answer(Text::tr("No: %1 does not support all of this model."));
    }
}

Callout baselineCallout(const QStringList& regressions) {
    if (regressions.isEmpty())
        return {Status::Supported, plain(Text::tr("No worse than the baseline"))};
    Callout callout{Status::Unsupported, plain(Text::tr("Worse than the baseline"))};
    for (const QString& regression : regressions.mid(0, maxRegressions))
        callout.lines.push_back(prose(regression));
    if (regressions.size() > maxRegressions)
        callout.lines.push_back(plain(fill(Text::tr("and %1 more"), regressions.size() - maxRegressions)));
    return callout;
}

void addAnswer(Report& report, const Document& document, const CheckedTarget& checked) {
    const Assessment& assessment = checked.assessment;
    Callout answer{assessment.overallStatus(),
                   plain(answerText(assessment)),
                   {plain(summaryText(document, assessment)), plain(evidenceText(assessment.target))}};
    if (assessment.contrast)
        answer.lines.push_back(plain(assessment.contrast->summary.join(' ')));
    for (const QString& note : verdictNotes(document, assessment))
        answer.lines.push_back(prose(note));
    if (const QString oldest = oldestReleaseText(checked.oldestRelease); !oldest.isEmpty())
        answer.lines.push_back(plain(oldest));
    report.add(answer);
    if (checked.regressions)
        report.add(baselineCallout(*checked.regressions));
    Tally tally;
    for (const Status status : allStatuses)
        tally.counts.emplace_back(status, assessment.count(status));
    report.add(tally);
}

QString versionOf(const Target& target) {
    return target.date.isEmpty() ? target.version : fill("%1 (%2)", target.version, target.date);
}

void addTargetFacts(Report& report, const Target& target) {
    Facts facts{{{Text::tr("Target"), plain(target.name + ", ") + code(target.id)},
                 {Text::tr("Evidence"), plain(evidenceLabel(target))},
                 {Text::tr("Source"), plain(target.source)},
                 {Text::tr("Version"), plain(versionOf(target))}}};
    if (!target.credit.isEmpty())
        facts.rows.emplace_back(Text::tr("Credit"), plain(target.credit));
    report.add(Heading{Text::tr("The target")});
    report.add(facts);
}

QString subtitle() {
    return fill(Text::tr("Support report by Opscope %1"), opscopeVersion());
}

/// One model on one target, in full.
Report singleReport(const CheckedModel& model, const SupportOutput& output) {
    const Assessment& assessment = model.targets.front().assessment;
    const Document& document = judgedBy(*model.document, assessment.target);
    Report report{fill(Text::tr("%1 on %2"), modelName(document), assessment.target.name), subtitle()};
    addAnswer(report, document, model.targets.front());
    if (assessment.overallStatus() != Status::Supported)
        report.add(Heading{Text::tr("Problems")});
    addFindings(report, document, assessment);
    if (assessment.contrast && !assessment.contrast->differences.empty())
        report.add(Heading{Text::tr("Differences from the profile")});
    addDifferences(report, document, assessment);
    addGains(report, document, assessment);
    if (showsGraph(output.format))
        report.add(Figure{Text::tr("Graph"),
                          std::make_shared<Picture>(document, assessment, PictureOptions(), output.progress)});
    addPartitions(report, document, assessment);
    addOperators(report, document, assessment);
    report.add(Heading{Text::tr("The model")});
    report.add(modelFacts(document, sha256For(output, document)));
    report.add(portTable(document));
    addTargetFacts(report, assessment.target);
    return report;
}

/// An overview of several models or targets, then what is wrong in each pair.
class Batch {
public:
    void add(const CheckedModel& model, const SupportOutput& output) {
        m_title = m_models.rows.empty() && model.document ? modelName(*model.document)
                                                          : fill(Text::tr("%1 models"), m_models.rows.size() + 1);
        if (!model.document) {
            ++m_unreadable;
            m_models.rows.push_back({code(model.path), {}});
            m_overview.rows.push_back(
                {code(model.path), {}, {{{Text::tr("unreadable")}}, Status::Unsupported}, {}, {}, {}});
            m_details.add(Heading{model.path});
            m_details.add(
                Callout{Status::Unsupported, plain(Text::tr("It could not be checked")), {prose(model.error)}});
            return;
        }
        m_models.rows.push_back({code(model.path), code(sha256For(output, *model.document))});
        addNotes(model);
        for (const CheckedTarget& checked : model.targets)
            addPair(model, checked);
    }

    Report finish() {
        Report report{m_title, subtitle()};
        report.add(answer());
        if (m_models.rows.size() == 1)
            m_overview.dropColumn(0);
        report.add(m_overview);
        if (!m_notes.items.empty())
            report.add(m_notes);
        std::ranges::move(m_details.blocks, std::back_inserter(report.blocks));
        report.add(Heading{Text::tr("What was checked")});
        if (std::ranges::any_of(m_models.rows, [](const auto& row) { return !row.back().spans.empty(); }))
            report.add(m_models);
        report.add(m_targets);
        return report;
    }

private:
    /// Each once. One that does not hold for every target says for which it does.
    void addNotes(const CheckedModel& model) {
        QStringList notes;
        std::map<QString, QStringList> targets;
        for (const CheckedTarget& checked : model.targets) {
            for (const QString& note : verdictNotes(*model.document, checked.assessment)) {
                if (!targets.contains(note))
                    notes << note;
                targets[note] << checked.assessment.target.id;
            }
        }
        for (const QString& note : notes) {
            const bool isForAll = targets[note].size() >= std::ssize(model.targets);
            const QString which = isForAll ? QString() : " (" + targets[note].join(", ") + ')';
            m_notes.items.push_back(code(modelName(*model.document)) + plain(": ") + prose(note) + plain(which));
        }
    }

    void addPair(const CheckedModel& model, const CheckedTarget& checked) {
        const Assessment& assessment = checked.assessment;
        const Target& target = assessment.target;
        const Document& document = judgedBy(*model.document, target);
        const int64_t nodes = std::ssize(document.source->main().nodes);
        const int64_t taken = assessment.count(Status::Supported) + assessment.count(Status::Partial);
        m_overview.rows.push_back({code(model.path), plain(target.id), label(assessment.overallStatus()),
                                   number(taken) + plain(" / ") + number(nodes),
                                   plain(costShareText(assessment.macsOnTarget, document.totalCost.macs)),
                                   number(std::ssize(assessment.partitions))});
        if (m_targets.rows.size() < model.targets.size())
            m_targets.rows.push_back(
                {plain(target.id), plain(evidenceLabel(target)), plain(versionOf(target)), plain(target.source)});
        if (const QString oldest = oldestReleaseText(checked.oldestRelease); !oldest.isEmpty())
            m_notes.items.push_back(code(modelName(document)) + plain(fill(": %1 (%2)", oldest, target.id)));
        ++m_pairs;
        m_passed += checked.passes();
        m_hasBaseline = checked.regressions.has_value();
        const bool differs = assessment.contrast && !assessment.contrast->agrees;
        if (checked.passes() && assessment.overallStatus() == Status::Supported && !differs)
            return;
        m_details.add(Heading{fill(Text::tr("%1 on %2"), model.path, target.name)});
        if (checked.regressions)
            m_details.add(baselineCallout(*checked.regressions));
        addFindings(m_details, document, assessment);
        if (differs)
            m_details.add(Paragraph{plain(assessment.contrast->summary.join(' '))});
        addDifferences(m_details, document, assessment);
    }

    Callout answer() const {
        const QString pattern = m_hasBaseline ? Text::tr("No worse than the baseline: %1 of %2 checks.")
                                              : Text::tr("Passed: %1 of %2 checks.");
        Callout callout{m_passed == m_pairs && m_unreadable == 0 ? Status::Supported : Status::Unsupported,
                        plain(fill(pattern, m_passed, m_pairs))};
        if (m_unreadable > 0)
            callout.lines.push_back(plain(fill(Text::tr("Models that could not be checked: %1."), m_unreadable)));
        return callout;
    }

    QString m_title;
    Table m_overview{.columns = {{Text::tr("Model")},
                                 {Text::tr("Target")},
                                 {Text::tr("Verdict")},
                                 {Text::tr("Nodes"), true},
                                 {Text::tr("MACs"), true},
                                 {Text::tr("Partitions"), true}}};
    Table m_models{.columns = {{Text::tr("Model")}, {Text::tr("SHA-256")}}};
    Table m_targets{
        .columns = {{Text::tr("Target")}, {Text::tr("Evidence")}, {Text::tr("Version")}, {Text::tr("Source")}}};
    List m_notes;
    Report m_details;
    int m_pairs = 0;
    int m_passed = 0;
    int m_unreadable = 0;
    bool m_hasBaseline = false;
};

} // namespace

void writeSupportBlocks(const SupportOutput& output, size_t modelCount, const ModelAt& modelAt) {
    const Writer& writer = writerOf(output.format);
    Batch batch;
    for (size_t place = 0; output.isBatch && place < modelCount; ++place)
        batch.add(modelAt(place), output);
    const Report report = output.isBatch ? batch.finish() : singleReport(modelAt(0), output);
    output.progress.report(Text::tr("Writing the report"));
    output.sink(writer.write(report));
}

} // namespace opscope::report
