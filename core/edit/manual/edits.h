// The edits that a person makes one at a time. Ids are those of the document's source model.
#pragma once

#include "ir/model.h"

#include <variant>

namespace opscope::rewrite {

/// All at once, so that two may swap their names.
struct Rename {
    struct Item {
        std::variant<ValueRef, NodeRef> subject;
        std::string name;
    };

    std::vector<Item> items;
};

struct SetAttribute {
    NodeRef node;
    std::string name;
    AttributeValue value; ///< std::monostate removes it.
};

struct SetMetadata {
    std::string graphName;
    std::string producer;
    std::string producerVersion;
    std::string doc;
    Metadata entries;
};

/// The readers of its first result read its first computed input instead.
struct BypassNode {
    NodeRef node;
};

/// With all that is computed from them. What only they read becomes an output.
struct DeleteNodes {
    std::vector<NodeRef> nodes;
};

/// For each new place, the present one among the working graph's inputs or outputs.
struct ReorderPorts {
    std::vector<size_t> inputs;
    std::vector<size_t> outputs;
};

/// Sets or opens sizes of the input at this place in the working graph. No node is changed to suit them.
struct DeclareShape {
    size_t input = 0;
    std::vector<Dim> shape;
};

/// Another batch, with the nodes that hold the old one rewritten, so that each sample gives what it gave.
struct SetBatch {
    /// A number or a symbol. With neither, the batch is opened under the symbol that it has, or as `batch`.
    Dim size;
    /// The inputs that have the batch, by name, each with its axis. If there are none, they are found.
    std::map<std::string, int64_t> axes;
};

/// What a SetBatch did, as far as checking it needs to know.
struct BatchChange {
    int64_t oldSize = 1;
    Dim newSize;
    /// By place among the working graph's ports: the axis along which samples follow each other, or -1.
    Dims inputAxes;
    Dims outputAxes;
    bool rewritesNodes = false;
};

} // namespace opscope::rewrite
