// The ONNX graph that a TensorFlow graph is being translated into, and what is remembered about its values.
#pragma once

#include "ir/model.h"
#include "ops/inferrer.h"

#include <unordered_map>
#include <unordered_set>

namespace opscope::tf {

/// Every translation is written in this opset, which runtimes have long known.
constexpr int32_t translationOpset = 17;

using Values = std::vector<ValueId>;

struct TranslatedGraph {
    Graph graph;
    Inferrer inferrer;
    /// The values that come from a stand-in or from a shape that is not known, so might be known if they were.
    std::unordered_set<ValueId> fromUnknown;

    /// Adds a node that stands in for one without a translation.
    Values addStandIn(Node node, const std::vector<ValueType>& outputTypes);

    /// Null unless an ONNX operator of that name makes the value.
    const Node* producer(ValueId value, std::string_view op) const;

    /// What a SpaceToBatchND made a value from.
    struct Blocking {
        ValueId image = noId;
        Dims block;
        Dims paddings; ///< Before and after, axis by axis.
    };
    std::unordered_map<ValueId, Blocking> blockings;
    /// For an NHWC value, the same as NCHW.
    std::unordered_map<ValueId, ValueId> nchwForms;

    /// The plain formula for the result of an Erfc.
    struct PlainErfc {
        ValueId argument = noId; ///< Before any constant factors.
        ValueId value = noId;
    };
    std::unordered_map<ValueId, PlainErfc> plainErfcs;

    /// A value that is computed from random numbers and constants alone.
    struct Noise {
        ValueId drawn = noId; ///< The random numbers.
        ValueId shape = noId;
        ValueId bounds = noId; ///< Two numbers, between which each element lies.
    };
    std::unordered_map<ValueId, Noise> noises;
    /// For the random numbers of a dropout, how to turn it off.
    std::unordered_map<ValueId, Remedy> noiseRemedies;
};

} // namespace opscope::tf
