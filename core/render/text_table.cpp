#include "render/text_table.h"

#include "base/printable.h"
#include "render/theme.h"

#include <QFontMetricsF>
#include <QGuiApplication>

namespace opscope {
namespace {

/// Nearly every name is Latin-1, and summing a table is a hundred times cheaper than shaping.
constexpr char16_t tabledLetters = 0x100;

struct Face {
    QFont font;
    std::array<double, tabledLetters> advances{};

    explicit Face(int pixelSize) : font(QGuiApplication::font().family()) {
        font.setPixelSize(pixelSize);
        font.setHintingPreference(QFont::PreferNoHinting);
        font.setKerning(false);
        font.setStyleStrategy(QFont::StyleStrategy(QFont::PreferNoShaping | QFont::NoSubpixelAntialias));
        const QFontMetricsF measure(font);
        for (char16_t letter = 0; letter < tabledLetters; ++letter) {
            if (QChar(letter).isPrint())
                advances[letter] = measure.horizontalAdvance(QChar(letter));
        }
    }
};

const Face& faceOf(TextStyle style) {
    static const std::array faces = {Face(metrics::titleFont), Face(metrics::rowFont), Face(metrics::edgeFont)};
    return faces[static_cast<size_t>(style)];
}

QString shortLine(const std::string& utf8) {
    QString text = printable(QString::fromStdString(utf8));
    if (text.size() > metrics::maxCharacters) {
        // The end of a scoped name says most.
        std::u32string letters = text.toStdU32String();
        if (const int64_t excess = std::ssize(letters) - metrics::maxCharacters; excess > 0)
            text = QString::fromStdU32String(letters.replace(metrics::maxCharacters / 3, excess + 1, U"…"));
    }
    for (QChar& letter : text) {
        if (!letter.isPrint() && !letter.isSurrogate())
            letter = u' ';
    }
    return text;
}

} // namespace

const QFont& fontOf(TextStyle style) {
    return faceOf(style).font;
}

double textWidth(const QString& text, TextStyle style) {
    const Face& face = faceOf(style);
    double width = 0;
    for (const QChar letter : text) {
        if (letter.unicode() < tabledLetters)
            width += face.advances[letter.unicode()];
        else if (letter == u'…')
            width += face.font.pixelSize();
        else
            return QFontMetricsF(face.font).horizontalAdvance(text);
    }
    return width;
}

TextId TextTable::add(const std::string& utf8, TextStyle style) {
    const auto [entry, isNew] = m_known[static_cast<size_t>(style)].try_emplace(utf8, m_lines.size());
    if (isNew) {
        const QString text = shortLine(utf8);
        m_lines.push_back({text, textWidth(text, style)});
    }
    return entry->second;
}

} // namespace opscope
