// What keeps a model from its target, as a tree: a row for each cause, and below it the nodes that have it.
#pragma once

#include "targets/assessment.h"

#include <QAbstractItemModel>

namespace opscope {

/// The causes of the problems and findings come first, then where an asked runtime differs from its profile,
/// then the document's warnings and notes.
class ProblemsModel : public QAbstractItemModel {
    Q_OBJECT

public:
    /// Of a cause's row, in plain text; a reason may have several lines. Its DisplayRole is the heading.
    enum Role { ReasonRole = Qt::UserRole, RemedyRole };

    using QAbstractItemModel::QAbstractItemModel;

    /// Either may be null.
    void setModel(std::shared_ptr<const Document> document, std::shared_ptr<const Assessment> assessment);

    std::vector<NodeRef> nodesAt(const QModelIndex& index) const;
    /// Those of a cause's row.
    std::span<const Remedy> remediesAt(const QModelIndex& index) const;
    /// The node's own row; invalid if it has no problem.
    QModelIndex indexOf(NodeRef node) const;

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& child) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
    struct Cause {
        QString heading;
        std::optional<Status> status; ///< None for a note.
        QString reason;
        Diagnostic diagnostic; ///< For its remedies.
        std::vector<NodeRef> nodes;
    };

    std::shared_ptr<const Document> m_document;
    std::shared_ptr<const Assessment> m_assessment;
    std::vector<Cause> m_causes;
};

} // namespace opscope
