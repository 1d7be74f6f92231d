// A sortable table of any numbered records, whose cells are worded only when they are shown.
#pragma once

#include <QTableView>

#include <functional>
#include <optional>

namespace opscope {

struct RecordColumn {
    QString title;
    std::function<QString(size_t record)> text;
    /// Makes it a column of numbers, which is set flush right and sorted by them.
    std::function<double(size_t record)> number;
    QString toolTip;                              ///< Of the title.
    int width = 12;                               ///< In characters; 0 takes a share of what the others leave.
    std::function<QString(size_t record)> detail; ///< A cell's tooltip, if that is more than its text.
};

struct Records {
    size_t count = 0;
    std::vector<RecordColumn> columns;
    std::function<QIcon(size_t record)> icon; ///< In the first column. May be empty.
};

class RecordModel;

class RecordTable : public QTableView {
    Q_OBJECT

public:
    explicit RecordTable(const QString& accessibleName, QWidget* parent = nullptr);

    /// They are shown in their own order.
    void setRecords(Records records);
    std::optional<size_t> currentRecord() const;
    /// Selects it and scrolls there, without emitting `chosen`.
    void setCurrentRecord(std::optional<size_t> record);

signals:
    /// By a click or a key.
    void chosen(size_t record);

protected:
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;

private:
    RecordModel* m_model;
    bool m_isQuiet = false;
};

} // namespace opscope
