// Why a shape is not static: whether giving the inputs their sizes would settle it, and if not, which node is to blame.
#pragma once

#include "ops/document.h"
#include "ops/node_view.h"

#include <unordered_map>

namespace opscope {

struct SizeOrigin {
    /// From easiest to hardest to settle.
    enum class Kind : uint8_t {
        None,
        Inputs,    ///< It follows from sizes that the inputs leave open.
        Data,      ///< It is decided while the model runs.
        Fault,     ///< A malformed node has no results to infer.
        Undefined, ///< Nor has an operator without a schema.
    };

    Kind kind = Kind::None;
    NodeRef node; ///< In the working model; valid from Data on.

    /// Keeps the harder of the two, and of equals the earlier.
    void add(const SizeOrigin& other);
};

/// For the values and nodes of a working model, which must outlive it.
class SizeOrigins {
public:
    explicit SizeOrigins(const Document& document);

    SizeOrigin ofShape(ValueRef value) const { return m_values[value.graph][value.value].shape; }
    /// Of the sizes that the node reads as numbers, which were taken from an open shape and so cannot be folded.
    SizeOrigin ofNumbersRead(NodeRef node) const;
    /// Of those, and of the shapes of what it reads.
    SizeOrigin ofAllRead(NodeRef node) const;
    /// The same, but of a shape only the sizes that are picked from it.
    SizeOrigin ofAllUsed(NodeRef node) const;

private:
    struct Traits {
        SizeOrigin shape;
        SizeOrigin numbers;
        SizeOrigin used;     ///< Of those of its numbers that its readers take.
        bool isData = false; ///< Its elements follow from more than constants and shapes.
    };

    void traceGivenValues(GraphId graph);
    void traceNode(NodeRef ref, bool hasFault);
    /// Of a size that first appears in the node's results.
    SizeOrigin ofNewSizes(NodeRef ref, bool hasFault) const;
    /// `ifNew` gives the origin of a size that was not met before.
    template <class IfNew>
    SizeOrigin ofShapeOf(const std::optional<Shape>& shape, const IfNew& ifNew);

    const Model& m_working;
    std::vector<std::vector<Traits>> m_values;
    std::unordered_map<std::string, SizeOrigin> m_symbols;
};

} // namespace opscope
