#include "base/language.h"

#include "base/text.h"

#include <QCoreApplication>
#include <QLocale>
#include <QTranslator>

#include <clocale>

namespace opscope {
namespace {

/// The first of `wanted` that there is a translation for. Region does not matter, but script does.
QString firstKnown(const QStringList& wanted) {
    for (const QString& tag : wanted) {
        const QLocale locale(tag);
        for (const Language& language : languages) {
            const QLocale known(language.tag);
            if (locale.language() == known.language() && locale.script() == known.script())
                return language.tag;
        }
    }
    return languages.front().tag;
}

} // namespace

void useLanguage(const QString& tag) {
    const QString ending = firstKnown(tag.isEmpty() ? QLocale::system().uiLanguages() : QStringList{tag});
    qDeleteAll(qApp->findChildren<QTranslator*>(Qt::FindDirectChildrenOnly));
    for (const char* catalogue : {"qtbase", "opscope"}) {
        auto* translator = new QTranslator(qApp);
        if (translator->load(fill(":/translations/%1_%2.qm", catalogue, ending).replace('-', '_')))
            QCoreApplication::installTranslator(translator);
    }
}

QString languageTag() {
    return Text::tr("en", "The BCP 47 tag of this translation's language");
}

void keepDecimalPoint() {
    std::setlocale(LC_NUMERIC, "C");
}

} // namespace opscope
