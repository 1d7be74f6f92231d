#include "migrate/imports.h"

namespace opscope::migrate {
namespace {

std::string pathOf(const std::string& dottedName) {
    constexpr std::string_view package = "tensorflow";
    const bool isInPackage = std::string_view(dottedName).substr(0, dottedName.find('.')) == package;
    return isInPackage ? "tf" + dottedName.substr(package.size()) : std::string();
}

/// `module` is "a.b." for `from a.b import`, and empty for a plain `import`.
Import importAt(const Tokens& tokens, int at, const std::string& module) {
    if (tokens.is(at, "*"))
        return {at, {at, at + 1}, pathOf(module.substr(0, module.size() - 1)), true};
    const Span name = tokens.dottedName(at);
    if (tokens.is(name.end, "as") && tokens.is(name.end + 1, TokenKind::Name))
        return {name.end + 1, {at, name.end + 2}, pathOf(module + tokens.joined(name)), !module.empty()};
    // `import a.b` binds `a`.
    return {at, name, pathOf(module + std::string(tokens[at].text)), !module.empty()};
}

} // namespace

ImportStatement importStatementAt(const Tokens& tokens, int at) {
    std::string module;
    if (tokens.is(at, "from")) {
        const int begin = ++at;
        while (tokens.is(at, "."))
            ++at;
        if (!tokens.is(at, "import"))
            at = tokens.dottedName(at).end;
        module = tokens.joined({begin, at}) + '.';
    }
    if (!tokens.is(at, "import"))
        return {};
    const bool isBracketed = tokens.is(at + 1, "(");
    ImportStatement statement{.end = isBracketed ? tokens.after(at + 1) : at + 1};
    for (at += isBracketed ? 2 : 1; tokens.is(at, TokenKind::Name) || tokens.is(at, "*"); ++at) {
        statement.imports.push_back(importAt(tokens, at, module));
        at = statement.imports.back().spelled.end;
        statement.end = std::max(statement.end, at);
        if (!tokens.is(at, ","))
            break;
    }
    return statement;
}

} // namespace opscope::migrate
