// A Python 2 or 3 script as tokens that point into its bytes. Comments and spacing are the gaps between them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace opscope::migrate {

/// Of brackets, and of functions, classes and comprehensions. Python itself stops at 200 brackets.
constexpr int deepestNesting = 200;

enum class TokenKind { Name, Number, String, Operator, Open, Close, LineEnd };

struct Token {
    std::string_view text;
    TokenKind kind = TokenKind::LineEnd; ///< A LineEnd ends a logical line, and has no text.
    int line = 0;
    int partner = 0;        ///< Of an opening bracket: the closing one.
    int column = 0;         ///< Of the first token in a line, with a tab stop every eight columns.
    bool isInMagic = false; ///< It is Python that a notebook's `%time` or the like runs.
};

/// Tokens from `begin` up to, but without, `end`.
struct Span {
    int begin = 0;
    int end = 0;

    int size() const { return end - begin; }
};

/// In a notebook, magics, shell commands and requests for help are gaps too.
enum class Dialect { Script, Notebook };

class Tokens {
public:
    /// `source` must outlive this. Throws Error, naming the line, unless strings and brackets are closed.
    explicit Tokens(std::string_view source, Dialect dialect = Dialect::Script);

    int size() const { return static_cast<int>(m_tokens.size()); }
    /// Beyond either end there is a LineEnd, so that looking around needs no checks.
    const Token& operator[](int at) const { return at >= 0 && at < size() ? m_tokens[at] : m_tokens.back(); }
    bool is(int at, std::string_view text) const { return (*this)[at].text == text; }
    bool is(int at, TokenKind kind) const { return (*this)[at].kind == kind; }

    /// The next token that is not inside a bracket opened at `at`.
    int after(int at) const { return (is(at, TokenKind::Open) ? (*this)[at].partner : at) + 1; }
    /// Whether the enclosing bracket or logical line ends here.
    bool isEnd(int at) const { return is(at, TokenKind::Close) || is(at, TokenKind::LineEnd); }
    /// The first token with either text from `from` on, outside inner brackets; failing that, the one that `isEnd`.
    int find(int from, std::string_view text, std::string_view other = {}) const;
    /// The longest `a.b.c` that starts at `at`; empty if no name does.
    Span dottedName(int at) const;

    /// The bytes of the tokens and of the gaps between them.
    std::string_view text(Span span) const;
    /// Without the gaps.
    std::string joined(Span span) const;
    std::string_view gapBefore(int at) const;

private:
    std::string_view m_source;
    std::vector<Token> m_tokens;
};

} // namespace opscope::migrate
