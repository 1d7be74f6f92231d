#include "migrate/names.h"

#include "base/error.h"
#include "migrate/rules.h"

#include <algorithm>

namespace opscope::migrate {
namespace {

bool isUsualPackageName(std::string_view name) {
    return name == "tf" || name == "tensorflow";
}

bool endsStatement(const Tokens& tokens, int at) {
    return tokens.is(at, TokenKind::LineEnd) || tokens.is(at, ";");
}

/// The end of the last line that is indented under the `def` or `class` at `at`.
int endOfBlock(const Tokens& tokens, int at) {
    const int column = tokens[tokens.is(at - 1, "async") ? at - 1 : at].column;
    while (!tokens.is(at, TokenKind::LineEnd) || tokens[at + 1].column > column)
        at = tokens.after(at);
    return at;
}

/// Which of several bindings holds is known only when the script runs.
void merge(Meaning& known, const Meaning& other) {
    known.isCertain = known.isCertain && other.isCertain && known.path == other.path;
    if (known.path.empty() || (!other.path.empty() && other.path.size() < known.path.size()))
        known.path = other.path;
}

bool hasRulesAtOrBelow(const std::string& path) {
    const auto below = upgradeRules().lower_bound(path + '.');
    return findRule(path) || (below != upgradeRules().end() && below->first.starts_with(path + '.'));
}

} // namespace

Names::Names(const Tokens& tokens)
    : m_tokens(tokens), m_scopes{{.span = {0, tokens.size()}}}, m_openScopes{0}, m_scopeOf(tokens.size()),
      m_isBinding(tokens.size()) {
    int depth = 0;
    int statement = 0; // Where the targets of an assignment would start.
    for (int at = 0; at < m_tokens.size(); ++at) {
        while (m_scopes[m_openScopes.back()].span.end <= at)
            m_openScopes.pop_back();
        const Scope& innermost = m_scopes[m_openScopes.back()];
        const bool isInParameters = at < innermost.span.begin;
        m_scopeOf[at] = isInParameters ? innermost.parent : m_openScopes.back();

        if (m_tokens.is(at, "import") || m_tokens.is(at, "from")) {
            at = bindImports(at);
        } else if (m_tokens.is(at, TokenKind::Name)) {
            readKeyword(at);
        } else if (m_tokens.is(at, TokenKind::Open)) {
            ++depth;
            if (m_tokens.is(m_tokens.find(at + 1, "for"), "for"))
                openScope(at, {at + 1, m_tokens[at].partner});
        } else if (m_tokens.is(at, TokenKind::Close)) {
            --depth;
        } else if (depth == 0 && (endsStatement(m_tokens, at) || m_tokens.is(at, ":") || m_tokens.is(at, "="))) {
            if (m_tokens.is(at, "=") && !isInParameters)
                bindAssignment({statement, at});
            statement = at + 1;
        }
    }
}

/// Returns the last token that it has dealt with.
int Names::bindImports(int at) {
    const ImportStatement statement = importStatementAt(m_tokens, at);
    if (statement.imports.empty())
        return at;
    std::fill(m_isBinding.begin() + at, m_isBinding.begin() + statement.end, true);
    for (const Import& each : statement.imports) {
        m_imports.push_back(each);
        if (m_tokens.is(each.bound, "*"))
            m_starredModules.insert(hasRulesAtOrBelow(each.path) ? each.path : std::string());
        else if (each.isFrom() && each.path.empty() && isUsualPackageName(m_tokens[each.spelled.begin].text))
            bind(each.bound, m_scopeOf[at], {.path = "tf", .isCertain = false}); // `from common import tf`.
        else
            bind(each.bound, m_scopeOf[at], {.path = each.path});
    }
    return statement.end - 1;
}

void Names::readKeyword(int at) {
    const int scope = m_scopeOf[at];
    if ((m_tokens.is(at, "def") || m_tokens.is(at, "class")) && m_tokens.is(at + 1, TokenKind::Name)) {
        openDefinition(at);
    } else if (m_tokens.is(at, "lambda")) {
        openLambda(at);
    } else if (m_tokens.is(at, "for")) {
        bindTargets({at + 1, m_tokens.find(at + 1, "in", "for")}, scope);
    } else if (m_tokens.is(at, "as")) {
        bindTargets({at + 1, m_tokens.after(at + 1)}, scope);
    } else if (m_tokens.is(at + 1, ":=")) {
        bind(at, scope);
    } else if (m_tokens.is(at - 1, "global")) {
        for (int name = at; name == at || m_tokens.is(name - 1, ","); name += 2)
            m_scopes[scope].globals.insert(m_tokens[name].text);
    }
}

int Names::openScope(int at, Span span) {
    if (std::ssize(m_openScopes) > deepestNesting)
        throw Error(Text::tr("Functions on line %1 are nested more than %2 deep."), m_tokens[at].line, deepestNesting);
    m_scopes.push_back({.span = span, .parent = m_scopeOf[at], .isClass = m_tokens.is(at, "class")});
    m_openScopes.push_back(static_cast<int>(m_scopes.size()) - 1);
    return m_openScopes.back();
}

void Names::openDefinition(int at) {
    bind(at + 1, m_scopeOf[at]);
    const int scope = openScope(at, {m_tokens.find(at, ":"), endOfBlock(m_tokens, at)});
    if (m_tokens.is(at, "def") && m_tokens.is(at + 2, "("))
        bindParameters({at + 3, m_tokens[at + 2].partner}, scope);
}

void Names::openLambda(int at) {
    const int colon = m_tokens.find(at, ":");
    bindParameters({at + 1, colon}, openScope(at, {colon, m_tokens.find(colon, ",", ";")}));
}

void Names::bind(int name, int scope, const Meaning& meaning) {
    const std::string_view text = m_tokens[name].text;
    m_isBinding[name] = true;
    Scope& owner = m_scopes[m_scopes[scope].globals.contains(text) ? 0 : scope];
    merge(owner.names.try_emplace(text, meaning).first->second, meaning);
    if (meaning.path == "tf")
        owner.packageName = text;
}

void Names::bindParameters(Span parameters, int scope) {
    bool isAtStart = true;
    for (int at = parameters.begin; at < parameters.end; at = m_tokens.after(at)) {
        if (isAtStart)
            bindTargets({at, m_tokens.after(at)}, scope); // Python 2 unpacks tuples here too.
        isAtStart = m_tokens.is(at, ",") || (isAtStart && m_tokens[at].text.starts_with('*'));
    }
}

void Names::bindTargets(Span targets, int scope) {
    for (int at = targets.begin; at < targets.end; ++at) {
        if (!m_tokens.is(at, TokenKind::Name))
            continue;
        // `a.b` and `a[i]` bind no name.
        const int name = at;
        while (m_tokens.is(at + 1, ".") || m_tokens.is(at + 1, TokenKind::Open))
            at = m_tokens.is(at + 1, ".") ? at + 2 : m_tokens[at + 1].partner;
        if (at == name)
            bind(name, scope);
    }
}

void Names::bindAssignment(Span targets) {
    const int scope = m_scopeOf[targets.end];
    const Span value = m_tokens.dottedName(targets.end + 1);
    if (targets.size() != 1 || value.size() == 0 || !endsStatement(m_tokens, value.end)) {
        bindTargets(targets, scope);
    } else if (m_tokens.is(value.begin, "None")) {
        m_isBinding[targets.begin] = true; // The usual stand-in for a failed import. It is never called.
    } else {
        // `nn = tf.nn` is followed. `f = tf.mul` is upgraded where it stands, so calls of `f` are not.
        Meaning alias = meaningOf(m_tokens[value.begin].text, targets.end);
        if (!alias.path.empty())
            alias.path += m_tokens.joined({value.begin + 1, value.end});
        const UpgradeRule* rule = findRule(alias.path);
        const bool isModule = rule ? rule->special == UpgradeRule::Special::Module : hasRulesAtOrBelow(alias.path);
        bind(targets.begin, scope, isModule ? Meaning{alias.path, alias.isCertain} : Meaning());
    }
}

bool Names::isUse(int at) const {
    return m_tokens.is(at, TokenKind::Name) && !m_isBinding[at] && !m_tokens.is(at - 1, ".") &&
           !m_tokens.is(at + 1, "=");
}

Meaning Names::meaningOf(std::string_view name, int at) const {
    for (int index = m_scopeOf[at]; index >= 0; index = m_scopes[index].parent) {
        const Scope& scope = m_scopes[index];
        const auto found = scope.names.find(name);
        // Methods do not see the names of their class.
        if (found != scope.names.end() && (!scope.isClass || index == m_scopeOf[at]))
            return found->second;
    }
    return meaningOfUnbound(name);
}

Meaning Names::meaningOfUnbound(std::string_view name) const {
    // A snippet, or a script that gets its imports from elsewhere.
    if (isUsualPackageName(name))
        return {.path = "tf"};
    for (const std::string& module : m_starredModules) {
        if (const std::string path = module + '.' + std::string(name); hasRulesAtOrBelow(path))
            return {.path = path, .isCertain = !m_starredModules.contains({}), .isStarred = true};
    }
    return {.isStarred = m_starredModules.contains("tf")};
}

std::string_view Names::packageNameAt(int at) const {
    for (int index = m_scopeOf[at]; index >= 0; index = m_scopes[index].parent) {
        const std::string_view name = m_scopes[index].packageName;
        if (const Meaning meaning = meaningOf(name, at); meaning.path == "tf" && meaning.isCertain)
            return name;
    }
    return {};
}

} // namespace opscope::migrate
