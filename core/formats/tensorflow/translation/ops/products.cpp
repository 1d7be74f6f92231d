// Matrix products, and Einstein summation.
#include "formats/tensorflow/translation/operators.h"

#include <QRegularExpression>

#include <algorithm>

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
    const int64_t first = terms[shorter].indexOf(ellipsis);
    operands[shorter] =
        call.add("Unsqueeze", {operands[shorter], call.integers(axesFrom(first, first + std::abs(surplus)))});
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

Values matMul(TranslationContext& call) {
    const bool isBatched = call.node.op != "MatMul";
    const auto operand = [&](size_t index, const char* flag) {
        if (!call.flag(flag))
            return call.input(index);
        Dims order = axesFrom(0, isBatched ? std::max<int64_t>(call.rank(call.input(index)), 2) : 2);
        std::iter_swap(order.end() - 2, order.end() - 1);
        return call.transpose(call.input(index), order);
    };
    return {call.add(
        "MatMul", {operand(0, isBatched ? "adj_x" : "transpose_a"), operand(1, isBatched ? "adj_y" : "transpose_b")})};
}

} // namespace

Operators productOperators() {
    return {{"Einsum", einsum},
            {"MatMul", matMul},
            {"BatchMatMul", matMul},
            {"BatchMatMulV2", matMul},
            {"BatchMatMulV3", matMul}};
}

} // namespace opscope::tf
