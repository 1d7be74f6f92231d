// The formats that any report can be written in.
#pragma once

#include "report/report.h"

namespace opscope::report {

QByteArray writeText(const Report& report);
QByteArray writeMarkdown(const Report& report);
QByteArray writeHtml(const Report& report);
QByteArray writePdf(const Report& report);

struct Writer {
    const char* format; ///< "html": the value of --format, and the ending of a file.
    /// Whether it shows figures. Writing it may then need a QGuiApplication.
    bool paints = false;
    QByteArray (*write)(const Report&) = nullptr;
};

/// "text", "md", "html", "pdf".
QStringList reportFormats();
/// Those, then "json": for the report on a conversion, a fix or an upgrade.
QStringList resultFormats();
/// Throws Error unless the format is one of reportFormats().
const Writer& writerOf(const QString& format);

/// The one of `formats` that the path's ending stands for; ".txt" is "text". If there is none, a pipe or device
/// gets the first, and any other path throws Error.
QString formatOfPath(const QString& path, const QStringList& formats);
/// For a file dialog: "HTML file (*.html)".
QString fileFilter(const QString& format);

} // namespace opscope::report
