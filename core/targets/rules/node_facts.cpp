#include "targets/rules/node_facts.h"

#include "base/error.h"
#include "ops/readers/einsum.h"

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
        if (dim.isKnown() || measure != Measure::Fixed)
            shape.values.push_back(dim.isKnown() ? Scalar(length) : Scalar(&dim));
        size *= length;
    }
    return measure == Measure::Size ? Reading{.values = {size}} : shape;
}

/// A wide layer has more scales than a small tensor holds.
Reading parameterReading(const Tensor& tensor) {
    constexpr int64_t maxChannels = 1 << 18;
    if (tensor.isSmall() || tensor.count() > maxChannels)
        return ElementReader()(tensor);
    try {
        return isFloating(tensor.type()) ? ElementReader()(tensor.floats()) : ElementReader()(tensor.ints());
    } catch (const Error&) {
        return {State::Unreadable};
    }
}

Reading gridReading(Measure measure, Aspect aspect, const Quantization& grid) {
    Scalars values;
    if (aspect == Aspect::Scale)
        values.assign(grid.scales.begin(), grid.scales.end());
    else
        std::ranges::transform(grid.zeroPoints, std::back_inserter(values),
                               [](int64_t each) { return scalarOf(each); });
    if (values.empty() || (measure != Measure::Value && measure != Measure::Count))
        return {State::Absent};
    return {.values = measure == Measure::Value ? std::move(values) : Scalars{static_cast<double>(values.size())}};
}

/// "ab,bc->ac" for "ij, jk".
Reading canonicalEquation(const NodeView& view) {
    if (!view.node.find<std::string>("equation"))
        return {State::Absent};
    const Equation equation = readEinsum(view);
    std::string letters;
    const auto renamed = [&letters](const std::string& term) {
        std::string text;
        for (const char letter : term) {
            if (letter != Equation::ellipsis && letters.find(letter) == std::string::npos)
                letters += letter;
            text +=
                letter == Equation::ellipsis ? "..." : std::string(1, static_cast<char>('a' + letters.find(letter)));
        }
        return text;
    };
    std::string text;
    for (const std::string& term : equation.inputs)
        text += renamed(term) + (&term == &equation.inputs.back() ? "->" : ",");
    return {.values = {text + renamed(equation.result)}};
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

NodeId quantizerAfter(const Graph& graph, const GraphFacts& facts, ValueId result) {
    const auto soleReader = [&](ValueId value) {
        return value == noId || facts.isOutput[value] || facts.readers[value].size() != 1 ? noId
                                                                                          : facts.readers[value][0];
    };
    NodeId reader = result == noId || facts.readers[result].empty() ? noId : facts.readers[result].front();
    if (soleReader(result) != noId && (graph.nodes[reader].is("Relu") || graph.nodes[reader].is("Clip")))
        reader = soleReader(graph.nodes[reader].output(0));
    return reader != noId && graph.nodes[reader].op == "QuantizeLinear" ? reader : noId;
}

const SchemaParameter* NodeFacts::formal(Part::Kind kind, size_t place) const {
    if (!m_schema)
        return nullptr;
    const std::vector<SchemaParameter>& formals = kind == Part::Kind::Input ? m_schema->inputs : m_schema->outputs;
    if (place < formals.size())
        return &formals[place];
    return !formals.empty() && formals.back().option == SchemaParameter::Option::Variadic ? &formals.back() : nullptr;
}

std::vector<Part> NodeFacts::ports(Part::Kind kind, const Selection& places, std::string_view name,
                                   bool wantsSkipped) const {
    const std::vector<ValueId>& values = kind == Part::Kind::Input ? node.inputs : node.outputs;
    std::vector<Part> found;
    for (auto [place, end] = span(places, values.size()); place < end; ++place) {
        const SchemaParameter* parameter = formal(kind, place);
        const bool isMeant = name.empty() || (parameter && (parameter->name == name || parameter->typeName == name));
        const bool isNamed = parameter && parameter->option != SchemaParameter::Option::Variadic;
        if ((values[place] == noId) == wantsSkipped && isMeant)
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

std::vector<Part> NodeFacts::ownParts(const Operand& operand) const {
    if (operand.kind == Operand::Kind::Named)
        return namedParts(operand.name);
    if (operand.kind == Operand::Kind::It)
        return m_it ? std::vector{*m_it} : std::vector<Part>();
    if (operand.kind == Operand::Kind::Captures) {
        std::vector<Part> found;
        found.reserve(node.captures.size());
        for (const ValueId value : node.captures)
            found.push_back({.kind = Part::Kind::Capture, .place = found.size(), .value = value});
        return found;
    }
    if (operand.isOfSubgraph())
        return {};
    return ports(operand.kind == Operand::Kind::Inputs ? Part::Kind::Input : Part::Kind::Output, operand.places);
}

std::vector<Part> NodeFacts::parts(const Operand& operand) const {
    static const AttributeValue zero = int64_t{0};
    std::vector<Part> owners = ownParts(operand);
    if (operand.aspect == Aspect::Itself)
        return owners;
    std::vector<Part> found;
    for (Part part : owners) {
        if (!isQuantized(part))
            continue;
        noteLookAround();
        if (const Node* source = quantizer(part))
            part.value = source->input(operand.aspect == Aspect::Scale ? 1 : 2);
        part.aspect = operand.aspect;
        part.isDefault = part.value == noId;
        part.attribute = part.isDefault ? &zero : nullptr;
        found.push_back(part);
    }
    return found;
}

std::vector<Part> NodeFacts::skippedParts(const Operand& operand) const {
    std::vector<Part> found;
    if (operand.aspect != Aspect::Itself || operand.kind >= Operand::Kind::Captures)
        return found;
    if (operand.kind != Operand::Kind::Outputs)
        found = ports(Part::Kind::Input, operand.places, operand.name, true);
    if (operand.kind != Operand::Kind::Inputs)
        std::ranges::move(ports(Part::Kind::Output, operand.places, operand.name, true), std::back_inserter(found));
    return found;
}

size_t NodeFacts::slotCount(const Operand& operand) const {
    return ownParts(operand).size() + skippedParts(operand).size();
}

NodeFacts NodeFacts::withIt(const Part& part) const {
    NodeFacts bound = *this;
    bound.m_it = part;
    return bound;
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
    if (part.value == noId || part.aspect != Aspect::Itself || !m_facts.isQuantized[m_id])
        return noId;
    if (part.kind == Part::Kind::Output) {
        const NodeId quantize = quantizerAfter(graph, m_facts, part.value);
        return quantize == noId ? noId : graph.nodes[quantize].output(0);
    }
    const NodeId producer = graph.values[part.value].producer;
    return producer != noId && graph.nodes[producer].op == "DequantizeLinear" ? graph.nodes[producer].input(0) : noId;
}

bool NodeFacts::isConstant(const Part& part) const {
    const ValueId quantized = quantizedValue(part);
    return part.attribute || m_facts.isConstant[quantized == noId ? part.value : quantized];
}

const Node* NodeFacts::quantizer(const Part& part) const {
    const ValueId quantized = quantizedValue(part);
    if (quantized == noId)
        return nullptr;
    return &graph.nodes[graph.values[part.kind == Part::Kind::Output ? quantized : part.value].producer];
}

const Quantization* NodeFacts::statedGrid(const Part& part) const {
    return part.value == noId ? nullptr : graph.values[part.value].quantization.get();
}

std::optional<Relation> NodeFacts::granularity(const Part& part) const {
    if (const Quantization* grid = statedGrid(part))
        return grid->blockSize > 0       ? Relation::PerBlock
               : grid->scales.size() > 1 ? Relation::PerChannel
                                         : Relation::PerTensor;
    const Node* source = quantizer(part);
    if (!source || source->input(1) == noId)
        return std::nullopt;
    noteLookAround();
    if (const int64_t* block = source->find<int64_t>("block_size"); block && *block > 0)
        return Relation::PerBlock;
    const std::optional<Dims> dims = graph.values[source->input(1)].type.dims();
    if (!dims)
        return std::nullopt;
    return elementCount(*dims) == 1 ? Relation::PerTensor : Relation::PerChannel;
}

Reading NodeFacts::quantizedAxis(const Part& part) const {
    if (const Quantization* grid = statedGrid(part))
        return grid->scales.size() > 1 ? ElementReader()(grid->axis) : Reading{State::Absent};
    const Node* source = quantizer(part);
    if (!source || granularity(part) == Relation::PerTensor)
        return {State::Absent};
    const int64_t* given = source->find<int64_t>("axis");
    const int64_t axis = given ? *given : 1;
    const std::optional<Shape>& dims = graph.values[part.value].type.shape;
    if (axis < 0 && !dims)
        return {State::NoShape};
    return ElementReader()(axis < 0 ? axis + std::ssize(*dims) : axis);
}

bool NodeFacts::isStored(const Part& part) const {
    if (part.attribute)
        return true;
    const ValueId quantized = quantizedValue(part);
    const Graph* holder = &graph;
    const Value* value = &graph.values[quantized == noId ? part.value : quantized];
    while (value->outer != noId && m_facts.model && holder->parent.isValid()) {
        holder = &m_facts.model->graphs[holder->parent.graph];
        value = &holder->values[value->outer];
    }
    return value->producer == noId ? value->constant.has_value() : holder->nodes[value->producer].is("Constant");
}

bool NodeFacts::isModelInput(const Part& part) const {
    const auto port =
        m_facts.call && !part.attribute ? std::ranges::find(graph.inputs, part.value) : graph.inputs.end();
    if (port != graph.inputs.end())
        return m_facts.call->isModelInput({.value = m_facts.call->node.input(port - graph.inputs.begin())});
    return !part.attribute && isInMainGraph() && graph.values[part.value].producer == noId &&
           !m_facts.isConstant[part.value];
}

bool NodeFacts::isModelOutput(const Part& part) const {
    const auto port =
        m_facts.call && !part.attribute ? std::ranges::find(graph.outputs, part.value) : graph.outputs.end();
    if (port != graph.outputs.end())
        return m_facts.call->isModelOutput({.value = m_facts.call->node.output(port - graph.outputs.begin())});
    return !part.attribute && isInMainGraph() && m_facts.isOutput[part.value];
}

std::span<const NodeId> NodeFacts::neighbours(Measure measure, const Part& part) const {
    if (part.attribute)
        return {};
    noteLookAround();
    const NodeId& producer = graph.values[part.value].producer;
    return measure == Measure::Producer ? std::span(&producer, producer == noId ? 0 : 1) : m_facts.readers[part.value];
}

Reading NodeFacts::readAround(Measure measure, const Part& part) const {
    const std::span<const NodeId> ids = neighbours(measure, part);
    if (measure == Measure::Readers)
        return {.values = {static_cast<double>(std::set(ids.begin(), ids.end()).size())}};
    Reading reading;
    for (const NodeId id : ids)
        reading.values.emplace_back(graph.nodes[id].op);
    if (reading.values.empty())
        reading.values.emplace_back("none");
    return reading;
}

Reading NodeFacts::readAttribute(Measure measure, const Part& part) const {
    if (measure == Measure::Canonical)
        return part.name == "equation" ? canonicalEquation(*this) : Reading{State::Absent};
    Reading elements = std::visit(ElementReader(), *part.attribute);
    if (measure == Measure::Count && elements.state == State::Known)
        return {.values = {static_cast<double>(elements.values.size())}};
    return measure == Measure::Value ? elements : Reading{State::Absent};
}

Reading NodeFacts::read(Measure measure, const Part& part) const {
    if (part.attribute)
        return readAttribute(measure, part);
    const Value& value = graph.values[part.value];
    if (value.quantization && part.aspect != Aspect::Itself)
        return gridReading(measure, part.aspect, *value.quantization);
    switch (measure) {
    case Measure::Value:
        if (!value.constant)
            return {State::NotConstant};
        return part.aspect == Aspect::Itself ? ElementReader()(*value.constant) : parameterReading(*value.constant);
    case Measure::Type:
        return typeReading(value.type);
    case Measure::Quantized:
    case Measure::Storage:
        if (const ValueId quantized = quantizedValue(part); quantized != noId)
            return typeReading(graph.values[quantized].type);
        return measure == Measure::Storage || value.quantization ? typeReading(value.type) : Reading{State::Absent};
    case Measure::QuantizedAxis:
        return quantizedAxis(part);
    case Measure::Name:
        noteLookAround();
        return {.values = {value.name}};
    case Measure::Producer:
    case Measure::Reader:
    case Measure::Readers:
        return readAround(measure, part);
    case Measure::Canonical:
        return {State::Absent};
    default:
        return shapeReading(measure == Measure::Count ? Measure::Size : measure, value.type);
    }
}

Reading NodeFacts::readSubgraph(Measure measure, const Operand& operand) const {
    const Subgraph* held = node.find<Subgraph>(operand.name);
    if (!held || !m_facts.model)
        return {State::Absent};
    const Graph& inner = m_facts.model->graphs[held->graph];
    const std::vector<ValueId>& values = operand.kind == Operand::Kind::Inputs ? inner.inputs : inner.outputs;
    const auto [first, end] = span(operand.places, values.size());
    if (measure == Measure::Count)
        return {.values = {static_cast<double>(end - first)}};
    Reading all{first == end ? State::Absent : State::Known};
    for (size_t place = first; place < end; ++place) {
        if (values[place] == noId)
            continue;
        const ValueType& given = inner.values[values[place]].type;
        Reading own = measure == Measure::Type ? typeReading(given) : shapeReading(measure, given);
        if (own.state != State::Known && own.state != State::Absent)
            return own;
        std::ranges::move(own.values, std::back_inserter(all.values));
    }
    return all;
}

} // namespace opscope::rules
