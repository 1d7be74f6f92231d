// The report formats: name, whether it shows figures, and a function `QByteArray f(const Report&)` in NAME_writer.cpp.
OPSCOPE_WRITER("text", false, writeText)
