#include "targets/rules/node_facts.h"

#include "base/error.h"

#include <algorithm>
#include <limits>

namespace opscope::rules {
namespace {

using State = Reading::State;

Scalar scalarOf(int64_t number) {
    return static_cast<double>(number);
}

/// Through its decimal digits, so that 0.2f equals the 0.2 of a rule.
Scalar scalarOf(float number) {
    return QString::number(number, 'g', 7).toDouble();
}

Scalar scalarOf(const std::string& text) {
    return text;
}

template <typename Item>
concept IsScalar = std::same_as<Item, int64_t> || std::same_as<Item, float> || std::same_as<Item, std::string>;

/// The elements of each kind of attribute value.
struct ElementReader {
    template <IsScalar Item>
    Reading operator()(const Item& item) const {
        return {.values = {scalarOf(item)}};
    }

    template <IsScalar Item>
    Reading operator()(const std::vector<Item>& items) const {
        Reading reading;
        for (const Item& item : items)
            reading.values.push_back(scalarOf(item));
        return reading;
    }

    Reading operator()(const Tensor& tensor) const {
        const std::optional<Tensor> held = readIfSmall(tensor);
        if (!held)
            return {tensor.isSmall() ? State::Unreadable : State::TooLarge};
        if (held->type() == ElementType::String)
            return (*this)(held->strings());
        return isFloating(held->type()) ? (*this)(held->floats()) : (*this)(held->ints());
    }

    template <typename Other>
    Reading operator()(const Other&) const {
        return {State::TooLarge};
    }
};

Reading typeReading(const ValueType& type) {
    if (type.other)
        return {.values = {type.other->text}};
    if (type.element == ElementType::Undefined)
        return {State::NoType};
    return {.values = {std::string(elementName(type.element))}};
}

Reading shapeReading(Measure measure, const ValueType& type) {
    if (type.other)
        return {State::Absent};
    if (!type.shape)
        return {State::NoShape};
    if (measure == Measure::Rank)
        return {.values = {static_cast<double>(type.shape->size())}};
    Reading shape;
    double size = 1;
    for (const Dim& dim : *type.shape) {
        const double length = dim.isKnown() ? static_cast<double>(dim.size) : std::numeric_limits<double>::quiet_NaN();
        shape.values.emplace_back(length);
        size *= length;
    }
    return measure == Measure::Size ? Reading{.values = {size}} : shape;
}

} // namespace

std::optional<Tensor> readIfSmall(const Tensor& tensor) {
    if (!tensor.isSmall() || tensor.type() == ElementType::Undefined)
        return std::nullopt;
    try {
        return tensor.loaded();
    } catch (const Error&) {
        return std::nullopt; // Opening the model has warned of it.
    }
}

const SchemaParameter* NodeFacts::formal(Part::Kind kind, size_t place) const {
    if (!m_schema)
        return nullptr;
    const std::vector<SchemaParameter>& formals = kind == Part::Kind::Input ? m_schema->inputs : m_schema->outputs;
    if (place < formals.size())
        return &formals[place];
    return !formals.empty() && formals.back().option == SchemaParameter::Option::Variadic ? &formals.back() : nullptr;
}

std::vector<Part> NodeFacts::ports(Part::Kind kind, const Selection& places, std::string_view name) const {
    const std::vector<ValueId>& values = kind == Part::Kind::Input ? node.inputs : node.outputs;
    std::vector<Part> found;
    for (auto [place, end] = span(places, values.size()); place < end; ++place) {
        const SchemaParameter* parameter = formal(kind, place);
        const bool isMeant = name.empty() || (parameter && (parameter->name == name || parameter->typeName == name));
        const bool isNamed = parameter && parameter->option != SchemaParameter::Option::Variadic;
        if (values[place] != noId && isMeant)
            found.push_back({.kind = kind,
                             .place = place,
                             .value = values[place],
                             .name = isNamed ? std::string_view(parameter->name) : std::string_view()});
    }
    return found;
}

std::vector<Part> NodeFacts::namedParts(const std::string& name) const {
    if (const Attribute* own = node.attribute(name))
        return {{.kind = Part::Kind::Attribute, .attribute = &own->value, .name = own->name}};
    if (const SchemaAttribute* known = m_schema ? m_schema->attribute(name) : nullptr) {
        if (std::holds_alternative<std::monostate>(known->defaultValue))
            return {};
        return {
            {.kind = Part::Kind::Attribute, .attribute = &known->defaultValue, .isDefault = true, .name = known->name}};
    }
    std::vector<Part> found = ports(Part::Kind::Input, {}, name);
    std::ranges::move(ports(Part::Kind::Output, {}, name), std::back_inserter(found));
    return found;
}

std::vector<Part> NodeFacts::parts(const Operand& operand) const {
    if (operand.kind == Operand::Kind::Named)
        return namedParts(operand.name);
    return ports(operand.kind == Operand::Kind::Inputs ? Part::Kind::Input : Part::Kind::Output, operand.places);
}

std::optional<int64_t> NodeFacts::integerNamed(const std::string& name) const {
    for (const Part& part : namedParts(name)) {
        if (const int64_t* held = std::get_if<int64_t>(part.attribute))
            return *held;
        const Tensor* given = part.kind == Part::Kind::Input ? known(part.place) : nullptr;
        if (given && given->count() == 1 && isInteger(given->type()))
            return given->ints().front();
    }
    return std::nullopt;
}

std::pair<size_t, size_t> NodeFacts::span(const Selection& selection, size_t count) const {
    const auto size = static_cast<int64_t>(count);
    const auto fromStart = [size](int64_t place) { return place < 0 ? place + size : place; };
    if (selection.isRange) {
        const int64_t first = std::clamp<int64_t>(fromStart(selection.first.value_or(0)), 0, size);
        return {first, std::clamp(fromStart(selection.end.value_or(size)), first, size)};
    }
    const std::optional<int64_t> place = selection.first ? selection.first : integerNamed(selection.attribute);
    if (!place || *place < -size || *place >= size)
        return {0, 0};
    return {fromStart(*place), fromStart(*place) + 1};
}

ValueId NodeFacts::quantizedValue(const Part& part) const {
    if (part.value == noId || !m_facts.isQuantized[m_id])
        return noId;
    if (part.kind == Part::Kind::Output) {
        const std::span<const NodeId> readers = m_facts.readers[part.value];
        const bool isQuantized = !readers.empty() && graph.nodes[readers.front()].op == "QuantizeLinear";
        return isQuantized ? graph.nodes[readers.front()].output(0) : noId;
    }
    const NodeId producer = graph.values[part.value].producer;
    return producer != noId && graph.nodes[producer].op == "DequantizeLinear" ? graph.nodes[producer].input(0) : noId;
}

bool NodeFacts::isConstant(const Part& part) const {
    const ValueId quantized = quantizedValue(part);
    return part.attribute || m_facts.isConstant[quantized == noId ? part.value : quantized];
}

Reading NodeFacts::neighbours(Measure measure, ValueId value) const {
    const std::span producer(&graph.values[value].producer, 1);
    Reading reading;
    for (const NodeId id : measure == Measure::Producer ? producer : m_facts.readers[value])
        reading.values.emplace_back(id == noId ? "none" : graph.nodes[id].op);
    if (reading.values.empty())
        reading.values.emplace_back("none");
    return reading;
}

Reading NodeFacts::measure(Measure measure, const Part& part) const {
    if (part.attribute) {
        Reading elements = std::visit(ElementReader(), *part.attribute);
        if (measure == Measure::Count && elements.state == State::Known)
            return {.values = {static_cast<double>(elements.values.size())}};
        return measure == Measure::Value ? elements : Reading{State::Absent};
    }
    const Value& value = graph.values[part.value];
    switch (measure) {
    case Measure::Value:
        return value.constant ? ElementReader()(*value.constant) : Reading{State::NotConstant};
    case Measure::Type:
        return typeReading(value.type);
    case Measure::Quantized: {
        const ValueId quantized = quantizedValue(part);
        return quantized == noId ? Reading{State::Absent} : typeReading(graph.values[quantized].type);
    }
    case Measure::Producer:
    case Measure::Reader:
        return neighbours(measure, part.value);
    default:
        return shapeReading(measure == Measure::Count ? Measure::Size : measure, value.type);
    }
}

Reading NodeFacts::read(const Term& term, const Part& part) const {
    Reading reading = measure(term.measure, part);
    if (reading.state != State::Known || term.elements.isAll())
        return reading;
    const auto [first, end] = span(term.elements, reading.values.size());
    if (first == end && !term.elements.isRange)
        return {State::Absent};
    return {.values = Scalars(reading.values.begin() + first, reading.values.begin() + end)};
}

} // namespace opscope::rules
