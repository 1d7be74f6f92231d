// Reading the command line. Only parser.cpp knows CLI11, whose header is slow to compile.
#pragma once

#include "command.h"

#include <optional>

namespace opscope::cli {

struct Invocation {
    Command command;
    Arguments arguments;
};

/// Nothing if the help or the version was asked for, and has been printed. Throws Error for wrong usage.
std::optional<Invocation> parseCommandLine(const std::vector<Command>& commands, int argc, char** argv);

} // namespace opscope::cli
