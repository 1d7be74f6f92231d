#include "ui/targets/targets_model.h"

#include "base/text.h"
#include "jobs/oldest_release.h"
#include "jobs/open.h"
#include "targets/cost_text.h"
#include "ui/common/icons.h"
#include "ui/common/markup.h"

#include <QFont>

namespace opscope {
namespace {

Amount transferOf(const std::vector<PartitionCost>& costs) {
    Amount sum;
    for (const PartitionCost& cost : costs) {
        sum += cost.in.bytes;
        sum += cost.out.bytes;
    }
    return sum;
}

QString fixFirstText(const Assessment& assessment, const std::vector<Gain>& gains) {
    constexpr size_t maxNamed = 4;
    if (!assessment.problems.empty())
        return QString(assessment.problems.front().reason).remove('`');
    QStringList ops;
    for (size_t place = 0; place < std::min(gains.size(), maxNamed); ++place)
        ops << toText(gains[place].op);
    return ops.join(", ") + (gains.size() > maxNamed ? ", …" : "");
}

} // namespace

TargetComparison compareTargets(const std::shared_ptr<const Document>& opened, const std::vector<Target>& targets,
                                const ExportOptions& options, const Progress& progress, const Assessment* asked) {
    const std::shared_ptr<const Document> document = documentFor(opened, targets, progress);
    TargetComparison comparison{document, assessAll(*document, targets, options, progress)};
    for (Assessment& assessment : comparison.assessments) {
        progress.throwIfCancelled();
        if (asked && asked->target.id == assessment.target.id && asked->target.profile == assessment.target.profile)
            assessment = *asked;
        comparison.costs.push_back(partitionCosts(*document, assessment));
        comparison.gains.push_back(rankGains(*document, assessment));
        comparison.oldestReleases.push_back(findOldestRelease(*document, assessment, progress));
    }
    return comparison;
}

void TargetsModel::setComparison(std::shared_ptr<const TargetComparison> comparison) {
    beginResetModel();
    m_comparison = std::move(comparison);
    endResetModel();
}

void TargetsModel::setChosenTarget(const QString& id) {
    m_chosenId = id;
    if (rowCount() > 0)
        emit dataChanged(index(0, Name), index(rowCount() - 1, Name), {Qt::FontRole});
}

int TargetsModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() || !m_comparison ? 0 : static_cast<int>(m_comparison->assessments.size());
}

int TargetsModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : ColumnCount;
}

std::pair<QString, QVariant> TargetsModel::cell(int row, int column) const {
    const Assessment& assessment = m_comparison->assessments[row];
    const Document& document = *m_comparison->document;
    switch (column) {
    case Name:
        return {assessment.target.name, row};
    case Nodes: {
        const qint64 running = assessment.count(Status::Supported) + assessment.count(Status::Partial);
        return {shareText(running, std::ssize(document.source->main().nodes)), running};
    }
    case Macs:
        return {costShareText(assessment.macsOnTarget, document.totalCost.macs),
                qint64(assessment.macsOnTarget.assumed)};
    case Partitions:
        return {toText(assessment.partitions.size()), qint64(assessment.partitions.size())};
    case Transfer: {
        const Amount transfer = transferOf(m_comparison->costs[row]);
        return {assumedText(transfer, bytesText), qint64(transfer.assumed)};
    }
    case KnownBy:
        return {evidenceLabel(assessment.target), static_cast<int>(assessment.target.evidence)};
    default: {
        const QString text = fixFirstText(assessment, m_comparison->gains[row]);
        return {text, text};
    }
    }
}

QVariant TargetsModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const Assessment& assessment = m_comparison->assessments[index.row()];
    const bool isName = index.column() == Name;
    if (role == Qt::DisplayRole)
        return cell(index.row(), index.column()).first;
    if (role == sortRole)
        return cell(index.row(), index.column()).second;
    if (role == Qt::ToolTipRole && index.column() == Transfer) {
        if (const Amount transfer = transferOf(m_comparison->costs[index.row()]); transfer.isOpen())
            return plainToolTip(fill(Text::tr("%1, with each open size at %2"), amountText(transfer, bytesText),
                                     m_comparison->document->assumedSize));
    }
    if (role == Qt::ToolTipRole && index.column() == Macs && m_comparison->document->totalCost.macs.isOpen())
        return plainToolTip(assumptionText(*m_comparison->document));
    if (role == Qt::ToolTipRole && index.column() == KnownBy)
        return plainToolTip(evidenceText(assessment.target));
    if (role == Qt::ToolTipRole)
        return plainToolTip(assessment.target.name + '\n' + summaryText(*m_comparison->document, assessment));
    if (role == Qt::TextAlignmentRole && !isName && index.column() < FixFirst)
        return QVariant::fromValue(Qt::AlignRight | Qt::AlignVCenter);
    if (role == Qt::DecorationRole && isName)
        return verdictIcon(assessment.overallStatus());
    if (role == Qt::AccessibleDescriptionRole && isName)
        return statusText(assessment.overallStatus());
    if (role == Qt::FontRole && isName && assessment.target.id == m_chosenId) {
        QFont font;
        font.setBold(true);
        return font;
    }
    return {};
}

QVariant TargetsModel::headerData(int section, Qt::Orientation orientation, int role) const {
    const QStringList titles{Text::tr("Target"),   Text::tr("Nodes"),     Text::tr("MACs"),    Text::tr("Partitions"),
                             Text::tr("Transfer"), Text::tr("Fix first"), Text::tr("Evidence")};
    if (role == Qt::TextAlignmentRole && section != Name && section < FixFirst)
        return QVariant::fromValue(Qt::AlignRight | Qt::AlignVCenter);
    if (orientation == Qt::Horizontal && role == Qt::ToolTipRole && section == Transfer)
        return Text::tr("The bytes that enter and leave the partitions in one run");
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? titles.value(section) : QVariant();
}

} // namespace opscope
