#include "ui/nodes/nodes_model.h"

#include "base/text.h"
#include "ir/traversal.h"
#include "render/search.h"
#include "ui/common/icons.h"
#include "ui/common/markup.h"

#include <algorithm>

namespace opscope {
namespace {

using Column = NodesModel::Column;

constexpr int columns = static_cast<int>(Column::Reason) + 1;

bool isNumeric(Column column) {
    return column == Column::Index || column == Column::Macs || column == Column::Parameters;
}

/// Pads each run of digits, so that `layer2` sorts before `layer10`.
std::string naturalKey(const QString& text) {
    constexpr size_t width = 20;
    const std::string folded = text.toCaseFolded().toStdString();
    std::string key;
    for (size_t start = 0; start < folded.size();) {
        const size_t end = std::min(folded.find_first_not_of("0123456789", start), folded.size());
        if (end == start) {
            key += folded[start++];
            continue;
        }
        key.append(width - std::min(width, end - start), '0').append(folded, start, end - start);
        start = end;
    }
    return key;
}

struct Cells {
    const Document& document;
    const Assessment* assessment;

    const ValueType* firstOutput(NodeRef ref) const {
        const ValueId output = document.source->node(ref).output(0);
        return output == noId ? nullptr : &document.typeOf({ref.graph, output});
    }

    QString text(NodeRef ref, Column column) const {
        const Graph& graph = document.source->graphs[ref.graph];
        switch (column) {
        case Column::Index:
            return ref.graph == mainGraph ? toText(ref.node) : fill("%1:%2", ref.graph, ref.node);
        case Column::Operator:
            return toText(graph.nodes[ref.node].op);
        case Column::Name:
            return toText(displayName(graph, graph.nodes[ref.node]));
        case Column::Verdict:
            return assessment ? statusText(assessment->verdicts[ref].status) : QString();
        case Column::Shape:
            return firstOutput(ref) ? toText(firstOutput(ref)->shapeText()) : QString();
        case Column::Macs:
            return document.costs[ref].macs.isZero() ? QString() : amountText(document.costs[ref].macs, countText, 2);
        case Column::Parameters:
            return number(ref, column) > 0 ? countText(number(ref, column)) : QString();
        case Column::Reason:
            return assessment ? assessment->verdicts[ref].reason : QString();
        }
        return {};
    }

    /// What a column sorts by before its text.
    int64_t number(NodeRef ref, Column column) const {
        switch (column) {
        case Column::Index:
            return (int64_t{ref.graph} << 32) + ref.node;
        case Column::Verdict:
            return assessment ? -static_cast<int64_t>(assessment->verdicts[ref].status) : 0;
        case Column::Shape:
            return firstOutput(ref) ? elementCount(firstOutput(ref)->dims().value_or(Dims{0})) : 0;
        case Column::Macs:
            // What is not known sorts above nothing.
            return std::max(document.costs[ref].macs.assumed, std::min<int64_t>(document.costs[ref].macs.unknowns, 1));
        case Column::Parameters:
            return document.costs[ref].parameters;
        default:
            return 0;
        }
    }
};

std::vector<NodeRef> filtered(const Cells& cells, const QString& query, const Progress& progress) {
    const Model& model = *cells.document.source;
    std::vector<NodeRef> nodes;
    if (query.isEmpty()) {
        for (GraphId graph = mainGraph; graph < std::ssize(model.graphs); ++graph) {
            for (NodeId node = 0; node < std::ssize(model.graphs[graph].nodes); ++node)
                nodes.push_back({graph, node});
        }
        return nodes;
    }
    for (const Match& match : search(model, cells.assessment, query, progress)) {
        if (match.node.isValid())
            nodes.push_back(match.node);
    }
    return nodes;
}

std::vector<NodeRef> sorted(std::vector<NodeRef> nodes, const Cells& cells, Column column, Qt::SortOrder order) {
    NodeTable<std::pair<int64_t, std::string>> keys(*cells.document.source);
    for (const NodeRef node : nodes)
        keys[node] = {cells.number(node, column), isNumeric(column) ? "" : naturalKey(cells.text(node, column))};
    std::ranges::stable_sort(nodes, [&](NodeRef first, NodeRef second) {
        return order == Qt::AscendingOrder ? keys[first] < keys[second] : keys[second] < keys[first];
    });
    return nodes;
}

} // namespace

NodesModel::NodesModel(QObject* parent) : QAbstractTableModel(parent) {
    connect(&m_arranging, &Job::failed, this, [this](const QString& message) {
        setRows({});
        emit failed(message);
    });
}

void NodesModel::setModel(std::shared_ptr<const Document> document, std::shared_ptr<const Assessment> assessment) {
    if (document != m_document)
        setRows({});
    m_document = std::move(document);
    m_assessment = std::move(assessment);
    arrange();
}

void NodesModel::setFilter(const QString& query) {
    m_query = query.trimmed();
    arrange();
}

void NodesModel::sort(int column, Qt::SortOrder order) {
    m_sortColumn = static_cast<Column>(std::max(0, column));
    m_order = order;
    arrange();
}

void NodesModel::arrange() {
    if (!m_document)
        return;
    m_arranging.start(
        [document = m_document, assessment = m_assessment, query = m_query, column = m_sortColumn,
         order = m_order](const Progress& progress) {
            const Cells cells{*document, assessment.get()};
            return sorted(filtered(cells, query, progress), cells, column, order);
        },
        [this](std::vector<NodeRef> rows) { setRows(std::move(rows)); });
}

void NodesModel::setRows(std::vector<NodeRef> rows) {
    beginResetModel();
    m_rows = std::move(rows);
    endResetModel();
}

std::vector<int> NodesModel::rowsOf(const std::vector<NodeRef>& nodes) const {
    std::vector<NodeRef> wanted = nodes;
    std::ranges::sort(wanted);
    std::vector<int> rows;
    for (int row = 0; row < std::ssize(m_rows); ++row) {
        if (std::ranges::binary_search(wanted, m_rows[row]))
            rows.push_back(row);
    }
    return rows;
}

int NodesModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

int NodesModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : columns;
}

QVariant NodesModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const Cells cells{*m_document, m_assessment.get()};
    const NodeRef node = m_rows[index.row()];
    const auto column = static_cast<Column>(index.column());
    if (role == Qt::DisplayRole)
        return column == Column::Reason ? cells.text(node, column).remove('`') : cells.text(node, column);
    if (role == Qt::ToolTipRole && (column == Column::Name || column == Column::Macs || column == Column::Reason))
        return plainToolTip(cells.text(node, column));
    if (role == Qt::DecorationRole && column == Column::Verdict && m_assessment)
        return verdictIcon(m_assessment->verdicts[node].status);
    return role == Qt::TextAlignmentRole ? headerData(index.column(), Qt::Horizontal, role) : QVariant();
}

QVariant NodesModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal)
        return {};
    if (role == Qt::TextAlignmentRole)
        return ((isNumeric(static_cast<Column>(section)) ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter).toInt();
    if (role != Qt::DisplayRole)
        return {};
    const QStringList titles = {tr("Index"),  tr("Operator"), tr("Name"),       tr("Verdict"),
                                tr("Output"), tr("MACs"),     tr("Parameters"), tr("Reason")};
    return titles.value(section);
}

} // namespace opscope
