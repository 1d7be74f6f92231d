// What a profile says of all that a runtime does besides looking up kernels: its passes before, the nodes that it
// takes together, and those that it leaves to the host although it has kernels for them.
#pragma once

#include "targets/profile/node_pattern.h"

#include <QStringList>

#include <functional>
#include <set>

namespace opscope {

class JsonField;

using OperatorNames = std::set<std::string, std::less<>>;

/// When an operator forms a unit with the DequantizeLinear nodes before it and the QuantizeLinear nodes after it.
struct UnitRow {
    /// Which Relu or Clip between the operator and its QuantizeLinear joins the unit.
    enum class Absorbs : uint8_t { None, Redundant, Any };

    OperatorNames ops;
    rules::Operand dequantized;
    bool needsQuantize = true;
    Absorbs absorbs = Absorbs::Redundant;
    std::vector<rules::Constraint> conditions;
};

/// Nodes that a runtime takes together, whatever it makes of each alone.
struct NodeGroup {
    /// Whether the members are quantized units.
    enum class Quantized : uint8_t { No, Yes, Either };

    QString name;
    std::vector<std::string> valueNames;
    std::vector<NodePattern> nodes; ///< Producers first. The last gives the group's results.
    std::optional<NodePattern> judgedAs;
    std::vector<rules::Constraint> conditions; ///< Their operands are `valueNames`, as are those of `limits`.
    std::vector<rules::Constraint> limits;
    Quantized quantized = Quantized::No;
    bool sharesValues = false; ///< Other nodes may read what its inner nodes give.
};

/// Nodes that a runtime takes only behind another that it takes.
struct FollowRow {
    OperatorNames ops;
    rules::Operand operand;
    std::vector<rules::Constraint> conditions;
};

/// A kind of partition that a runtime gives back to the host.
struct DropRow {
    OperatorNames ops; ///< It has no others. Empty for any.
    int64_t maxNodes = INT64_MAX;
    bool readsOnlyConstants = false;
};

struct Optimizations {
    bool foldsConstants = false;
    bool dropsNoOps = false;
    bool fuses = false; ///< A BatchNormalization after a Conv, and a Pad before one.
    bool groupsQuantized = false;
    bool keepsDequantize = false;  ///< That of a weight, even though it forms no units.
    bool judgesQuantizers = false; ///< Those of a unit must pass their own rows, even though there are `units`.
    bool runsBasicPasses = false;  ///< All those of ONNX Runtime, in place of the first three above.
    bool putsChannelsLast = false; ///< It has Transposes put around its convolutions, pools and the like.
    bool leavesShapesToHost = false;
    bool leavesEdgesToHost = false; ///< The QuantizeLinear of a model's input, and the DequantizeLinear of an output.

    int release = 32; ///< The N of ONNX Runtime 1.N, whose passes it has.

    bool refusesFunctions = false;
    bool refusesSubgraphs = false;
    bool refusesWrongDeclarations = false;
    bool refusesStaleBodies = false;

    std::vector<UnitRow> units; ///< Without any, every operator forms one.
    std::vector<NodeGroup> groups;
    std::vector<FollowRow> follows;
    std::vector<DropRow> drops;
    OperatorNames stops; ///< It takes nothing that is computed from these.
};

/// Reads one rule about the given operators of ONNX's own domain, or about any node if there are none.
using RuleReader = std::function<rules::Constraint(const JsonField& rule, const QStringList& ops)>;

/// The keys of a profile that readOptimizations() reads.
QStringList optimizationKeys();
/// Replaces what `root` has keys for. Throws Error with the place of a mistake.
void readOptimizations(const JsonField& root, const RuleReader& readRule, Optimizations& into);

} // namespace opscope
