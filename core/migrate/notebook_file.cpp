#include "migrate/notebook_file.h"

#include "base/error.h"

#include <QJsonArray>
#include <QJsonDocument>

#include <algorithm>

namespace opscope::migrate {
namespace {

// Qt's parser checks the file and decodes its strings, but does not say where they lie. These find that in valid JSON.

/// The end of the string, number, word, array or object that starts at `at`.
size_t endOfValue(std::string_view json, size_t at) {
    if (std::string_view("\"[{").find(json[at]) == std::string_view::npos)
        return json.find_first_of(",]} \t\r\n", at);
    int depth = 0;
    do {
        at = json.find_first_of("\"[]{}", at);
        if (json[at] == '"') {
            for (++at; json[at] != '"';)
                at += json[at] == '\\' ? 2 : 1;
        } else {
            depth += json[at] == '[' || json[at] == '{' ? 1 : -1;
        }
        ++at;
    } while (depth > 0);
    return at;
}

/// The items of an array, or the keys and values of an object by turns. Nothing if it does not start with `bracket`.
std::vector<std::string_view> partsOf(std::string_view json, char bracket) {
    std::vector<std::string_view> parts;
    for (size_t at = 1; json.starts_with(bracket);) {
        at = json.find_first_not_of(",: \t\r\n", at);
        if (at == json.size() - 1)
            break;
        parts.push_back(json.substr(at, endOfValue(json, at) - at));
        at += parts.back().size();
    }
    return parts;
}

/// Empty for what is not a string.
std::string decoded(std::string_view literal) {
    const QByteArray array = '[' + QByteArrayView(literal).toByteArray() + ']';
    return QJsonDocument::fromJson(array)[0].toString().toStdString();
}

std::string encoded(std::string_view text) {
    const QByteArray array = QJsonDocument(QJsonArray{toText(text)}).toJson(QJsonDocument::Compact);
    return array.sliced(1).chopped(1).toStdString();
}

/// Empty if there is none.
std::string_view memberOf(std::string_view object, std::string_view key) {
    const std::vector<std::string_view> parts = partsOf(object, '{');
    for (size_t index = parts.size(); index > 0; index -= 2) {
        if (decoded(parts[index - 2]) == key)
            return parts[index - 1];
    }
    return {};
}

std::string_view rootOf(std::string_view file) {
    QJsonParseError error;
    if (QJsonDocument::fromJson(QByteArrayView(file).toByteArray(), &error).isNull())
        throw Error(Text::tr("A notebook is JSON in UTF-8, and line %1 is not: %2."),
                    std::ranges::count(file.substr(0, error.offset), '\n') + 1, error.errorString());
    const size_t start = file.find_first_of("[{");
    return file.substr(start, endOfValue(file, start) - start);
}

void requirePython(std::string_view metadata) {
    QString language = toText(decoded(memberOf(memberOf(metadata, "language_info"), "name")));
    if (language.isEmpty())
        language = toText(decoded(memberOf(memberOf(metadata, "kernelspec"), "language")));
    if (!language.isEmpty() && !language.contains("python", Qt::CaseInsensitive))
        throw Error(Text::tr("It is a notebook in `%1`, not in Python."), language);
}

} // namespace

std::vector<CodeCell> readCodeCells(std::string_view file) {
    const std::string_view root = rootOf(file);
    std::vector<std::string_view> sheets = partsOf(memberOf(root, "worksheets"), '[');
    const bool isFormat3 = !sheets.empty();
    if (!isFormat3 && !memberOf(root, "cells").starts_with('['))
        throw Error(Text::tr("It is JSON, but not a notebook."));
    if (!isFormat3)
        sheets = {root};
    requirePython(memberOf(root, "metadata"));

    std::vector<CodeCell> cells;
    int number = 0;
    for (const std::string_view sheet : sheets) {
        for (const std::string_view json : partsOf(memberOf(sheet, "cells"), '[')) {
            ++number;
            if (decoded(memberOf(json, "cell_type")) != "code")
                continue;
            const std::string_view source = memberOf(json, isFormat3 ? "input" : "source");
            CodeCell cell{.number = number,
                          .literals = source.starts_with('"') ? std::vector{source} : partsOf(source, '[')};
            for (const std::string_view literal : cell.literals)
                cell.code += decoded(literal);
            cells.push_back(std::move(cell));
        }
    }
    return cells;
}

std::string withCodeCells(std::string_view file, const std::vector<CodeCell>& cells) {
    std::string result;
    std::string_view::iterator copied = file.begin();
    for (const CodeCell& cell : cells) {
        std::vector<std::string> pieces;
        std::string before;
        for (const std::string_view literal : cell.literals)
            before += pieces.emplace_back(decoded(literal));
        const bool isChanged = before != cell.code;
        std::string_view rest = cell.code;
        for (size_t index = 0; index < pieces.size() && isChanged; ++index) {
            const std::string_view literal = cell.literals[index];
            const bool isLast = index + 1 == pieces.size();
            const std::string_view piece = isLast ? rest : takeLines(rest, std::ranges::count(pieces[index], '\n'));
            if (piece != pieces[index]) {
                result.append(copied, literal.begin()).append(encoded(piece));
                copied = literal.end();
            }
        }
    }
    return result.append(copied, file.end());
}

std::string_view takeLines(std::string_view& text, int64_t count) {
    size_t length = 0;
    for (; count > 0 && length < text.size(); --count)
        length = std::min(text.find('\n', length), text.size() - 1) + 1;
    const std::string_view lines = text.substr(0, length);
    text.remove_prefix(length);
    return lines;
}

} // namespace opscope::migrate
