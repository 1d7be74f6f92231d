#include "ui/window/language_menu.h"

#include "base/language.h"
#include "base/text.h"

#include <QActionGroup>
#include <QMenu>
#include <QMessageBox>
#include <QSettings>

namespace opscope {
namespace {

constexpr const char* settingName = "language";

void choose(const QString& tag, QWidget* window) {
    if (tag == savedLanguage())
        return;
    QSettings().setValue(settingName, tag);
    // Verdicts and messages are worded when they are made, so an open window cannot change its language whole.
    auto* box = new QMessageBox(QMessageBox::Information, Text::tr("Language"),
                                Text::tr("The language changes when you next start Opscope."), QMessageBox::Ok, window);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
}

} // namespace

QString savedLanguage() {
    return QSettings().value(settingName).toString();
}

void addLanguageMenu(QMenu& parent) {
    QMenu* menu = parent.addMenu(Text::tr("&Language"));
    auto* group = new QActionGroup(menu);
    const auto addChoice = [&](const QString& text, const QString& tag) {
        QAction* action = menu->addAction(text, menu, [tag, window = parent.parentWidget()] { choose(tag, window); });
        action->setCheckable(true);
        action->setChecked(tag == savedLanguage());
        group->addAction(action);
    };
    addChoice(Text::tr("As the &System"), {});
    for (const Language& language : languages)
        addChoice(language.name, language.tag);
}

} // namespace opscope
