#include "render/search.h"

#include "base/error.h"
#include "targets/assessment.h"

#include <QRegularExpression>

#include <algorithm>

namespace opscope {
namespace {

enum class Field { Any, Name, Op, Tensor, Attribute, Verdict };

constexpr std::array<std::pair<QStringView, Field>, 5> prefixes = {{{u"name:", Field::Name},
                                                                    {u"op:", Field::Op},
                                                                    {u"tensor:", Field::Tensor},
                                                                    {u"attr:", Field::Attribute},
                                                                    {u"verdict:", Field::Verdict}}};

class Word {
public:
    explicit Word(const QString& word) : m_text(word) {
        for (const auto& [prefix, field] : prefixes) {
            if (word.startsWith(prefix, Qt::CaseInsensitive)) {
                m_field = field;
                m_text = word.sliced(prefix.size());
            }
        }
        m_part = QRegularExpression(m_text, QRegularExpression::CaseInsensitiveOption);
        m_whole = QRegularExpression(QRegularExpression::anchoredPattern(m_text), m_part.patternOptions());
        m_isPattern = m_part.isValid() && m_whole.isValid() && std::ranges::any_of(m_text, [](QChar letter) {
                          return QStringView(u"\\^$.|?*+([{").contains(letter);
                      });
        for (const Status status : allStatuses) {
            m_statuses[static_cast<size_t>(status)] =
                isWhole(toText(statusKey(status))) || isWhole(statusText(status)) ||
                (m_field == Field::Verdict && toText(statusKey(status)).startsWith(m_text, Qt::CaseInsensitive));
        }
    }

    void requireValid() const {
        if (!m_part.isValid())
            throw Error(Text::tr("`%1` is not a regular expression: %2"), m_text, m_part.errorString());
    }

    bool matchesInput(const Value& input) const {
        return (looksAt(Field::Name) || looksAt(Field::Tensor)) && isIn(input.name);
    }

    bool matches(const Graph& graph, const Node& node, const Verdict* verdict) const {
        return (looksAt(Field::Op) && isIn(node.op)) || (looksAt(Field::Name) && isIn(node.name)) ||
               (looksAt(Field::Verdict) && verdict && m_statuses[static_cast<size_t>(verdict->status)]) ||
               (looksAt(Field::Tensor) && matchesTensor(graph, node)) ||
               (looksAt(Field::Attribute) &&
                std::ranges::any_of(node.attributes, [this](const Attribute& each) { return matches(each); }));
    }

private:
    bool looksAt(Field field) const { return m_field == field || m_field == Field::Any; }

    bool isIn(const std::string& utf8) const {
        const QString text = toText(utf8);
        return text.contains(m_text, Qt::CaseInsensitive) || (m_isPattern && m_part.match(text).hasMatch());
    }

    bool isWhole(const QString& text) const {
        return text.compare(m_text, Qt::CaseInsensitive) == 0 || (m_isPattern && m_whole.match(text).hasMatch());
    }

    /// A computed tensor is found where it is made, and a weight where it is read.
    bool matchesTensor(const Graph& graph, const Node& node) const {
        return std::ranges::any_of(node.outputs,
                                   [&](ValueId id) { return id != noId && isIn(graph.values[id].name); }) ||
               std::ranges::any_of(node.inputs, [&](ValueId id) {
                   return id != noId && graph.values[id].constant && isIn(graph.values[id].name);
               });
    }

    bool matches(const Attribute& attribute) const {
        std::string value = attributeText(attribute.value);
        std::erase(value, ' ');
        const std::string both = attribute.name + '=' + value;
        if (m_field == Field::Attribute)
            return isIn(both);
        return isWhole(toText(attribute.name)) || isWhole(toText(value)) || isWhole(toText(both));
    }

    Field m_field = Field::Any;
    QString m_text;
    QRegularExpression m_part;
    QRegularExpression m_whole;
    bool m_isPattern = false;
    std::array<bool, allStatuses.size()> m_statuses{};
};

} // namespace

std::vector<Match> search(const Model& model, const Assessment* assessment, const QString& query,
                          const Progress& progress) {
    std::vector<Word> words;
    for (const QString& word : query.simplified().split(u' ', Qt::SkipEmptyParts))
        words.emplace_back(word);
    std::vector<Match> matches;
    if (words.empty())
        return matches;

    for (GraphId graphId = 0; graphId < std::ssize(model.graphs); ++graphId) {
        const Graph& graph = model.graphs[graphId];
        for (const ValueId id : graph.inputs) {
            const Value& input = graph.values[id];
            if (!input.constant &&
                std::ranges::all_of(words, [&](const Word& word) { return word.matchesInput(input); }))
                matches.push_back({.input = {graphId, id}});
        }
        for (NodeId id = 0; id < std::ssize(graph.nodes); ++id) {
            progress.throwIfCancelled();
            const Verdict* verdict = assessment ? &assessment->verdicts[{graphId, id}] : nullptr;
            if (std::ranges::all_of(words,
                                    [&](const Word& word) { return word.matches(graph, graph.nodes[id], verdict); }))
                matches.push_back({.node = {graphId, id}});
        }
    }
    if (matches.empty())
        std::ranges::for_each(words, &Word::requireValid);
    return matches;
}

std::vector<Match> problemsOf(const Model& model, const Assessment& assessment) {
    std::vector<Match> problems;
    for (GraphId graph = 0; graph < std::ssize(model.graphs); ++graph) {
        for (NodeId node = 0; node < std::ssize(model.graphs[graph].nodes); ++node) {
            if (assessment.verdicts[{graph, node}].status != Status::Supported)
                problems.push_back({.node = {graph, node}});
        }
    }
    return problems;
}

} // namespace opscope
