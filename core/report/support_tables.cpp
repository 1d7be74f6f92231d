// The tables of a support report on one model and one target.
#include "base/text.h"
#include "ir/traversal.h"
#include "report/model_summary.h"
#include "report/support_parts.h"
#include "targets/cost_text.h"
#include "targets/partitions.h"

#include <algorithm>
#include <numeric>

namespace opscope::report {
namespace {

constexpr size_t maxGains = 10;
constexpr size_t maxPartitions = 20;

Phrase crossingText(const Crossing& crossing) {
    return plain(amountText(crossing.bytes, bytesText, 1));
}

Phrase shareOf(const Amount& part, const Amount& whole) {
    // Where the whole is not known, the count says more than a bound on its share.
    return plain(whole.unknowns > 0 ? amountText(part, countText, 1) : costShareText(part, whole));
}

/// The places of the partitions with the most MACs, and then nodes, in their own order.
std::vector<size_t> largestOf(const std::vector<PartitionCost>& costs) {
    std::vector<size_t> places(costs.size());
    std::iota(places.begin(), places.end(), 0);
    std::ranges::stable_sort(places, std::greater(),
                             [&](size_t place) { return std::pair(costs[place].macs.assumed, costs[place].nodes); });
    places.resize(std::min(places.size(), maxPartitions));
    std::ranges::sort(places);
    return places;
}

} // namespace

void addGains(Report& report, const Document& document, const Assessment& assessment) {
    std::vector<Gain> gains = rankGains(document, assessment);
    if (gains.size() < 2)
        return;
    gains.resize(std::min(gains.size(), maxGains));
    Table table{.columns = {{Text::tr("Operator")},
                            {Text::tr("Nodes gained"), true},
                            {Text::tr("MACs gained"), true},
                            {Text::tr("Partitions after"), true}}};
    for (const Gain& gain : gains)
        table.rows.push_back({plain(toText(gain.op)), number(gain.nodes), shareOf(gain.macs, document.totalCost.macs),
                              number(gain.partitionsAfter)});
    report.addSection(Text::tr("What to fix first"), std::move(table));
}

void addPartitions(Report& report, const Document& document, const Assessment& assessment) {
    const std::vector<PartitionCost> costs = partitionCosts(document, assessment);
    if (costs.empty())
        return;
    const Graph& graph = document.source->main();
    Table table{.columns = {{"#", true},
                            {Text::tr("Nodes"), true},
                            {Text::tr("MACs"), true},
                            {Text::tr("Data in"), true},
                            {Text::tr("Data out"), true},
                            {Text::tr("Ends at")}}};
    for (const size_t place : largestOf(costs)) {
        const PartitionCost& cost = costs[place];
        const std::vector<NodeId>& nodes = assessment.partitions[place];
        table.rows.push_back({number(place + 1), number(cost.nodes), shareOf(cost.macs, document.totalCost.macs),
                              crossingText(cost.in), crossingText(cost.out),
                              code(nodes.empty() ? QString() : toText(displayName(graph, graph.nodes[nodes.back()])))});
    }
    report.add(Heading{Text::tr("Partitions")});
    if (costs.size() > maxPartitions)
        report.add(Paragraph{plain(fill(Text::tr("The %1 largest of %2."), maxPartitions, costs.size()))});
    report.add(table);
}

void addOperators(Report& report, const Document& document, const Assessment& assessment) {
    Table table{.columns = {{Text::tr("Operator")},
                            {Text::tr("Nodes"), true},
                            {Text::tr("Parameters"), true},
                            {Text::tr("MACs"), true},
                            {Text::tr("Verdict")},
                            {Text::tr("Where nodes differ")}}};
    bool isAnyMixed = false;
    for (const OperatorUse& use : operatorUses(document)) {
        std::map<Status, int64_t> counts;
        for (const NodeRef node : use.nodes)
            ++counts[assessment.verdicts[node].status];
        isAnyMixed |= counts.size() > 1;
        table.rows.push_back({plain(use.name), number(std::ssize(use.nodes)), number(use.cost.parameters),
                              shareOf(use.cost.macs, document.totalCost.macs), label(counts.rbegin()->first),
                              counts.size() > 1 ? plain(tallyText({{counts.begin(), counts.end()}})) : Phrase()});
    }
    constexpr size_t verdictColumn = 4;
    std::ranges::stable_sort(table.rows, std::greater(), [](const auto& row) { return *row[verdictColumn].status; });
    if (!isAnyMixed)
        table.dropColumn(verdictColumn + 1);
    report.addSection(Text::tr("Operators"), std::move(table));
}

} // namespace opscope::report
