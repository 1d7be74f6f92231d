// Comparing two models of any formats: what differs as written, how far each value lies off, and which node is at
// fault.
#pragma once

#include "edit/value_map.h"
#include "ops/document.h"
#include "run/compare/deviation.h"
#include "run/runnable.h"

#include <array>

namespace opscope {

/// One for each model: A, which is the reference, and then B.
template <typename Item>
using Both = std::array<Item, 2>;

/// A value that both models compute. All references are to the source models.
struct ComparedValue {
    Both<std::string> names;
    Both<ValueRef> values;
    /// The nodes of the main graph that compute it from the compared values before it. Empty for an input, and where
    /// only the other model does something here, such as rounding.
    Both<Origin> regions;
    /// Of those, the one to name; or else the one that gives the value. Invalid only where no node gives it.
    Both<NodeRef> nodes;
    int32_t depth = 0; ///< The most compared values on a path from an input to this one.

    Deviation total; ///< With each model running on its own values.
    Deviation own;   ///< With B's nodes given A's values to read.
    /// The `total` of the value that lies furthest off among those that B's nodes read.
    Deviation inherited;
    /// Its own error is more than float rounding explains, or its weights differ.
    bool isAtFault = false;
};

struct ComparedOutput {
    Both<std::string> names;
    Deviation total;
    /// For the scores of a classifier: the share of samples in which both choose the same class.
    std::optional<double> topOneAgreement;
};

/// One thing that differs as written.
struct ModelChange {
    enum class Kind { Port, Opset, Node, Operands, Attribute, Shape, Weight };

    Kind kind = Kind::Node;
    Both<NodeRef> nodes; ///< Invalid on a side that lacks the node, and for a port or an opset.
    QString subject;     ///< The name of the port, domain, attribute or weight; empty for a node.
    Both<QString> texts; ///< What each model has; empty where it has nothing.
};

/// The nodes at fault as a model of their own, with what they read in the sample that showed it.
struct FaultyPart {
    Model model;
    Tensors inputs;
};

struct ModelComparison {
    enum class Outcome {
        Same,
        Different,
        Undecided, ///< A model could not be run, and what is written does not settle it.
    };

    Outcome outcome = Outcome::Undecided;
    QString message; ///< The answer as sentences, with `backticks` around names.
    QStringList notes;
    /// One model rounds more coarsely than the other, to quantization steps or 16-bit floats. Then `first` is the node
    /// that loses most.
    bool isLossy = false;
    /// Where the difference arises. One of the two is invalid if that model has no node there.
    std::optional<Both<NodeRef>> first;
    std::optional<size_t> firstValue;     ///< In `values`, if `first` was found by running.
    std::optional<Both<FaultyPart>> part; ///< Likewise.

    std::vector<ComparedOutput> outputs; ///< In A's order.
    std::vector<ComparedValue> values;   ///< Producers first. Empty if nothing was run.
    std::vector<ModelChange> changes;
    /// The nodes that stand for each other, also where nothing was run. A node may be in several pairs.
    std::vector<Both<NodeRef>> pairedNodes;
    int64_t sampleCount = 0; ///< That the figures are of.
};

struct CompareOptions {
    /// How many samples `sample` gives. With none, inputs are generated.
    size_t sampleCount = 0;
    /// In the order and the layout of A's inputs, as DataSet::sample gives them.
    std::function<Tensors(size_t)> sample;
    std::optional<rewrite::ValueMap> map; ///< From A's source to B's.
    /// Only `outputs` is filled in, and no node is named: two plain runs for each sample.
    bool isOutputsOnly = false;
    /// By value of each working main graph: whether it is an NCHW image. It decides where the shapes of two ports do
    /// not. Empty for a format whose images are all NHWC.
    Both<std::vector<bool>> isChannelsFirst;
    /// Another check has found a mismatch. Every kind of input is tried, and if no node passes its tolerance, the one
    /// that is furthest off is named.
    bool isKnownToDiffer = false;
    /// How a document is run. If null, in ONNX Runtime.
    std::unique_ptr<Runnable> (*runnableOf)(const Document&) = nullptr;
    WorkerLimits limits;
};

/// "Conv `stem`", for a node of the document's source.
QString nodeText(const Document& document, NodeRef ref);
/// The same for two nodes that stand for each other; the second is told only if it reads differently.
QString placeText(const Document& a, const Document& b, Both<NodeRef> nodes);

/// Throws Cancelled, or Error for weights or samples that cannot be read.
ModelComparison compareModels(const Document& a, const Document& b, const CompareOptions& options = {},
                              const Progress& progress = {});

} // namespace opscope
