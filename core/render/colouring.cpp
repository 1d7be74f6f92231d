#include "render/colouring.h"

#include "base/text.h"
#include "render/category.h"
#include "render/theme.h"
#include "targets/assessment.h"

#include <algorithm>

namespace opscope {
namespace {

using Family = Shade::Family;

constexpr Shade quiet{Family::Quiet};
constexpr Shade plain{Family::Plain};
constexpr size_t seriesCount = std::tuple_size_v<decltype(Theme::series)>;
constexpr size_t heatCount = std::tuple_size_v<decltype(Theme::heat)>;
/// Each step of the heat scale holds nodes this many times cheaper than the next.
constexpr int64_t heatRatio = 4;

Shade shadeOf(Family family, auto step) {
    return {family, static_cast<uint8_t>(step)};
}

/// Each scheme shades the nodes and groups, and explains itself in the legend.
class Colourer {
public:
    Colourer(const Outline& outline, Colouring& colouring)
        : m_outline(outline), m_groups(outline.groups.groups), m_colouring(colouring) {}

    /// The glyphs, the dashes and the groups' counts, which all schemes have.
    void mark(const std::vector<Verdict>& verdicts) {
        for (size_t node = 0; node < verdicts.size(); ++node) {
            m_colouring.nodes[node].status = verdicts[node].status;
            m_colouring.nodes[node].isDashed = verdicts[node].disposition == Disposition::Unused;
            if (const GroupId group = m_outline.groups.groupOf[node]; group != noId)
                ++m_colouring.groups[group].counts[static_cast<size_t>(verdicts[node].status)];
        }
        upwards([&](GroupId child, GroupId parent) {
            for (size_t status = 0; status < allStatuses.size(); ++status)
                m_colouring.groups[parent].counts[status] += m_colouring.groups[child].counts[status];
        });
        for (GroupLook& group : m_colouring.groups) {
            for (size_t status = 0; status < allStatuses.size(); ++status) {
                if (group.counts[status] > 0)
                    group.look.status = static_cast<Status>(status);
            }
        }
    }

    void byVerdict(const std::vector<Verdict>& verdicts) {
        for (size_t node = 0; node < verdicts.size(); ++node) {
            const bool isIdle =
                verdicts[node].status == Status::Supported && verdicts[node].disposition != Disposition::Runs;
            m_colouring.nodes[node].shade = isIdle ? quiet : shadeOf(Family::Status, verdicts[node].status);
        }
        shadeGroups([](Shade first, Shade second) { return std::max(first, second); });
        for (const Status status : allStatuses)
            m_colouring.legend.push_back({{shadeOf(Family::Status, status), status}, statusText(status)});
        if (isShown([](const Look& look) { return look.shade == quiet && !look.isDashed; }))
            m_colouring.legend.push_back({{quiet, Status::Supported}, Text::tr("folded or fused")});
    }

    void byCategory() {
        const auto shade = [](Category category) {
            return category == Category::Other ? plain : shadeOf(Family::Series, category);
        };
        for (size_t node = 0; node < m_colouring.nodes.size(); ++node)
            m_colouring.nodes[node].shade = shade(categoryOf(m_outline.graph().nodes[node].op));
        shadeGroups(commonShade);
        for (size_t index = 0; index <= static_cast<size_t>(Category::Other); ++index)
            explain(shade(static_cast<Category>(index)), categoryText(static_cast<Category>(index)));
    }

    void byPartition(const Assessment& assessment) {
        std::vector<Shade> shades(m_outline.model->main().nodes.size(), quiet);
        const size_t count = assessment.partitions.size();
        for (size_t partition = 0; partition < count; ++partition) {
            for (const NodeId node : assessment.partitions[partition])
                shades[node] = shadeOf(Family::Series, partition % seriesCount);
        }
        // A subgraph runs wherever the node that holds it does; a function may be called from several partitions.
        NodeRef holder{m_outline.graphId};
        while (holder.graph != mainGraph && m_outline.model->graphs[holder.graph].parent.isValid())
            holder = m_outline.model->graphs[holder.graph].parent;
        if (holder.graph != mainGraph)
            return;
        for (size_t node = 0; node < m_colouring.nodes.size(); ++node)
            m_colouring.nodes[node].shade = shades[holder.isValid() ? holder.node : node];
        shadeGroups(commonShade);
        for (size_t step = 0; step < std::min(count, seriesCount); ++step) {
            explain(shadeOf(Family::Series, step),
                    step + seriesCount < count
                        ? fill(Text::tr("partitions %1, %2, …"), step + 1, step + 1 + seriesCount)
                        : fill(Text::tr("partition %1"), step + 1));
        }
        explain(quiet, Text::tr("in no partition"));
    }

    /// A group takes the shade of its costliest node, so that one scale serves whichever groups are open.
    void byMacs(const std::vector<Cost>& costs) {
        std::array<int64_t, heatCount> floors{};
        int64_t floor = costs.empty() ? 0 : std::ranges::max(costs, {}, &Cost::macs).macs;
        for (size_t step = heatCount - 1; step > 0; --step)
            floors[step] = floor /= heatRatio;
        for (size_t node = 0; node < costs.size(); ++node) {
            const auto step = std::ranges::lower_bound(floors, costs[node].macs) - floors.begin() - 1;
            m_colouring.nodes[node].shade = step < 0 ? quiet : shadeOf(Family::Heat, step);
        }
        shadeGroups([](Shade first, Shade second) { return std::max(first, second); });
        for (size_t step = heatCount - 1; step > 0; --step)
            explain(shadeOf(Family::Heat, step), fill(Text::tr("over %1 MACs"), countText(floors[step])));
        explain(shadeOf(Family::Heat, 0), fill(Text::tr("up to %1 MACs"), countText(floors[1])));
        explain(quiet, Text::tr("no MACs"));
    }

    void explainDashes() {
        if (isShown([](const Look& look) { return look.isDashed; }))
            m_colouring.legend.push_back({{quiet, std::nullopt, true}, Text::tr("unused")});
    }

private:
    static Shade commonShade(Shade first, Shade second) { return first == second ? first : plain; }

    /// Children come before their parents.
    void upwards(auto visit) const {
        for (GroupId group = std::ssize(m_groups) - 1; group >= 0; --group) {
            if (m_groups[group].parent != noId)
                visit(group, m_groups[group].parent);
        }
    }

    void shadeGroups(Shade (*combine)(Shade, Shade)) {
        std::vector<bool> isShaded(m_groups.size());
        const auto add = [&](GroupId group, Shade shade) {
            Shade& own = m_colouring.groups[group].look.shade;
            own = isShaded[group] ? combine(own, shade) : shade;
            isShaded[group] = true;
        };
        for (size_t node = 0; node < m_colouring.nodes.size(); ++node) {
            if (const GroupId group = m_outline.groups.groupOf[node]; group != noId)
                add(group, m_colouring.nodes[node].shade);
        }
        upwards([&](GroupId child, GroupId parent) { add(parent, m_colouring.groups[child].look.shade); });
    }

    bool isShown(auto fits) const {
        for (size_t node = 0; node < m_colouring.nodes.size(); ++node) {
            if (m_outline.hasBox[node] && fits(m_colouring.nodes[node]))
                return true;
        }
        return false;
    }

    void explain(Shade shade, const QString& text) {
        if (isShown([shade](const Look& look) { return look.shade == shade; }))
            m_colouring.legend.push_back({{shade}, text});
    }

    const Outline& m_outline;
    const std::vector<Group>& m_groups;
    Colouring& m_colouring;
};

} // namespace

const Tint& Shade::in(const Theme& theme) const {
    switch (family) {
    case Family::Quiet:
        return theme.quiet;
    case Family::Terminal:
        return theme.terminal;
    case Family::Series:
        return theme.series[step];
    case Family::Heat:
        return theme.heat[step];
    case Family::Status:
        return theme.statuses[step];
    case Family::Plain:
        break;
    }
    return theme.plain;
}

bool Shade::isLoud() const {
    return (family == Family::Status && static_cast<Status>(step) != Status::Supported) ||
           (family == Family::Heat && step == heatCount - 1);
}

std::shared_ptr<const Colouring> makeColouring(const Document& document, const Assessment* assessment,
                                               const Outline& outline, ColourBy scheme) {
    auto colouring = std::make_shared<Colouring>();
    colouring->nodes.resize(outline.graph().nodes.size());
    colouring->groups.resize(outline.groups.groups.size());
    Colourer colourer(outline, *colouring);
    if (assessment)
        colourer.mark(assessment->verdicts.ofGraph(outline.graphId));
    if (scheme == ColourBy::Category)
        colourer.byCategory();
    else if (scheme == ColourBy::Macs)
        colourer.byMacs(document.costs.ofGraph(outline.graphId));
    else if (assessment && scheme == ColourBy::Partition)
        colourer.byPartition(*assessment);
    else if (assessment)
        colourer.byVerdict(assessment->verdicts.ofGraph(outline.graphId));
    colourer.explainDashes();
    return colouring;
}

} // namespace opscope
