#include "ops/ports.h"

#include "base/error.h"
#include "ir/traversal.h"
#include "onnx/ir_versions.h"
#include "ops/batch_axis.h"
#include "ops/declared_types.h"
#include "ops/given_sizes.h"
#include "ops/input_values.h"
#include "ops/limits.h"

#include <algorithm>

namespace opscope {
namespace {

QString namesOf(const Graph& graph, const std::vector<ValueId>& values) {
    constexpr int maxNames = 8;
    QStringList names;
    for (const ValueId value : values) {
        if (names.size() <= maxNames)
            names << (names.size() < maxNames ? u'`' + toText(graph.values[value].name) + u'`' : QStringLiteral("…"));
    }
    return names.join(u", ");
}

/// Each once, in the file's order.
std::vector<ValueId> listedInputs(const Graph& graph, bool withDefaults) {
    std::vector<ValueId> inputs;
    std::vector<bool> isListed(graph.values.size());
    for (const ValueId input : graph.inputs) {
        if (!isListed[input] && (withDefaults || !graph.values[input].constant))
            inputs.push_back(input);
        isListed[input] = true;
    }
    return inputs;
}

bool hasDefaults(const Model& model) {
    return model.format.feedsAnyValue ||
           (!model.format.needsTranslation && model.formatVersion >= firstIrWithFreeInitializers);
}

ValueId valueNamed(const Model& model, const std::string& name) {
    const Graph& graph = model.main();
    const ValueId value = findPortValue(graph, name);
    if (value == noId)
        throw Error(Text::tr("The model has no value named `%1`. Its inputs are %2, and its outputs are %3."), name,
                    namesOf(graph, listedInputs(graph, false)), namesOf(graph, graph.outputs));
    return value;
}

InputPort& portAt(Ports& ports, const Graph& graph, ValueId id) {
    const auto port = std::ranges::find(ports.inputs, id, &InputPort::value);
    return port != ports.inputs.end() ? *port : ports.inputs.emplace_back(id, plainType(graph.values[id].type));
}

/// Exporters put one name on all free axes of an input, so only a symbol that stands once says that sizes are equal.
void bindSymbol(Ports& ports, const std::vector<Dim>& shape, size_t axis, int64_t size) {
    const std::string& symbol = shape[axis].symbol;
    if (!symbol.empty() && std::ranges::count(shape, symbol, &Dim::symbol) == 1)
        ports.symbolSizes.emplace(symbol, size);
}

bool mayHaveExpression(const InputPort& port) {
    return port.type.shape && std::ranges::any_of(*port.type.shape, [](const Dim& dim) {
               return !dim.symbol.empty() && !isIdentifier(dim.symbol);
           });
}

void giveShape(Ports& ports, const Model& model, const InputShape& given) {
    if (std::ranges::any_of(given.dims, [](int64_t size) { return size < 0; }) ||
        std::ssize(given.dims) > highestInferredRank)
        throw Error(Text::tr("The shape %1 given for `%2` has a negative size or too many dimensions."), given.dims,
                    given.name);
    const ValueId id = valueNamed(model, given.name);
    const ValueType declared = plainType(model.main().values[id].type);
    if (declared.other)
        throw Error(Text::tr("`%1` is a %2, which takes no shape."), given.name, declared.text());
    checkGivenRank(given.name, given.dims.size(), declared);
    for (size_t axis = 0; declared.shape && axis < given.dims.size(); ++axis) {
        const Dim& dim = (*declared.shape)[axis];
        ports.overridesDeclared = ports.overridesDeclared || (dim.isKnown() && dim.size != given.dims[axis]);
        bindSymbol(ports, *declared.shape, axis, given.dims[axis]);
    }
    portAt(ports, model.main(), id).type = ValueType::tensor(declared.element, given.dims);
}

void giveValue(Ports& ports, const Model& model, const InputValue& given) {
    const Graph& graph = model.main();
    const ValueId id = valueNamed(model, given.name);
    if (!model.format.feedsAnyValue && std::ranges::count(graph.inputs, id) == 0)
        throw Error(Text::tr("`%1` is not an input, so it cannot be given a value. The inputs are %2."), given.name,
                    namesOf(graph, listedInputs(graph, false)));
    InputPort& port = portAt(ports, graph, id);
    if (port.constant)
        throw Error(Text::tr("`%1` is given two values."), given.name);
    const Tensor value = fittedValue(given, port.type);
    for (size_t axis = 0; port.type.shape && axis < value.dims().size(); ++axis)
        bindSymbol(ports, *port.type.shape, axis, value.dims()[axis]);
    port.type = ValueType::tensor(value.type(), value.dims());
    port.constant = value;
}

void dropNeedlessInputs(Ports& ports, const Graph& graph) {
    std::vector<ValueId> cuts;
    cuts.reserve(ports.inputs.size());
    for (const InputPort& port : ports.inputs)
        cuts.push_back(port.value);
    const std::vector<bool> needed = nodesFeeding(graph, ports.outputs, cuts);
    std::vector<bool> isRead(graph.values.size());
    for (const ValueId output : ports.outputs)
        isRead[output] = true;
    for (size_t node = 0; node < needed.size(); ++node) {
        if (needed[node])
            forEachRead(graph.nodes[node], [&](ValueId value) { isRead[value] = true; });
    }
    std::erase_if(ports.inputs, [&](const InputPort& port) { return !isRead[port.value]; });
}

constexpr size_t maxNotedOneByOne = 4;

/// Notes on single inputs, of which a decoder has dozens. Those with one cause become one.
class InputNotes {
public:
    void add(const QString& cause, const QString& note) {
        if (!m_notes.contains(cause))
            m_causes << cause;
        m_notes[cause] << note;
    }

    QStringList all() const {
        QStringList all;
        for (const QString& cause : m_causes) {
            const QStringList& notes = m_notes.at(cause);
            if (std::cmp_less_equal(notes.size(), maxNotedOneByOne))
                all << notes;
            else
                all << fill(Text::tr("%1 The same holds for %2 more inputs."), notes.front(), notes.size() - 1);
        }
        return all;
    }

private:
    QStringList m_causes;
    std::map<QString, QStringList> m_notes;
};

/// Gives the inputs the sizes that their symbols have been given elsewhere.
void spreadSymbols(Ports& ports, const Graph& graph) {
    InputNotes notes;
    for (InputPort& port : ports.inputs) {
        if (!port.type.shape)
            continue;
        const std::vector<Dim> declared = *port.type.shape;
        for (Dim& dim : *port.type.shape) {
            const auto bound = ports.symbolSizes.find(dim.symbol);
            if (bound == ports.symbolSizes.end() || std::ranges::count(declared, dim.symbol, &Dim::symbol) > 1)
                continue;
            notes.add(toText(dim.symbol),
                      fill(Text::tr("The dimension `%1` of `%2` was taken as %3, as in another input."), dim.symbol,
                           graph.values[port.value].name, bound->second));
            dim = {bound->second};
        }
    }
    ports.notes << notes.all();
}

/// Model editors save a typed size as a symbol.
void readDigitsAsSizes(Ports& ports, const Graph& graph) {
    const auto sizeIn = [](const Dim& dim) { return dim.isKnown() ? 0 : toText(dim.symbol).toInt(); };
    InputNotes notes;
    const auto isDigits = [&](const Dim& dim) { return sizeIn(dim) > 0; };
    for (InputPort& port : ports.inputs) {
        // With a "0" among them, they number the axes.
        if (!port.type.shape || std::ranges::none_of(*port.type.shape, isDigits) ||
            std::ranges::count(*port.type.shape, "0", &Dim::symbol) > 0)
            continue;
        for (Dim& dim : *port.type.shape) {
            if (isDigits(dim)) {
                ports.symbolSizes.emplace(dim.symbol, sizeIn(dim));
                dim = {sizeIn(dim)};
            }
        }
        ports.assumedBatch.push_back(graph.values[port.value].name);
        notes.add(toText(port.type.text()),
                  fill(Text::tr("`%1` has symbols that are made of digits, and was taken as %2."),
                       ports.assumedBatch.back(), port.type.text()));
    }
    ports.notes << notes.all();
}

void assumeBatch(Ports& ports, const Graph& graph, const BatchDoubts& known) {
    QStringList doubts = doubtsAboutBatch(graph, ports);
    InputNotes leftOpen;
    for (qsizetype place = 0; place < doubts.size(); ++place) {
        InputPort& port = ports.inputs[place];
        const std::string& name = graph.values[port.value].name;
        if (const auto doubt = known.find(port.value); doubt != known.end())
            doubts[place] = doubt->second;
        if (!doubts[place].isEmpty()) {
            leftOpen.add(
                doubts[place],
                fill(Text::tr("The first dimension of `%1` may be no batch, so it stays open until its size is "
                              "given. %2"),
                     name, doubts[place]));
        } else if (hasOpenFirstAxis(port)) {
            bindSymbol(ports, *port.type.shape, 0, 1);
            port.type.shape->front() = {1};
            ports.assumedBatch.push_back(name);
        }
    }
    if (const std::vector<std::string>& names = ports.assumedBatch; names.size() > maxNotedOneByOne) {
        ports.notes << fill(
            Text::tr("The first dimension of `%1` and of %2 more inputs is symbolic and was taken as 1."),
            names.front(), names.size() - 1);
    } else {
        for (const std::string& name : names)
            ports.notes << fill(Text::tr("The first dimension of `%1` is symbolic and was taken as 1."), name);
    }
    ports.notes << leftOpen.all();
}

void noteEmptyInputs(Ports& ports, const Graph& graph) {
    InputNotes notes;
    for (const InputPort& port : ports.inputs) {
        const Value& value = graph.values[port.value];
        if (!port.constant && port.type.shape && std::ranges::count(*port.type.shape, 0, &Dim::size) > 0)
            notes.add(toText(port.type.text()),
                      fill(Text::tr("`%1` is declared as %2. A size of 0 usually means that it is open: give it, "
                                    "with %3."),
                           value.name, port.type.text(),
                           meansText(Means::Shape, toText(shapeExample(value.name, port.type)))));
    }
    ports.notes << notes.all();
}

void noteDefaults(Ports& ports, const Model& model) {
    std::vector<bool> isPort(model.main().values.size());
    for (const InputPort& port : ports.inputs)
        isPort[port.value] = true;
    std::vector<ValueId> baked = defaultedInputs(model);
    std::erase_if(baked, [&](ValueId input) { return isPort[input]; });
    if (!baked.empty())
        ports.notes << fill(
            Text::tr("Inputs that have a default count as constants in shapes and costs, and `convert` bakes them in: "
                     "%1."),
            namesOf(model.main(), baked));
}

} // namespace

Ports choosePorts(const Model& model, const ModelOptions& options, const BatchDoubts& doubts) {
    const Graph& graph = model.main();
    Ports ports;
    for (const ValueId input : listedInputs(graph, options.keepDefaultedInputs && hasDefaults(model)))
        ports.inputs.push_back({input, plainType(graph.values[input].type)});
    const size_t ownInputs = ports.inputs.size();
    // Finding the names takes a look at every value, and mostly they are not needed.
    const bool needsNames = !options.symbolSizes.empty() || std::ranges::any_of(ports.inputs, mayHaveExpression);
    const std::optional<SymbolNames> names = needsNames ? std::optional<SymbolNames>(model) : std::nullopt;
    if (names) {
        giveSizes(ports, *names, options.symbolSizes);
        evaluateInputExpressions(ports, graph, *names);
    }
    for (const InputShape& given : options.inputShapes)
        giveShape(ports, model, given);
    const bool isCutAtInputs = ports.inputs.size() > ownInputs;
    for (const InputValue& given : options.inputValues)
        giveValue(ports, model, given);
    if (names) {
        checkGivenSizes(ports, graph, *names, options.symbolSizes);
        evaluateInputExpressions(ports, graph, *names);
    }

    if (options.outputs.empty())
        ports.outputs = graph.outputs;
    for (const std::string& name : options.outputs) {
        if (const ValueId output = valueNamed(model, name); std::ranges::count(ports.outputs, output) == 0)
            ports.outputs.push_back(output);
    }
    if (isCutAtInputs || ports.outputs != graph.outputs)
        dropNeedlessInputs(ports, graph);

    spreadSymbols(ports, graph);
    if (!options.keepSymbolicBatch) {
        readDigitsAsSizes(ports, graph);
        assumeBatch(ports, graph, doubts);
        spreadSymbols(ports, graph);
    }
    noteEmptyInputs(ports, graph);
    noteDefaults(ports, model);
    for (const InputValue& given : options.inputValues)
        ports.notes << fill(Text::tr("`%1` is a constant, with the value `%2`."), given.name, valueText(given));
    return ports;
}

ValueId findPortValue(const Graph& graph, const std::string& name) {
    if (const ValueId value = graph.findValue(name); value != noId)
        return value;
    return graph.findValue(name.ends_with(":0") ? name.substr(0, name.size() - 2) : name + ":0");
}

ModelOptions fittedOptions(const Model& model, ModelOptions options, FindValue find) {
    const Graph& graph = model.main();
    if (std::exchange(options.dropsAbsentNames, false)) {
        const auto isAbsent = [&](const std::string& name) { return !name.empty() && find(graph, name) == noId; };
        std::erase_if(options.inputShapes, [&](const InputShape& given) { return isAbsent(given.name); });
        std::erase_if(options.inputValues, [&](const InputValue& given) { return isAbsent(given.name); });
        std::erase_if(options.outputs, isAbsent);
        if (!options.symbolSizes.empty()) {
            const SymbolNames names(model);
            std::erase_if(options.symbolSizes,
                          [&](const auto& given) { return findInputSymbol(names, given.first).empty(); });
        }
    }
    for (InputShape& given : options.inputShapes) {
        if (!given.name.empty())
            continue;
        std::vector<ValueId> inputs = listedInputs(graph, false);
        for (const InputValue& constant : options.inputValues)
            std::erase(inputs, find(graph, constant.name));
        if (inputs.empty())
            throw Error(Text::tr("The shape %1 has no name, and the model has no input."), given.dims);
        given.name = graph.values[inputs.front()].name;
        if (inputs.size() > 1)
            throw Error(Text::tr("The model has the inputs %1. Say which one the shape is for, as in `%2`."),
                        namesOf(graph, inputs),
                        shapeExample(given.name, ValueType::tensor(ElementType::Undefined, given.dims)));
    }
    return options;
}

std::vector<ValueId> defaultedInputs(const Model& model) {
    std::vector<ValueId> inputs = hasDefaults(model) ? listedInputs(model.main(), true) : std::vector<ValueId>();
    std::erase_if(inputs, [&](ValueId input) { return !model.main().values[input].constant; });
    return inputs;
}

QString shapeExample(const std::string& name, const ValueType& type) {
    QStringList sizes;
    for (const Dim& dim : type.shape.value_or(std::vector<Dim>()))
        sizes << toText(std::max<int64_t>(dim.size, 1));
    return toText(name) + u':' + sizes.join(u',');
}

void checkGivenRank(const std::string& name, size_t givenRank, const ValueType& found) {
    if (found.shape && found.shape->size() != givenRank)
        throw Error(Text::tr("`%1` is %2, so its shape takes %3 numbers, not %4."), name, found.text(),
                    found.shape->size(), givenRank);
}

} // namespace opscope
