#include "quantize/qdq_builder.h"

#include "edit/editing.h"

namespace opscope::quantize {

QdqBuilder::QdqBuilder(Model& model)
    : m_graph(model.main()), m_builder(m_graph, {.opset = rewrite::opsetOf(model), .names = &m_names}) {
    m_names.takeValueNames(model);
}

void QdqBuilder::roundResult(ValueId result, ElementType type, QuantParams grid) {
    workFor(result);
    const std::vector<ValueId> stored = storeGrids(type, {grid});
    const ValueId exact = m_builder.newValue("exact");
    const NodeId producer = m_graph.values[exact].producer = m_graph.values[result].producer;
    std::ranges::replace(m_graph.nodes[producer].outputs, result, exact);
    add("DequantizeLinear", add("QuantizeLinear", exact, stored, m_builder.newValue("quantized")), stored, result);
}

ValueId QdqBuilder::rounded(ValueId value, ElementType type, QuantParams grid) {
    workFor(value);
    const std::vector<ValueId> stored = storeGrids(type, {grid});
    const ValueId steps = add("QuantizeLinear", value, stored, m_builder.newValue("quantized"));
    return add("DequantizeLinear", steps, stored, m_builder.newValue("dequantized"));
}

ValueId QdqBuilder::dequantized(ValueId steps, const std::vector<QuantParams>& grids, int64_t axis) {
    workFor(steps);
    return addDequantize(steps, grids, axis);
}

ValueId QdqBuilder::dequantized(ValueId original, const Steps& steps) {
    return addDequantize(store(original, steps.steps, "quantized"), steps.grids, steps.axis);
}

ValueId QdqBuilder::store(ValueId namesake, Tensor tensor, const std::string& role) {
    workFor(namesake);
    return m_builder.store(std::move(tensor), role);
}

std::vector<ValueId> QdqBuilder::storeGrids(ElementType type, const std::vector<QuantParams>& grids) {
    const Dims dims = grids.size() == 1 ? Dims() : Dims{std::ssize(grids)};
    std::vector<float> scales;
    Bytes zeroPoints;
    for (const QuantParams& grid : grids) {
        scales.push_back(grid.scale);
        zeroPoints.append(reinterpret_cast<const char*>(&grid.zeroPoint), elementBits(type) / 8);
    }
    return {m_builder.store(Tensor::fromFloats(dims, scales), "scale"),
            m_builder.store(Tensor::fromBytes(type, dims, std::move(zeroPoints)), "zero_point")};
}

ValueId QdqBuilder::add(const char* op, ValueId input, std::vector<ValueId> grids, ValueId output,
                        std::vector<Attribute> attributes) {
    grids.insert(grids.begin(), input);
    m_builder.put({.op = op,
                   .opset = m_builder.opset(),
                   .inputs = std::move(grids),
                   .outputs = {output},
                   .attributes = std::move(attributes)});
    return output;
}

ValueId QdqBuilder::addDequantize(ValueId steps, const std::vector<QuantParams>& grids, int64_t axis) {
    std::vector<Attribute> attributes;
    if (grids.size() > 1)
        attributes.push_back({"axis", axis});
    const std::vector<ValueId> stored = storeGrids(m_graph.values[steps].constant->type(), grids);
    return add("DequantizeLinear", steps, stored, m_builder.newValue("dequantized"), std::move(attributes));
}

} // namespace opscope::quantize
