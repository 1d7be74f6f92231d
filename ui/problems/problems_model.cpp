#include "ui/problems/problems_model.h"

#include "base/printable.h"
#include "base/text.h"
#include "ir/traversal.h"
#include "targets/ask/contrast.h"
#include "targets/causes.h"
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
        for (const CauseGroup& cause : causesOf(*m_document, *m_assessment)) {
            QStringList lines = cause.reasons();
            if (const QString operators = cause.operators(); !operators.isEmpty())
                lines << fill(tr("Operators: %1"), operators);
            if (!cause.followers.empty())
                lines << cause.followersText();
            for (QString& line : lines)
                line = printable(line);
            m_causes.push_back({cause.heading(), cause.status, lines.join('\n'), cause.diagnostic, cause.nodes});
        }
    }
    if (m_assessment && m_assessment->contrast) {
        for (const DifferingNodes& differing : m_assessment->contrast->differences)
            m_causes.push_back({fill(tr("Unlike the profile: %1 (%2)"), differing.op, differing.nodes.size()),
                                std::nullopt,
                                printable(differenceText(differing.predicted)),
                                {},
                                differing.nodes});
    }
    if (m_document) {
        for (const QString& warning : m_document->warnings)
            m_causes.push_back({tr("Warning"), Status::Partial, printable(warning)});
        for (const QString& note : m_assessment ? verdictNotes(*m_document, *m_assessment) : m_document->notes)
            m_causes.push_back({tr("Note"), std::nullopt, printable(note)});
    }
    endResetModel();
}

std::vector<NodeRef> ProblemsModel::nodesAt(const QModelIndex& index) const {
    if (!index.isValid())
        return {};
    if (index.internalId() != causeId)
        return {m_causes[index.internalId() - 1].nodes[index.row()]};
    return m_causes[index.row()].nodes;
}

std::span<const Remedy> ProblemsModel::remediesAt(const QModelIndex& index) const {
    const bool isCause = index.isValid() && index.internalId() == causeId;
    return isCause ? m_causes[index.row()].diagnostic.remedies() : std::span<const Remedy>();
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
        return cause.heading + ": " + (cause.reason + ' ' + cause.diagnostic.remedy()).trimmed();
    case ReasonRole:
        return cause.reason;
    case RemedyRole:
        return cause.diagnostic.remedy();
    default:
        return {};
    }
}

} // namespace opscope
