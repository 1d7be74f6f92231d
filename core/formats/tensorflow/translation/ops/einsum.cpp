// Einstein summation.
#include "formats/tensorflow/translation/operators.h"

#include <QRegularExpression>

#include <algorithm>
#include <numeric>

namespace opscope::tf {
namespace {

constexpr QLatin1StringView ellipsis("...");

QString labelsOf(QString term) {
    return term.remove(ellipsis);
}

/// TensorFlow broadcasts the axes under the ellipses, and ONNX wants as many under each.
Values withEqualEllipses(TranslationContext& call, const QStringList& terms) {
    Values operands = call.inputs();
    if (terms.size() < 2 || !terms[0].contains(ellipsis) || !terms[1].contains(ellipsis))
        return operands;
    const auto hiddenIn = [&](qsizetype input) { return call.rank(operands[input]) - labelsOf(terms[input]).size(); };
    const int64_t surplus = hiddenIn(0) - hiddenIn(1);
    if (surplus == 0 || std::min(hiddenIn(0), hiddenIn(1)) < 0)
        return operands;
    const qsizetype shorter = surplus > 0 ? 1 : 0;
    Dims added(std::abs(surplus));
    std::iota(added.begin(), added.end(), terms[shorter].indexOf(ellipsis));
    operands[shorter] = call.add("Unsqueeze", {operands[shorter], call.integers(added)});
    return operands;
}

Values einsum(TranslationContext& call) {
    static const QString term = R"([a-zA-Z]*(?:\.\.\.[a-zA-Z]*)?)";
    static const QRegularExpression form(
        QRegularExpression::anchoredPattern('(' + term + "(?:," + term + ")?)->(" + term + ')'));
    const QString equation = toText(call.text("equation")).remove(' ');
    const QRegularExpressionMatch parts = form.match(equation);
    const QStringList terms = parts.captured(1).split(',');
    if (!parts.hasMatch() || terms.size() != std::ssize(call.inputs()))
        throw Refusal("equation-does-not-fit",
                      fill(Text::tr("The equation `%1` does not fit the inputs of Einsum."), equation));
    const QString labels = labelsOf(parts.captured(2));
    if (std::ranges::any_of(labels, [&](QChar label) { return labels.count(label) > 1; }))
        throw Refusal(
            "equation-repeats-label",
            fill(Text::tr("Its equation `%1` repeats a label in the result, which ONNX does not allow."), equation));
    const QString result = parts.captured(1).contains(ellipsis) ? parts.captured(2) : labels;
    return {call.add("Einsum", withEqualEllipses(call, terms),
                     {{"equation", QString(parts.captured(1) + "->" + result).toStdString()}})};
}

} // namespace

Operators einsumOperators() {
    return {{"Einsum", einsum}};
}

} // namespace opscope::tf
