// Reads the words of a rule, and the operands and terms among them.
#pragma once

#include "targets/rules/constraint.h"

namespace opscope::rules {

/// Whatever does not fit throws Error, naming its column.
class TermParser {
public:
    explicit TermParser(const QString& text);

    Operand operand();
    Term term();
    /// Words, numbers or lists in braces.
    Term set();

    /// `it` has a meaning from here on.
    void bindIt() { m_hasIt = true; }
    const QString& text() const { return m_text; }
    /// Empty past the end.
    const QString& peek(size_t ahead = 0) const;
    /// Moves on if these words come next.
    bool take(const char* words);
    void expect(const char* words);
    void expectEnd() const;
    [[noreturn]] void fail(const QString& expected) const;

    /// Parses what stands in brackets of any kind. Everything that walks a rule recurses, so its depth is bounded.
    template <typename Step>
    auto nested(Step step) {
        const int outer = m_depth;
        deepen();
        auto parsed = step();
        m_depth = outer;
        return parsed;
    }

private:
    struct Token {
        QString text;
        qsizetype start = 0;
    };

    void deepen();
    const QString& advance() { return m_tokens[m_place++].text; }
    bool nextIsName() const;
    bool nextIsNumber() const;
    bool nextIsQuoted() const;
    std::string name();
    std::optional<int64_t> place();
    Selection places();
    Scalar literal();
    Term chain(size_t level);
    Term selected();
    Term primary();
    Term call();
    std::vector<Term> arguments();

    QString m_text;
    std::vector<Token> m_tokens;
    size_t m_place = 0;
    int m_depth = 0;
    bool m_hasIt = false;
};

} // namespace opscope::rules
