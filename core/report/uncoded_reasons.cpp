#include "report/uncoded_reasons.h"

#include "targets/open_shapes.h"

#include <algorithm>

namespace opscope::report {
namespace {

/// What Opscope 0.1 said, in each of its languages, where the sentence has changed since.
struct Reworded {
    const char* code;
    const char* pattern;
};
constexpr auto reworded = std::to_array<Reworded>({
    {"data-format-not-translated", "only NHWC and NCHW are translated|只能转译 NHWC 和 NCHW"},
    {"image-rank-not-translated", "It is translated for images of 4 dimensions|只能针对四维图像转译"},
    {"filter-rank-differs", "dimensions instead of 4|个维度，而不是 4 个"},
    {"axis-out-of-range", "that the tensor has|个轴之内"},
    {"axis-repeated", "name one axis twice|中有重复的轴"},
    {"setting-not-defined", "ONNX does not define|ONNX 未定义"},
    {"resize-settings-do-not-fit", "scales for the input|个缩放系数"},
    {"setting-out-of-range", "The dilations .* are out of range|膨胀率 .* 超出范围"},
});

/// An old sentence, with the target called as it is now.
QString withPresentName(const QString& sentence, const Target& target) {
    static const QRegularExpression oldName(
        R"(ONNX Runtime(?: Web)? \([^()]+\)|Ascend ATC \(2022\)|onnx-tensorflow|OpenVINO|TensorRT)");
    return sentence.contains(target.name) ? sentence : sentence.split(oldName).join(target.name);
}

bool wasSaidOf(const Cause& cause, const QString& reason) {
    const auto isQuoted = [&](const QString& value) {
        return reason.contains('`' + value + '`') || !reason.contains('`');
    };
    return std::ranges::all_of(cause.values, isQuoted) && std::ranges::any_of(reworded, [&](const Reworded& each) {
               return cause.code == each.code && reason.contains(QRegularExpression(each.pattern));
           });
}

/// "input 1" says which rule is broken, and is passed over. The digits of `int8` are part of a word.
QRegularExpression sizePattern() {
    QStringList places;
    for (const QString& place : {Text::tr("input %1"), Text::tr("output %1"), Text::tr("axis %1")})
        places << fill(place, R"(\d+)");
    const char* number = R"((?<![A-Za-z_\d])-?\d[\d.]*(?:e[-+]?\d+)?(?: [KMGT]iB)?)";
    return QRegularExpression(fill(R"((?:%1)(*SKIP)(*FAIL)|\[[^\[\]]*\]|%2)", places.join('|'), number));
}

void removeNames(QSet<QString>& words, const Model& model) {
    for (const Graph& graph : model.graphs) {
        if (words.isEmpty())
            return;
        for (const Value& value : graph.values)
            words.remove(toText(value.name));
        for (const Node& node : graph.nodes)
            words.remove(toText(node.name));
    }
}

} // namespace

UncodedReasons::UncodedReasons(const Document& document, const Assessment& assessment)
    : m_assessment(assessment), m_size(sizePattern()) {
    QSet<QString> quoted;
    for (const Finding& finding : assessment.findings) {
        const QStringList parts = finding.verdict.reason.split('`'); // What is quoted is at the odd places.
        for (qsizetype place = 1; place < parts.size(); place += 2)
            quoted << parts[place];
    }
    removeNames(quoted, *document.source);
    removeNames(quoted, document.working);
    for (const QString& term : std::as_const(quoted))
        m_terms << withoutSizes(term);
    for (const auto& [op, verdict, nodes] : assessment.findings)
        m_causes.try_emplace({toText(op), kindOfFinding(verdict.reason)}, verdict.cause());
}

Cause UncodedReasons::causeOfFinding(const QString& op, const QString& reason) const {
    const QString kind = kindOfFinding(withPresentName(reason, m_assessment.target));
    if (const auto same = m_causes.find({op, kind}); same != m_causes.end())
        return same->second;
    for (auto each = m_causes.lower_bound({op, {}}); each != m_causes.end() && each->first.first == op; ++each) {
        if (wasSaidOf(each->second, reason))
            return each->second;
    }
    return {};
}

Cause UncodedReasons::causeOfProblem(const QString& text) const {
    const auto beginsLike = [&, kind = kindOfProblem(withPresentName(text, m_assessment.target))](
                                const QString& reason) { return kind.startsWith(kindOfProblem(reason)); };
    // This one counts even if the model has it no longer.
    if (beginsLike(fill(Text::tr("%1 needs static shapes, but %2."), m_assessment.target.name,
                        fill(Text::tr("`%1` is `%2`"), "", ""))))
        return openSizesCode;
    const auto same = std::ranges::find_if(m_assessment.problems, beginsLike, &Problem::reason);
    return same == m_assessment.problems.end() ? Cause() : same->cause();
}

bool UncodedReasons::notesOpenBatch(const QStringList& notes) const {
    const QString kind = kindOfProblem(Text::tr("The first dimension of `%1` is symbolic and was taken as 1."));
    return std::ranges::any_of(notes, [&](const QString& note) { return kindOfProblem(note) == kind; });
}

QString UncodedReasons::withoutSizes(QString text) const {
    return text.replace(m_size, "#");
}

QString UncodedReasons::kindOfFinding(const QString& reason) const {
    QStringList parts = reason.split('`');
    for (qsizetype place = 0; place < parts.size(); ++place) {
        parts[place] = withoutSizes(parts[place]);
        if (place % 2 == 1 && !m_terms.contains(parts[place]))
            parts[place].clear();
    }
    return parts.join('`');
}

QString UncodedReasons::kindOfProblem(const QString& reason) const {
    static const QRegularExpression quoted("`[^`]*`");
    static const QRegularExpression list("(``[^`]*``)(?:, (?:\\1|…))+");
    return withoutSizes(QString(reason).replace(quoted, "``").replace(list, "\\1"));
}

} // namespace opscope::report
