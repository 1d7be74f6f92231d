#include "targets/ask/runtime_words.h"

#include "ir/traversal.h"

#include <QRegularExpression>

namespace opscope {
namespace {

constexpr qsizetype maxWordsLength = 1000;

/// QNN's provider lists a group's nodes and then its reason. Where the back end refused, that reason is only "Failed to
/// add node", and the back end's stands in an earlier message.
class QnnLogReader {
public:
    void read(const QString& message, std::vector<LoggedRefusal>& refusals) {
        static const QRegularExpression node(R"(\tOperator type: (\S+) Node name: (.*) Node index: \d+)");
        if (!message.startsWith("Validation ")) {
            if (m_backEnd.isEmpty() && message.contains("<E> "))
                m_backEnd = message.section("<E> ", 1);
            else if (m_backEnd.isEmpty() && message.contains("backendValidateOpConfig() failed"))
                m_backEnd = message;
            return;
        }
        const QString backEnd = std::exchange(m_backEnd, {});
        if (!message.startsWith("Validation FAILED"))
            return;
        QString reason = message.section("\tREASON : ", 1);
        if (reason.contains("Failed to add") && !backEnd.isEmpty())
            reason = backEnd;
        for (const QRegularExpressionMatch& match : node.globalMatch(message))
            refusals.push_back({{match.captured(2), match.captured(1)}, reason});
    }

private:
    QString m_backEnd;
};

} // namespace

std::vector<LoggedRefusal> refusalsInLog(const QStringList& log) {
    static const QRegularExpression noKernel(
        R"(^(.*kernel not found in registries for Op type: (\S+)) node name: (.*))");
    static const QRegularExpression fallback(R"(Force fallback to CPU execution for node: (.*) because (.*))");
    std::vector<LoggedRefusal> refusals;
    QnnLogReader qnn;
    for (const QString& message : log) {
        qnn.read(message, refusals);
        if (const QRegularExpressionMatch match = noKernel.match(message); match.hasMatch())
            refusals.push_back({{match.captured(3), match.captured(2)}, match.captured(1)});
        if (const QRegularExpressionMatch match = fallback.match(message); match.hasMatch())
            refusals.push_back({{match.captured(1)}, match.captured(2)});
    }
    return refusals;
}

std::vector<AssignedNode> cpuNodesInLog(const QStringList& log) {
    static const QRegularExpression line(R"(^  (\S+) \((.*)\)$)");
    std::vector<AssignedNode> nodes;
    bool isInList = false;
    for (const QString& message : log) {
        const QRegularExpressionMatch match = isInList ? line.match(message) : QRegularExpressionMatch();
        if (match.hasMatch())
            nodes.push_back({match.captured(2), match.captured(1)});
        else
            isInList = message.contains("Node(s) placed on [CPUExecutionProvider]");
    }
    return nodes;
}

bool isAboutModelEdge(const QString& reason) {
    return reason.contains("is configured to not take");
}

QStringList faultsInRefusal(const QString& refusal) {
    return refusal.split("\n-- ");
}

QString outputNamedIn(const QString& fault) {
    static const QRegularExpression node(R"(While validating ONNX node '<Node\(\S+\): (.*)>')");
    return node.match(fault).captured(1);
}

QStringList unconvertedOperators(const QString& refusal) {
    static const QRegularExpression list("No conversion rule found for operations: (.*)");
    static const QRegularExpression opset(R"(-\d+$)");
    QStringList ops = list.match(refusal).captured(1).split(", ", Qt::SkipEmptyParts);
    return ops.replaceInStrings(opset, "");
}

QString readableWords(const QString& words, const Document& document, const TaggedModel& tagged, Tag own) {
    static const QRegularExpression noise(
        // OpenVINO's places and preambles.
        R"((Exception from|Check '.*' failed at) \S+:\d+:|FrontEnd API failed with \w+:|Model wasn't fully converted\.)"
        R"(|Failed operations detailed log:|^Summary:$|^-- |^To facilitate the conversion.*)"
        // ONNX Runtime's: a status, and a function with the condition that failed in it.
        R"(|\[ONNXRuntimeError\] : \d+ : \w+ : |^.* was false\. (?=\S))"
        // And a path with a line, after which a function's signature may follow.
        R"(|\S+\.(cc|cpp|h):\d+ ([^()\n]*::[^()\n]*(\((?:[^()\n]++|(?-1))*\))( const)? )?)",
        QRegularExpression::MultilineOption);
    const auto name = [&](Tag tag) {
        if (tag == own || tag >= std::ssize(tagged.sources) || !tagged.sources[tag].isValid())
            return QString("…");
        const NodeRef ref = tagged.sources[tag];
        return toText(displayName(document.source->graphs[ref.graph], document.source->node(ref)));
    };
    const QString text = replaceTags(words.left(8 * maxWordsLength).remove(noise).simplified(), name);
    return text.size() > maxWordsLength ? text.left(maxWordsLength) + "…" : text;
}

} // namespace opscope
