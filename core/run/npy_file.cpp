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

Tensor readNpy(const QString& path) {
    const auto file = std::make_shared<const DataFile>(path);
    if (!file->exists())
        throw Error(Text::tr("There is no file %1."), path);
    const Error notNpy(Text::tr("%1 is not an array as numpy.save writes it, or was cut short."), path);
    const auto bytesAt = [&](int64_t position, int64_t count) {
        if (count > file->size() - position)
            throw Error(notNpy);
        return Tensor::inFile(ElementType::UInt8, {count}, {file, position}).bytes();
    };

    const Bytes start = bytesAt(0, lengthPosition + 4);
    if (!start.starts_with(magic))
        throw Error(notNpy);
    const bool isFirstVersion = start[magic.size()] == 1;
    const int64_t headerPosition = lengthPosition + (isFirstVersion ? 2 : 4);
    const int64_t headerLength = isFirstVersion ? qFromLittleEndian<uint16_t>(&start[lengthPosition])
                                                : qFromLittleEndian<uint32_t>(&start[lengthPosition]);
    static const QRegularExpression header(
        R"('descr': *'([^']*)', *'fortran_order': *(True|False), *'shape': *\(((?:\d{1,18},? ?)*+)\))");
    const QRegularExpressionMatch fields = header.match(toText(bytesAt(headerPosition, headerLength)));
    if (!fields.hasMatch())
        throw Error(notNpy);

    const auto found = std::ranges::find(descriptors, fields.captured(1).toStdString(), &Descriptor::first);
    if (found == descriptors.end())
        throw Error(Text::tr("%1 has the type `%2`. Save it as little-endian numbers, such as float32."), path,
                    fields.captured(1));
    const ElementType type = found->second;
    Dims dims;
    for (const QString& size : fields.captured(3).remove(' ').split(',', Qt::SkipEmptyParts))
        dims.push_back(size.toLongLong());
    const Bytes data = bytesAt(headerPosition + headerLength, byteCount(type, elementCount(dims)));
    if (fields.captured(2) == "False")
        return Tensor::fromBytes(type, dims, data);
    Dims reversed(dims.size());
    std::iota(reversed.rbegin(), reversed.rend(), 0);
    return transposed(Tensor::fromBytes(type, {dims.rbegin(), dims.rend()}, data), reversed).loaded();
}

void writeNpy(const Tensor& tensor, const QString& path, const Progress& progress, OutputTransaction output) {
    if (elementBits(tensor.type()) == 0)
        throw Error(Text::tr("A %1 tensor cannot be saved as an array of numbers."), elementName(tensor.type()));
    const auto own = std::ranges::find(descriptors, tensor.type(), &Descriptor::second);
    if (own == descriptors.end()) {
        writeNpy(asFloat32(tensor), path, progress, std::move(output));
        return;
    }
    output.write({path, "npy"}, [&](QIODevice& file) {
        file.write(headerOf(own->first, tensor.dims()));
        double done = 0;
        writeElements(tensor, [&](std::span<const char> piece) {
            progress.report(Text::tr("Saving"), done / static_cast<double>(tensor.byteSize()));
            done += file.write(piece.data(), std::ssize(piece));
        });
    });
    output.commit();
}

} // namespace opscope
