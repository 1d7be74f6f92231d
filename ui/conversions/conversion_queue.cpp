#include "ui/conversions/conversion_queue.h"

#include "base/text.h"
#include "formats/known_targets.h"
#include "ui/common/icons.h"
#include "ui/common/markup.h"

#include <QFileInfo>
#include <QSettings>

#include <algorithm>

namespace opscope {
namespace {

using Column = ConversionQueue::Column;
using Item = ConversionQueue::Item;
using Outcome = FileResult::Outcome;
using State = ConversionQueue::State;

constexpr int columns = static_cast<int>(Column::Action) + 1;
constexpr const char* formatSetting = "convertTo";

QString actionText(const Item& item) {
    if (item.state != State::Ended)
        return item.isPending() ? ConversionQueue::tr("Cancel") : ConversionQueue::tr("Try Again");
    switch (item.result.outcome) {
    case Outcome::Checked:
    case Outcome::NotChecked:
    case Outcome::Folder:
        return ConversionQueue::tr("Show in Folder");
    case Outcome::NeedsShapes:
        return ConversionQueue::tr("Give Sizes…");
    case Outcome::NeedsConsent:
        return ConversionQueue::tr("Overwrite");
    case Outcome::NeedsFolder:
        return ConversionQueue::tr("Choose Folder…");
    case Outcome::Refused:
        return ConversionQueue::tr("Show Problems");
    case Outcome::Mismatch:
        break;
    }
    return ConversionQueue::tr("Find the Node");
}

QVariant badgeOf(const Item& item) {
    if (item.isPending() || item.state == State::Cancelled)
        return {};
    if (item.asks())
        return verdictIcon(Status::Unknown);
    if (item.endedWith(Outcome::NotChecked))
        return verdictIcon(Status::Partial);
    return verdictIcon(item.endedWith(Outcome::Checked) ? Status::Supported : Status::Unsupported);
}

QString cellText(const Item& item, Column column) {
    switch (column) {
    case Column::Model:
        return item.request.modelPath;
    case Column::Output:
        return item.request.outputPath;
    case Column::Target:
        return item.request.target.name;
    case Column::Result:
        return item.result.message;
    case Column::Action:
        break;
    }
    return actionText(item);
}

} // namespace

bool Item::asks() const {
    return endedWith(Outcome::NeedsShapes) || endedWith(Outcome::NeedsConsent) || endedWith(Outcome::NeedsFolder);
}

bool Item::isWritten() const {
    return endedWith(Outcome::Checked) || endedWith(Outcome::NotChecked);
}

ConversionQueue::ConversionQueue(QObject* parent) : QAbstractTableModel(parent) {
    const QString stored = QSettings().value(formatSetting).toString();
    m_settings.format = convertedFormats().contains(stored) ? stored : findTarget(defaultTargetId).exporter->format;
    connect(&m_job, &Job::progressed, this, [this](const QString& stage, double fraction) {
        m_fraction = fraction;
        setState(runningRow(), State::Running, {.message = stage});
    });
    connect(&m_job, &Job::failed, this, [this](const QString& message) {
        setState(runningRow(), State::Failed, {.message = message});
        startNext();
    });
}

void ConversionQueue::setSettings(ConversionSettings settings) {
    m_settings = std::move(settings);
    QSettings().setValue(formatSetting, m_settings.format);
    emit settingsChanged();
}

void ConversionQueue::setFormat(const QString& format) {
    ConversionSettings settings = m_settings;
    settings.format = format;
    setSettings(std::move(settings));
}

void ConversionQueue::add(FileRequest request, std::function<void(const Item&)> onWritten) {
    request.target = targetToWrite(request.target);
    beginInsertRows({}, rowCount(), rowCount());
    m_items.push_back({std::move(request), State::Waiting, {.message = tr("waiting")}, std::move(onWritten)});
    endInsertRows();
    startNext();
}

void ConversionQueue::retry(int row, const FileRequest& request) {
    m_items[row].request = request;
    setState(row, State::Waiting, {.message = tr("waiting")});
    startNext();
}

void ConversionQueue::cancel(int row) {
    if (!m_items[row].isPending() && !m_items[row].asks())
        return;
    if (m_items[row].state == State::Running)
        m_job.cancel();
    setState(row, State::Cancelled, {.message = tr("cancelled")});
    startNext();
}

void ConversionQueue::cancelAll() {
    // The running row last, or the next would start.
    for (int row = 0; row < rowCount(); ++row) {
        if (m_items[row].state != State::Running)
            cancel(row);
    }
    if (isBusy())
        cancel(runningRow());
}

void ConversionQueue::clearFinished() {
    beginResetModel();
    std::erase_if(m_items, [](const Item& item) { return !item.isPending() && !item.asks(); });
    endResetModel();
}

int ConversionQueue::runningRow() const {
    return static_cast<int>(std::ranges::find(m_items, State::Running, &Item::state) - m_items.begin());
}

void ConversionQueue::setState(int row, State state, FileResult result) {
    m_items[row].state = state;
    m_items[row].result = std::move(result);
    emit dataChanged(index(row, 0), index(row, columns - 1));
}

void ConversionQueue::startNext() {
    const auto next = std::ranges::find(m_items, State::Waiting, &Item::state);
    if (isBusy() || next == m_items.end())
        return;
    m_fraction = 0;
    m_job.start([request = next->request](const Progress& progress) { return convertFile(request, progress); },
                [this](FileResult result) {
                    finish(runningRow(), std::move(result));
                    startNext();
                });
    setState(static_cast<int>(next - m_items.begin()), State::Running, {.message = tr("Starting")});
}

void ConversionQueue::finish(int row, FileResult result) {
    if (result.outcome == Outcome::Folder) {
        replaceByModels(row, result.models);
        return;
    }
    setState(row, State::Ended, std::move(result));
    if (const Item ended = m_items[row]; ended.isWritten() && ended.onWritten)
        ended.onWritten(ended);
}

void ConversionQueue::replaceByModels(int row, const QStringList& paths) {
    std::vector<Item> models(paths.size(), {m_items[row].request, State::Waiting, {.message = tr("waiting")}});
    for (qsizetype index = 0; index < paths.size(); ++index) {
        FileRequest& request = models[index].request;
        request.modelPath = paths[index];
        request.outputPath = outputPathBeside(paths[index], request.target);
        request.isListed = true;
    }
    beginRemoveRows({}, row, row);
    m_items.erase(m_items.begin() + row);
    endRemoveRows();
    beginInsertRows({}, row, row + static_cast<int>(paths.size()) - 1);
    m_items.insert(m_items.begin() + row, models.begin(), models.end());
    endInsertRows();
}

int ConversionQueue::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_items.size());
}

int ConversionQueue::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : columns;
}

QVariant ConversionQueue::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const Item& row = m_items[index.row()];
    const auto column = static_cast<Column>(index.column());
    QString text = cellText(row, column);
    if (role == Qt::DisplayRole && column <= Column::Output)
        return (column == Column::Output ? "→ " : "") + QFileInfo(text).fileName();
    if (role == Qt::DisplayRole)
        return text.remove('`').simplified();
    if (role == Qt::ToolTipRole && column != Column::Action)
        return plainToolTip(text);
    if (role == Qt::DecorationRole && column == Column::Result)
        return badgeOf(row);
    return role == progressRole && row.state == State::Running ? m_fraction : QVariant();
}

QVariant ConversionQueue::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return QStringList{tr("Model"), tr("Output"), tr("Target"), tr("Result"), tr("Action")}.value(section);
}

} // namespace opscope
