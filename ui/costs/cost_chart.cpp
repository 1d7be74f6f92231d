#include "ui/costs/cost_chart.h"

#include "base/printable.h"
#include "base/text.h"
#include "targets/cost_text.h"

namespace opscope {

void CostChart::setShares(std::vector<CostShare> shares, QString (*wording)(int64_t)) {
    Chart costs{
        .tickText = [wording](double tick) { return tick < 0x1p63 ? wording(static_cast<int64_t>(tick)) : QString(); },
        .hasBinaryTicks = wording == bytesText};
    for (const Status status : allStatuses)
        costs.series.push_back({Shade::Family::Status, static_cast<uint8_t>(status)});
    for (CostShare& share : shares) {
        const QString label = printable(share.label);
        ChartBar bar{.nodes = std::move(share.nodes),
                     .label = fill("%1  %2", fontMetrics().elidedText(label, Qt::ElideRight, 160),
                                   assumedText(share.total, wording))};
        QStringList lines(fill(tr("%1: %2"), label, printable(amountText(share.total, wording))));
        for (const Status status : allStatuses) {
            const Amount& part = share.byStatus[static_cast<size_t>(status)];
            bar.parts.push_back(static_cast<double>(part.assumed));
            if (!part.isZero())
                lines << fill(tr("%1: %2"), statusText(status), printable(amountText(part, wording)));
        }
        bar.text = lines.join('\n');
        costs.bars.push_back(std::move(bar));
    }
    setChart(std::move(costs));
}

} // namespace opscope
