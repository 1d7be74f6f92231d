// The commands, in the order of the help. Each line names a function `Command f()` in NAME_command.cpp.
OPSCOPE_COMMAND(infoCommand)
OPSCOPE_COMMAND(targetsCommand)
OPSCOPE_COMMAND(checkCommand)
OPSCOPE_COMMAND(convertCommand)
OPSCOPE_COMMAND(verifyCommand)
OPSCOPE_COMMAND(drawCommand)
OPSCOPE_COMMAND(extractCommand)
