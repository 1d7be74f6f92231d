#include "targets/profile/node_pattern.h"

#include "base/error.h"

#include <QRegularExpression>

#include <algorithm>

namespace opscope {
namespace {

NodePattern::Port patternPort(const QString& word, std::vector<std::string>& names) {
    static const QRegularExpression name(R"(^[A-Za-z]\w*$)");
    if (word == "_")
        return {};
    if (name.match(word).hasMatch()) {
        const auto place = std::ranges::find(names, word.toStdString()) - names.begin();
        if (place == std::ssize(names))
            names.push_back(word.toStdString());
        return {.name = static_cast<int32_t>(place)};
    }
    bool isNumber = false;
    const double number = word.toDouble(&isNumber);
    if (!isNumber)
        throw Error(Text::tr("`%1` is neither a name, a number nor `_`."), word);
    return {.number = number};
}

} // namespace

bool NodePattern::hasOperatorOf(const Node& node) const {
    return std::ranges::any_of(ops, [&](const Operator& op) { return op.name == node.op && op.domain == node.domain; });
}

NodePattern parseNodePattern(const QString& text, std::vector<std::string>& valueNames) {
    static const QRegularExpression form(R"(^([A-Za-z_][\w,]*)=([\w.]+(?:\|[\w.]+)*)\(([^()]*)\)$)");
    const QRegularExpressionMatch match = form.match(text.simplified().remove(' '));
    if (!match.hasMatch())
        throw Error(Text::tr("`%1` is no node. Write one as in `y = Mul(x, 0.5)`."), text);
    NodePattern pattern;
    for (const QString& op : match.captured(2).split('|')) {
        const QString domain = op.section('.', 0, -2);
        pattern.ops.push_back({domain == "ai.onnx" ? "" : domain.toStdString(), op.section('.', -1).toStdString()});
    }
    QStringList inputs = match.captured(3).split(',', Qt::SkipEmptyParts);
    pattern.takesMore = inputs.endsWith("...");
    for (const QString& input : inputs.first(inputs.size() - (pattern.takesMore ? 1 : 0)))
        pattern.inputs.push_back(patternPort(input, valueNames));
    for (const QString& output : match.captured(1).split(','))
        pattern.outputs.push_back(patternPort(output, valueNames));
    return pattern;
}

} // namespace opscope
