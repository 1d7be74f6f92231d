#include "base/error.h"
#include "base/language.h"
#include "base/output_place.h"
#include "base/staging.h"
#include "console.h"
#include "flag_wording.h"
#include "parser.h"
#include "progress_line.h"

#include <QGuiApplication>
#include <QLoggingCategory>
#include <QScopeGuard>

#include <algorithm>

namespace opscope::cli {

#define OPSCOPE_COMMAND(function) Command function();
#include "commands.inc"
#undef OPSCOPE_COMMAND

namespace {

std::vector<Command> allCommands() {
    return {
#define OPSCOPE_COMMAND(function) function(),
#include "commands.inc" // NOLINT(readability-duplicate-include): the list is expanded twice.
#undef OPSCOPE_COMMAND
    };
}

std::unique_ptr<QCoreApplication> makeApplication(bool paints, char** argv) {
    static int argc = 1; // Qt must not take any of ours for its own.
    if (!paints)
        return std::make_unique<QCoreApplication>(argc, argv);
    // Whatever the desktop has chosen for its windows may need a display.
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qunsetenv("QT_QPA_PLATFORMTHEME");
    // Outside a desktop session Qt warns of what it misses there, though painting needs none of it.
    QLoggingCategory::setFilterRules("default.warning=false");
    auto application = std::make_unique<QGuiApplication>(argc, argv);
    QLoggingCategory::setFilterRules({});
    return application;
}

void start(std::unique_ptr<QCoreApplication>& application, bool paints, char** argv) {
    application.reset(); // There can be only one.
    application = makeApplication(paints, argv);
    keepDecimalPoint();
    useLanguage();
}

Exit run(std::unique_ptr<QCoreApplication>& application, int argc, char** argv) {
    start(application, false, argv); // The help is translated too.
    const std::optional<Invocation> invocation = parseCommandLine(allCommands(), argc, argv);
    if (!invocation)
        return Exit::Good;
    const auto& [command, arguments] = *invocation;
    if (command.paints && command.paints(arguments))
        start(application, true, argv);
    removeStagedFilesOnSignals();
    // Ctrl+C also ends the worker, and what the command makes of that must not be the last word.
    const auto ending = qScopeGuard([] {
        showStatus({});
        std::ignore = holdSignals();
    });
    if (std::ranges::any_of(arguments.values("-o") + arguments.values("--report"),
                            [](const QString& path) { return OutputPlace(path).isStandardOutput(); }))
        leaveStandardOutputToFile();
    return command.run(arguments, command.showsProgress ? shownProgress() : Progress());
}

} // namespace
} // namespace opscope::cli

int main(int argc, char** argv) {
    using namespace opscope;
    useMeansWording(cli::flagFor);
    std::unique_ptr<QCoreApplication> application; // It holds the translations, which the last message needs.
    try {
        return static_cast<int>(cli::run(application, argc, argv));
    } catch (const std::bad_alloc&) {
        cli::printError(Text::tr("There is not enough memory."));
    } catch (const std::exception& error) {
        cli::printError(toText(error.what()));
    }
    return static_cast<int>(cli::Exit::BadInput);
}
