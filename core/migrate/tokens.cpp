#include "migrate/tokens.h"

#include "base/error.h"

namespace opscope::migrate {
namespace {

constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
constexpr std::string_view openers = "([{";
constexpr std::string_view closers = ")]}";

bool isAmong(char c, std::string_view set) {
    return set.find(c) != std::string_view::npos;
}

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

/// Outside strings and comments, a byte beyond ASCII can only be part of a name, whatever the encoding.
bool isNameByte(char c) {
    return isDigit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
           static_cast<unsigned char>(c) >= 0x80;
}

class Scanner {
public:
    Scanner(std::string_view source, Dialect dialect)
        : m_source(source), m_dialect(dialect), m_at(source.starts_with(byteOrderMark) ? byteOrderMark.size() : 0) {}

    std::vector<Token> scan() {
        while (m_at < m_source.size()) {
            if (!skipGap() && !(m_dialect == Dialect::Notebook && skipMagic()))
                scanToken();
        }
        if (!m_open.empty()) {
            const Token& open = m_tokens[m_open.back()];
            throw Error(Text::tr("The `%1` on line %2 is never closed."), open.text, open.line);
        }
        endLogicalLine();
        return std::move(m_tokens);
    }

private:
    char peek(size_t ahead = 0) const { return m_at + ahead < m_source.size() ? m_source[m_at + ahead] : '\0'; }
    bool isAtLineBreak() const { return peek() == '\n' || peek() == '\r'; }
    bool isAt(std::string_view text) const { return m_source.substr(m_at).starts_with(text); }

    /// Passes one byte, or one whole line break.
    void step() {
        if (isAtLineBreak()) {
            ++m_line;
            m_column = 0;
        }
        m_at = std::min(m_at + (isAt("\r\n") ? 2 : 1), m_source.size());
    }

    void endLogicalLine() { m_tokens.push_back({.text = m_source.substr(m_at, 0), .line = m_line}); }

    bool skipGap() {
        if (isAmong(peek(), " \t\f")) {
            m_column = peek() == ' ' ? m_column + 1 : peek() == '\t' ? (m_column / 8 + 1) * 8 : 0;
            ++m_at;
        } else if (peek() == '#') {
            m_at = std::min(m_source.find_first_of("\r\n", m_at), m_source.size());
        } else if (peek() == '\\' && isAmong(peek(1), "\r\n")) {
            ++m_at;
            step();
        } else if (isAtLineBreak()) {
            if (m_open.empty() && !m_tokens.empty() && m_tokens.back().kind != TokenKind::LineEnd)
                endLogicalLine();
            m_isInMagic = m_isInMagic && !m_open.empty();
            step();
        } else {
            return false;
        }
        return true;
    }

    /// Whether the line is like `tf.concat?`.
    bool asksForHelp() const {
        size_t length = 0;
        while (isNameByte(peek(length)) || isAmong(peek(length), ".*"))
            ++length;
        return peek(length) == '?';
    }

    /// One may start a statement, or be assigned: `files = !ls`. Elsewhere `%` and `!` are Python's.
    bool skipMagic() {
        const bool startsLine = m_tokens.empty() || m_tokens.back().kind == TokenKind::LineEnd;
        if (!m_open.empty() || (!startsLine && m_tokens.back().text != "="))
            return false;
        for (const std::string_view runsPython : {"%time ", "%timeit ", "%prun "}) {
            if (isAt(runsPython)) {
                m_at += runsPython.size();
                m_isInMagic = true;
                return true;
            }
        }
        if (!isAmong(peek(), "%!") && !(startsLine && asksForHelp()))
            return false;
        while (m_at < m_source.size() && !isAtLineBreak()) {
            if (peek() == '\\') // It may continue the line.
                step();
            step();
        }
        return true;
    }

    void scanToken() {
        const size_t begin = m_at;
        Token token{.line = m_line, .column = m_column, .isInMagic = m_isInMagic};
        token.kind = passToken();
        token.text = m_source.substr(begin, m_at - begin);
        m_tokens.push_back(token);
        if (token.kind == TokenKind::Open)
            open();
        else if (token.kind == TokenKind::Close)
            close();
    }

    TokenKind passToken() {
        const char first = peek();
        if (isDigit(first)) {
            while (isNameByte(peek()) || peek() == '.')
                ++m_at;
            return TokenKind::Number;
        }
        if (isNameByte(first) || isAmong(first, "'\""))
            return passNameOrString();
        const bool isPair = (peek(1) == '=' && isAmong(first, "=!<>+-*/%&|^@:")) || isAt("**");
        m_at += isPair ? 2 : 1;
        if (isAmong(first, openers))
            return TokenKind::Open;
        return isAmong(first, closers) ? TokenKind::Close : TokenKind::Operator;
    }

    TokenKind passNameOrString() {
        const size_t begin = m_at;
        while (isNameByte(peek()))
            ++m_at;
        const std::string_view word = m_source.substr(begin, m_at - begin);
        const bool isPrefix = word.size() <= 2 && word.find_first_not_of("rRbBuUfFtT") == std::string_view::npos;
        if (!isPrefix || !isAmong(peek(), "'\""))
            return TokenKind::Name;
        passString();
        return TokenKind::String;
    }

    void passString() {
        const int firstLine = m_line;
        const bool isTriple = peek(1) == peek() && peek(2) == peek();
        const std::string_view quote = m_source.substr(m_at, isTriple ? 3 : 1);
        m_at += quote.size();
        while (!isAt(quote)) {
            if (m_at == m_source.size() || (!isTriple && isAtLineBreak()))
                throw Error(Text::tr("The string on line %1 is never closed."), firstLine);
            if (peek() == '\\') // It keeps a quote from ending even a raw string.
                step();
            step();
        }
        m_at += quote.size();
    }

    void open() {
        if (std::ssize(m_open) == deepestNesting)
            throw Error(Text::tr("Brackets on line %1 are nested more than %2 deep."), m_line, deepestNesting);
        m_open.push_back(m_tokens.size() - 1);
    }

    void close() {
        const std::string_view closer = m_tokens.back().text;
        if (m_open.empty())
            throw Error(Text::tr("The `%1` on line %2 closes nothing."), closer, m_line);
        Token& opener = m_tokens[m_open.back()];
        if (openers.find(opener.text) != closers.find(closer))
            throw Error(Text::tr("The `%1` on line %2 does not match the `%3` on line %4."), closer, m_line,
                        opener.text, opener.line);
        opener.partner = static_cast<int>(m_tokens.size()) - 1;
        m_open.pop_back();
    }

    std::string_view m_source;
    Dialect m_dialect;
    size_t m_at;
    int m_line = 1;
    int m_column = 0;
    bool m_isInMagic = false;
    std::vector<Token> m_tokens;
    std::vector<size_t> m_open;
};

} // namespace

Tokens::Tokens(std::string_view source, Dialect dialect) : m_source(source) {
    if (isAmong('\0', source))
        throw Error(Text::tr("It holds NUL bytes, which Python does not read. If it is UTF-16, save it as UTF-8."));
    m_tokens = Scanner(source, dialect).scan();
}

int Tokens::find(int from, std::string_view text, std::string_view other) const {
    while (!isEnd(from) && !is(from, text) && !is(from, other))
        from = after(from);
    return from;
}

Span Tokens::dottedName(int at) const {
    if (!is(at, TokenKind::Name))
        return {at, at};
    int end = at + 1;
    while (is(end, ".") && is(end + 1, TokenKind::Name))
        end += 2;
    return {at, end};
}

std::string_view Tokens::text(Span span) const {
    return {(*this)[span.begin].text.begin(), (*this)[span.end - 1].text.end()};
}

std::string Tokens::joined(Span span) const {
    std::string result;
    for (int at = span.begin; at < span.end; ++at)
        result += m_tokens[at].text;
    return result;
}

std::string_view Tokens::gapBefore(int at) const {
    return {at == 0 ? m_source.begin() : m_tokens[at - 1].text.end(), m_tokens[at].text.begin()};
}

} // namespace opscope::migrate
