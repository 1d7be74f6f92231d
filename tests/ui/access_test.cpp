// The window for those who work it by keyboard, through a screen reader, or in another language.
#include "common/replace_file.h"
#include "ui/compare/compare_commands.h"
#include "ui/inspector/tensor_panel.h"
#include "ui/window/language_menu.h"
#include "window_driver.h"

#include <QAbstractButton>
#include <QAccessible>
#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QMenu>
#include <QMenuBar>

#include <algorithm>

using namespace opscope;
using namespace opscope::testing;

namespace {

QString describe(const QWidget* widget) {
    QString text = widget->accessibleName() + widget->property("text").toString();
    for (; widget; widget = widget->parentWidget())
        text += " < " + QString(widget->metaObject()->className());
    return text;
}

bool takesTab(const QWidget* widget) {
    return (widget->focusPolicy() & Qt::TabFocus) && !widget->focusProxy();
}

QList<QWidget*> shownIn(const QWidget& window) {
    QList<QWidget*> widgets = window.findChildren<QWidget*>();
    widgets.removeIf([&](const QWidget* each) { return !each->isVisible() || each->window() != &window; });
    return widgets;
}

QStringList namelessControls(const QWidget& window) {
    QStringList found;
    for (QWidget* widget : shownIn(window)) {
        const bool isControl = takesTab(widget) || (qobject_cast<QAbstractButton*>(widget) && widget->isEnabled());
        // A combo box gives its current text as its name, which does not say what it is for.
        const QString name = qobject_cast<QComboBox*>(widget)
                                 ? widget->accessibleName()
                                 : QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name);
        if (isControl && name.isEmpty() && widget->accessibleName().isEmpty())
            found << describe(widget);
    }
    return found;
}

/// What Tab never reaches, as when a table keeps the key for its cells.
QStringList unreachedControls(QWidget& window) {
    QList<QWidget*> left = shownIn(window);
    left.removeIf([](const QWidget* each) { return !takesTab(each) || !each->isEnabled(); });
    // The arrow keys reach the others of a group.
    left.removeIf(
        [](const QWidget* each) { return each->inherits("QRadioButton") && !each->property("checked").toBool(); });
    for (int presses = 0; presses < 300 && !left.isEmpty(); ++presses) {
        QTest::keyClick(window.windowHandle(), Qt::Key_Tab);
        left.removeAll(QApplication::focusWidget());
    }
    QStringList found;
    for (const QWidget* widget : std::as_const(left))
        found << describe(widget);
    return found;
}

QStringList faultsOf(QWidget& window) {
    QStringList faults;
    for (const QString& control : namelessControls(window))
        faults << "no name: " + control;
    for (const QString& control : unreachedControls(window))
        faults << "out of reach: " + control;
    return faults;
}

} // namespace

#define VERIFY_USABLE(window)                                                                                          \
    do {                                                                                                               \
        const QStringList faults = faultsOf(window);                                                                   \
        QVERIFY2(faults.isEmpty(), qPrintable(faults.join('\n')));                                                     \
    } while (false)

class AccessTest : public QObject {
    Q_OBJECT

    std::unique_ptr<WindowDriver> m_user;

private slots:
    void init() { m_user = std::make_unique<WindowDriver>(); }
    void cleanup() { m_user.reset(); }

    void theStartPageIsUsable() { VERIFY_USABLE(m_user->window()); }

    void everyViewIsUsable_data() {
        QTest::addColumn<int>("view");
        QTest::newRow("Graph") << 0;
        int view = 0;
        for (const ViewFeature& feature : allFeatures().views)
            QTest::newRow(qPrintable(feature.title)) << ++view;
    }

    void everyViewIsUsable() {
        QFETCH(int, view);
        QVERIFY(m_user->open(m_user->write("refused.onnx", refusedModel)));
        m_user->press(Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + view));
        QVERIFY(m_user->waitForModel());
        VERIFY_USABLE(m_user->window());
    }

    void aWeightAndAConversionAreUsable() {
        const QString path = m_user->write("good.onnx", goodModel);
        QVERIFY(m_user->open(path));
        const auto& values = m_user->session().document()->source->main().values;
        const auto weight = std::ranges::find(values, "weight", &Value::name);
        m_user->session().select({.value = ValueRef{mainGraph, static_cast<ValueId>(weight - values.begin())}});
        m_user->workspace().convert({path});
        EVENTUALLY(m_user->window().findChild<TensorPanel*>());
        VERIFY_USABLE(m_user->window());
    }

    void theShapesDialogIsUsable() {
        QVERIFY(m_user->open(m_user->write("symbolic.onnx", symbolicModel)));
        VERIFY_USABLE(m_user->window()); // With a message bar.
        m_user->action("Input Shapes…").trigger();
        auto* dialog = m_user->window().findChild<QDialog*>();
        QVERIFY(dialog && QTest::qWaitForWindowActive(dialog));
        VERIFY_USABLE(*dialog);
    }

    void theFixDialogIsUsable() {
        QVERIFY(m_user->open(m_user->write("refused.onnx", refusedModel)));
        m_user->press(Qt::CTRL | Qt::Key_M);
        auto* dialog = m_user->window().findChild<QDialog*>();
        QVERIFY(dialog && QTest::qWaitForWindowActive(dialog));
        EVENTUALLY(m_user->named<QLabel>("counts").text().contains("After"));
        VERIFY_USABLE(*dialog);
    }

    void theCompareAndQuantizeDialogsAreUsable_data() {
        QTest::addColumn<QString>("command");
        QTest::newRow("Compare") << "Compare…";
        QTest::newRow("Quantize") << "Quantize…";
    }

    void theCompareAndQuantizeDialogsAreUsable() {
        QFETCH(QString, command);
        QVERIFY(m_user->open(m_user->write("good.onnx", goodModel)));
        m_user->action(command).trigger();
        auto* dialog = m_user->window().findChild<QDialog*>();
        QVERIFY(dialog && QTest::qWaitForWindowActive(dialog));
        VERIFY_USABLE(*dialog);
    }

    void aComparisonIsUsable() {
        compareFiles(m_user->workspace(), m_user->write("good.onnx", goodModel), {},
                     m_user->write("other.onnx", QByteArray(goodModel).replace("Relu", "Abs")));
        EVENTUALLY(m_user->findButton("Show the Node"));
        VERIFY_USABLE(m_user->window());
    }

    void aScriptsPageIsUsable() {
        replaceFile(m_user->path("train.py"), "import tensorflow as tf\ny = tf.mul(a, b)\n");
        m_user->workspace().open({m_user->path("train.py")});
        EVENTUALLY(m_user->workspace().isSettled());
        QVERIFY(m_user->named<QWidget>("Changes to the script").isVisible());
        VERIFY_USABLE(m_user->window());
    }

    void noTwoItemsOfAMenuShareALetter() {
        QVERIFY(m_user->open(m_user->write("good.onnx", goodModel)));
        QList<QWidget*> menus{m_user->window().menuBar()};
        for (QMenu* menu : m_user->window().findChildren<QMenu*>())
            menus << menu;
        QStringList clashes;
        for (const QWidget* menu : std::as_const(menus)) {
            QMap<QKeySequence, QString> taken;
            for (const QAction* action : menu->actions()) {
                const QKeySequence key = QKeySequence::mnemonic(action->text());
                if (!key.isEmpty() && taken.contains(key))
                    clashes << taken[key] + " and " + action->text();
                taken[key] = action->text();
            }
        }
        QVERIFY2(clashes.isEmpty(), qPrintable(clashes.join('\n')));
    }

    void theLanguageIsRemembered() {
        QCOMPARE(savedLanguage(), "");
        m_user->action("简体中文").trigger();
        m_user->restart();
        QCOMPARE(savedLanguage(), "zh-CN");
        QVERIFY(m_user->action("简体中文").isChecked());
    }
};

QTEST_MAIN(AccessTest)
#include "access_test.moc"
