#include "report/baseline.h"

#include "base/error.h"
#include "report/uncoded_reasons.h"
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

Cause causeOf(const QJsonObject& object) {
    Cause cause;
    cause.code = object["code"].toString();
    cause.values = object["values"].toVariant().toStringList();
    return cause;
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
        Entry entry{.notes = object["notes"].toVariant().toStringList(),
                    .partitions = object["partitions"].toArray().size()};
        const QJsonArray causes = object["problem_codes"].toArray();
        const QStringList problems = object["problems"].toVariant().toStringList();
        for (qsizetype place = 0; place < problems.size(); ++place)
            ++entry.counts[{QString(), causeOf(causes.at(place).toObject()), problems[place]}];
        for (const char* key : {"nodes", "inner_nodes"}) {
            for (const auto& item : object[key].toArray()) {
                if (const QJsonObject node = item.toObject(); blocks(node))
                    ++entry.counts[{node["op"].toString(), causeOf(node), node["reason"].toString()}];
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
        if (QFileInfo(path).fileName() == QFileInfo(modelPath).fileName() || (isOnlyModel && m_models.size() == 1))
            candidates.push_back(&targets);
    }
    return candidates.size() == 1 ? candidates.front() : nullptr;
}

QStringList Baseline::regressions(const QString& modelPath, bool isOnlyModel, const Document& document,
                                  const Assessment& assessment) const {
    const Targets* targets = findModel(modelPath, isOnlyModel);
    const bool isKnown = targets && targets->contains(assessment.target.id);
    const Entry old = isKnown ? targets->at(assessment.target.id) : Entry();
    const UncodedReasons uncoded(document, assessment);
    std::map<std::pair<QString, Cause>, int64_t> allowed;
    for (const auto& [known, count] : old.counts) {
        auto [op, cause, reason] = known;
        if (cause.code.isEmpty())
            cause = op.isEmpty() ? uncoded.causeOfProblem(reason) : uncoded.causeOfFinding(op, reason);
        allowed[{op, cause}] += count;
    }
    const bool awaitedSizes = allowed.contains({{}, openSizesCode});
    if (uncoded.notesOpenBatch(old.notes) && !hasOpenInputs(document.costed()))
        ++allowed[{{}, openSizesCode}];

    QStringList worse;
    for (const Problem& problem : assessment.problems) {
        if (--allowed[{{}, problem.cause()}] < 0)
            worse << fill(Text::tr("A new problem: %1"), problem.reason);
    }
    for (const auto& [op, verdict, nodes] : assessment.findings) {
        if (!verdict.blocks())
            continue;
        int64_t& left = allowed[{toText(op), verdict.cause()}];
        if (left < std::ssize(nodes))
            worse << fill(Text::tr("%1, %2 more %3: %4"), op, std::ssize(nodes) - left, statusText(verdict.status),
                          verdict.reason);
        left = std::max<int64_t>(left - std::ssize(nodes), 0);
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
