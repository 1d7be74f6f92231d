// How files come into the window and where they go: dialogs, drops and the file manager.
#pragma once

#include <QStringList>

#include <functional>

class QPainter;
class QRect;
class QWidget;

namespace opscope {

/// Empty if the user cancels. `otherFilters` are offered after those for models.
QStringList askForModels(QWidget* parent, const QString& title, const QStringList& otherFilters = {});
QString askForFolder(QWidget* parent, const QString& title);
/// Each filter is like "NumPy array (*.npy)"; a name without an ending gets the chosen filter's. The dialog asks
/// before it overwrites. Empty if the user cancels.
QString askWhereToSave(QWidget* parent, const QString& title, const QString& suggestedPath, const QStringList& filters);
/// For `askWhereToSave`: one for each of these formats of reports, with HTML first.
QStringList reportFilters(const QStringList& formats);
/// A path beside the model, named after it: `ending` is like "-report.html".
QString pathBeside(const QString& modelPath, const QString& ending);

/// Opens the file's folder in the desktop's file manager.
void showInFolder(const QString& path);

/// Makes the widget take dropped files and folders. While they hover over it, `isDropHovering` holds for it.
void acceptFileDrops(QWidget* widget, std::function<void(const QStringList& paths)> take);
bool isDropHovering(const QWidget* widget);
/// The dashed outline that invites a drop.
void paintDropZone(QPainter& painter, const QRect& rect, bool isHovering);

} // namespace opscope
