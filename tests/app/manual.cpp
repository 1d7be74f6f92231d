#include "manual.h"

#include "common/environment.h"
#include "common/source_path.h"

#include <QDir>
#include <QRegularExpression>

namespace opscope::testing {

QStringList manualPages() {
    QStringList pages = {"README.md"};
    for (const char* folder : {"docs/", "docs/dev/"}) {
        for (const QString& name : QDir(sourcePath(folder)).entryList({"*.md"}))
            pages << folder + name;
    }
    return pages;
}

QString manualText(const QString& page) {
    return fileContent(sourcePath(page));
}

QStringList commandsOf(QString text) {
    QStringList commands;
    bool isRun = false;
    for (const QString& line : text.replace("\\\n", " ").split('\n', Qt::SkipEmptyParts)) {
        const QString command = line.trimmed();
        if (command.startsWith("```"))
            isRun = command == "```sh";
        else if (isRun)
            commands << command;
    }
    return commands;
}

int statusOf(const QString& command) {
    static const QRegularExpression stated("#.*exits (\\d)$");
    return stated.match(command).captured(1).toInt();
}

} // namespace opscope::testing
