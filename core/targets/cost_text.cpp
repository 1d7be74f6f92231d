#include "targets/cost_text.h"

#include "base/text.h"
#include "ir/traversal.h"

#include <algorithm>
#include <cmath>

namespace opscope {
namespace {

/// Empty if it is not known.
QString knownShareText(const Amount& part, const Amount& whole) {
    const bool mayBeMore = part.unknowns > 0;
    const bool mayBeLess = whole.unknowns > part.unknowns;
    const bool isAll = part.assumed >= whole.assumed;
    if (part.isZero())
        return "0%";
    if (isAll && !mayBeLess)
        return "100%";
    if ((mayBeMore && mayBeLess) || isAll || part.assumed == 0)
        return {};
    if (mayBeLess) {
        const double percent = std::ceil(100 * static_cast<double>(part.assumed) / static_cast<double>(whole.assumed));
        return percent >= 100 ? QString() : fill(Text::tr("at most %1", "Of a cost"), toText(percent) + '%');
    }
    const QString share = shareText(part.assumed, whole.assumed);
    if (share.startsWith('<'))
        return mayBeMore ? QString() : share;
    return mayBeMore        ? fill(Text::tr("at least %1", "Of a cost"), share)
           : whole.isOpen() ? fill(Text::tr("about %1"), share)
                            : share;
}

QString peakText(const Document& document, const MemoryUse& memory) {
    QString bytes = amountText(memory.peakBytes, bytesText);
    if (memory.peakNode == noId || memory.peakBytes.assumed == 0)
        return bytes;
    const Graph& graph = document.source->main();
    const Node& node = graph.nodes[memory.peakNode];
    QString place = fill(Text::tr("%1, at the %2 `%3`"), bytes, node.op, displayName(graph, node));
    if (!document.totalCost.activationBytes.isOpen())
        return place;
    return fill(Text::tr("%1; with each open size at %2 that is the peak, of %3"), place, document.assumedSize,
                bytesText(memory.peakBytes.assumed));
}

QString weightsText(const MemoryUse& memory) {
    int64_t total = 0;
    QStringList parts;
    for (const auto& [type, bytes] : memory.weightBytes) {
        total = saturatedSum(total, bytes);
        parts << fill("%1 %2", bytesText(bytes), elementName(type));
    }
    return parts.size() == 1 ? parts.front() : fill("%1 (%2)", bytesText(total), parts.join(", "));
}

} // namespace

QString shareText(int64_t part, int64_t whole) {
    if (part >= whole)
        return "100%";
    const auto percent = static_cast<int>(100 * static_cast<double>(part) / static_cast<double>(whole));
    return percent == 0 && part > 0 ? QString("<1%") : QString::number(std::min(percent, 99)) + '%';
}

QString costShareText(const Amount& part, const Amount& whole) {
    if (whole.isZero())
        return QStringLiteral("–");
    const QString share = knownShareText(part, whole);
    return share.isEmpty() ? Text::tr("not known") : share;
}

QString macsShareText(const Amount& part, const Amount& whole) {
    const QString share = knownShareText(part, whole);
    return share.isEmpty() ? Text::tr("an unknown share of MACs") : fill(Text::tr("%1 of MACs"), share);
}

QString assumedText(const Amount& amount, NumberWording wording) {
    Amount number = amount.assumed;
    number.unknowns = amount.unknowns;
    const QString text = amountText(number, wording);
    return amount.isOpen() && amount.unknowns == 0 ? fill(Text::tr("about %1"), text) : text;
}

QString macsText(const Amount& macs) {
    return fill(macs.isNumber() ? Text::tr("%1 MACs") : Text::tr("MACs: %1"), amountText(macs, countText, 1));
}

QString totalMacsText(const Document& document) {
    constexpr qsizetype maxNamed = 3;
    const QString total = amountText(document.totalCost.macs, countText, 4);
    QStringList ops;
    const std::vector<Node>& nodes = document.source->main().nodes;
    for (NodeId id = 0; id < std::ssize(nodes) && ops.size() <= maxNamed; ++id) {
        if (document.costs[{mainGraph, id}].macs.unknowns == 0)
            continue;
        if (const QString op = fill("`%1`", nodes[id].op); !ops.contains(op))
            ops << (ops.size() < maxNamed ? op : QStringLiteral("…"));
    }
    return ops.isEmpty() ? total : fill(Text::tr("%1; not counted in full: %2"), total, ops.join(", "));
}

QString assumptionText(const Document& document) {
    return fill(Text::tr("Shares of a cost take each open size as %1."), document.assumedSize);
}

std::vector<std::pair<QString, QString>> memoryLines(const Document& document, const MemoryUse& memory) {
    std::vector<std::pair<QString, QString>> lines;
    if (!memory.weightBytes.empty())
        lines.emplace_back(Text::tr("Weights"), weightsText(memory));
    if (!memory.peakBytes.isZero())
        lines.emplace_back(Text::tr("Peak activations"), peakText(document, memory));
    if (!memory.cacheInputs.empty())
        lines.emplace_back(Text::tr("Cache per token"), amountText(memory.cacheBytesPerToken, bytesText));
    return lines;
}

} // namespace opscope
