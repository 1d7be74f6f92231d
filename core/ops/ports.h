// Where the working graph begins and ends, as the options choose.
#pragma once

#include "ops/document.h"

namespace opscope {

struct InputPort {
    ValueId value = noId;
    ValueType type;                 ///< At a cut, the element type is undefined unless the file declares it.
    std::optional<Tensor> constant; ///< The value that it was given; the working graph then has no such input.
};

/// Values of a model's main graph.
struct Ports {
    std::vector<InputPort> inputs; ///< The model's own that are kept, then the cuts.
    std::vector<ValueId> outputs;

    SymbolSizes symbolSizes;
    /// Whether a given size differs from a declared one, so that the sizes declared further on are out of date.
    bool overridesDeclared = false;
    /// The inputs that got sizes which neither the file nor the options fix: a batch of 1, or digits read as a size.
    std::vector<std::string> assumedBatch;
    QStringList notes;
};

/// By input, why its open first axis may be no batch, as a sentence.
using BatchDoubts = std::map<ValueId, QString>;

/// Takes options that `fittedOptions` gave. Throws Error for a name that the model does not have, a shape of the wrong
/// rank, or a value that does not fit.
Ports choosePorts(const Model& model, const ModelOptions& options, const BatchDoubts& doubts = {});

/// The value of the main graph that an option's name means, with or without TensorFlow's ":0"; noId if there is none.
ValueId findPortValue(const Graph& graph, const std::string& name);
using FindValue = ValueId (*)(const Graph&, const std::string&);

/// The options as they apply to this model: a shape without a name is that of the only input, and under
/// `dropsAbsentNames` what names no value is left out. Throws Error for such a shape if there are several inputs.
ModelOptions fittedOptions(const Model& model, ModelOptions options, FindValue find = findPortValue);

/// The inputs that a caller may feed or leave at their initializer. Before IR version 4 every initializer is listed as
/// an input, and ONNX Runtime lets none be fed.
std::vector<ValueId> defaultedInputs(const Model& model);

/// "x:1,3,8,8": an input's shape as the command line takes it, with 1 for each size that is open or 0.
QString shapeExample(const std::string& name, const ValueType& type);

/// Throws Error unless a shape given for the named value has the rank of `found`, or that is unknown.
void checkGivenRank(const std::string& name, size_t givenRank, const ValueType& found);

} // namespace opscope
