#include "ops/symbol_names.h"

#include "base/text.h"
#include "ir/size_parser.h"
#include "ops/declared_types.h"

#include <QRegularExpression>

#include <algorithm>

namespace opscope {
namespace {

bool isPythonName(const std::string& symbol) {
    static const std::set<std::string_view> reserved = {
        "False", "None",     "True", "and",    "as",     "assert", "async", "await",    "break", "class",
        "def",   "continue", "del",  "elif",   "else",   "except", "for",   "finally",  "from",  "global",
        "if",    "import",   "in",   "is",     "lambda", "max",    "min",   "nonlocal", "not",   "or",
        "pass",  "raise",    "try",  "return", "while",  "with",   "yield"};
    if (isIdentifier(symbol))
        return !reserved.contains(symbol);
    // Python takes the letters of any script, but reads some of them as others.
    static const QRegularExpression letters(R"(\A[\p{L}_][\p{L}0-9_]*\z)");
    const QString text = QString::fromStdString(symbol);
    return text.contains(letters) && text == text.normalized(QString::NormalizationForm_KC);
}

std::string asPythonName(const std::string& text) {
    static const QRegularExpression atEnds("^[^A-Za-z0-9]+|[^A-Za-z0-9]+$");
    static const QRegularExpression between("[^A-Za-z0-9]+");
    constexpr qsizetype longestName = 64;
    const std::string name = toText(text).right(longestName).remove(atEnds).replace(between, "_").toStdString();
    return isPythonName(name) ? name : "size_" + name;
}

/// A size is whole, so "frames / 2" is "frames // 2".
SizeExpr expressionIn(const std::string& symbol) {
    static const QRegularExpression halved(R"(^(\w+) / (\d+)$)");
    return parseSizeExpr(QString::fromStdString(symbol).replace(halved, R"(\1 // \2)").toStdString());
}

/// Hugging Face's exporter calls the length of a decoder's mask this, however many new tokens it is given.
bool isPastPlusOne(const SizeExpr& expression) {
    const SizeExpr past = expression - 1;
    return past.loneSymbol() && past.loneSymbol()->find("past") != std::string::npos;
}

} // namespace

SymbolNames::SymbolNames(const Model& model) {
    takeSymbols(model);
    nameInputs(model.main());
    readInputExpressions();
    // The inputs have the first choice.
    for (const bool ofInput : {true, false}) {
        for (auto& [symbol, identifier] : m_identifiers) {
            if (isOfInput(symbol) == ofInput)
                identifier = m_pool.make(asPythonName(symbol));
        }
    }
}

void SymbolNames::takeSymbols(const Model& model) {
    for (const Graph& graph : model.graphs) {
        for (const Value& value : graph.values) {
            for (const Dim& dim : value.type.shape ? std::span(*value.type.shape) : std::span<const Dim>()) {
                if (dim.symbol.empty() || m_pool.has(dim.symbol))
                    continue;
                m_pool.take(dim.symbol);
                if (!isPythonName(dim.symbol))
                    m_identifiers.emplace(dim.symbol, "");
            }
        }
    }
    std::set<std::string> inExpressions;
    for (const auto& [symbol, identifier] : m_identifiers)
        std::ranges::copy(expressionIn(symbol).symbols(), std::inserter(inExpressions, inExpressions.end()));
    for (const std::string& symbol : inExpressions) {
        m_pool.take(symbol);
        if (!isPythonName(symbol))
            m_identifiers.emplace(symbol, "");
    }
}

void SymbolNames::nameInputs(const Graph& graph) {
    for (const ValueId input : graph.inputs) {
        const std::vector<Dim> shape = plainType(graph.values[input].type).shape.value_or(std::vector<Dim>());
        for (size_t axis = 0; axis < shape.size(); ++axis) {
            if (shape[axis].isKnown() || m_inputAxes.contains({input, axis}))
                continue;
            std::string name = shape[axis].symbol;
            if (name.empty()) {
                name = m_pool.make(asPythonName(graph.values[input].name + '_' + std::to_string(axis)));
                m_made.insert(name);
            }
            m_ofInputs.insert(name);
            m_inputAxes.emplace(std::pair(input, axis), std::move(name));
        }
    }
}

/// "2*frames" is an expression even if no axis is `frames` itself, but "dim-1" and "batch-size" are names.
void SymbolNames::readInputExpressions() {
    for (const auto& [axis, symbol] : m_inputAxes) {
        const SizeExpr expression = expressionIn(symbol);
        const std::vector<std::string> inside = expression.symbols();
        if (inside.size() == 1 && symbol.find('-') == std::string::npos && !isPastPlusOne(expression))
            m_ofInputs.insert(inside[0]);
    }
}

const std::string& SymbolNames::ofInput(ValueId input, size_t axis) const {
    static const std::string none;
    const auto found = m_inputAxes.find({input, axis});
    return found == m_inputAxes.end() ? none : found->second;
}

SizeExpr SymbolNames::meaningOf(const std::string& symbol) const {
    SizeExpr expression = m_identifiers.contains(symbol) ? expressionIn(symbol) : SizeExpr();
    const std::vector<std::string> inside = expression.symbols();
    if (inside.empty() || !std::ranges::all_of(inside, [&](const std::string& each) { return isOfInput(each); }))
        return SizeExpr::symbol(symbol);
    // It is true only if there is no other length that could be the count of new tokens.
    const auto isOtherLength = [&](const auto& entry) {
        return entry.first.second > 0 && entry.second != symbol && entry.second != inside[0];
    };
    if (isPastPlusOne(expression) && std::ranges::any_of(m_inputAxes, isOtherLength))
        return SizeExpr::symbol(symbol);
    return expression;
}

const std::string& SymbolNames::identifierOf(const std::string& symbol) const {
    const auto found = m_identifiers.find(symbol);
    return found == m_identifiers.end() ? symbol : found->second; // NOLINT(bugprone-return-const-ref-from-parameter)
}

std::string SymbolNames::python(const Dim& dim) const {
    if (dim.isUnknown())
        return {};
    if (m_identifiers.empty())
        return dim.symbol.empty() ? SizeExpr(dim).python() : dim.symbol;
    const SizeExpr size = dim.symbol.empty() ? SizeExpr(dim) : meaningOf(dim.symbol);
    return size.substituted([&](const std::string& symbol) { return SizeExpr::symbol(identifierOf(symbol)); }).python();
}

std::string SymbolNames::fresh(const std::string& declared) {
    // ONNX's inference and torch make such names, which say nothing.
    const bool isTelling = !declared.starts_with("unk__") && declared.find("_dim_") == std::string::npos;
    if (isTelling && isPythonName(declared) && !isOfInput(declared) && m_adopted.insert(declared).second)
        return declared;
    std::string name;
    do {
        name = 'n' + std::to_string(++m_freshCount);
    } while (!m_pool.take(name));
    m_made.insert(name);
    return name;
}

} // namespace opscope
