#include "base/data_file.h"
#include "base/text.h"
#include "edit/edit.h"
#include "report/formats.h"
#include "report/support_parts.h"

#include <QCryptographicHash>

namespace opscope::report {
namespace {

constexpr int64_t mebibyte = 1 << 20;
constexpr int64_t maxBytesHashedForPrograms = 32 * mebibyte;

QString sha256Of(const DataFile& file, const Progress& progress) {
    QCryptographicHash hash(QCryptographicHash::Sha256);
    QByteArray piece;
    for (int64_t offset = 0; offset < file.size(); offset += mebibyte) {
        progress.report(Text::tr("Computing SHA-256"), static_cast<double>(offset) / file.size());
        piece.resize(std::min(mebibyte, file.size() - offset));
        file.read(offset, piece);
        hash.addData(piece);
    }
    return hash.result().toHex();
}

} // namespace

void writeSupportReport(const SupportOutput& output, size_t modelCount, const ModelAt& modelAt) {
    const auto write = output.format == "json"  ? writeSupportJson
                       : output.format == "csv" ? writeSupportCsv
                                                : writeSupportBlocks;
    write(output, modelCount, modelAt);
    output.progress.throwIfCancelled();
}

QStringList supportFormats() {
    return resultFormats() << "csv";
}

bool showsGraph(const QString& format) {
    return reportFormats().contains(format) && writerOf(format).paints;
}

QString sha256For(const SupportOutput& output, const Document& document) {
    if (document.source->files.empty() || rewrite::isEdited(document) || output.format == "text")
        return {};
    const DataFile& file = *document.source->files.front();
    const bool isForPrograms = !reportFormats().contains(output.format);
    return isForPrograms && file.size() > maxBytesHashedForPrograms ? QString() : sha256Of(file, output.progress);
}

} // namespace opscope::report
