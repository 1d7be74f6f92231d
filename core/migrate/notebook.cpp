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

/// The cells that can be read, as one script.
class JoinedCells {
public:
    explicit JoinedCells(QString name) : m_name(std::move(name)) {}

    void add(CodeCell& cell, const QStringList& places) {
        try {
            [[maybe_unused]] const Tokens balanced(cell.code, Dialect::Notebook);
        } catch (const Error& error) {
            m_unread.push_back({.where = m_name + ':' + places.front(),
                                .rule = "cell",
                                .attention = fill(Text::tr("Not upgraded. %1"), error.message())});
            return;
        }
        // The empty line keeps a last backslash from reaching into the next cell.
        m_script += cell.code + "\n\n";
        m_places << places << places.back();
        m_cells.push_back(&cell);
    }

    /// Gives each cell its new code.
    std::vector<Change> upgrade(const Progress& progress) {
        const auto placeOfLine = [&](int line) { return m_name + ':' + m_places[line - 1]; };
        Upgrade upgrade = upgradeTokens(Tokens(m_script, Dialect::Notebook), placeOfLine, progress);
        std::string_view rest = upgrade.text;
        for (CodeCell* cell : m_cells) {
            const std::string_view lines = takeLines(rest, std::ranges::count(cell->code, '\n') + 2);
            cell->code = lines.substr(0, lines.size() - 2);
        }
        std::ranges::copy(m_unread, std::back_inserter(upgrade.changes));
        return std::move(upgrade.changes);
    }

private:
    QString m_name;
    std::string m_script;
    QStringList m_places; ///< By line of the script.
    std::vector<CodeCell*> m_cells;
    std::vector<Change> m_unread;
};

} // namespace

NotebookUpgrade upgradeNotebook(std::string_view file, const QString& name, int64_t maxCodeBytes,
                                const Progress& progress) {
    std::vector<CodeCell> cells = readCodeCells(file);
    NotebookUpgrade result;
    JoinedCells joined(name);
    for (CodeCell& cell : cells) {
        progress.throwIfCancelled();
        result.codeBefore += cell.code + '\n';
        if (std::ssize(result.codeBefore) > maxCodeBytes)
            throw Error(Text::tr("Its code is larger than %1, the limit for a script."), bytesText(maxCodeBytes));
        const QStringList places = placesIn(cell);
        result.places << places;
        if (isPython(cell.code))
            joined.add(cell, places);
    }
    result.file.changes = joined.upgrade(progress);
    result.file.text = withCodeCells(file, cells);
    for (const CodeCell& cell : cells)
        result.codeAfter += cell.code + '\n';
    return result;
}

} // namespace opscope::migrate
