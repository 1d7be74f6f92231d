// Which names of a script stand for parts of TensorFlow, by Python's rules of scope.
#pragma once

#include "migrate/imports.h"

#include <unordered_map>
#include <unordered_set>

namespace opscope::migrate {

struct Meaning {
    std::string path;       ///< "tf.nn". Empty if the name is no part of TensorFlow.
    bool isCertain = true;  ///< False if the name may be something else too.
    bool isStarred = false; ///< It comes from `from tensorflow import *`.
};

class Names {
public:
    /// Throws Error if scopes nest deeper than deepestNesting.
    explicit Names(const Tokens& tokens);

    /// Whether the token is a name that is looked up: no attribute, parameter, target or part of an import.
    bool isUse(int at) const;
    /// What `name` would mean at that token.
    Meaning meaningOf(std::string_view name, int at) const;
    /// A name for the package itself at that token; empty if there is none.
    std::string_view packageNameAt(int at) const;
    const std::vector<Import>& imports() const { return m_imports; }

private:
    struct Scope {
        Span span;
        int parent = -1;
        bool isClass = false;
        std::unordered_map<std::string_view, Meaning> names;
        std::unordered_set<std::string_view> globals;
        std::string_view packageName;
    };

    int bindImports(int at);
    void readKeyword(int at);
    int openScope(int at, Span span);
    void openDefinition(int at);
    void openLambda(int at);
    void bind(int name, int scope, const Meaning& meaning = {});
    void bindParameters(Span parameters, int scope);
    void bindTargets(Span targets, int scope);
    void bindAssignment(Span targets);
    Meaning meaningOfUnbound(std::string_view name) const;

    const Tokens& m_tokens;
    std::vector<Scope> m_scopes;
    std::vector<int> m_openScopes; ///< Those that the walk is in, or in the parameters of.
    std::vector<int> m_scopeOf;    ///< By token.
    std::vector<bool> m_isBinding; ///< By token.
    std::vector<Import> m_imports;
    std::unordered_set<std::string> m_starredModules; ///< Paths; an empty one for any foreign module.
};

} // namespace opscope::migrate
