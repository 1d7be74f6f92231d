// An opened model: the file as written, the working graph made from it, and what was learnt on the way.
#pragma once

#include "base/progress.h"
#include "ir/model.h"
#include "ir/verdict.h"
#include "ops/amount.h"

#include <QStringList>

namespace opscope {

struct InputShape {
    /// An input, or an inner value at which the model is then cut. Empty for the model's only input.
    std::string name;
    Dims dims;
};

struct InputValue {
    std::string name;
    Tensor value; ///< It takes the input's type, and a scalar fills the input's shape.
    QString path; ///< The file that it was read from, if any.
};

/// The choices that shape the working graph.
struct ModelOptions {
    std::vector<InputShape> inputShapes;
    std::vector<std::string> outputs; ///< Empty for the file's own.
    /// Otherwise an open first dimension of an input is taken as 1, if it is a batch.
    bool keepSymbolicBatch = false;
    /// Files that amend the model as it is read, by the name of the format's option that takes each.
    std::map<std::string, QString> sideFiles;
    std::vector<InputValue> inputValues; ///< Inputs that become constants.
    /// Otherwise an input that has an initializer as its default is taken as that constant.
    bool keepDefaultedInputs = false;
    /// For options that several models share: a name that the model lacks is no error, and is left out of the
    /// document's options.
    bool dropsAbsentNames = false;
    SymbolSizes symbolSizes; ///< For the open sizes of the inputs, by their symbols.
};

struct Cost {
    Amount macs;
    int64_t parameters = 0; ///< Elements of the weights; a shared weight counts at its first reader.
    Amount activationBytes; ///< Of the computed outputs.

    Cost& operator+=(const Cost& other);
};

/// Why a working node's outputs could not be inferred: the node is malformed, or does not fit its inputs.
struct NodeFault {
    NodeRef node; ///< In the working model.
    QString reason;
    Cause cause;
};

/// A verdict that is given for source nodes themselves, and not for their working nodes.
struct SettledNode {
    Origin origin;
    Verdict verdict;
};

/// A symbol in the shapes of a working model, and the axis at which it first appears.
struct OpenSymbol {
    std::string name;
    ValueRef value; ///< In the working model.
    int64_t axis = 0;
    /// Otherwise the size depends on the data, or inference cannot tell it.
    bool isOfInput = false;
};

/// Immutable once made, so threads share it freely.
struct Document {
    QString path; ///< Empty for a model that came from no file.
    ModelOptions options;
    std::shared_ptr<const Model> source;

    /// Each graph is sorted and holds only what the chosen outputs need; the main graph keeps all the inputs that
    /// no cut has made needless, in the source's order. Local functions, and each If with a constant condition, are
    /// inlined. Every value has its inferred type. A folded node stays, and its outputs have their `constant`.
    Model working;
    std::vector<NodeFault> faults;
    std::vector<OpenSymbol> symbols; ///< Those of the inputs come first.
    /// If the frontend lists them, every source node that the outputs need. One without a translation has its refusal,
    /// and its working node, if any, keeps the source's domain. The others count as folded unless they have working
    /// nodes.
    std::vector<SettledNode> settled;

    /// By source graph and value: the working value that stands for it (in a function, at the first call), if any.
    std::vector<std::vector<ValueRef>> workingValues;
    /// By source node. A call includes the cost of the function's body.
    NodeTable<Cost> costs;
    Cost totalCost;
    /// What each symbol is taken as where a cost has to be a number: in a share, a chart or a ranking.
    int64_t assumedSize = 0;
    /// For a document whose batch was left open for a target: the same with a batch of 1, whose costs this one has.
    std::shared_ptr<const Document> atBatchOne;

    /// The names of the inputs whose symbolic first dimension was taken as 1.
    std::vector<std::string> assumedBatch;
    /// What was assumed, for people: "The first dimension of `input` is symbolic and was taken as 1."
    QStringList notes;
    QStringList warnings;
    QStringList fileWarnings; ///< Those of `warnings` that the reader gave, which hold under any options.
    /// Translates the same source under other options, from what is in memory. Empty for a source of ONNX operators.
    std::function<Document(const ModelOptions&, const Progress&)> translateAgain;

    /// The document whose shapes the costs were counted from.
    const Document& costed() const { return atBatchOne ? *atBatchOne : *this; }
    /// The inferred type of a source value, or else the declared one.
    const ValueType& typeOf(ValueRef sourceValue) const;
    /// The data of a source value that is an initializer or was folded, or else null.
    const Tensor* constantOf(ValueRef sourceValue) const;
};

/// Makes the working graph in one forward pass. Never starts ONNX Runtime and never reads a large tensor.
/// Throws Error for a cycle, an undefined value, or options that do not fit the model.
Document analyze(std::shared_ptr<const Model> source, const ModelOptions& options = {}, const Progress& progress = {});

/// For a source that is not made of ONNX operators. `translated` computes the same with them; its nodes have their
/// `origin`, and its values their `source` where there is one. The options name values of `translated`.
Document analyze(std::shared_ptr<const Model> source, const Model& translated, const ModelOptions& options = {},
                 const Progress& progress = {});

} // namespace opscope
