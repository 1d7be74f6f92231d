#include "base/error.h"
#include "base/language.h"
#include "base/staging.h"
#include "base/version.h"
#include "formats/known_targets.h"
#include "jobs/outputs.h"
#include "ui/common/appearance.h"
#include "ui/compare/compare_commands.h"
#include "ui/window/language_menu.h"
#include "ui/window/main_window.h"
#include "ui/window/saved_tabs.h"
#include "ui/window/workspace.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QImageWriter>
#include <QLoggingCategory>
#include <QScreen>
#include <QSettings>
#include <QTemporaryDir>

#include <cstdio>

namespace opscope {
namespace {

constexpr int badInput = 2;

void readArguments(QCommandLineParser& parser) {
    parser.setApplicationDescription(Text::tr(
        "Shows what is in a neural network and whether it runs on a target, and converts it to LiteRT or daq."));
    parser.addPositionalArgument("FILE", Text::tr("Models or SavedModel folders to open."), "[FILE...]");
    parser.addOptions({
        {"target", Text::tr("The target to judge against; `opscope-cli targets` lists them."), "ID"},
        {"compare", Text::tr("Compare the two files in one tab.")},
        {"sample", Text::tr("Open the sample model.")},
        {"appearance", Text::tr("Use and keep these colours."), "system|light|dark"},
        {"screenshot", Text::tr("Save the window as a PNG picture once the graph is painted, then quit."), "OUT.png"},
        {{"h", "help"}, Text::tr("Show this help.")},
        {"version", Text::tr("Show the version.")},
    });
    if (!parser.parse(QCoreApplication::arguments()))
        throw Error(Text::tr("%1 See `opscope --help`."), parser.errorText());
    if (parser.isSet("help"))
        parser.showHelp();
    if (parser.isSet("version"))
        parser.showVersion();
    if (parser.isSet("compare") && parser.positionalArguments().size() != 2)
        throw Error(Text::tr("--compare takes two models."));
    if (parser.isSet("screenshot") && !parser.value("screenshot").endsWith(".png", Qt::CaseInsensitive))
        throw Error(Text::tr("--screenshot takes a name that ends in .png, not `%1`."), parser.value("screenshot"));
}

Appearance chosenAppearance(const QCommandLineParser& parser) {
    if (!parser.isSet("appearance"))
        return savedAppearance();
    const qsizetype index = QStringList{"system", "light", "dark"}.indexOf(parser.value("appearance"));
    if (index < 0)
        throw Error(Text::tr("--appearance takes system, light or dark, not `%1`."), parser.value("appearance"));
    return static_cast<Appearance>(index);
}

void openFiles(const QCommandLineParser& parser, Workspace& workspace) {
    if (parser.isSet("target"))
        workspace.setTarget(findTarget(parser.value("target")));
    if (parser.isSet("sample"))
        workspace.openSample();
    const QStringList paths = parser.positionalArguments();
    if (parser.isSet("compare"))
        compareFiles(workspace, paths[0], {}, paths[1]);
    else if (paths.isEmpty() && !parser.isSet("sample"))
        restoreTabs(workspace);
    else
        workspace.open(paths);
}

void saveScreenshot(const QCommandLineParser& parser, MainWindow& window) {
    QStringList failures;
    QEventLoop loop;
    QObject::connect(&window.workspace(), &Workspace::failed, &loop, [&](const QString& text) { failures << text; });
    openFiles(parser, window.workspace());
    window.show();
    while (failures.isEmpty() && !window.workspace().isSettled())
        loop.processEvents(QEventLoop::WaitForMoreEvents);
    if (!failures.isEmpty())
        throw Error("%1", failures.front());
    loop.processEvents(); // The docks lay out what they were given last.

    const QString path = parser.value("screenshot");
    OutputTransaction output = beginOutput();
    for (const QString& opened : parser.positionalArguments())
        output.addInput(opened);
    output.write({path, "png"}, [&](QIODevice& file) {
        QImageWriter writer(&file, "png");
        writer.setCompression(20); // Several times as fast as the default, for a file that is a little larger.
        if (!writer.write(window.grab().toImage()))
            throw Error(Text::tr("Cannot write %1: %2"), path, writer.errorString());
    });
    output.commit();
}

int run(bool hasDisplay) {
    QCommandLineParser parser;
    readArguments(parser);
    const bool isScreenshot = parser.isSet("screenshot");
    if (!hasDisplay && !isScreenshot)
        throw Error(Text::tr("There is no display to open a window on. Use `opscope-cli`, or --screenshot."));
    // A screenshot neither depends on the user's settings nor changes them.
    std::optional<QTemporaryDir> settingsFolder;
    if (isScreenshot)
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, settingsFolder.emplace().path());

    useLanguage(savedLanguage());
    setAppearance(chosenAppearance(parser));
    MainWindow window;
    if (isScreenshot) {
        saveScreenshot(parser, window);
        return 0;
    }
    openFiles(parser, window.workspace()); // Before the window is shown, so that the two overlap.
    if (const QSize room = window.screen()->availableSize(); window.size().boundedTo(room) != window.size())
        window.showMaximized();
    else
        window.show();
    return QApplication::exec();
}

} // namespace
} // namespace opscope

int main(int argc, char** argv) {
    // Without a display Qt would abort, even for --help.
    const bool hasDisplay = !qEnvironmentVariableIsEmpty("DISPLAY") ||
                            !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
                            !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
    if (!hasDisplay)
        qputenv("QT_QPA_PLATFORM", "offscreen");
    // That platform warns of each thing that only a window manager can do, which would bury our one message.
    if (qgetenv("QT_QPA_PLATFORM") == "offscreen")
        QLoggingCategory::setFilterRules("default.warning=false");
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("opscope");
    QApplication::setApplicationName("opscope");
    QApplication::setApplicationDisplayName("Opscope");
    QApplication::setApplicationVersion(opscope::opscopeVersion());
    opscope::keepDecimalPoint();
    opscope::useLanguage();
    opscope::removeStagedFilesOnSignals();
    try {
        return opscope::run(hasDisplay);
    } catch (const opscope::Error& error) {
        std::fprintf(stderr, "opscope: %s\n", error.what());
        return opscope::badInput;
    }
}
