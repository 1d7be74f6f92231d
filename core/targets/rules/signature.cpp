#include "targets/rules/signature.h"

#include <array>
#include <cstring>

namespace opscope::rules {
namespace {

/// Appends values, each so that its end can be told. This runs for every node and target, hence the fixed buffer.
class Signer {
public:
    std::string result() const { return m_isWhole ? std::string(m_bytes.data(), m_size) : std::string(); }

    template <typename Number>
        requires std::is_scalar_v<Number>
    void operator()(Number number) {
        append(&number, sizeof(Number));
    }

    void operator()(const std::string& text) {
        count(text.size());
        append(text.data(), text.size());
    }

    template <typename Item>
    void operator()(const std::vector<Item>& items) {
        count(items.size());
        for (const Item& item : items)
            (*this)(item);
    }

    void operator()(const Dim& dim) { (*this)(dim.size); }

    /// No rule reads the elements of a large tensor.
    void operator()(const Tensor& tensor) {
        constexpr int64_t maxByContent = 16;
        (*this)(tensor.type());
        (*this)(tensor.dims());
        if (tensor.count() <= maxByContent && tensor.isInMemory() && tensor.type() != ElementType::String)
            (*this)(tensor.bytes());
        else if (tensor.isSmall())
            m_isWhole = false;
    }

    void operator()(const ValueType& type) {
        (*this)(type.element);
        optional(type.other ? &type.other->text : nullptr);
        optional(type.shape);
    }

    /// Reading its numbers counts as looking around.
    void operator()(const Quantization& grid) {
        (*this)(grid.scales.size() > 1 ? grid.axis : -1);
        (*this)(grid.blockSize);
    }

    void operator()(const Attribute& attribute) {
        (*this)(attribute.name);
        count(attribute.value.index());
        std::visit(*this, attribute.value);
    }

    void operator()(std::monostate) {}
    void operator()(const Subgraph&) { m_isWhole = false; }
    void operator()(const AttributeReference&) { m_isWhole = false; }

    template <typename Optional>
    void optional(const Optional& item) {
        (*this)(static_cast<bool>(item));
        if (item)
            (*this)(*item);
    }

    /// A count that does not fit comes with more bytes than the buffer holds.
    void count(size_t number) { (*this)(static_cast<uint16_t>(number)); }

private:
    void append(const void* data, size_t size) {
        if (size > m_bytes.size() - m_size) {
            m_isWhole = false;
            return;
        }
        std::memcpy(m_bytes.data() + m_size, data, size);
        m_size += size;
    }

    std::array<char, 1024> m_bytes;
    size_t m_size = 0;
    bool m_isWhole = true;
};

void signPorts(Signer& sign, const NodeFacts& facts, Part::Kind kind, const std::vector<ValueId>& ports) {
    const std::vector<Value>& values = facts.graph.values;
    sign.count(ports.size());
    for (const ValueId id : ports) {
        sign(id == noId);
        if (id == noId)
            continue;
        const Part part{.kind = kind, .value = id};
        const ValueId quantized = facts.quantizedValue(part);
        sign(values[id].type);
        sign.optional(quantized == noId ? nullptr : &values[quantized].type.element);
        sign(facts.isConstant(part));
        sign(facts.isStored(part));
        sign(facts.isModelInput(part));
        sign(facts.isModelOutput(part));
        sign.optional(values[id].constant);
        sign.optional(values[id].quantization);
        sign(values[id].isVariable);
        sign(values[id].isSparse);
    }
}

} // namespace

std::string signatureOf(const NodeFacts& facts) {
    const Node& node = facts.node;
    Signer sign;
    sign(node.op);
    sign(node.domain);
    sign(node.opset);
    sign(node.attributes);
    sign(facts.awaitsShapes());
    signPorts(sign, facts, Part::Kind::Input, node.inputs);
    signPorts(sign, facts, Part::Kind::Output, node.outputs);
    return sign.result();
}

} // namespace opscope::rules
