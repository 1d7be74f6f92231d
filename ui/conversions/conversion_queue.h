// The files that are converted one after another in the background, as a table.
#pragma once

#include "ui/common/job.h"
#include "ui/conversions/conversion_settings.h"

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
        FileResult result;                          ///< Its outcome counts once Ended; its message always does.
        std::function<void(const Item&)> onWritten; ///< May be empty.

        bool isPending() const { return state == State::Waiting || state == State::Running; }
        bool endedWith(FileResult::Outcome outcome) const { return state == State::Ended && result.outcome == outcome; }
        bool asks() const;
        bool isWritten() const;
    };

    explicit ConversionQueue(QObject* parent = nullptr);

    /// For the requests that are still to be made. Only the format is remembered for the next start.
    const ConversionSettings& settings() const { return m_settings; }
    void setSettings(ConversionSettings settings);
    void setFormat(const QString& format);

    /// A target that Opscope does not convert to is replaced by the default one. A folder's row gives way to one for
    /// each of its models.
    void add(FileRequest request, std::function<void(const Item&)> onWritten = {});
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

signals:
    void settingsChanged();

private:
    int runningRow() const;
    void setState(int row, State state, FileResult result);
    void startNext();
    void finish(int row, FileResult result);
    void replaceByModels(int row, const QStringList& paths);

    ConversionSettings m_settings;
    std::vector<Item> m_items;
    double m_fraction = 0;
    Job m_job;
};

} // namespace opscope
