#include "ui/common/files.h"

#include "base/text.h"
#include "formats/formats.h"
#include "render/theme.h"
#include "report/formats.h"

#include <QDesktopServices>
#include <QDropEvent>
#include <QFileDialog>
#include <QGuiApplication>
#include <QMimeData>
#include <QPainter>
#include <QSettings>

namespace opscope {
namespace {

constexpr const char* lastFolderSetting = "lastFolder";
constexpr const char* hoverProperty = "isDropHovering";

QString lastFolder() {
    return QSettings().value(lastFolderSetting).toString();
}

QStringList localPaths(const QDropEvent& event) {
    QStringList paths;
    for (const QUrl& url : event.mimeData()->urls()) {
        if (url.isLocalFile())
            paths << url.toLocalFile();
    }
    return paths;
}

class DropFilter : public QObject {
public:
    DropFilter(QWidget* widget, std::function<void(const QStringList&)> take)
        : QObject(widget), m_widget(widget), m_take(std::move(take)) {}

    bool eventFilter(QObject*, QEvent* event) override {
        if (event->type() == QEvent::DragLeave)
            setHovering(false);
        if (event->type() != QEvent::DragEnter && event->type() != QEvent::Drop)
            return false;
        auto& drop = static_cast<QDropEvent&>(*event);
        const QStringList paths = localPaths(drop);
        if (paths.isEmpty())
            return false;
        // Never the proposed action: after a move, the file manager would delete the model.
        drop.setDropAction(Qt::CopyAction);
        drop.accept();
        setHovering(event->type() == QEvent::DragEnter);
        if (event->type() == QEvent::Drop)
            m_take(paths);
        return true;
    }

private:
    void setHovering(bool isHovering) {
        m_widget->setProperty(hoverProperty, isHovering);
        m_widget->update();
    }

    QWidget* m_widget;
    std::function<void(const QStringList&)> m_take;
};

} // namespace

QStringList askForModels(QWidget* parent, const QString& title, const QStringList& otherFilters) {
    QStringList filters = otherFilters;
    QStringList patterns;
    for (const FormatPlugin& plugin : formatPlugins())
        patterns << plugin.frontend.patterns;
    filters.prepend(fill(Text::tr("Models (%1)"), patterns.join(' ')));
    filters.append(Text::tr("All files (*)"));
    QStringList paths = QFileDialog::getOpenFileNames(parent, title, lastFolder(), filters.join(";;"));
    if (!paths.isEmpty())
        QSettings().setValue(lastFolderSetting, QFileInfo(paths.front()).absolutePath());
    return paths;
}

QString askForFolder(QWidget* parent, const QString& title) {
    return QFileDialog::getExistingDirectory(parent, title, lastFolder());
}

QString askWhereToSave(QWidget* parent, const QString& title, const QString& suggestedPath,
                       const QStringList& filters) {
    QFileDialog dialog(parent, title, suggestedPath);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters(filters);
    const auto takeEnding = [&](const QString& filter) { dialog.setDefaultSuffix(filter.section('.', -1).chopped(1)); };
    takeEnding(filters.front());
    QObject::connect(&dialog, &QFileDialog::filterSelected, takeEnding);
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

QStringList reportFilters(const QStringList& formats) {
    QStringList filters;
    for (const QString& format : formats)
        filters.insert(format == "html" ? 0 : filters.size(), report::fileFilter(format));
    return filters;
}

QString pathBeside(const QString& modelPath, const QString& ending) {
    const QFileInfo model(modelPath);
    return model.absoluteDir().filePath(model.completeBaseName() + ending);
}

void showInFolder(const QString& path) {
    QDesktopServices::openUrl(QUrl::fromLocalFile(QFileInfo(path).absolutePath()));
}

void acceptFileDrops(QWidget* widget, std::function<void(const QStringList&)> take) {
    widget->setAcceptDrops(true);
    widget->installEventFilter(new DropFilter(widget, std::move(take)));
}

bool isDropHovering(const QWidget* widget) {
    return widget->property(hoverProperty).toBool();
}

void paintDropZone(QPainter& painter, const QRect& rect, bool isHovering) {
    const Theme& theme = themeFor(QGuiApplication::palette());
    QColor wash = theme.selection;
    wash.setAlphaF(isHovering ? 0.1F : 0);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(isHovering ? theme.selection : theme.frameLine, 1.5, Qt::DashLine));
    painter.setBrush(wash);
    painter.drawRoundedRect(rect, 8, 8);
}

} // namespace opscope
