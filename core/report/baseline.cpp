#include "report/baseline.h"

#include "base/error.h"
#include "report/baseline_kinds.h"
#include "targets/open_shapes.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTextStream>

#include <algorithm>

namespace opscope::report {
namespace {

QJsonArray readEntries(const QString& path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw Error(Text::tr("Cannot read the baseline %1: %2"), path, file.errorString());
    QJsonParseError error;
    const QJsonDocument json = QJsonDocument::fromJson(QTextStream(&file).readAll().toUtf8(), &error);
    if (json.isNull())
        throw Error(Text::tr("The baseline %1 is not JSON: %2 at byte %3."), path, error.errorString(), error.offset);
    return json.isArray() ? json.array() : QJsonArray{json.object()};
}

bool blocks(const QJsonObject& node) {
    const std::string status = node["status"].toString().toStdString();
    return status == statusKey(Status::Unsupported) || status == statusKey(Status::Unknown);
}

QString fileNameOf(const QString& path) {
    return QFileInfo(path).fileName();
}

/// The kind of the problem that open sizes are for a target that needs static shapes.
QString openSizesKind(const ReasonKinds& kinds, const Target& target) {
    return kinds.ofProblem(
        fill(Text::tr("%1 needs static shapes, but %2."), target.name, fill(Text::tr("`%1` is `%2`"), "", "")));
}

/// A report of Opscope 0.1 has this note in place of that problem, if only the batch is open.
bool notesOpenBatch(const ReasonKinds& kinds, const QStringList& notes) {
    const QString kind = kinds.ofProblem(Text::tr("The first dimension of `%1` is symbolic and was taken as 1."));
    return std::ranges::any_of(notes, [&](const QString& note) { return kinds.ofProblem(note) == kind; });
}

} // namespace

Baseline::Baseline(const QString& path) {
    for (const auto& value : readEntries(path)) {
        const QJsonObject object = value.toObject();
        Targets& targets = m_models[QDir::cleanPath(object["model"].toString())];
        if (object.contains("error"))
            continue; // It could not be read then, so nothing is known of it.
        if (!object["target"].isString() || !object["nodes"].isArray() || !object["partitions"].isArray())
            throw Error(Text::tr("The baseline %1 is not a report of `check --format json`."), path);
        m_language = object["language"].toString(m_language);
        Entry entry{.problems = object["problems"].toVariant().toStringList(),
                    .notes = object["notes"].toVariant().toStringList(),
                    .partitions = object["partitions"].toArray().size()};
        for (const char* key : {"nodes", "inner_nodes"}) {
            for (const auto& item : object[key].toArray()) {
                if (const QJsonObject node = item.toObject(); blocks(node))
                    ++entry.blocking[{node["op"].toString(), node["reason"].toString()}];
            }
        }
        targets[object["target"].toString()] = std::move(entry);
    }
}

const Baseline::Targets* Baseline::findModel(const QString& modelPath, bool isOnlyModel) const {
    if (const auto exact = m_models.find(QDir::cleanPath(modelPath)); exact != m_models.end())
        return &exact->second;
    std::vector<const Targets*> candidates;
    for (const auto& [path, targets] : m_models) {
        if (fileNameOf(path) == fileNameOf(modelPath) || (isOnlyModel && m_models.size() == 1))
            candidates.push_back(&targets);
    }
    return candidates.size() == 1 ? candidates.front() : nullptr;
}

QStringList Baseline::regressions(const QString& modelPath, bool isOnlyModel, const Document& document,
                                  const Assessment& assessment) const {
    const Targets* targets = findModel(modelPath, isOnlyModel);
    const bool isKnown = targets && targets->contains(assessment.target.id);
    const Entry old = isKnown ? targets->at(assessment.target.id) : Entry();
    const ReasonKinds kinds(document, assessment);

    // A remedy may change with the model, so only the reason before it is compared.
    const auto startsWith = [](const QString& kind) {
        return [kind](const QString& problem) { return problem.startsWith(kind); };
    };
    QStringList oldProblems;
    for (const QString& problem : old.problems)
        oldProblems << kinds.ofProblem(problem);
    const QString openSizes = openSizesKind(kinds, assessment.target);
    const bool awaitedSizes = std::ranges::any_of(oldProblems, startsWith(openSizes));

    QStringList worse;
    for (const Problem& problem : assessment.problems) {
        const QString kind = kinds.ofProblem(problem.reason);
        if (const auto same = std::ranges::find_if(oldProblems, startsWith(kind)); same != oldProblems.end())
            same->clear();
        else if (kind != openSizes || !notesOpenBatch(kinds, old.notes) || hasOpenInputs(document.costed()))
            worse << fill(Text::tr("A new problem: %1"), problem.reason);
    }

    std::map<std::pair<QString, QString>, int64_t> oldBlocking;
    for (const auto& [cause, count] : old.blocking)
        oldBlocking[{cause.first, kinds.ofFinding(cause.second)}] += count;
    for (const Finding& finding : assessment.findings) {
        if (!finding.verdict.blocks())
            continue;
        int64_t& allowed = oldBlocking[{toText(finding.op), kinds.ofFinding(finding.verdict.reason)}];
        const int64_t covered = std::min<int64_t>(allowed, std::ssize(finding.nodes));
        allowed -= covered;
        if (covered < std::ssize(finding.nodes))
            worse << fill(Text::tr("%1, %2 more %3: %4"), finding.op, std::ssize(finding.nodes) - covered,
                          statusText(finding.verdict.status), finding.verdict.reason);
    }
    // A model that ran nowhere and now runs whole has gained a partition, but is no worse. While sizes are open,
    // the target takes next to nothing, and the count says nothing of the model.
    if (old.partitions && !awaitedSizes && std::ssize(assessment.partitions) > std::max<int64_t>(*old.partitions, 1))
        worse << fill(Text::tr("There are %1 partitions; the baseline has %2."), assessment.partitions.size(),
                      *old.partitions);
    if (!isKnown && !worse.isEmpty())
        worse.prepend(fill(Text::tr("The baseline has no entry for this model on `%1`."), assessment.target.id));
    return worse;
}

} // namespace opscope::report
