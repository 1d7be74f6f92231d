#include "migrate/rules.h"

#include "graph/error.h"

#include <QFile>
#include <QStringList>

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

void readDetail(Rule& rule, const QString& kind, const QStringList& words) {
    using Special = Rule::Special;
    if (kind == "old") {
        rule.oldSignatures.push_back(readSignature(words));
    } else if (kind == "new") {
        rule.newSignature = readSignature(words);
    } else if (kind == "special") {
        rule.special = lookUp<Special>(
            {{"mask", Special::Mask}, {"size", Special::Size}, {"instance", Special::Instance}}, words.value(0));
    } else {
        const bool isStillAccepted = lookUp<bool>({{"keyword", false}, {"deprecated", true}}, kind);
        rule.keywords[words.value(0).toStdString()] = {words.value(1).toStdString(), isStillAccepted};
    }
}

Rules readRules() {
    QFile file(":/migrate/tensorflow-1.0.txt");
    if (!file.open(QIODevice::ReadOnly))
        throw Error(Text::tr("Cannot read %1: %2"), file.fileName(), file.errorString());
    Rules rules;
    Rule* current = nullptr;
    for (const QString& line : QString::fromUtf8(file.readAll()).split('\n')) {
        const QStringList words = line.section('#', 0, 0).simplified().split(' ', Qt::SkipEmptyParts);
        if (words.isEmpty())
            continue;
        if (current && line.front().isSpace()) {
            readDetail(*current, words.front(), words.mid(1));
        } else {
            current = &rules[words.front().toStdString()];
            current->name = words.front().toStdString();
            current->newName = words.back().toStdString();
        }
    }
    return rules;
}

} // namespace

const Rules& upgradeRules() {
    static const Rules rules = readRules();
    return rules;
}

const Rule* findRule(std::string_view name) {
    const auto found = upgradeRules().find(name);
    return found == upgradeRules().end() ? nullptr : &found->second;
}

} // namespace opscope::migrate
