// Telling the constants that steer an operator from a model's weights, by the nodes that read them.
#pragma once

#include "ir/model.h"

#include <map>
#include <set>

namespace opscope::report {

/// As many numbers as the pads of a tensor of rank 8.
constexpr int64_t maxSettingItems = 16;

class ConstantRoles {
public:
    explicit ConstantRoles(const Model& model);

    /// True unless there is a reason to think otherwise: exporters pack weights into every type.
    bool isWeight(ValueRef ref, const Tensor& tensor) const;
    /// For a value that is read as indices: a number that they must stay below.
    std::optional<int64_t> indexBound(ValueRef ref) const;

private:
    void note(const Model& model, GraphId graph, const Node& node, size_t index);

    std::set<ValueRef> m_settings;     ///< Shapes, axes and the like, without which the node would not run.
    std::set<ValueRef> m_quantization; ///< Scales and zero points.
    std::set<ValueRef> m_steering;     ///< Indices, and what goes into the computing of a setting.
    std::set<ValueRef> m_learned;      ///< Weights however small they are.
    std::map<ValueRef, int64_t> m_indexBounds;
};

} // namespace opscope::report
