#include "model_options.h"

#include "base/error.h"
#include "formats/export_options.h"

#include <QRegularExpression>

namespace opscope::cli {
namespace {

std::vector<std::string> namesOf(const QStringList& values) {
    std::vector<std::string> names;
    for (const QString& value : values)
        names.push_back(value.toStdString());
    return names;
}

InputShape readInputShape(const QString& text) {
    try {
        return parseInputShape(text);
    } catch (const Error& error) {
        throw Error(Text::tr("%1 --input-shape takes NAME:SIZES, such as `x:1,3,224,224` or `x:1x3x224x224`."),
                    error.message());
    }
}

InputValue readInputValue(const QString& text) {
    const qsizetype equals = text.indexOf('=');
    if (equals < 1)
        throw Error(Text::tr("--value takes NAME=VALUE, such as `sr=16000` or `state=zeros.npy`, not `%1`."), text);
    return parseValue(text.mid(equals + 1), text.left(equals).trimmed().toStdString());
}

/// A symbol may hold the separator, so the last one counts.
void addSymbolSize(const QString& text, SymbolSizes& sizes) {
    static const QRegularExpression form(R"(^\s*(.*\S)\s*[=:：]\s*(.*?)\s*$)");
    static const QRegularExpression several(R"([=:：]\s*\d+\s*[,; ].*[=:：])");
    const QRegularExpressionMatch parts = form.match(text);
    if (!parts.hasMatch() || text.contains(several))
        throw Error(Text::tr("--size takes one SYMBOL=N, such as `sequence_length=128`, not `%1`."), text);
    bool isNumber = false;
    const int size = parts.captured(2).toInt(&isNumber);
    if (!isNumber || size < 0)
        throw Error(Text::tr("The size of `%1` must be a whole number from 0 to %2, not `%3`."), parts.captured(1),
                    INT32_MAX, parts.captured(2));
    if (sizes.emplace(parts.captured(1).toStdString(), size).first->second != size)
        throw Error(Text::tr("`%1` is given two sizes."), parts.captured(1));
}

} // namespace

Options modelOptions() {
    Options options = {
        {.name = "--input-shape",
         .valueName = "NAME:SIZES",
         .help = Text::tr("The shape of an input, such as x:1,3,224,224, or of an inner value to start from; "
                          "repeatable"),
         .isRepeatable = true},
        {.name = "--size",
         .valueName = "SYMBOL=N",
         .help = Text::tr("The size of a symbol in all inputs, such as sequence_length=128; repeatable"),
         .isRepeatable = true},
        {.name = "--value",
         .valueName = "NAME=VALUE",
         .help = Text::tr("Make an input a constant: a number, true, false, [1,2,3] or an .npy file; repeatable"),
         .isRepeatable = true},
        {.name = "--output",
         .valueName = "NAME",
         .help = Text::tr("A value to take as an output, in place of the model's own; repeatable"),
         .isRepeatable = true}};
    for (const FormatOption& option : formatOptions()) {
        if (option.kind == FormatOption::Kind::Part)
            options.push_back({.name = "--" + option.name, .valueName = "NAME", .help = option.help});
    }
    return options;
}

ModelOptions readModelOptions(const Arguments& arguments) {
    ModelOptions options{.outputs = namesOf(arguments.values("--output")),
                         .keepSymbolicBatch = arguments.has(std::string("--") + dynamicBatchOption)};
    for (const FormatOption& option : formatOptions()) {
        const QString path = arguments.value("--" + option.name);
        if (option.amend && !path.isEmpty())
            options.sideFiles[option.name] = path;
    }
    for (const QString& text : arguments.values("--input-shape"))
        options.inputShapes.push_back(readInputShape(text));
    for (const QString& text : arguments.values("--size"))
        addSymbolSize(text, options.symbolSizes);
    for (const QString& text : arguments.values("--value"))
        options.inputValues.push_back(readInputValue(text));
    return options;
}

Options conversionOptions() {
    using enum FormatOption::Kind;
    Options options;
    for (const FormatOption& option : formatOptions()) {
        if (option.kind == Part)
            continue;
        options.push_back({.name = "--" + option.name,
                           .valueName = option.kind == Flag     ? ""
                                        : option.kind == Images ? "NAME"
                                                                : "FILE",
                           .help = option.help,
                           .isRepeatable = option.kind == Images});
    }
    return options;
}

ExportOptions readExportOptions(const Arguments& arguments) {
    ExportOptions options;
    for (const FormatOption& option : formatOptions()) {
        const std::string flag = "--" + option.name;
        if (!option.amend && arguments.has(flag))
            options[option.name] =
                namesOf(option.kind == FormatOption::Kind::Flag ? QStringList() : arguments.values(flag));
    }
    return options;
}

} // namespace opscope::cli
