// How a model becomes the file of a target, and what everything outside the format needs to know of that file.
#pragma once

#include "ir/quant_params.h"
#include "run/verification.h"
#include "targets/target.h"

class QFileDevice;

namespace opscope {

struct VerifyOptions;

enum class PortLayout {
    Flat, ///< The same elements in the same order.
    Nhwc, ///< The source's NCHW image, with its channels last.
};

struct ExportedPort {
    std::string name;
    Dims shape;
    ElementType type = ElementType::Undefined;
    std::optional<QuantParams> quantParams;
    PortLayout layout = PortLayout::Flat;
    std::string sourceName;
    Dims sourceShape;
};

struct ExportSummary {
    int64_t layers = 0;
    int64_t macs = 0;
    std::vector<ExportedPort> inputs;
    std::vector<ExportedPort> outputs;
    QString requirement;              ///< "runs from API level 27"
    std::map<QString, int64_t> facts; ///< Further keys of the report's JSON.
    QStringList warnings;             ///< What an app needs to know before it loads the file.
};

struct LoweredModel {
    Judgement judgement;
    ExportSummary summary;
    /// Writes into an empty, open file and returns its size. Null if the model was refused.
    std::function<int64_t(QFileDevice&, const Progress&)> write;
};

/// A file of the exporter's format, whoever wrote it.
struct ExportedFile {
    QStringList faults;        ///< Why the target would not run it.
    QStringList lastingFaults; ///< Why no release of the runtime would.
    /// Runs it beside a model, if it has no lasting faults.
    std::function<Verification(const Document&, const ExportOptions&, const VerifyOptions&, const Progress&)> verify;
};

struct LoweringSupport {
    Status status = Status::Supported;
    QString limits; ///< What makes it partial.
};

/// Each target has its own, which knows the release of the runtime.
struct Exporter {
    QString format; ///< As FormatFacts names it; also the ending of its files.
    /// Throws Error only for options that do not fit the model; what the format cannot do is in the judgement.
    std::function<LoweredModel(const Document&, const ExportOptions&, const Progress&)> lower;
    /// Throws Error if the file is not well formed.
    std::function<ExportedFile(const std::shared_ptr<const DataFile>&)> read;
    /// Nothing for an ONNX operator without a lowering of its own, which converts if its function body does.
    std::function<std::optional<LoweringSupport>(std::string_view op)> supportOf;
};

} // namespace opscope
