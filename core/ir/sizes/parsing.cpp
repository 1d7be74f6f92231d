#include "ir/size_parser.h"

#include <QByteArray>

namespace opscope {
namespace {

/// A mistake gives an unknown, which then spreads to the whole.
class SizeParser {
public:
    explicit SizeParser(std::string_view text) : m_rest(text) {}

    SizeExpr whole() {
        const SizeExpr result = sum();
        return take("") && m_rest.empty() ? result : SizeExpr();
    }

private:
    bool take(std::string_view token) {
        while (m_rest.starts_with(' '))
            m_rest.remove_prefix(1);
        const bool isNext = m_rest.starts_with(token);
        m_rest.remove_prefix(isNext ? token.size() : 0);
        return isNext;
    }

    SizeExpr sum() {
        for (SizeExpr result = product();;) {
            if (take("+"))
                result = result + product();
            else if (take("-"))
                result = result - product();
            else
                return result;
        }
    }

    SizeExpr product() {
        for (SizeExpr result = factor();;) {
            if (take("*"))
                result = result * factor();
            else if (take("//"))
                result = floorDiv(result, factor());
            else
                return result;
        }
    }

    SizeExpr factor() {
        if (take("-"))
            return factor() * -1;
        if (take("(")) {
            const SizeExpr inner = sum();
            return take(")") ? inner : SizeExpr();
        }
        const std::string_view word = m_rest.substr(0, m_rest.find_first_of(" +-*/(),"));
        m_rest.remove_prefix(word.size());
        if (take("("))
            return call(word);
        if (isIdentifier(word))
            return SizeExpr::symbol(std::string(word));
        bool isNumber = false;
        const int64_t number = QByteArray::fromStdString(std::string(word)).toLongLong(&isNumber);
        return isNumber ? number : SizeExpr();
    }

    SizeExpr call(std::string_view name) {
        const bool isMin = name == "min" || name == "Min";
        SizeExpr result = sum();
        while (take(","))
            result = (isMin ? minOf : maxOf)(result, sum());
        return take(")") && (isMin || name == "max" || name == "Max") ? result : SizeExpr();
    }

    std::string_view m_rest;
};

} // namespace

SizeExpr parseSizeExpr(std::string_view text) {
    constexpr size_t longestText = 1000; // The parser recurses at each bracket.
    return text.size() <= longestText ? SizeParser(text).whole() : SizeExpr();
}

} // namespace opscope
