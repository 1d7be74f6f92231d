// The commands, in the order of the help. Each line names a function `Command f()` in NAME_command.cpp.
OPSCOPE_COMMAND(targetsCommand)
OPSCOPE_COMMAND(drawCommand)
