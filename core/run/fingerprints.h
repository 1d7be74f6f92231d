// A number for each value that tells how it is computed, whatever the names and the order of the nodes. Values of two
// models with the same fingerprint are equal, and nothing needs to be run to know it.
#pragma once

#include "ir/model.h"

#include <unordered_map>

namespace opscope {

using Fingerprint = uint64_t;

Fingerprint mixed(Fingerprint first, Fingerprint second);
Fingerprint fingerprintOf(std::string_view bytes);
/// Of its type, its shape and every bit.
Fingerprint fingerprintOf(const Tensor& tensor);

/// The node's attributes, without those that say what their absence would.
std::vector<const Attribute*> tellingAttributes(const Node& node);

/// For a source or a working model whose main graph is sorted. The caller sets the inputs of the main graph and
/// computes its nodes in order, and may set a value that it takes to equal one of another model. Reads each weight
/// once, and throws Error if it cannot.
class Fingerprints {
public:
    explicit Fingerprints(const Model& model);

    Fingerprint of(ValueRef value);
    Fingerprint of(ValueId id) { return of({mainGraph, id}); }
    void set(ValueId id, Fingerprint print) { m_values[mainGraph][id] = print; }
    void compute(const Node& node) { compute(mainGraph, node, 0); }

    /// Of its operator, version and attributes.
    Fingerprint ofOperation(const Node& node) { return ofOperation(node, 0); }
    /// Of those and its constant inputs: all but what it is given to compute on.
    Fingerprint ofSettings(const Node& node);
    Fingerprint ofAttribute(const AttributeValue& value) { return ofAttribute(value, 0); }

private:
    void compute(GraphId graph, const Node& node, int depth);
    Fingerprint ofOperation(const Node& node, int depth);
    Fingerprint ofAttribute(const AttributeValue& value, int depth);
    Fingerprint ofGraph(GraphId id, int depth);
    Fingerprint ofFunction(GraphId body, int depth);

    const Model& m_model;
    std::vector<std::vector<Fingerprint>> m_values; ///< By graph and value; 0 until it is known.
    std::unordered_map<GraphId, Fingerprint> m_functions;
};

} // namespace opscope
