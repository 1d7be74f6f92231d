// Quantizing a model for a target: making and measuring the result, which touches no file, and then saving it checked.
#pragma once

#include "edit/value_map.h"
#include "jobs/convert.h"
#include "quantize/calibration/calibrate.h"
#include "report/report.h"
#include "run/compare/model_comparison.h"
#include "run/data_set.h"
#include "targets/quantized_trial.h"

namespace opscope {

/// "uint8 activations, int8 weights per channel".
QString schemeText(const quantize::Scheme& scheme);
/// The formats that the result can be saved in, which are also their endings; the target's own comes first.
QStringList quantizedFormats(const Target& target);
/// The target that a file with this path's ending is quantized for, unless another is named.
Target targetToQuantize(const QString& path);

struct QuantizeRequest {
    Target target;
    QString precision = quantize::int8Precision;
    DataOptions data; ///< Only float16 can do with generated inputs.
    /// Samples to measure the result on, read as `data` is. Without them, some of `data` are held out.
    QString testPath;
    std::optional<size_t> heldOut; ///< How many; by default an eighth, and 16 at most.
    /// The error budget: the SQNR in dB that each output is to reach.
    std::optional<double> minSqnr;
    QStringList keptNodes; ///< Names of nodes that stay in float.
    ExportOptions options;
};

/// An output of the result against that of the float model, over all test samples.
struct QuantizedOutput {
    std::string name;
    /// In dB. Nothing for an output of integers, of zeros alone, or that follows from a choice such as ArgMax.
    std::optional<double> sqnr;
    double cosine = 0;
    std::optional<double> top1; ///< For class scores: the share of samples whose best class is the same.
};

struct LayerLoss {
    std::string name;
    std::string op;
    double ownSqnr = 0; ///< Of what the node adds itself.
    double sqnr = 0;    ///< Of its result, with what it inherits.
};

/// A node that computes in a higher precision than was asked for.
struct KeptNode {
    enum class Reason { Asked, Target, Delicate, Unbounded, Overflow, Budget };

    std::string name;
    std::string op;
    QString precision; ///< "int16" or "float32".
    Reason reason = Reason::Asked;
};

QString keptReasonText(KeptNode::Reason reason);

struct QuantizedModel {
    QuantizeRequest request;
    std::shared_ptr<const Document> original;
    /// The float model after folding, fixing and equalising. Its values have the result's names and, but for the
    /// rounding, its numbers, so this is the model to compare inner values with.
    std::shared_ptr<const Document> reference;
    std::shared_ptr<const Document> quantized; ///< In memory, in QDQ form.
    rewrite::ValueMap map;                     ///< From the source of `reference` to that of `quantized`.
    std::vector<Change> changes;               ///< What was done to the float model first.
    Assessment assessment; ///< Of `quantized`, at the samples' sizes if the target needs static ones.

    QString dataText; ///< For people: what it was calibrated on and tested on.
    size_t calibrationSamples = 0;
    quantize::Samples test;
    bool isTestApart = true; ///< Otherwise there were too few samples to hold any out.
    std::vector<QuantizedOutput> outputs;
    /// If an output has no SQNR: the inner values that it was chosen from, which then stand in for it.
    std::vector<QuantizedOutput> standIns;
    std::vector<LayerLoss> losses; ///< The worst first.
    ModelComparison comparison;    ///< Of `reference` and `quantized`, on the first test samples.
    std::optional<quantize::Methods> methods;
    std::vector<KeptNode> kept;
    bool meetsBudget = true;
    QStringList notes;
    QStringList warnings;
    QStringList dataFiles; ///< No output may replace them.
    /// Why it may not be saved: it is ruined, or there is nothing to quantize. Empty if it may. `quantized` may be
    /// null.
    QString failure;

    /// The outputs, and then their stand-ins.
    std::vector<QuantizedOutput> measured() const;

    /// Whether nodes stay red, or the budget is missed.
    bool leavesWork() const { return !assessment.passes() || !meetsBudget; }
};

/// Throws Error, also for a target without that scheme and for data that does not fit, or Cancelled.
QuantizedModel quantizeDocument(const std::shared_ptr<const Document>& document, const QuantizeRequest& request,
                                const Progress& progress = {});

struct SavedQuantization {
    QString path;
    QString dataPath;    ///< Of its external weights, if it has any.
    QStringList failure; ///< Why nothing was saved, and then the causes; empty if the file was.
    int64_t fileBytes = 0;
    Verification verification; ///< Of the file against the QDQ model.
    ExportSummary summary;     ///< For a file that an exporter wrote.
    QStringList warnings;
};

/// Throws the Error that saving a result for this request at this path would, so that no work is done in vain.
void expectQuantized(const Document& document, const QuantizeRequest& request, const QString& path,
                     OutputTransaction& output);
/// In the format of the path's ending. The file is read back and run before it replaces anything, and takes its place
/// when `output` is committed. Throws Error or Cancelled.
SavedQuantization stageQuantization(const QuantizedModel& quantization, const QString& path, OutputTransaction& output,
                                    const Progress& progress = {});
SavedQuantization saveQuantization(const QuantizedModel& quantization, const QString& path,
                                   const Progress& progress = {});

/// A line for each problem and each kind of node that the target does not take.
QStringList redLines(const QuantizedModel& quantization);
/// The figures alone, for a terminal.
report::Report quantizationSummary(const QuantizedModel& quantization, const SavedQuantization* saved = nullptr);
/// `saved` is null before saving.
report::Report quantizationReport(const QuantizedModel& quantization, const SavedQuantization* saved = nullptr);
/// In one of resultFormats().
QByteArray writeQuantizationReport(const QuantizedModel& quantization, const SavedQuantization* saved,
                                   const QString& format);

} // namespace opscope
