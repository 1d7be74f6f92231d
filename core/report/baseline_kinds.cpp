#include "report/baseline_kinds.h"

#include "base/text.h"

namespace opscope::report {
namespace {

/// "input 1" says which rule is broken, and is passed over. The digits of `int8` are part of a word.
QRegularExpression sizePattern() {
    QStringList places;
    for (const QString& place : {Text::tr("input %1"), Text::tr("output %1"), Text::tr("axis %1")})
        places << fill(place, R"(\d+)");
    const char* number = R"((?<![A-Za-z_\d])-?\d[\d.]*(?:e[-+]?\d+)?(?: [KMGT]iB)?)";
    return QRegularExpression(fill(R"((?:%1)(*SKIP)(*FAIL)|\[[^\[\]]*\]|%2)", places.join('|'), number));
}

/// What stands between each pair of backticks is at the odd places.
QStringList partsOf(const QString& reason) {
    return reason.split('`');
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

ReasonKinds::ReasonKinds(const Document& document, const Assessment& assessment) : m_size(sizePattern()) {
    QSet<QString> quoted;
    for (const Finding& finding : assessment.findings) {
        const QStringList parts = partsOf(finding.verdict.reason);
        for (qsizetype place = 1; place < parts.size(); place += 2)
            quoted << parts[place];
    }
    removeNames(quoted, *document.source);
    removeNames(quoted, document.working);
    for (const QString& term : std::as_const(quoted))
        m_terms << withoutSizes(term);
}

QString ReasonKinds::withoutSizes(QString text) const {
    return text.replace(m_size, "#");
}

QString ReasonKinds::ofFinding(const QString& reason) const {
    QStringList parts = partsOf(reason);
    for (qsizetype place = 0; place < parts.size(); ++place) {
        parts[place] = withoutSizes(parts[place]);
        if (place % 2 == 1 && !m_terms.contains(parts[place]))
            parts[place].clear();
    }
    return parts.join('`');
}

QString ReasonKinds::ofProblem(const QString& reason) const {
    static const QRegularExpression quoted("`[^`]*`");
    static const QRegularExpression list("(``[^`]*``)(?:, (?:\\1|…))+");
    return withoutSizes(QString(reason).replace(quoted, "``").replace(list, "\\1"));
}

} // namespace opscope::report
