#include "report/formats.h"

#include "base/error.h"
#include "base/output_place.h"

#include <QFileInfo>

namespace opscope::report {
namespace {

constexpr auto writers = std::to_array<Writer>(
    {{"text", false, writeText}, {"md", false, writeMarkdown}, {"html", true, writeHtml}, {"pdf", true, writePdf}});

QString endingOf(const QString& format) {
    return format == "text" ? "txt" : format;
}

} // namespace

QStringList reportFormats() {
    QStringList formats;
    for (const Writer& writer : writers)
        formats << writer.format;
    return formats;
}

QStringList resultFormats() {
    return reportFormats() << "json";
}

const Writer& writerOf(const QString& format) {
    for (const Writer& writer : writers) {
        if (format == writer.format)
            return writer;
    }
    throw Error(Text::tr("There is no report format `%1`. Choose from: %2."), format, reportFormats().join(", "));
}

QString formatOfPath(const QString& path, const QStringList& formats) {
    const QString ending = QFileInfo(path).suffix().toLower();
    QStringList endings;
    for (const QString& format : formats) {
        if (ending == endingOf(format))
            return format;
        endings << '.' + endingOf(format);
    }
    if (OutputPlace(path).kind == OutputPlace::Kind::Stream)
        return formats.front();
    throw Error(Text::tr("The name %1 does not tell the format. End it in one of: %2."), path, endings.join(", "));
}

QString fileFilter(const QString& format) {
    return fill(Text::tr("%1 file (*.%2)"), endingOf(format).toUpper(), endingOf(format));
}

} // namespace opscope::report
