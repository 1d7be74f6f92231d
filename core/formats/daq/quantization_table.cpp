#include "formats/daq/quantization_table.h"

#include "base/error.h"

#include <QFile>
#include <QFileInfo>
#include <QTextStream>

#include <cmath>

namespace opscope::daq {
namespace {

/// A line takes about 50 bytes.
constexpr int64_t maxTableBytes = 64 << 20;

/// NAME  S  <S scales, or -S names>  Z  [ZERO_POINT]  TYPE
class LineParser {
public:
    LineParser(QStringList fields, const QuantizationTable& earlier)
        : m_fields(std::move(fields)), m_earlier(earlier) {}

    std::pair<std::string, TableEntry> parse() {
        if (m_fields.mid(0, 2) == QStringList{"dequantize", "after:"})
            throw Error(Text::tr("The runtime cannot load a DEQUANTIZE layer. Remove this line, and dequantize the "
                                 "output in the app."));
        const QString name = take(Text::tr("a name"));
        TableEntry entry;
        entry.quantization.scale = takeScale();
        if (takeInteger(Text::tr("the number of zero points, 0 or 1"), 0, 1) == 1)
            entry.quantization.zeroPoint = takeInteger(Text::tr("a zero point from 0 to 255"), 0, 255);
        const QString wanted = Text::tr("the type `quant8_asymm` or `int32`");
        if (const QString type = take(wanted); type == "int32")
            entry = {ElementType::Int32, {entry.quantization.scale, 0}};
        else if (type != "quant8_asymm")
            refuse(wanted, type);
        if (!m_fields.isEmpty())
            refuse(Text::tr("the end of the line"), m_fields.front());
        if (m_earlier.contains(name.toStdString()))
            throw Error(Text::tr("`%1` has a line already."), name);
        return {name.toStdString(), entry};
    }

private:
    [[noreturn]] static void refuse(const QString& wanted, const QString& found) {
        constexpr int maxShown = 80;
        throw Error(Text::tr("Expected %1, and found `%2`."), wanted, found.left(maxShown));
    }

    QString take(const QString& wanted) {
        if (m_fields.isEmpty())
            throw Error(Text::tr("Expected %1, and found the end of the line."), wanted);
        return m_fields.takeFirst();
    }

    int takeInteger(const QString& wanted, int least, int most) {
        const QString field = take(wanted);
        bool isNumber = false;
        const int number = field.toInt(&isNumber);
        if (!isNumber || number < least || number > most)
            refuse(wanted, field);
        return number;
    }

    float takeScale() {
        const int count = takeInteger(Text::tr("the number of scales, 1, or minus the number of names to multiply"),
                                      -static_cast<int>(m_fields.size()), 1);
        if (count == 0)
            throw Error(Text::tr("The tensor has no scale."));
        QString field = count == 1 ? take(Text::tr("a scale")) : QString();
        float scale = count == 1 ? field.toFloat() : 1;
        for (int i = count; i < 0; ++i) {
            const QString wanted = Text::tr("the name of an earlier line");
            field = take(wanted);
            const auto factor = m_earlier.find(field.toStdString());
            if (factor == m_earlier.end())
                refuse(wanted, field);
            scale *= factor->second.quantization.scale;
        }
        if (!(scale > 0 && std::isfinite(scale)))
            refuse(Text::tr("a scale above 0, with a decimal point"), field);
        return scale;
    }

    QStringList m_fields;
    const QuantizationTable& m_earlier;
};

} // namespace

QuantizationTable readQuantizationTable(const QString& path) {
    QFile file(path);
    if (!QFileInfo(path).isFile())
        throw Error(Text::tr("There is no file %1."), path);
    if (!file.open(QIODevice::ReadOnly))
        throw Error(Text::tr("Cannot read %1: %2"), path, file.errorString());
    if (file.size() > maxTableBytes)
        throw Error(Text::tr("%1 has %2, and a quantization table may have %3."), path, bytesText(file.size()),
                    bytesText(maxTableBytes));
    QuantizationTable table;
    int lineNumber = 0;
    for (const QString& line : QTextStream(&file).readAll().replace("\r\n", "\n").replace('\r', '\n').split('\n')) {
        ++lineNumber;
        try {
            if (const QString text = line.simplified(); !text.isEmpty())
                table.insert(LineParser(text.split(' '), table).parse());
        } catch (const Error& error) {
            throw Error(Text::tr("%1, line %2: %3"), path, lineNumber, error.message());
        }
    }
    if (table.empty())
        throw Error(Text::tr("The quantization table %1 is empty."), path);
    return table;
}

} // namespace opscope::daq
