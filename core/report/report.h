// A report as a list of blocks that knows no format. All its text is literal: each writer escapes what it must.
#pragma once

#include "base/printable.h"
#include "ir/ids.h"
#include "ir/verdict.h"

#include <memory>
#include <optional>
#include <variant>
#include <vector>

namespace opscope {
class Picture;
}

namespace opscope::report {

struct Span {
    enum class Style { Plain, Code, Strong };

    QString text;
    Style style = Style::Plain;
    NodeRef node; ///< The node that it names, to which a format may link it.
};

/// Text on one line.
struct Phrase {
    std::vector<Span> spans;
    /// Shows the phrase as a label in this status's colours. The words must say the same, for formats without colour.
    std::optional<Status> status;
};

Phrase plain(const QString& text);
/// A name or value from a model.
Phrase code(const QString& text);
Phrase strong(const QString& text);
/// A sentence with `backticks` around its values, as reasons and remedies are written.
Phrase prose(const QString& sentence);
/// The status's name, in its colours.
Phrase label(Status status);
/// With thousands apart: "10,240".
Phrase number(int64_t value);
Phrase operator+(Phrase first, const Phrase& second);

struct Heading {
    QString text;
};

struct Paragraph {
    Phrase text;
};

/// A box that stands out in a status's colour: the answer at the top, or one cause with its remedy.
struct Callout {
    Status status = Status::Supported;
    Phrase title;
    std::vector<Phrase> lines;
    std::vector<NodeRef> nodes; ///< Those that it is about.
};

struct List {
    std::vector<Phrase> items;
};

/// Names and their values.
struct Facts {
    std::vector<std::pair<QString, Phrase>> rows;

    /// Drops the rows whose value has no text.
    void dropBlanks();
};

struct Column {
    QString title;
    bool isNumeric = false; ///< Set flush right.
};

struct Table {
    std::vector<Column> columns;
    std::vector<std::vector<Phrase>> rows; ///< Each has a cell for every column.

    void dropColumn(size_t column);
};

/// How many things have each status: a bar where the format can draw one, else a line of counts.
struct Tally {
    std::vector<std::pair<Status, int64_t>> counts;
};

/// Left out by the formats that cannot hold a picture.
struct Figure {
    QString heading;
    std::shared_ptr<const Picture> picture;
};

using Block = std::variant<Heading, Paragraph, Callout, List, Facts, Table, Tally, Figure>;

struct Report {
    QString title;
    QString subtitle;
    std::vector<Block> blocks;

    void add(Block block) { blocks.push_back(std::move(block)); }
    /// Adds nothing for a table without rows.
    void addSection(const QString& heading, Table table);
};

/// "212 supported, 4 unsupported".
QString tallyText(const Tally& tally);

} // namespace opscope::report
