// One node of a profile's group, such as `y = Mul(x, 0.5)`.
#pragma once

#include "ir/model.h"
#include "targets/rules/constraint.h"

namespace opscope {

struct NodePattern {
    struct Operator {
        std::string domain;
        std::string name;
    };

    /// With neither a name nor a number, it stands for any value.
    struct Port {
        int32_t name = noId; ///< A place among the group's value names.
        std::optional<double> number;
    };

    std::vector<Operator> ops;
    std::vector<Port> inputs;
    bool takesMore = false; ///< The node may have further inputs.
    std::vector<Port> outputs;
    std::vector<rules::Constraint> conditions;

    bool hasOperatorOf(const Node& node) const;
};

/// Adds the names that are new to `valueNames`. Throws Error.
NodePattern parseNodePattern(const QString& text, std::vector<std::string>& valueNames);

} // namespace opscope
