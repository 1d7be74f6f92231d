#include "migrate/rules.h"

#include "base/error.h"

#include <QFile>
#include <QStringList>

#include <algorithm>

namespace opscope::migrate {
namespace {

template <typename Value>
Value lookUp(const std::map<QString, Value>& known, const QString& word) {
    const auto found = known.find(word);
    if (found == known.end())
        throw Error(Text::tr("The table of upgrade rules has the unknown word `%1`."), word);
    return found->second;
}

std::vector<Form> formsOfType(const QString& type) {
    return lookUp<std::vector<Form>>({{"", {}},
                                      {"int", {Form::SmallInteger, Form::Integer}},
                                      {"bool", {Form::Boolean, Form::SmallInteger}},
                                      {"text", {Form::Text}},
                                      {"list", {Form::List}},
                                      {"dtype", {Form::DataType}},
                                      {"method", {Form::ResizeMethod, Form::SmallInteger}}},
                                     type);
}

Signature readSignature(const QStringList& words) {
    Signature signature;
    bool isKeywordOnly = false;
    for (QString word : words) {
        if (word == "*") {
            isKeywordOnly = true;
            continue;
        }
        const bool isOptional = word.contains('?');
        word.remove('?');
        signature.push_back(
            {word.section(':', 0, 0).toStdString(), isOptional, isKeywordOnly, formsOfType(word.section(':', 1))});
    }
    return signature;
}

void readDetail(UpgradeRule& rule, const QString& kind, const QStringList& words) {
    using Special = UpgradeRule::Special;
    if (kind == "old") {
        rule.oldSignatures.push_back(readSignature(words));
    } else if (kind == "new") {
        rule.newSignature = readSignature(words);
    } else if (kind == "special") {
        rule.special = lookUp<Special>({{"mask", Special::Mask},
                                        {"size", Special::Size},
                                        {"instance", Special::Instance},
                                        {"callback", Special::Callback},
                                        {"transposed", Special::Transposed},
                                        {"gone", Special::Gone}},
                                       words.value(0));
    } else {
        const bool isStillAccepted = lookUp<bool>({{"keyword", false}, {"deprecated", true}}, kind);
        rule.keywords[words.value(0).toStdString()] = {words.value(1).toStdString(), isStillAccepted};
    }
}

void addMembers(UpgradeRules& rules, UpgradeRule& module, const QStringList& members) {
    module.special = UpgradeRule::Special::Module;
    for (const QString& member : members) {
        const std::string ending = '.' + member.toStdString();
        rules[module.name + ending] = {.name = module.name + ending, .newName = module.newName + ending};
    }
}

/// The rule of `name` holds for `other` too. So do the rules of its members, if it is a module that moved.
void addOtherName(UpgradeRules& rules, const std::string& name, const std::string& other) {
    const bool isModule = rules.at(name).special == UpgradeRule::Special::Module;
    for (auto entry = rules.find(name); entry != rules.end() && entry->first.starts_with(name); ++entry) {
        const std::string ending = entry->first.substr(name.size());
        if (!ending.empty() && !(isModule && ending.starts_with('.')))
            continue;
        UpgradeRule copy = entry->second;
        copy.name = other + ending;
        if (!entry->second.isRename())
            copy.newName = copy.name;
        rules[other + ending] = std::move(copy);
    }
}

UpgradeRules readRules() {
    QFile file(":/migrate/tensorflow-1.0.txt");
    if (!file.open(QIODevice::ReadOnly))
        throw Error(Text::tr("Cannot read %1: %2"), file.fileName(), file.errorString());
    UpgradeRules rules;
    UpgradeRule* current = nullptr;
    std::map<std::string, QStringList> otherNames;
    for (const QString& line : QString::fromUtf8(file.readAll()).split('\n')) {
        const QStringList words = line.section('#', 0, 0).simplified().split(' ', Qt::SkipEmptyParts);
        if (words.isEmpty())
            continue;
        if (!current || !line.front().isSpace()) {
            current = &rules[words.front().toStdString()];
            current->name = words.front().toStdString();
            current->newName = words.back().toStdString();
        } else if (words.front() == "members") {
            addMembers(rules, *current, words.mid(1));
        } else if (words.front() == "also") {
            otherNames[current->name] << words.mid(1);
        } else {
            readDetail(*current, words.front(), words.mid(1));
        }
    }
    for (const auto& [name, others] : otherNames) {
        for (const QString& other : others)
            addOtherName(rules, name, other.toStdString());
    }
    return rules;
}

} // namespace

std::string_view UpgradeRule::newKeyword(std::string_view keyword) const {
    const auto change = keywords.find(keyword);
    return change == keywords.end() ? keyword : change->second.newName;
}

bool UpgradeRule::changesUnseenCalls() const {
    if (special != Special::None)
        return special != Special::Module;
    const auto isDisplaced = [&](const Signature& old) {
        const auto moved =
            std::ranges::mismatch(old, newSignature, [](const Parameter& before, const Parameter& after) {
                return before.name == after.name && !after.isKeywordOnly;
            }).in1;
        return moved != old.end() && (moved->name != "name" || moved + 1 != old.end());
    };
    return changesPositions() && std::ranges::any_of(oldSignatures, isDisplaced);
}

const UpgradeRules& upgradeRules() {
    static const UpgradeRules rules = readRules();
    return rules;
}

const UpgradeRule* findRule(std::string_view name) {
    const auto found = upgradeRules().find(name);
    return found == upgradeRules().end() ? nullptr : &found->second;
}

bool isGone(std::string_view name) {
    for (size_t length = name.size(); length != std::string_view::npos; length = name.rfind('.', length - 1)) {
        if (const UpgradeRule* rule = findRule(name.substr(0, length)))
            return rule->special == UpgradeRule::Special::Gone ||
                   (rule->special == UpgradeRule::Special::Module && length < name.size());
    }
    return false;
}

} // namespace opscope::migrate
