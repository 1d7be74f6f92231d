#include "ui/compare/comparison_tables.h"

#include "base/text.h"
#include "report/comparison_report.h"
#include "run/comparison.h"
#include "ui/common/icons.h"

#include <algorithm>

namespace opscope {
namespace {

using DeviationOf = std::function<const Deviation&(size_t)>;

QString errorFigure(double error) {
    return error >= maxError ? QStringLiteral("∞") : errorText(error);
}

QString cosineFigure(double cosine) {
    return QString::number(cosine, 'f', 5);
}

QString agreementFigure(double share) {
    return QString::number(share * 100, 'f', 1) + '%';
}

RecordColumn measureColumn(const QString& title, const QString& toolTip, const DeviationOf& deviationOf,
                           double (Deviation::*measure)() const, QString (*wording)(double)) {
    const auto number = [deviationOf, measure](size_t record) { return (deviationOf(record).*measure)(); };
    return {title, [number, wording](size_t record) { return wording(number(record)); }, number, toolTip, 8};
}

void addTotalColumns(Records& records, const DeviationOf& total) {
    records.columns.push_back(measureColumn(Text::tr("SQNR"), Text::tr("Signal over noise, with what is inherited"),
                                            total, &Deviation::sqnr, decibelText));
    records.columns.push_back(measureColumn(Text::tr("Error"),
                                            Text::tr("The largest difference, as a fraction of A's largest magnitude"),
                                            total, &Deviation::error, errorFigure));
    records.columns.push_back(measureColumn(Text::tr("Cosine"), {}, total, &Deviation::cosine, cosineFigure));
}

QString namesText(const Both<std::string>& names) {
    return names[0] == names[1] ? toText(names[0]) : fill("%1 ↔ %2", names[0], names[1]);
}

} // namespace

QString decibelText(double sqnr) {
    if (std::abs(sqnr) >= maxSqnr)
        return sqnr > 0 ? Text::tr("equal") : Text::tr("broken");
    return fill(Text::tr("%1 dB"), QString::number(sqnr, 'f', 1));
}

Records valueRecords(const std::shared_ptr<const ComparisonIndex>& index) {
    const auto at = [index](size_t record) -> const ComparedValue& { return index->comparison->values[record]; };
    const auto nodeName = [=](size_t record) {
        const QString name = index->nameOf(at(record).nodes);
        return name.isEmpty() ? namesText(at(record).names) : name;
    };
    Records records{
        index->comparison->values.size(),
        {{.title = Text::tr("Operator"),
          .text = [=](size_t record) { return index->operatorOf(at(record).nodes); },
          .width = 15},
         {.title = Text::tr("Node"),
          .text = nodeName,
          .width = 0,
          .detail =
              [=](size_t record) {
                  return fill(Text::tr("%1\nIt gives `%2`."), nodeName(record), namesText(at(record).names));
              }},
         measureColumn(
             Text::tr("Own SQNR"), Text::tr("Signal over the noise that B's node adds when it reads A's values"),
             [at](size_t record) -> const Deviation& { return at(record).own; }, &Deviation::sqnr, decibelText)}};
    addTotalColumns(records, [at](size_t record) -> const Deviation& { return at(record).total; });
    if (!index->comparison->isLossy) {
        records.icon = [at](size_t record) {
            return at(record).isAtFault ? verdictIcon(Status::Unsupported) : QIcon();
        };
    }
    return records;
}

Records outputRecords(const std::shared_ptr<const ComparisonIndex>& index) {
    const std::vector<ComparedOutput>& outputs = index->comparison->outputs;
    const auto at = [index](size_t record) -> const ComparedOutput& { return index->comparison->outputs[record]; };
    Records records{outputs.size(),
                    {{.title = Text::tr("Output"),
                      .text = [at](size_t record) { return namesText(at(record).names); },
                      .width = 0}}};
    addTotalColumns(records, [at](size_t record) -> const Deviation& { return at(record).total; });
    if (std::ranges::any_of(outputs, [](const ComparedOutput& output) { return output.topOneAgreement.has_value(); })) {
        records.columns.push_back({Text::tr("Top-1"),
                                   [at](size_t record) {
                                       const std::optional<double> share = at(record).topOneAgreement;
                                       return share ? agreementFigure(*share) : QString();
                                   },
                                   [at](size_t record) { return at(record).topOneAgreement.value_or(2); },
                                   Text::tr("The share of samples in which both models choose the same class"), 9});
    }
    return records;
}

Records changeRecords(const std::shared_ptr<const ComparisonIndex>& index) {
    const auto at = [index](size_t record) -> const ModelChange& { return index->comparison->changes[record]; };
    const auto what = [at](size_t record) {
        return QString(report::changeKindText(at(record).kind) + ' ' + at(record).subject).trimmed();
    };
    return {index->comparison->changes.size(),
            {{.title = Text::tr("Node"),
              .text = [=](size_t record) { return index->nameOf(at(record).nodes); },
              .width = 0},
             {.title = Text::tr("What differs"), .text = what, .width = 0},
             {.title = "A", .text = [at](size_t record) { return at(record).texts[0]; }, .width = 0},
             {.title = "B", .text = [at](size_t record) { return at(record).texts[1]; }, .width = 0}}};
}

QString worstOutputText(const ModelComparison& comparison, bool isOnRealData) {
    if (comparison.outputs.empty())
        return {};
    const ComparedOutput& worst = *std::ranges::min_element(
        comparison.outputs, {}, [](const ComparedOutput& output) { return output.total.sqnr(); });
    return outputText(worst.names[0], comparison.outputs.size(), worst.total.sqnr(), worst.total.cosine(),
                      isOnRealData ? worst.topOneAgreement : std::nullopt);
}

QString outputText(const std::string& name, size_t outputCount, double sqnr, double cosine,
                   std::optional<double> topOne) {
    QString figures = std::abs(sqnr) >= maxSqnr
                          ? decibelText(sqnr)
                          : fill(Text::tr("SQNR %1, cosine %2"), decibelText(sqnr), cosineFigure(cosine));
    if (topOne)
        figures = fill(Text::tr("%1, top-1 agreement %2"), figures, agreementFigure(*topOne));
    return fill(outputCount == 1 ? Text::tr("Output `%1`: %2.") : Text::tr("Worst output, `%1`: %2."), name, figures);
}

} // namespace opscope
