#include "migrate/notebook.h"

#include "base/error.h"
#include "migrate/notebook_file.h"
#include "migrate/tokens.h"

#include <QRegularExpression>

#include <algorithm>

namespace opscope::migrate {
namespace {

/// After a cell magic such as `%%bash` the cell is not Python, unless the magic runs it as that or saves it as a
/// script.
bool isPython(const std::string& code) {
    static const QRegularExpression otherMagic(
        R"(^\s*%%(?!(time|timeit|capture|prun|debug|python\d?|(write)?file .*\.py)\b))");
    return !otherMagic.match(toText(code)).hasMatch();
}

/// "cell 2:1" and so on, for the lines of the cell once a line feed ends it.
QStringList placesIn(const CodeCell& cell) {
    const QByteArray text = QByteArray::fromStdString(cell.code + '\n');
    const qsizetype lines = text.count('\n') + text.count('\r') - text.count("\r\n");
    QStringList places;
    for (qsizetype line = 1; line <= lines; ++line)
        places << fill("cell %1:%2", cell.number, line);
    return places;
}

} // namespace

NotebookUpgrade upgradeNotebook(std::string_view file, const QString& name, int64_t maxCodeBytes,
                                const Progress& progress) {
    std::vector<CodeCell> cells = readCodeCells(file);
    NotebookUpgrade result;
    // The cells that can be read are upgraded as one script.
    std::string script;
    QStringList places; // By line of the script.
    std::vector<CodeCell*> joined;
    std::vector<Change> unread;
    for (CodeCell& cell : cells) {
        progress.throwIfCancelled();
        result.codeBefore += cell.code + '\n';
        if (std::ssize(result.codeBefore) > maxCodeBytes)
            throw Error(Text::tr("Its code is larger than %1, the limit for a script."), bytesText(maxCodeBytes));
        const QStringList own = placesIn(cell);
        result.places << own;
        if (!isPython(cell.code))
            continue;
        try {
            [[maybe_unused]] const Tokens balanced(cell.code, Dialect::Notebook);
        } catch (const Error& error) {
            unread.push_back({.where = name + ':' + own.front(),
                              .rule = "cell",
                              .attention = fill(Text::tr("Not upgraded. %1"), error.message())});
            continue;
        }
        // The empty line keeps a last backslash from reaching into the next cell.
        script += cell.code + "\n\n";
        places << own << own.back();
        joined.push_back(&cell);
    }

    const auto placeOfLine = [&](int line) { return name + ':' + places[line - 1]; };
    result.file = upgradeTokens(Tokens(script, Dialect::Notebook), placeOfLine, progress);
    std::ranges::copy(unread, std::back_inserter(result.file.changes));
    std::string_view rest = result.file.text;
    for (CodeCell* cell : joined) {
        const std::string_view lines = takeLines(rest, std::ranges::count(cell->code, '\n') + 2);
        cell->code = lines.substr(0, lines.size() - 2);
    }
    result.file.text = withCodeCells(file, cells);
    for (const CodeCell& cell : cells)
        result.codeAfter += cell.code + '\n';
    return result;
}

} // namespace opscope::migrate
