#include "window_driver.h"

#include "onnx/onnx_text.h"
#include "onnx/onnx_writer.h"
#include "ui/common/appearance.h"
#include "ui/common/message_bar.h"

#include <QAbstractButton>
#include <QAction>
#include <QFileDialog>
#include <QLineEdit>
#include <QMimeData>
#include <QSettings>
#include <QTextBrowser>
#include <QTimer>

namespace opscope::testing {

const char* const goodModel = R"(good (float[1, 4] x) => (float[1, 3] y)
    <float[4, 3] weight = {1, -2, 0, 4, 0.5, 0, -1, 3, 2, 0, 1, -4}> {
    ["relu"] positive = Relu (x)
    ["dense"] y = Gemm (positive, weight)
})";

const char* const refusedModel = R"(refused (float[1, 2, 2] x) => (float[1] a, float[1] b) {
    ["relu"] positive = Relu (x)
    ["first"] a = Det (positive)
    ["second"] b = Det (positive)
})";

const char* const symbolicModel = R"(symbolic (float[batch, 3, height, width] x) => (float[batch, 3, height, width] y) {
    y = Sigmoid (x)
})";

WindowDriver::WindowDriver() {
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, path("settings"));
    qputenv("XDG_CACHE_HOME", path("cache").toUtf8());
    QCoreApplication::setOrganizationName("opscope");
    restart();
}

WindowDriver::~WindowDriver() = default;

void WindowDriver::restart() {
    if (m_window)
        m_window->close();
    m_window.reset();
    setAppearance(savedAppearance());
    m_window = std::make_unique<MainWindow>();
    m_window->show();
    if (!QTest::qWaitForWindowActive(m_window.get()))
        throw std::runtime_error("the window did not come up");
}

QString WindowDriver::write(const QString& name, const char* graph) const {
    writeOnnx(parseOnnxText(std::string("<ir_version: 8, opset_import: [\"\" : 17]>") + graph), path(name));
    return path(name);
}

bool WindowDriver::waitForModel() const {
    return QTest::qWaitFor([this] { return workspace().isSettled(); }, 60'000) && workspace().session() &&
           session().assessment();
}

bool WindowDriver::open(const QString& path) const {
    workspace().open({path});
    return waitForModel();
}

void WindowDriver::drop(const QWidget& place, const QStringList& paths) const {
    QList<QUrl> urls;
    for (const QString& each : paths)
        urls << QUrl::fromLocalFile(each);
    QMimeData data;
    data.setUrls(urls);
    const QPoint point = place.mapTo(place.window(), place.rect().center());
    QDragEnterEvent enter(point, Qt::CopyAction, &data, Qt::LeftButton, {});
    QCoreApplication::sendEvent(place.window()->windowHandle(), &enter);
    QDropEvent drop(point, Qt::CopyAction, &data, Qt::LeftButton, {});
    QCoreApplication::sendEvent(place.window()->windowHandle(), &drop);
}

QAction& WindowDriver::action(const QString& text) const {
    for (QAction* each : m_window->findChildren<QAction*>()) {
        if (each->text().remove('&') == text)
            return *each;
    }
    throw std::runtime_error("no action says " + text.toStdString());
}

QAbstractButton* WindowDriver::findButton(const QString& text, const QWidget* within) const {
    for (QAbstractButton* button : (within ? within : m_window.get())->findChildren<QAbstractButton*>()) {
        if (button->isVisible() && button->isEnabled() && button->text().remove('&') == text)
            return button;
    }
    return nullptr;
}

void WindowDriver::click(const QString& text, const QWidget* within) const {
    QAbstractButton* button = findButton(text, within);
    if (!button)
        throw std::runtime_error("no button says " + text.toStdString());
    // A check box takes clicks only as far as its text reaches.
    QTest::mouseClick(button, Qt::LeftButton, {}, {8, button->height() / 2});
}

void WindowDriver::press(const QKeySequence& keys) const {
    QTest::keySequence(m_window->windowHandle(), keys);
}

QString WindowDriver::messages() const {
    QString text;
    for (const MessageBar* bar : m_window->findChildren<MessageBar*>()) {
        if (bar->isVisible())
            text += bar->accessibleName();
    }
    return text;
}

QString WindowDriver::inspectorText() const {
    return named<QTextBrowser>("Inspector").toPlainText();
}

void WindowDriver::answerFileDialog(const QString& path, const std::function<void()>& act) const {
    QTimer timer;
    timer.callOnTimeout([&] {
        if (auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget())) {
            timer.stop();
            dialog->findChild<QLineEdit*>("fileNameEdit")->setText(path);
            static_cast<QDialog*>(dialog)->accept();
        }
    });
    timer.start(10);
    act();
    if (!QTest::qWaitFor([&] { return !timer.isActive(); }))
        throw std::runtime_error("no file dialog came up");
    m_window->activateWindow();
}

} // namespace opscope::testing
