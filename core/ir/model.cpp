#include "ir/model.h"

#include "ir/refusal.h"

#include <algorithm>

namespace opscope {
namespace {

template <typename Kind>
Kind valueOr(const Node& node, std::string_view name, Kind otherwise) {
    const Attribute* found = node.attribute(name);
    if (!found)
        return otherwise;
    if (const auto* value = std::get_if<Kind>(&found->value))
        return *value;
    throw Refusal({"attribute-kind-differs", name},
                  fill(Text::tr("The attribute `%1` is `%2`, which is not the kind of value that %3 takes."), name,
                       attributeText(found->value), node.op));
}

} // namespace

const Attribute* Node::attribute(std::string_view attributeName) const {
    const auto found = std::ranges::find(attributes, attributeName, &Attribute::name);
    return found == attributes.end() ? nullptr : &*found;
}

void Node::setAttribute(std::string attributeName, AttributeValue value) {
    const auto found = std::ranges::find(attributes, attributeName, &Attribute::name);
    if (found == attributes.end())
        attributes.push_back({std::move(attributeName), std::move(value)});
    else
        found->value = std::move(value);
}

int64_t Node::intOr(std::string_view attributeName, int64_t otherwise) const {
    return valueOr(*this, attributeName, otherwise);
}

float Node::floatOr(std::string_view attributeName, float otherwise) const {
    return valueOr(*this, attributeName, otherwise);
}

std::string Node::stringOr(std::string_view attributeName, std::string otherwise) const {
    return valueOr(*this, attributeName, std::move(otherwise));
}

std::vector<int64_t> Node::intsOr(std::string_view attributeName, std::vector<int64_t> otherwise) const {
    return valueOr(*this, attributeName, std::move(otherwise));
}

std::vector<float> Node::floatsOr(std::string_view attributeName, std::vector<float> otherwise) const {
    return valueOr(*this, attributeName, std::move(otherwise));
}

std::vector<GraphId> Node::subgraphs() const {
    std::vector<GraphId> graphs;
    for (const Attribute& held : attributes) {
        if (const auto* one = std::get_if<Subgraph>(&held.value)) {
            graphs.push_back(one->graph);
        } else if (const auto* many = std::get_if<std::vector<Subgraph>>(&held.value)) {
            for (const Subgraph& each : *many)
                graphs.push_back(each.graph);
        }
    }
    return graphs;
}

ValueId Graph::addValue(Value value) {
    values.push_back(std::move(value));
    return static_cast<ValueId>(values.size() - 1);
}

NodeId Graph::addNode(Node node) {
    const auto id = static_cast<NodeId>(nodes.size());
    for (const ValueId output : node.outputs) {
        if (output != noId)
            values[output].producer = id;
    }
    nodes.push_back(std::move(node));
    return id;
}

ValueId Graph::findValue(std::string_view valueName) const {
    const auto found = std::ranges::find(values, valueName, &Value::name);
    return found == values.end() ? noId : static_cast<ValueId>(found - values.begin());
}

NodeRole onnxRoleOf(const Node& node) {
    return node.is("Identity") ? NodeRole::Alias : node.is("Constant") ? NodeRole::Literal : NodeRole::Computes;
}

} // namespace opscope
