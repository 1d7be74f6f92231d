#include "migrate/imports.h"

namespace opscope::migrate {
namespace {

std::string pathOf(const std::string& dottedName) {
    constexpr std::string_view package = "tensorflow";
    const bool isInPackage = std::string_view(dottedName).substr(0, dottedName.find('.')) == package;
    return isInPackage ? "tf" + dottedName.substr(package.size()) : std::string();
}

Import importAt(const Tokens& tokens, int at, Span module) {
    if (tokens.is(at, "*")) {
        const std::string path = pathOf(tokens.joined(module));
        return {at, {at, at + 1}, path, path, module};
    }
    const std::string prefix = module.size() > 0 ? tokens.joined(module) + '.' : std::string();
    const Span name = tokens.dottedName(at);
    const std::string named = pathOf(prefix + tokens.joined(name));
    if (tokens.is(name.end, "as") && tokens.is(name.end + 1, TokenKind::Name))
        return {name.end + 1, {at, name.end + 2}, named, named, module};
    // `import a.b` binds `a`.
    return {at, name, pathOf(prefix + std::string(tokens[at].text)), named, module};
}

} // namespace

ImportStatement importStatementAt(const Tokens& tokens, int at) {
    Span module;
    if (tokens.is(at, "from")) {
        const int begin = ++at;
        while (tokens.is(at, "."))
            ++at;
        if (!tokens.is(at, "import"))
            at = tokens.dottedName(at).end;
        module = {begin, at};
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
