#include "report/baseline.h"

#include "base/error.h"
#include "ops/schema/catalogue.h"
#include "report/uncoded_reasons.h"
#include "targets/open_shapes.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTextStream>

#include <algorithm>
#include <set>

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

bool hasStatus(const QJsonObject& node, Status status) {
    return node["status"].toString().toStdString() == statusKey(status);
}

std::set<QString> contribOperatorsOf(const Model& model) {
    std::set<QString> ops;
    for (const Graph& graph : model.graphs) {
        for (const Node& node : graph.nodes) {
            if (const OperatorSchema* schema = findSchema(node); schema && schema->isContrib())
                ops.insert(toText(node.op));
        }
    }
    return ops;
}

bool isAboutOpenSize(const Verdict& verdict) {
    const QString& code = verdict.cause().code;
    return code == "not-static" || verdict.cause().values.contains("not-static");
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
                const QJsonObject node = item.toObject();
                if (hasStatus(node, Status::Unsupported))
                    ++entry.counts[{node["op"].toString(), causeOf(node), node["reason"].toString()}];
                else if (hasStatus(node, Status::Unknown))
                    ++entry.undecided[node["op"].toString()];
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
    // A node that could not be judged is no worse for getting a verdict, whatever the cause.
    std::map<QString, int64_t> allowedForAnyCause = old.undecided;
    const std::set<QString> contribOps = contribOperatorsOf(document.working);
    bool tookAllSizesAsGiven = false;
    for (const auto& [known, count] : old.counts) {
        auto [op, cause, reason] = known;
        const bool isUncoded = cause.code.isEmpty();
        if (isUncoded)
            cause = op.isEmpty() ? uncoded.causeOfProblem(reason) : uncoded.causeOfFinding(op, reason);
        tookAllSizesAsGiven = tookAllSizesAsGiven || (isUncoded && cause.code == openSizesCode);
        // Opscope 0.1 had no schemas for contrib operators, and worded their faults by place.
        (cause.code.isEmpty() && contribOps.contains(op) ? allowedForAnyCause[op] : allowed[{op, cause}]) += count;
    }
    const bool awaitedSizes = allowed.contains({{}, openSizesCode});
    if (uncoded.notesOpenBatch(old.notes) && !hasOpenInputs(document.costed()))
        ++allowed[{{}, openSizesCode}];

    QStringList worse;
    for (const Problem& problem : assessment.problems) {
        if (--allowed[{{}, problem.cause()}] < 0)
            worse << fill(Text::tr("A new problem: %1"), problem.reason);
    }
    std::map<QString, int64_t> stillUndecided;
    for (const auto& [op, verdict, nodes] : assessment.findings) {
        // While the inputs were open, Opscope 0.1 passed over the sizes that depend on the data too.
        if (!verdict.blocks() || (tookAllSizesAsGiven && isAboutOpenSize(verdict)))
            continue;
        int64_t more = std::ssize(nodes);
        for (int64_t* left : {&allowed[{toText(op), verdict.cause()}], &allowedForAnyCause[toText(op)]}) {
            const int64_t covered = std::min(more, *left);
            more -= covered;
            *left -= covered;
        }
        if (more > 0)
            worse << fill(Text::tr("%1, %2 more %3: %4"), op, more, statusText(verdict.status), verdict.reason);
        if (verdict.status == Status::Unknown)
            stillUndecided[toText(op)] += std::ssize(nodes);
    }
    const bool decidesMore =
        std::ranges::any_of(old.undecided, [&](const auto& each) { return stillUndecided[each.first] < each.second; });
    // A model that ran nowhere and now runs whole has gained a partition, but is no worse. While sizes are open,
    // the target takes next to nothing, and the count says nothing of the model. Nor does it where the
    // baseline left out nodes that are judged now.
    if (old.partitions && !awaitedSizes && !decidesMore &&
        std::ssize(assessment.partitions) > std::max<int64_t>(*old.partitions, 1))
        worse << fill(Text::tr("There are %1 partitions; the baseline has %2."), assessment.partitions.size(),
                      *old.partitions);
    if (!isKnown && !worse.isEmpty())
        worse.prepend(fill(Text::tr("The baseline has no entry for this model on `%1`."), assessment.target.id));
    return worse;
}

} // namespace opscope::report
