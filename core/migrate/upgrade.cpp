#include "migrate/upgrade.h"

#include "base/text.h"
#include "migrate/names.h"
#include "migrate/plan.h"

#include <QRegularExpression>

#include <algorithm>
#include <optional>
#include <span>

namespace opscope::migrate {
namespace {

/// In bytes. A call may hold a whole network, and each of the calls in it is reported too.
constexpr size_t longestExcerpt = 240;

QString excerpt(std::string_view text) {
    if (text.size() <= longestExcerpt)
        return toText(text);
    // The last character may have been cut in two.
    return toText(text.substr(0, longestExcerpt)).chopped(1) + QChar(u'…');
}

std::string_view moduleOf(std::string_view path) {
    return path.substr(0, path.rfind('.'));
}

std::string_view lastPartOf(std::string_view path) {
    return path.substr(path.rfind('.') + 1);
}

/// Of a string literal, without its prefix and quotes.
std::string_view contentOf(std::string_view literal) {
    literal.remove_prefix(literal.find_first_of("'\""));
    const size_t quotes = std::min(literal.find_first_not_of(literal.front()), literal.size() / 2);
    return literal.substr(quotes, literal.size() - std::min(2 * quotes, literal.size()));
}

/// Part for part, so that a name which spans lines keeps its line breaks.
Edits respelled(Span name, std::string_view spelling) {
    Edits edits;
    for (int at = name.begin; at < name.end; at += 2) {
        const size_t length = at + 1 == name.end ? spelling.size() : std::min(spelling.find('.'), spelling.size());
        if (spelling.empty())
            edits.push_back({Edit::Kind::Replace, at - 1});
        edits.push_back({Edit::Kind::Replace, at, std::string(spelling.substr(0, length))});
        spelling.remove_prefix(std::min(length + 1, spelling.size()));
    }
    return edits;
}

/// Only tf.contrib is made of real packages. `from tensorflow.summary import scalar` fails in 1.0.
bool canImportFollow(const UpgradeRule& rule) {
    return moduleOf(rule.name) == moduleOf(rule.newName) || rule.newName.starts_with("tf.contrib.");
}

Plan goneDoubt(std::string_view path) {
    return Plan::doubtful("gone", fill(Text::tr("1.0 does not offer `%1`. Do without it, or copy its code into the "
                                                "project."),
                                       path));
}

/// A place where the script names something that a rule is about.
struct Use {
    Span name;     ///< A dotted name, or a whole call of `getattr`.
    Meaning start; ///< Of the first part of the name.
    std::string path;
    const UpgradeRule* rule = nullptr; ///< Null for what is gone without a rule of its own.
    int startToken = 0;
    int literal = -1; ///< The string that `getattr` looks up.

    /// The rule of the first part, as after `from tensorflow import mul`. Then it is the import that is renamed.
    const UpgradeRule* importedRule() const { return start.isStarred ? nullptr : findRule(start.path); }
};

class Upgrader {
public:
    Upgrader(const Tokens& tokens, PlaceOfLine placeOfLine)
        : m_tokens(tokens), m_names(m_tokens), m_text(m_tokens), m_placeOfLine(std::move(placeOfLine)) {}

    Upgrade run(const Progress& progress) {
        // Backwards, so that a call is upgraded after those among its arguments.
        for (int at = m_tokens.size() - 1; at >= 0; --at) {
            progress.throwIfCancelled();
            if (const std::optional<Use> use = m_tokens.is(at, "getattr") ? lookupAt(at) : useAt(at))
                upgradeUse(*use);
            else if (holdsCode(at))
                carryOut(planCodeInString(at), {at, at + 1});
        }
        upgradeImports();
        Upgrade upgrade{.text = m_text.wholeText()};
        for (auto& entry : m_changes)
            upgrade.changes.push_back(std::move(entry.second));
        return upgrade;
    }

private:
    /// The longest part of the dotted name that a rule is about.
    std::optional<Use> useAt(int at) const {
        if (!m_names.isUse(at))
            return std::nullopt;
        const Meaning start = m_names.meaningOf(m_tokens[at].text, at);
        if (start.path.empty())
            return std::nullopt;
        std::optional<Use> use;
        std::string path = start.path;
        // No rule has a name of nearly so many parts.
        const int longest = std::min(m_tokens.dottedName(at).end, at + 20);
        for (int end = at + 1; end <= longest; end += 2) {
            const UpgradeRule* rule = findRule(path);
            if (rule || (use && use->rule && use->rule->special == UpgradeRule::Special::Module))
                use = Use{{at, end}, start, path, rule, at};
            path.append(".").append(m_tokens[end + 1].text);
        }
        return use;
    }

    /// For `getattr(tf, "mul")`.
    std::optional<Use> lookupAt(int at) const {
        const Span object = m_tokens.dottedName(at + 2);
        const int literal = object.end + 1;
        if (!m_names.isUse(at) || !m_tokens.is(at + 1, "(") || !m_names.isUse(object.begin) ||
            !m_tokens.is(object.end, ",") || !m_tokens.is(literal, TokenKind::String) ||
            !(m_tokens.is(literal + 1, ")") || m_tokens.is(literal + 1, ",")))
            return std::nullopt;
        const Meaning start = m_names.meaningOf(m_tokens[object.begin].text, at);
        const std::string path = start.path + m_tokens.joined({object.begin + 1, object.end}) + '.' +
                                 std::string(contentOf(m_tokens[literal].text));
        if (start.path.empty() || (!findRule(path) && !isGone(path)))
            return std::nullopt;
        return Use{{at, m_tokens.after(at + 1)}, start, path, findRule(path), object.begin, literal};
    }

    /// Whether the token is an f-string, or a string that is run.
    bool holdsCode(int at) const {
        if (!m_tokens.is(at, TokenKind::String))
            return false;
        const std::string_view text = m_tokens[at].text;
        const int caller = m_tokens.is(at - 1, "(") ? at - 2 : at - 1;
        return text.find_first_of("fF") < text.find_first_of("'\"") || m_tokens.is(caller, "eval") ||
               m_tokens.is(caller, "exec");
    }

    Plan planCodeInString(int at) const {
        static const QRegularExpression dottedName(R"((?<![\w.])(\w+)((?:\.\w+)*))");
        for (const QRegularExpressionMatch& name : dottedName.globalMatch(toText(contentOf(m_tokens[at].text)))) {
            const std::string start = m_names.meaningOf(name.captured(1).toStdString(), at).path;
            const std::string path = start + name.captured(2).toStdString();
            if (!start.empty() && (findRule(path) || isGone(path)))
                return Plan::doubtful("string", fill(Text::tr("`%1` changed in 1.0, but code in a string is left as it "
                                                              "is. Upgrade it by hand."),
                                                     path));
        }
        return {};
    }

    void upgradeUse(const Use& use) {
        const UpgradeRule* imported = use.importedRule();
        if (imported && (isGone(imported->name) || !canImportFollow(*imported)))
            return; // Its import is left to a person.
        const bool isCall = m_tokens.is(use.name.end, "(");
        Plan plan = isGone(use.path) ? goneDoubt(use.path) : planName(use);
        if (!plan.isDoubtful())
            plan.add(isCall ? planArguments(m_text, use.name.end, *use.rule) : planValue(use));
        if (!plan.edits.empty() && !use.start.isCertain)
            plan = Plan::doubtful("name", fill(Text::tr("`%1` may not be TensorFlow's here. If it is, import it from "
                                                        "`tensorflow` under a name that nothing else has."),
                                               m_tokens[use.startToken].text));
        if (!carryOut(plan, {use.name.begin, isCall ? m_tokens.after(use.name.end) : use.name.end}) && imported)
            m_importsToKeep.insert(imported);
    }

    Plan planName(const Use& use) const {
        if (!use.rule->isRename() || use.importedRule())
            return {};
        if (use.literal >= 0)
            return planLookup(use);
        const std::string spelling = newSpelling(use);
        if (spelling.empty())
            return unreachable(*use.rule);
        return {respelled(use.name, spelling), {"rename"}};
    }

    Plan planLookup(const Use& use) const {
        const UpgradeRule& rule = *use.rule;
        // The module is renamed where it stands.
        if (findRule(moduleOf(rule.name)) && lastPartOf(rule.name) == lastPartOf(rule.newName))
            return {};
        if (moduleOf(rule.name) != moduleOf(rule.newName))
            return Plan::doubtful("rename",
                                  fill(Text::tr("`%1` is `%2` in 1.0. Write that name out."), rule.name, rule.newName));
        const std::string_view before = m_tokens[use.literal].text;
        const std::string_view content = contentOf(before);
        std::string after(before);
        after.replace(content.begin() - before.begin(), content.size(), lastPartOf(rule.newName));
        return {{{Edit::Kind::Replace, use.literal, after}}, {"rename"}};
    }

    /// Empty if no name in the script leads to the new one.
    std::string newSpelling(const Use& use) const {
        const std::string& newName = use.rule->newName;
        const int at = use.name.begin;
        if (newName.starts_with(use.start.path + '.'))
            return std::string(m_tokens[at].text) + newName.substr(use.start.path.size());
        std::string inPackage = newName.substr(newName.find('.') + 1);
        if (m_names.meaningOf(inPackage.substr(0, inPackage.find('.')), at).isStarred && use.start.isStarred)
            return inPackage;
        const std::string_view package = m_names.packageNameAt(at);
        return package.empty() ? std::string() : std::string(package) + '.' + inPackage;
    }

    static Plan unreachable(const UpgradeRule& rule) {
        return Plan::doubtful("rename", fill(Text::tr("`%1` is `%2` in 1.0. Add `import tensorflow as tf`, and call it "
                                                      "by its full name."),
                                             rule.name, rule.newName));
    }

    /// For a name that is not called where it stands.
    Plan planValue(const Use& use) const {
        const UpgradeRule& rule = *use.rule;
        if (m_tokens.is(use.name.end, "="))
            return Plan::doubtful("value", Text::tr("The script replaces this part of TensorFlow. Check whether it "
                                                    "still has to."));
        if (m_tokens.is(use.name.end, "."))
            return {};
        if (rule.special == UpgradeRule::Special::Instance)
            return {{{Edit::Kind::Append, use.name.end - 1, "()"}}, {"instance"}};
        const auto isAccepted = [](const auto& keyword) { return keyword.second.isStillAccepted; };
        if (!rule.changesUnseenCalls() && std::ranges::all_of(rule.keywords, isAccepted))
            return {};
        return Plan::doubtful("value", fill(Text::tr("The arguments of `%1` changed in 1.0, and it is called from "
                                                     "elsewhere. Check those calls against `%2`."),
                                            rule.name, rule.newName));
    }

    void upgradeImports() {
        const std::vector<Import>& imports = m_names.imports();
        for (auto first = imports.begin(); first != imports.end();) {
            const auto end = std::find_if(first + 1, imports.end(), [&](const Import& each) {
                return !each.isFrom() || each.module.begin != first->module.begin;
            });
            const std::string module = sharedNewModule({first, end});
            for (auto each = first; each != end; ++each) {
                Plan plan = planImport(*each, !module.empty());
                Span span = each->spelled;
                if (each == first && !module.empty()) {
                    plan = {plan.edits, {"rename"}};
                    std::ranges::copy(respelled(each->module, module), std::back_inserter(plan.edits));
                    span.begin = each->module.begin;
                }
                carryOut(plan, span);
            }
            first = end;
        }
    }

    /// The other module from which all of one statement's names come in 1.0. Empty if there is none.
    std::string sharedNewModule(std::span<const Import> statement) const {
        std::string_view module;
        for (const Import& each : statement) {
            const UpgradeRule* rule = findRule(each.named);
            if (!rule || !each.isFrom() || m_tokens.is(each.bound, "*") || m_importsToKeep.contains(rule) ||
                !canImportFollow(*rule) || moduleOf(rule->name) == moduleOf(rule->newName) ||
                (!module.empty() && module != moduleOf(rule->newName)))
                return {};
            module = moduleOf(rule->newName);
        }
        return "tensorflow" + std::string(module.substr(module.find('.')));
    }

    /// `from tensorflow import mul` becomes `from tensorflow import multiply as mul`, which no name can clash with.
    Plan planImport(const Import& imported, bool isModuleReplaced) const {
        if (isGone(imported.named))
            return goneDoubt(imported.named);
        const UpgradeRule* rule = findRule(imported.named);
        if (!rule || !rule->isRename())
            return {};
        if (!canImportFollow(*rule))
            return unreachable(*rule);
        if (m_importsToKeep.contains(rule))
            return Plan::doubtful("rename",
                                  fill(Text::tr("Import `%1` once the uses of this name are settled."), rule->newName));
        if (!isModuleReplaced && (!imported.isFrom() || moduleOf(rule->name) != moduleOf(rule->newName)))
            return Plan::doubtful("rename",
                                  fill(Text::tr("`%1` is `%2` in 1.0. Import it from there, in a statement of "
                                                "its own."),
                                       rule->name, rule->newName));
        const int name = imported.spelled.begin;
        if (m_tokens.is(name, lastPartOf(rule->newName)))
            return {};
        Plan plan{{{Edit::Kind::Replace, name, std::string(lastPartOf(rule->newName))}}, {"rename"}};
        if (imported.bound == name)
            plan.edits.push_back({Edit::Kind::Append, name, " as " + std::string(m_tokens[name].text)});
        return plan;
    }

    /// Returns false if it is left to a person.
    bool carryOut(Plan plan, Span span) {
        if (plan.edits.empty() && !plan.isDoubtful())
            return true;
        if (!plan.isDoubtful() && m_tokens[span.begin].isInMagic)
            plan = Plan::doubtful("magic", Text::tr("This changed in 1.0, but a magic is left as it is. Upgrade the "
                                                    "line by hand."));
        m_text.apply(plan.edits);
        m_changes[span.begin] = {.where = m_placeOfLine(m_tokens[span.begin].line),
                                 .rule = plan.rules.join(", "),
                                 .before = excerpt(m_tokens.text(span)),
                                 .after = plan.isDoubtful() ? QString() : excerpt(m_text.text(span, longestExcerpt)),
                                 .attention = plan.doubt};
        return !plan.isDoubtful();
    }

    const Tokens& m_tokens;
    Names m_names;
    EditedText m_text;
    PlaceOfLine m_placeOfLine;
    std::map<int, Change> m_changes; ///< By first token.
    std::unordered_set<const UpgradeRule*> m_importsToKeep;
};

} // namespace

Upgrade upgradeSource(std::string_view source, const QString& name, const Progress& progress) {
    return upgradeTokens(Tokens(source), [&](int line) { return name + ':' + QString::number(line); }, progress);
}

Upgrade upgradeTokens(const Tokens& tokens, const PlaceOfLine& placeOfLine, const Progress& progress) {
    return Upgrader(tokens, placeOfLine).run(progress);
}

} // namespace opscope::migrate
