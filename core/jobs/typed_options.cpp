#include "jobs/typed_options.h"

#include "base/error.h"

#include <QRegularExpression>

namespace opscope {
namespace {

/// Nothing unless `read` takes every item.
template <typename Element, typename Read>
std::optional<Tensor> tensorOf(ElementType type, const Dims& dims, const QStringList& items, Read read) {
    Bytes bytes;
    for (const QString& item : items) {
        bool isRead = false;
        const Element element = read(item.trimmed(), &isRead);
        if (!isRead)
            return std::nullopt;
        bytes.append(reinterpret_cast<const char*>(&element), sizeof(element));
    }
    return Tensor::fromBytes(type, dims, std::move(bytes));
}

bool truthIn(const QString& text, bool* isRead) {
    *isRead = text.toLower() == "true" || text.toLower() == "false";
    return text.toLower() == "true";
}

} // namespace

Dims parseSizes(const QString& text, const std::string& valueName) {
    static const QRegularExpression separator(R"([\s,，×*()\[\]]+|(?<=[\d\s])[xX](?=[\d\s]))");
    if (text.trimmed().isEmpty())
        throw Error(Text::tr("Give the shape of `%1`, such as 1, 3, 224, 224."), valueName);
    Dims dims;
    for (const QString& size : text.split(separator, Qt::SkipEmptyParts)) {
        dims.push_back(size.toLongLong());
        if (dims.back() < 1) // Text that is no number reads as 0.
            throw Error(Text::tr("In the shape of `%1`, put a whole number above 0 in place of `%2`."), valueName,
                        size);
    }
    return dims;
}

InputShape parseInputShape(const QString& text) {
    // A name may hold any of the separators, as TensorFlow's `x:0` does, so the last one counts.
    static const QRegularExpression named(R"(^(?|(.+)[:=：](.*)|([^\[(]+)([\[(].*))$)");
    static const QRegularExpression bare(R"(^[\[(]?\s*[-\d\])])");
    if (const QRegularExpressionMatch parts = named.match(text.trimmed()); parts.hasMatch()) {
        const std::string name = parts.captured(1).trimmed().toStdString();
        return {name, parts.captured(2).isEmpty() ? Dims() : parseSizes(parts.captured(2), name)};
    }
    if (!text.trimmed().contains(bare))
        throw Error(Text::tr("`%1` is not a shape."), text);
    return {{}, parseSizes(text, text.toStdString())};
}

InputValue parseValue(const QString& text, const std::string& inputName) {
    const QString typed = text.trimmed();
    if (typed.endsWith(".npy", Qt::CaseInsensitive))
        return {.name = inputName, .path = typed};
    // Only brackets make a list, so that 0,5 and 16,000 are refused and not misread.
    const bool isList = typed.startsWith('[') && typed.endsWith(']');
    const QStringList items = isList ? typed.mid(1, typed.size() - 2).split(',') : QStringList(typed);
    const Dims dims = isList ? Dims{items.size()} : Dims();
    const auto whole = [](const QString& item, bool* isRead) { return item.toLongLong(isRead); };
    const auto real = [](const QString& item, bool* isRead) { return item.toDouble(isRead); };
    for (const std::optional<Tensor>& value : {tensorOf<bool>(ElementType::Bool, dims, items, truthIn),
                                               tensorOf<int64_t>(ElementType::Int64, dims, items, whole),
                                               tensorOf<double>(ElementType::Float64, dims, items, real)}) {
        if (value)
            return {inputName, *value};
    }
    throw Error(Text::tr("`%1` is no value for `%2`. Give a number such as 16000 or 0.5, true or false, a list such as "
                         "[1, 2, 3], or an .npy file."),
                text, inputName);
}

} // namespace opscope
