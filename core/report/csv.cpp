#include "report/csv.h"

#include "base/printable.h"

namespace opscope::report {
namespace {

QString csvCell(const QString& cell) {
    QString text = printable(cell);
    const QStringView start = QStringView(text).trimmed().left(1);
    if (!start.isEmpty() && QStringView(u"=+-@").contains(start))
        text.prepend('\'');
    // Spreadsheets in many locales split at semicolons, and would start a cell there.
    if (!text.contains(',') && !text.contains('"') && !text.contains(';'))
        return text;
    return '"' + text.replace('"', "\"\"") + '"';
}

} // namespace

QByteArray csvLine(const QStringList& cells) {
    QStringList written;
    written.reserve(cells.size());
    for (const QString& cell : cells)
        written << csvCell(cell);
    return written.join(',').toUtf8() + "\r\n";
}

} // namespace opscope::report
