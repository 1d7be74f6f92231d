// The files that are converted one after another in the background, as a table.
#pragma once

#include "jobs/convert_file.h"
#include "ui/common/job.h"

#include <QAbstractTableModel>

namespace opscope {

/// A file that fails, or waits for an answer, does not hold up those after it.
class ConversionQueue : public QAbstractTableModel {
    Q_OBJECT

public:
    enum class Column { Model, Output, Target, Result, Action };
    enum class State { Waiting, Running, Cancelled, Failed, Ended };
    /// From 0 to 1 while the row runs, and otherwise nothing.
    static constexpr int progressRole = Qt::UserRole;

    struct Item {
        FileRequest request;
        State state = State::Waiting;
        FileResult result; ///< Its outcome counts once Ended; its message always does.

        bool isPending() const { return state == State::Waiting || state == State::Running; }
        bool endedWith(FileResult::Outcome outcome) const { return state == State::Ended && result.outcome == outcome; }
        bool asks() const;
    };

    explicit ConversionQueue(QObject* parent = nullptr);

    /// A target that Opscope does not convert to is replaced by the default one.
    void add(FileRequest request);
    const Item& item(int row) const { return m_items[row]; }
    bool isBusy() const { return m_job.isRunning(); }

    /// Queues a row that is not pending again, with what was answered.
    void retry(int row, const FileRequest& request);
    void cancel(int row);
    void cancelAll();
    /// Removes the rows that neither are pending nor ask.
    void clearFinished();

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    int runningRow() const;
    void setState(int row, State state, FileResult result);
    void startNext();

    std::vector<Item> m_items;
    double m_fraction = 0;
    Job m_job;
};

} // namespace opscope
