// The support report for people: the answer first, then what is wrong, then the details.
#include "base/error.h"
#include "base/version.h"
#include "render/picture.h"
#include "report/formats.h"
#include "report/model_summary.h"
#include "report/support_tables.h"
#include "report/support_writers.h"
#include "targets/notes.h"

#include <algorithm>

namespace opscope::report {
namespace {

constexpr qsizetype maxRegressions = 20;

Status overallStatus(const Assessment& assessment) {
    Status worst = assessment.problems.empty() ? Status::Supported : Status::Unsupported;
    for (const Finding& finding : assessment.findings)
        worst = std::max(worst, finding.verdict.status);
    return worst;
}

QString answerText(const Assessment& assessment) {
    const auto answer = [&](const QString& pattern) { return fill(pattern, assessment.target.name); };
    switch (overallStatus(assessment)) {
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
    Callout answer{
        overallStatus(assessment), plain(answerText(assessment)), {plain(summaryText(document, assessment))}};
    for (const QString& note : verdictNotes(document, assessment.target))
        answer.lines.push_back(prose(note));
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
class SingleBlocks : public SupportWriter {
public:
    explicit SingleBlocks(SupportOutput output) : m_output(std::move(output)), m_writer(writerOf(m_output.format)) {}

    void add(const CheckedModel& model) override {
        const Assessment& assessment = model.targets.front().assessment;
        const Document& document = judgedBy(*model.document, assessment.target);
        m_report = {fill(Text::tr("%1 on %2"), modelName(document), assessment.target.name), subtitle()};
        addAnswer(m_report, document, model.targets.front());
        if (overallStatus(assessment) != Status::Supported)
            m_report.add(Heading{Text::tr("Problems")});
        addFindings(m_report, document, assessment);
        addGains(m_report, document, assessment);
        if (m_writer.paints) {
            m_report.add(Figure{Text::tr("Graph"),
                                std::make_shared<Picture>(document, assessment, PictureOptions(), m_output.progress)});
        }
        addPartitions(m_report, document, assessment);
        addOperators(m_report, document, assessment);
        addModelFacts(document);
        addTargetFacts(m_report, assessment.target);
    }

    void finish() override {
        m_output.progress.report(Text::tr("Writing the report"));
        m_output.sink(m_writer.write(m_report));
    }

private:
    void addModelFacts(const Document& document) {
        m_report.add(Heading{Text::tr("The model")});
        m_report.add(modelFacts(document, sha256For(m_output, document)));
        m_report.add(portTable(document));
    }

    SupportOutput m_output;
    const Writer& m_writer;
    Report m_report;
};

/// An overview of several models or targets, then what is wrong in each pair.
class BatchBlocks : public SupportWriter {
public:
    explicit BatchBlocks(SupportOutput output) : m_output(std::move(output)), m_writer(writerOf(m_output.format)) {}

    void add(const CheckedModel& model) override {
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
        m_models.rows.push_back({code(model.path), code(sha256For(m_output, *model.document))});
        addNotes(model);
        for (const CheckedTarget& checked : model.targets)
            addPair(model, checked);
    }

    void finish() override {
        Report report{m_title, subtitle()};
        report.add(answer());
        if (m_models.rows.size() == 1)
            dropFirstColumn(m_overview);
        report.add(m_overview);
        if (!m_notes.items.empty())
            report.add(m_notes);
        std::ranges::move(m_details.blocks, std::back_inserter(report.blocks));
        report.add(Heading{Text::tr("What was checked")});
        if (std::ranges::any_of(m_models.rows, [](const auto& row) { return !row.back().spans.empty(); }))
            report.add(m_models);
        report.add(m_targets);
        m_output.sink(m_writer.write(report));
    }

private:
    static void dropFirstColumn(Table& table) {
        table.columns.erase(table.columns.begin());
        for (std::vector<Phrase>& row : table.rows)
            row.erase(row.begin());
    }

    /// Each once. One that does not hold for every target says for which it does.
    void addNotes(const CheckedModel& model) {
        QStringList notes;
        std::map<QString, QStringList> targets;
        for (const CheckedTarget& checked : model.targets) {
            for (const QString& note : verdictNotes(*model.document, checked.assessment.target)) {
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
        m_overview.rows.push_back({code(model.path), plain(target.id), label(overallStatus(assessment)),
                                   number(taken) + plain(" / ") + number(nodes),
                                   shareOf(assessment.macsOnTarget, document.totalCost.macs),
                                   number(std::ssize(assessment.partitions))});
        if (m_targets.rows.size() < model.targets.size())
            m_targets.rows.push_back({plain(target.id), plain(versionOf(target)), plain(target.source)});
        ++m_pairs;
        m_passed += checked.passes();
        m_hasBaseline = checked.regressions.has_value();
        if (checked.passes() && overallStatus(assessment) == Status::Supported)
            return;
        m_details.add(Heading{fill(Text::tr("%1 on %2"), model.path, target.name)});
        if (checked.regressions)
            m_details.add(baselineCallout(*checked.regressions));
        addFindings(m_details, document, assessment);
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

    SupportOutput m_output;
    const Writer& m_writer;
    QString m_title;
    Table m_overview{.columns = {{Text::tr("Model")},
                                 {Text::tr("Target")},
                                 {Text::tr("Verdict")},
                                 {Text::tr("Nodes"), true},
                                 {Text::tr("MACs"), true},
                                 {Text::tr("Partitions"), true}}};
    Table m_models{.columns = {{Text::tr("Model")}, {Text::tr("SHA-256")}}};
    Table m_targets{.columns = {{Text::tr("Target")}, {Text::tr("Version")}, {Text::tr("Source")}}};
    List m_notes;
    Report m_details;
    int m_pairs = 0;
    int m_passed = 0;
    int m_unreadable = 0;
    bool m_hasBaseline = false;
};

} // namespace

std::unique_ptr<SupportWriter> makeSupportBlocks(const SupportOutput& output) {
    if (output.isBatch)
        return std::make_unique<BatchBlocks>(output);
    return std::make_unique<SingleBlocks>(output);
}

} // namespace opscope::report
