// One node being lowered, as an operator's code sees it. Whatever it cannot provide, it refuses with a reason.
#pragma once

#include "formats/daq/lowering/view.h"
#include "ops/node_view.h"

namespace opscope::convert {

/// By value of a graph: what has been lowered so far.
using Views = std::vector<std::optional<View>>;

/// Whether the value is known to have no elements.
bool isEmpty(const Value& value);
Refusal unknownShapeRefusal();
/// The sizes of a value that daq can hold as far as its shape goes.
Dims requireDims(const Value& value);
/// A value of any element type, as the real numbers that it holds. What a refused node would have given becomes a
/// fresh input.
View viewOf(DaqProgramBuilder& builder, const Graph& graph, ValueId id, Views& views);

/// Refuses a setting: "`mode` is `cubic`; " and then `limit`.
[[noreturn]] void refuseSetting(const char* name, const QString& value, const QString& limit,
                                const Remedy& remedy = {});
/// Likewise, for one that does not fit the shape of `input`.
[[noreturn]] void refuseForInput(const char* name, const QString& value, const View& input);
[[noreturn]] void refuseType(ElementType type, const Remedy& remedy = Text::tr("Export the model in float32."));

class LoweringContext : public NodeView {
public:
    /// `views` receives the node's results.
    LoweringContext(DaqProgramBuilder& builder, const Graph& graph, const Node& node, Views& views)
        : NodeView{graph, node}, builder(builder), m_views(views) {}

    DaqProgramBuilder& builder;

    /// A float32 input, constant or computed.
    View input(size_t index) const;
    View inputOfAnyType(size_t index) const;
    /// The `p` of the Lp operators, which was a float in opset 1.
    float normOrder() const;

    const Value& outputValue(size_t index = 0) const;
    Dims outputDims(size_t index = 0) const { return requireDims(outputValue(index)); }
    /// Does nothing for an output that the node omits.
    void set(View result, size_t index = 0);
    /// For a result that is only another view of the input: this node answers for materialising it.
    void setView(View result);

private:
    Views& m_views;
};

/// The lowering of an operator that is a function of its first input alone.
template <View (*function)(const View&)>
void lowerUnary(LoweringContext& call) {
    call.set(function(call.input(0)));
}

/// The grid of a QuantizeLinear or DequantizeLinear node as daq's uint8, if it has one 8-bit scale and zero point.
std::optional<QuantParams> quantParamsOf(const Graph& graph, const Node& node);

} // namespace opscope::convert
