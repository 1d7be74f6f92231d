// One model against every target, as an item model with a row for each target.
#pragma once

#include "targets/partitions.h"
#include "targets/profile/releases.h"

#include <QAbstractTableModel>

namespace opscope {

struct TargetComparison {
    std::shared_ptr<const Document> document;
    // These are by target.
    std::vector<Assessment> assessments;
    std::vector<std::vector<PartitionCost>> costs;
    std::vector<std::vector<Gain>> gains;
    std::vector<std::optional<OldestRelease>> oldestReleases;
};

/// `asked` is a runtime's own answer on this model, which takes the row of its target.
TargetComparison compareTargets(const std::shared_ptr<const Document>& opened, const std::vector<Target>& targets,
                                const ExportOptions& options, const Progress& progress,
                                const Assessment* asked = nullptr);

class TargetsModel : public QAbstractTableModel {
public:
    enum Column { Name, Nodes, Macs, Partitions, Transfer, FixFirst, KnownBy, ColumnCount };
    static constexpr int sortRole = Qt::UserRole;

    using QAbstractTableModel::QAbstractTableModel;

    /// Null for none.
    void setComparison(std::shared_ptr<const TargetComparison> comparison);
    const std::shared_ptr<const TargetComparison>& comparison() const { return m_comparison; }
    /// Its row is set in bold.
    void setChosenTarget(const QString& id);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    /// What a cell shows, and what it is sorted by.
    std::pair<QString, QVariant> cell(int row, int column) const;

    std::shared_ptr<const TargetComparison> m_comparison;
    QString m_chosenId;
};

} // namespace opscope
