#include "parser.h"

#include "base/error.h"
#include "base/version.h"
#include "console.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace opscope::cli {
namespace {

void declare(CLI::App& parser, const Option& option) {
    const bool isNamed = option.name.starts_with('-');
    const std::string help = option.help.toStdString();
    if (isNamed && option.valueName.empty()) {
        parser.add_flag(option.name, help);
        return;
    }
    CLI::Option* added = parser.add_option(option.name, CLI::callback_t(), help);
    added->required(option.isRequired)->option_text(isNamed ? option.valueName : " ");
    if (option.isRepeatable) {
        // A named option takes one value each time, or it would swallow the model that follows it.
        added->expected(1, -1)->allow_extra_args(!isNamed)->take_all();
    }
}

/// Replaces the English words that CLI11 puts into the help.
void translateHelp(CLI::App& parser) {
    const std::string options = Text::tr("Options").toStdString();
    parser.get_formatter()->label("Usage", Text::tr("Usage").toStdString());
    parser.get_formatter()->label("Positionals", Text::tr("Arguments").toStdString());
    parser.get_help_ptr()->description(Text::tr("Show this help").toStdString());
    parser.group(Text::tr("Subcommands").toStdString());
    for (CLI::Option* option : parser.get_options())
        option->group(options);
}

Arguments argumentsOf(const CLI::App& parser, const Command& command) {
    Arguments arguments;
    for (const Options& group : command.optionGroups) {
        for (const Option& option : group) {
            const std::vector<std::string>& values = parser.get_option(option.name)->results();
            if (values.size() > 1 && !option.isRepeatable)
                throw Error(Text::tr("%1 may be given only once."), option.name);
            for (const std::string& value : values)
                arguments.given[option.name] << toText(value);
        }
    }
    return arguments;
}

} // namespace

std::optional<Invocation> parseCommandLine(const std::vector<Command>& commands, int argc, char** argv) {
    CLI::App parser(
        Text::tr("Inspects neural networks, judges them against a target, and converts them to LiteRT or daq.")
            .toStdString(),
        programName);
    parser.set_version_flag("--version", std::string(programName) + ' ' + opscopeVersion(),
                            Text::tr("Show the version").toStdString());
    parser.require_subcommand(0, 1);
    parser.get_formatter()->column_width(32);
    parser.footer(Text::tr("Exit status: 0 good, 1 a finding, 2 bad input or usage, 3 not checked.").toStdString());
    for (const Command& command : commands) {
        CLI::App* subparser = parser.add_subcommand(command.name, command.summary.toStdString());
        for (const Options& group : command.optionGroups) {
            for (const Option& option : group)
                declare(*subparser, option);
        }
        translateHelp(*subparser);
    }
    translateHelp(parser);

    try {
        parser.parse(argc, argv);
    } catch (const CLI::Success& request) {
        parser.exit(request);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        const std::vector<CLI::App*> chosen = parser.get_subcommands();
        throw Error(Text::tr("%1. See `%2 --help`."), error.what(),
                    chosen.empty() ? programName : programName + (' ' + chosen.front()->get_name()));
    }

    QStringList names;
    for (const Command& command : commands) {
        if (parser.got_subcommand(command.name))
            return Invocation{command, argumentsOf(*parser.get_subcommand(command.name), command)};
        names << toText(command.name);
    }
    throw Error(Text::tr("Name a command: %1. See `%2 --help`."), names.join(", "), programName);
}

} // namespace opscope::cli
