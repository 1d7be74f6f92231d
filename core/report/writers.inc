// The report formats: name, whether it shows figures, and a function `QByteArray f(const Report&)` in NAME_writer.cpp.
OPSCOPE_WRITER("text", false, writeText)
OPSCOPE_WRITER("md", false, writeMarkdown)
OPSCOPE_WRITER("html", true, writeHtml)
OPSCOPE_WRITER("pdf", true, writePdf)
