#include "ui/problems/problems_model.h"

#include "base/text.h"
#include "ir/traversal.h"
#include "targets/ask/contrast.h"
#include "targets/notes.h"
#include "ui/common/icons.h"
#include "ui/common/markup.h"

#include <algorithm>

namespace opscope {
namespace {

/// A node's index holds the row of its cause, counted from 1.
constexpr quintptr causeId = 0;

} // namespace

void ProblemsModel::setModel(std::shared_ptr<const Document> document, std::shared_ptr<const Assessment> assessment) {
    beginResetModel();
    m_document = std::move(document);
    m_assessment = std::move(assessment);
    m_causes.clear();
    if (m_assessment) {
        for (const Problem& problem : m_assessment->problems)
            m_causes.push_back({tr("The whole model"), Status::Unsupported, problem.reason, problem.remedy()});
        for (const auto& [op, verdict, nodes] : m_assessment->findings)
            m_causes.push_back({nodes.size() == 1 ? toText(op) : fill("%1 (%2)", op, nodes.size()), verdict.status,
                                verdict.reason, verdict.remedy(), nodes});
    }
    if (m_assessment && m_assessment->contrast) {
        for (const DifferingNodes& differing : m_assessment->contrast->differences)
            m_causes.push_back({fill(tr("Unlike the profile: %1 (%2)"), differing.op, differing.nodes.size()),
                                std::nullopt,
                                differenceText(differing.predicted),
                                {},
                                differing.nodes});
    }
    if (m_document) {
        for (const QString& warning : m_document->warnings)
            m_causes.push_back({tr("Warning"), Status::Partial, warning});
        for (const QString& note : m_assessment ? verdictNotes(*m_document, *m_assessment) : m_document->notes)
            m_causes.push_back({tr("Note"), std::nullopt, note});
    }
    endResetModel();
}

std::vector<NodeRef> ProblemsModel::nodesAt(const QModelIndex& index) const {
    if (!index.isValid())
        return {};
    if (index.internalId() != causeId)
        return {m_causes[index.internalId() - 1].nodes[index.row()]};
    const std::span<const NodeRef> nodes = m_causes[index.row()].nodes;
    return {nodes.begin(), nodes.end()};
}

QModelIndex ProblemsModel::indexOf(NodeRef node) const {
    for (size_t row = 0; row < m_causes.size(); ++row) {
        const std::span<const NodeRef> nodes = m_causes[row].nodes;
        if (const auto found = std::ranges::find(nodes, node); found != nodes.end())
            return createIndex(static_cast<int>(found - nodes.begin()), 0, row + 1);
    }
    return {};
}

QModelIndex ProblemsModel::index(int row, int column, const QModelIndex& parent) const {
    return hasIndex(row, column, parent) ? createIndex(row, column, parent.isValid() ? parent.row() + 1 : causeId)
                                         : QModelIndex();
}

QModelIndex ProblemsModel::parent(const QModelIndex& child) const {
    return child.internalId() == causeId ? QModelIndex()
                                         : createIndex(static_cast<int>(child.internalId() - 1), 0, causeId);
}

int ProblemsModel::rowCount(const QModelIndex& parent) const {
    if (!parent.isValid())
        return static_cast<int>(m_causes.size());
    return parent.internalId() == causeId ? static_cast<int>(m_causes[parent.row()].nodes.size()) : 0;
}

int ProblemsModel::columnCount(const QModelIndex&) const {
    return 1;
}

QVariant ProblemsModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    if (index.internalId() != causeId) {
        const NodeRef node = nodesAt(index).front();
        const Model& model = *m_document->source;
        const QString name = toText(displayName(model.graphs[node.graph], model.node(node)));
        if (role == Qt::ToolTipRole)
            return plainToolTip(name);
        return role == Qt::DisplayRole ? name : QVariant();
    }
    const Cause& cause = m_causes[index.row()];
    switch (role) {
    case Qt::DisplayRole:
        return cause.heading;
    case Qt::DecorationRole:
        return cause.status ? verdictIcon(*cause.status) : namedIcon("note");
    case Qt::AccessibleTextRole:
        return cause.heading + ": " + (cause.reason + ' ' + cause.remedy).trimmed();
    case ReasonRole:
        return cause.reason;
    case RemedyRole:
        return cause.remedy;
    default:
        return {};
    }
}

} // namespace opscope
