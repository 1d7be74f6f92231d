// The picture's fonts, and its lines of text, each kept and measured once however many boxes show it.
#pragma once

#include <QFont>
#include <QString>

#include <array>
#include <string>
#include <unordered_map>
#include <vector>

namespace opscope {

enum class TextStyle : uint8_t { Title, Row, Edge };

/// Unhinted and unkerned, so that a line's width is the sum of its letters' and grows evenly with the zoom.
const QFont& fontOf(TextStyle style);
double textWidth(const QString& text, TextStyle style);

struct TextLine {
    QString text;
    double width = 0;
};

using TextId = int32_t;

class TextTable {
public:
    /// Makes one short line of it: control characters are spelt out, and the middle of a long text is left out.
    TextId add(const std::string& utf8, TextStyle style);
    const TextLine& operator[](TextId id) const { return m_lines[id]; }

private:
    std::vector<TextLine> m_lines;
    std::array<std::unordered_map<std::string, TextId>, 3> m_known; ///< By style.
};

} // namespace opscope
