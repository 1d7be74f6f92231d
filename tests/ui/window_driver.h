// The real window in a scratch folder with settings of its own, and the user's ways of working it.
#pragma once

#include "ui/window/main_window.h"
#include "ui/window/model_page.h"
#include "ui/window/workspace.h"

#include <QTemporaryDir>
#include <QTest>

class QAbstractButton;

/// Waits long enough for a busy machine.
#define EVENTUALLY(condition) QTRY_VERIFY_WITH_TIMEOUT(condition, 60'000)

namespace opscope::testing {

/// Converts for daq. Its values are `x`, `positive` and `y`.
extern const char* const goodModel;
/// Its nodes are `relu`, `first` and `second`; daq lacks the last two, which are both Det.
extern const char* const refusedModel;
/// Converts once `height` and `width` are given.
extern const char* const symbolicModel;

class WindowDriver {
public:
    WindowDriver();
    ~WindowDriver();

    /// Closes the window as the user would, and starts another with the settings that it left.
    void restart();

    MainWindow& window() const { return *m_window; }
    Workspace& workspace() const { return m_window->workspace(); }
    ModelSession& session() const { return *workspace().session(); }

    QString path(const QString& name) const { return m_folder.filePath(name); }
    /// Writes a graph in ONNX's text syntax as a model at opset 17, and returns its path.
    QString write(const QString& name, const char* graph) const;
    /// Whether the model in front came to be judged and painted.
    bool waitForModel() const;
    bool open(const QString& path) const;
    /// Drags the files over the window of `place`, and lets go of them in its middle.
    void drop(const QWidget& place, const QStringList& paths) const;

    /// The one widget of that kind and accessible name; it throws if there is none.
    template <typename Widget>
    Widget& named(const QString& name) const {
        for (Widget* widget : m_window->findChildren<Widget*>()) {
            if (widget->accessibleName() == name || widget->objectName() == name)
                return *widget;
        }
        throw std::runtime_error("no widget is named " + name.toStdString());
    }
    /// The action whose text, without its mnemonic, is this.
    QAction& action(const QString& text) const;
    /// The visible and enabled button with this text, if there is one. `within` is the window by default.
    QAbstractButton* findButton(const QString& text, const QWidget* within = nullptr) const;
    /// Clicks it; it throws if there is none.
    void click(const QString& text, const QWidget* within = nullptr) const;
    /// Sends the keys to the widget that has the focus.
    void press(const QKeySequence& keys) const;
    /// All that the visible message bars say.
    QString messages() const;
    QString inspectorText() const;
    /// Runs `act`, and answers the file dialog that it opens with `path`.
    void answerFileDialog(const QString& path, const std::function<void()>& act) const;

private:
    QTemporaryDir m_folder;
    std::unique_ptr<MainWindow> m_window;
};

} // namespace opscope::testing
