#include "migrate/upgrade.h"

#include "graph/text.h"
#include "migrate/calls.h"
#include "migrate/names.h"

#include <algorithm>
#include <optional>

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

/// Part for part, so that a name which spans lines keeps its line breaks.
Edits respell(Span name, std::string_view spelling) {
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

/// A place where the script names something that a rule is about.
struct Use {
    Span name;
    Meaning start; ///< Of the first part of the name.
    const Rule* rule = nullptr;

    /// By `from tensorflow import mul`. Then it is the import that is renamed.
    bool isImportedItself() const { return name.size() == 1 && !start.isStarred; }
};

class Upgrader {
public:
    Upgrader(std::string_view source, QString name)
        : m_tokens(source), m_names(m_tokens), m_text(m_tokens), m_name(std::move(name)) {}

    Upgrade run(const Progress& progress) {
        // Backwards, so that a call is upgraded after those among its arguments.
        for (int at = m_tokens.size() - 1; at >= 0; --at) {
            progress.throwIfCancelled();
            if (const std::optional<Use> use = useAt(at))
                upgradeUse(*use);
        }
        for (const Import& each : m_names.imports())
            upgradeImport(each);
        Upgrade upgrade{.text = m_text.wholeText()};
        for (auto& entry : m_changes)
            upgrade.changes.push_back(std::move(entry.second));
        return upgrade;
    }

private:
    std::optional<Use> useAt(int at) const {
        if (!m_names.isUse(at))
            return std::nullopt;
        const Meaning start = m_names.meaningOf(m_tokens[at].text, at);
        if (start.path.empty())
            return std::nullopt;
        std::string path = start.path;
        const int longest = m_tokens.dottedName(at).end;
        for (int end = at + 1; end <= longest; end += 2) {
            if (const Rule* rule = findRule(path))
                return Use{{at, end}, start, rule};
            path.append(".").append(m_tokens[end + 1].text);
        }
        return std::nullopt;
    }

    void upgradeUse(const Use& use) {
        const Rule& rule = *use.rule;
        if (use.isImportedItself() && moduleOf(rule.name) != moduleOf(rule.newName))
            return; // Its import is left to a person.
        const bool isCall = m_tokens.is(use.name.end, "(");
        Plan plan = planName(use);
        plan.add(isCall ? planArguments(m_text, use.name.end, rule) : planValue(use));
        if (!plan.edits.empty() && !use.start.isCertain)
            plan = Plan::doubtful("name", fill(Text::tr("`%1` may not be TensorFlow's here. If it is, import it from "
                                                        "`tensorflow` under a name that nothing else has."),
                                               m_tokens[use.name.begin].text));
        if (plan.isDoubtful() && use.isImportedItself())
            m_importsToKeep.insert(&rule);
        carryOut(plan, {use.name.begin, isCall ? m_tokens.after(use.name.end) : use.name.end});
    }

    Plan planName(const Use& use) const {
        if (!use.rule->isRename() || use.isImportedItself())
            return {};
        const std::string spelling = newSpelling(use);
        if (spelling.empty())
            return unreachable(*use.rule);
        return {respell(use.name, spelling), {"rename"}};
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

    static Plan unreachable(const Rule& rule) {
        return Plan::doubtful("rename", fill(Text::tr("`%1` is `%2` in 1.0. Add `import tensorflow as tf`, and call it "
                                                      "by its full name."),
                                             rule.name, rule.newName));
    }

    /// For a name that is not called where it stands.
    Plan planValue(const Use& use) const {
        const Rule& rule = *use.rule;
        if (m_tokens.is(use.name.end, "="))
            return Plan::doubtful("value", Text::tr("The script replaces this part of TensorFlow. Check whether it "
                                                    "still has to."));
        if (m_tokens.is(use.name.end, "."))
            return {};
        if (rule.special == Rule::Special::Instance)
            return {{{Edit::Kind::Append, use.name.end - 1, "()"}}, {"instance"}};
        if (!rule.changesPositions() && rule.special == Rule::Special::None)
            return {};
        return Plan::doubtful("value", fill(Text::tr("The arguments of `%1` changed in 1.0, and it is called from "
                                                     "elsewhere. Check those calls against `%2`."),
                                            rule.name, rule.newName));
    }

    /// `from tensorflow import mul` becomes `from tensorflow import multiply as mul`, which no name can clash with.
    void upgradeImport(const Import& imported) {
        const Rule* rule = findRule(imported.path);
        if (!rule || !rule->isRename() || !imported.isFrom)
            return;
        const int name = imported.spelled.begin;
        Plan plan{{{Edit::Kind::Replace, name, rule->newName.substr(rule->newName.rfind('.') + 1)}}, {"rename"}};
        if (imported.bound == name)
            plan.edits.push_back({Edit::Kind::Append, name, " as " + std::string(m_tokens[name].text)});
        if (moduleOf(rule->name) != moduleOf(rule->newName))
            plan = unreachable(*rule);
        else if (m_importsToKeep.contains(rule))
            plan = Plan::doubtful("rename",
                                  fill(Text::tr("Import `%1` once the uses of this name are settled."), rule->newName));
        carryOut(plan, imported.spelled);
    }

    void carryOut(const Plan& plan, Span span) {
        if (plan.edits.empty() && !plan.isDoubtful())
            return;
        m_text.apply(plan.edits);
        m_changes[span.begin] = {.where = m_name + ':' + QString::number(m_tokens[span.begin].line),
                                 .rule = plan.rules.join(", "),
                                 .before = excerpt(m_tokens.text(span)),
                                 .after = plan.isDoubtful() ? QString() : excerpt(m_text.text(span, longestExcerpt)),
                                 .attention = plan.doubt};
    }

    Tokens m_tokens;
    Names m_names;
    EditedText m_text;
    QString m_name;
    std::map<int, Change> m_changes; ///< By first token.
    std::unordered_set<const Rule*> m_importsToKeep;
};

} // namespace

Upgrade upgradeSource(std::string_view source, const QString& name, const Progress& progress) {
    return Upgrader(source, name).run(progress);
}

} // namespace opscope::migrate
