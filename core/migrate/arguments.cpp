#include "migrate/arguments.h"

#include <algorithm>
#include <array>

namespace opscope::migrate {
namespace {

/// The commas in `lambda a, b: ...` and in `... for a, b in ...` do not end an argument.
int endOfArgument(const Tokens& tokens, int at) {
    while (!tokens.isEnd(at) && !tokens.is(at, ",")) {
        if (tokens.is(at, "lambda"))
            at = tokens.find(at, ":");
        else if (tokens.is(at, "for"))
            at = tokens.find(at, "in");
        else
            at = tokens.after(at);
    }
    return at;
}

bool isBracketed(const Tokens& tokens, Span span, std::string_view opener) {
    return tokens.is(span.begin, opener) && tokens.after(span.begin) == span.end;
}

bool isTuple(const Tokens& tokens, Span span) {
    return isBracketed(tokens, span, "(") &&
           (span.size() == 2 || tokens.is(endOfArgument(tokens, span.begin + 1), ","));
}

Form formOfToken(const Token& token) {
    if (token.text == "True" || token.text == "False")
        return Form::Boolean;
    if (token.kind != TokenKind::Number || token.text.find('.') != std::string_view::npos)
        return Form::Unknown;
    return token.text.size() == 1 && token.text[0] <= '3' ? Form::SmallInteger : Form::Integer;
}

Form formOfAttribute(const Tokens& tokens, Span name) {
    constexpr std::array<std::string_view, 5> typeStems = {"float", "int", "uint", "complex", "bool"};
    if (tokens.is(name.end - 3, "ResizeMethod"))
        return Form::ResizeMethod;
    const std::string_view last = tokens[name.end - 1].text;
    const std::string_view stem = last.substr(0, last.find_last_not_of("0123456789") + 1);
    return std::ranges::count(typeStems, stem) > 0 ? Form::DataType : Form::Unknown;
}

/// Of an expression without arithmetic.
Form formOfTerm(const Tokens& tokens, Span term) {
    if (tokens.is(term.begin, TokenKind::String) && tokens.is(term.end - 1, TokenKind::String))
        return Form::Text;
    if (term.size() == 1)
        return formOfToken(tokens[term.begin]);
    if (isBracketed(tokens, term, "[") || isTuple(tokens, term))
        return Form::List;
    if (tokens.is(term.begin, "len") && isBracketed(tokens, {term.begin + 1, term.end}, "("))
        return Form::Integer;
    return tokens.dottedName(term.begin).end == term.end ? formOfAttribute(tokens, term) : Form::Unknown;
}

std::vector<Form> formsOfTerms(const Tokens& tokens, Span value) {
    std::vector<Form> forms;
    int begin = value.begin;
    for (int at = begin; at <= value.end; at = tokens.after(at)) {
        if (at == value.end || tokens.is(at, "+") || tokens.is(at, "-") || tokens.is(at, "*") || tokens.is(at, "%")) {
            if (at > begin)
                forms.push_back(formOfTerm(tokens, {begin, at}));
            begin = at + 1;
        }
    }
    return forms;
}

} // namespace

std::vector<Argument> argumentsAt(const Tokens& tokens, int open) {
    std::vector<Argument> arguments;
    for (int at = open + 1; at < tokens[open].partner; at = arguments.back().value.end + 1) {
        const int end = endOfArgument(tokens, at);
        if (tokens.is(at, "*"))
            arguments.push_back({Argument::Kind::Star, at, {at + 1, end}});
        else if (tokens.is(at, "**"))
            arguments.push_back({Argument::Kind::DoubleStar, at, {at + 1, end}});
        else if (tokens.is(at, TokenKind::Name) && tokens.is(at + 1, "="))
            arguments.push_back({Argument::Kind::Keyword, at, {at + 2, end}});
        else
            arguments.push_back({Argument::Kind::Positional, at, {at, end}});
    }
    return arguments;
}

Form formOf(const Tokens& tokens, Span value) {
    while (isBracketed(tokens, value, "(") && !isTuple(tokens, value))
        value = {value.begin + 1, value.end - 1};
    const std::vector<Form> forms = formsOfTerms(tokens, value);
    if (forms.empty())
        return Form::Unknown;
    if (forms.front() == Form::Text || (forms.size() == 1 && !tokens.is(value.begin, "-")))
        return forms.front();
    if (std::ranges::count(forms, Form::List) > 0)
        return Form::List;
    const auto isInteger = [](Form form) { return form == Form::SmallInteger || form == Form::Integer; };
    return std::ranges::all_of(forms, isInteger) ? Form::Integer : Form::Unknown;
}

} // namespace opscope::migrate
