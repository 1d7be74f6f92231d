#include "run/npy_file.h"

#include "base/data_file.h"
#include "base/error.h"
#include "ir/tensor_moves.h"
#include "onnx/lazy_message.h"

#include <QIODevice>
#include <QRegularExpression>
#include <QtEndian>

#include <algorithm>
#include <array>
#include <numeric>

namespace opscope {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
/// After the magic and two bytes of version comes the header's length: 2 bytes in version 1, later 4.
constexpr int64_t lengthPosition = 8;
constexpr int64_t maxHeaderBytes = 1 << 20;
constexpr int64_t fortranPieceBytes = 1 << 20;
constexpr int64_t fortranBlockBytes = 32 << 20;

using Descriptor = std::pair<std::string_view, ElementType>;

constexpr auto descriptors = std::to_array<Descriptor>({
    {"<f2", ElementType::Float16},
    {"<f4", ElementType::Float32},
    {"<f8", ElementType::Float64},
    {"|i1", ElementType::Int8},
    {"<i2", ElementType::Int16},
    {"<i4", ElementType::Int32},
    {"<i8", ElementType::Int64},
    {"|u1", ElementType::UInt8},
    {"<u2", ElementType::UInt16},
    {"<u4", ElementType::UInt32},
    {"<u8", ElementType::UInt64},
    {"|b1", ElementType::Bool},
    {"<c8", ElementType::Complex64},
    {"<c16", ElementType::Complex128},
});

/// In version 1, and padded as NumPy pads it.
QByteArray headerOf(std::string_view descriptor, const Dims& dims) {
    constexpr int64_t alignment = 64;
    QString sizes;
    for (const int64_t size : dims)
        sizes += toText(size) + ", ";
    QByteArray text = fill("{'descr': '%1', 'fortran_order': False, 'shape': (%2), }", descriptor, sizes).toLatin1();
    text += QByteArray(alignment - 1 - (lengthPosition + 2 + text.size()) % alignment, ' ') + '\n';
    QByteArray start = QByteArray(magic.data(), magic.size()).append('\1').append(3, '\0');
    qToLittleEndian(static_cast<uint16_t>(text.size()), start.data() + lengthPosition);
    return start + text;
}

} // namespace

NpyReader::NpyReader(const QString& name, int64_t size, ReadAt read) : m_read(std::move(read)) {
    const Error notNpy(Text::tr("%1 is not an array as numpy.save writes it, or was cut short."), name);
    const auto nextBytes = [&](int64_t count) {
        if (count > std::min(size - m_dataPosition, maxHeaderBytes))
            throw Error(notNpy);
        Bytes bytes(count, '\0');
        m_read(m_dataPosition, bytes);
        m_dataPosition += count;
        return bytes;
    };

    const Bytes start = nextBytes(lengthPosition);
    if (!start.starts_with(magic))
        throw Error(notNpy);
    const QString text = toText(nextBytes(start[magic.size()] == 1 ? qFromLittleEndian<uint16_t>(nextBytes(2).data())
                                                                   : qFromLittleEndian<uint32_t>(nextBytes(4).data())));
    static const QRegularExpression header(
        R"('descr': *(?|'([^']*)'|(\[.*\])), *'fortran_order': *(True|False), *'shape': *\(((?:\d{1,18},? ?)*+)\))");
    const QRegularExpressionMatch fields = header.match(text);
    if (!fields.hasMatch())
        throw Error(notNpy);

    const std::string descriptor = fields.captured(1).toStdString();
    if (descriptor == "|O")
        throw Error(
            Text::tr("%1 holds Python objects. Save samples of different shapes as one file each, in a folder."), name);
    const auto found = std::ranges::find_if(descriptors, [&](const Descriptor& each) {
        return descriptor.size() > 1 && each.first.substr(1) == descriptor.substr(1);
    });
    if (found == descriptors.end())
        throw Error(Text::tr("%1 has the type `%2`. Save it as numbers, such as float32."), name, descriptor);
    m_type = found->second;
    m_isBigEndian = descriptor.starts_with('>');
    for (const QString& each : fields.captured(3).remove(' ').split(',', Qt::SkipEmptyParts))
        m_dims.push_back(each.toLongLong());
    m_isFortran = fields.captured(2) == "True" && m_dims.size() > 1;
    if (byteCount(m_type, elementCount(m_dims)) > size - m_dataPosition)
        throw Error(notNpy);
}

NpyReader NpyReader::ofFile(const QString& path) {
    const auto file = std::make_shared<const DataFile>(path);
    if (!file->exists())
        throw Error(Text::tr("There is no file %1."), path);
    return {path, file->size(), [file](int64_t offset, std::span<char> into) { file->read(offset, into); }};
}

Tensor NpyReader::part(int64_t first, const Dims& dims) {
    Bytes bytes(byteCount(m_type, elementCount(dims)), '\0');
    if (!m_isFortran) {
        m_read(m_dataPosition + byteCount(m_type, first), bytes);
    } else if (!bytes.empty()) {
        const int64_t end = first + elementCount(dims);
        if (first < m_blockStart || end > m_blockStart + m_block.count())
            readBlock(first, end);
        m_block.read(byteCount(m_type, first - m_blockStart), bytes);
    }
    const bool isComplex = m_type == ElementType::Complex64 || m_type == ElementType::Complex128;
    const int64_t width = byteCount(m_type, 1) / (isComplex ? 2 : 1);
    for (auto number = bytes.begin(); m_isBigEndian && number != bytes.end(); number += width)
        std::reverse(number, number + width);
    return Tensor::fromBytes(m_type, dims, std::move(bytes));
}

/// In Fortran's order each row is spread over the whole file, so one pass gathers many.
void NpyReader::readBlock(int64_t first, int64_t end) {
    const int64_t columns = elementCount(m_dims) / m_dims[0];
    const int64_t firstRow = first / columns;
    const int64_t rows = std::clamp(fortranBlockBytes / byteCount(m_type, columns), (end - 1) / columns + 1 - firstRow,
                                    m_dims[0] - firstRow);
    const int64_t columnBytes = byteCount(m_type, m_dims[0]);
    const int64_t takenBytes = byteCount(m_type, rows);
    const int64_t columnsAtOnce = std::max<int64_t>(fortranPieceBytes / columnBytes, 1);
    m_block = {};
    Bytes gathered;
    gathered.reserve(takenBytes * columns);
    Bytes piece;
    for (int64_t column = 0; column < columns; column += columnsAtOnce) {
        const int64_t count = std::min(columnsAtOnce, columns - column);
        piece.resize((count - 1) * columnBytes + takenBytes);
        m_read(m_dataPosition + column * columnBytes + byteCount(m_type, firstRow), piece);
        for (int64_t i = 0; i < count; ++i)
            gathered.append(piece, i * columnBytes, takenBytes);
    }
    Dims stored(m_dims.rbegin(), m_dims.rend());
    stored.back() = rows;
    Dims reversed(m_dims.size());
    std::iota(reversed.rbegin(), reversed.rend(), 0);
    m_block = transposed(Tensor::fromBytes(m_type, stored, std::move(gathered)), reversed).loaded();
    m_blockStart = firstRow * columns;
}

Tensor readNpy(const QString& path) {
    NpyReader reader = NpyReader::ofFile(path);
    return reader.part(0, reader.dims());
}

Tensor inNumpyType(const Tensor& tensor) {
    if (elementBits(tensor.type()) == 0)
        throw Error(Text::tr("A %1 tensor cannot be saved as an array of numbers."), elementName(tensor.type()));
    return std::ranges::count(descriptors, tensor.type(), &Descriptor::second) > 0 ? tensor : asFloat32(tensor);
}

QByteArray npyHeader(ElementType type, const Dims& dims) {
    return headerOf(std::ranges::find(descriptors, type, &Descriptor::second)->first, dims);
}

void writeNpy(const Tensor& tensor, const QString& path, const Progress& progress, OutputTransaction output) {
    const Tensor saved = inNumpyType(tensor);
    output.write({path, "npy"}, [&](QIODevice& file) {
        file.write(npyHeader(saved.type(), saved.dims()));
        double done = 0;
        writeElements(saved, [&](std::span<const char> piece) {
            progress.report(Text::tr("Saving"), done / static_cast<double>(saved.byteSize()));
            done += file.write(piece.data(), std::ssize(piece));
        });
    });
    output.commit();
}

} // namespace opscope
