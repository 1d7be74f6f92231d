#include "render/cards.h"

#include "base/text.h"
#include "formats/formats.h"
#include "ir/traversal.h"
#include "ops/document.h"
#include "ops/schema/catalogue.h"
#include "render/theme.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

namespace opscope {
namespace {

using namespace metrics;

constexpr TextId notWorded = -2;
constexpr int maxAliasSteps = 4;
constexpr double glyphRoom = glyphSize + wordGap;

/// Even, so that the middle of a box, where its edges run, lies on the same grid as its sides.
double evenWidth(double width) {
    return 2 * std::ceil(width / 2);
}

std::string lastPart(const std::string& name) {
    const size_t cut = name.find_last_of("/.");
    const bool isNumber =
        cut != std::string::npos && name.find_first_not_of("0123456789", cut + 1) == std::string::npos;
    return cut == std::string::npos || isNumber ? name : name.substr(cut + 1);
}

/// The end of the name that a constant is stored under, not that of an alias such as TensorFlow's "weights/read:0".
std::string storedName(const Graph& graph, ValueId id) {
    for (int step = 0; step < maxAliasSteps; ++step) {
        const NodeId producer = graph.values[id].producer;
        if (producer != noId && graph.nodes[producer].input(0) != noId)
            id = graph.nodes[producer].input(0);
    }
    const std::string& name = graph.values[id].name;
    return lastPart(name.ends_with(":0") ? name.substr(0, name.size() - 2) : name);
}

/// What the operator calls the input, or else the end of the value's own name.
std::string inputKey(const OperatorSchema* schema, size_t index, const Graph& graph, ValueId id) {
    if (!schema || schema->inputs.empty())
        return storedName(graph, id);
    const size_t last = schema->inputs.size() - 1;
    if (index < last || schema->inputs[last].option != SchemaParameter::Option::Variadic)
        return index <= last ? schema->inputs[index].name : storedName(graph, id);
    return schema->inputs[last].name + '[' + std::to_string(index - last) + ']';
}

/// A lone size has brackets, lest it be read as a value.
std::string shapeOf(const ValueType& type) {
    if (type.other)
        return type.text();
    return type.shape && type.shape->size() == 1 ? '[' + type.shortShapeText() + ']' : type.shortShapeText();
}

/// Empty unless the tensor is short and at hand.
std::string shortValue(const Tensor* tensor) {
    if (!tensor || tensor->count() > maxValuesInRow || !tensor->isInMemory())
        return {};
    std::string text = tensorText(*tensor, maxValuesInRow);
    // Exporters write this for "to the end".
    static const std::string largest = std::to_string(std::numeric_limits<int64_t>::max());
    for (size_t at = text.find(largest); at != std::string::npos && isInteger(tensor->type()); at = text.find(largest))
        text.replace(at, largest.size(), "INT64_MAX");
    return std::ssize(text) > maxCharacters - 2 ? std::string() : "= " + text;
}

/// The end of a long name, which is where names differ.
std::string farName(const std::string& name) {
    constexpr qsizetype maxLetters = 20;
    const QString text = toText(name);
    if (text.size() <= maxLetters)
        return "← " + name;
    const QString end = text.last(maxLetters);
    return "← …" + end.mid(std::max<qsizetype>(end.indexOf('/'), 0)).toStdString();
}

/// "Conv, Add, Relu": the costliest first, as many as fit a short row, and without those that only quantize.
std::string operatorsText(const Graph& graph, const std::vector<Cost>& costs, std::vector<NodeId> nodes) {
    constexpr size_t maxLetters = 26;
    std::ranges::stable_sort(nodes, std::greater(), [&](NodeId node) { return costs[node].macs.assumed; });
    std::set<std::string_view> named = {"QuantizeLinear", "DequantizeLinear"};
    std::string text;
    for (const NodeId node : nodes) {
        const std::string& op = graph.nodes[node].op;
        if (!named.insert(op).second)
            continue;
        if (!text.empty() && text.size() + op.size() > maxLetters)
            return text + ", …";
        text += text.empty() ? op : ", " + op;
    }
    return text;
}

std::string badgeOf(const Group& group) {
    return (group.place == 0 ? fill("× %1", group.repeats) : fill(Text::tr("%1 of %2"), group.place + 1, group.repeats))
        .toStdString();
}

} // namespace

CardWriter::CardWriter(const Document& document, Scene& scene)
    : m_document(document), m_scene(scene), m_graph(scene.outline->graph()),
      m_labels(m_graph.values.size(), scene.options.showsShapes ? notWorded : noId) {}

bool CardWriter::standsBeside(Item port) const {
    const bool isPort = port.kind == Item::Kind::Input || port.kind == Item::Kind::Output;
    return isPort && !m_scene.options.isFlat && m_scene.outline->groupAround(port) != noId;
}

bool CardWriter::isLabel(ValueId value, NodeId reader) const {
    return !m_scene.options.isFlat && m_scene.outline->farReads.isFar(value, reader);
}

WrittenCard CardWriter::writeNode(NodeId id) {
    const SceneBox box = begin({Item::Kind::Node, id}, m_graph.nodes[id].op);
    addNodeRows(id);
    return finish(box, glyphRoom);
}

WrittenCard CardWriter::writeGroup(GroupId id, const GroupContents& contents) {
    const Group& group = m_scene.outline->groups.groups[id];
    SceneBox box = begin({Item::Kind::Group, id}, group.name);
    if (group.repeats > 1)
        box.badge = m_scene.texts.add(badgeOf(group), TextStyle::Row);
    addRow(fill(Text::tr("%1 nodes"), group.nodeCount).toStdString(), {});
    const std::vector<Cost>& costs = m_document.costs.ofGraph(m_scene.outline->graphId);
    // Such a group's name says nothing of what it does.
    if (group.kind == Group::Kind::Block || group.kind == Group::Kind::Chosen)
        addRow(operatorsText(m_graph, costs, contents.nodes), {});
    Amount macs;
    for (const NodeId node : contents.nodes)
        macs += costs[node].macs;
    if (!macs.isZero())
        addRow(Text::tr("MACs").toStdString(), amountText(macs, countText, 1).toStdString());
    if (contents.hiddenPorts > 0)
        addRow(fill(Text::tr("%1 inputs and outputs"), contents.hiddenPorts).toStdString(), {});
    addLabelRows(contents);
    // Room for any verdicts, so that another target needs no new layout.
    const int verdicts = std::min<int>(group.nodeCount, allStatuses.size());
    return finish(box, glyphRoom + (box.badge == noId ? 0 : 2 * wordGap + m_scene.texts[box.badge].width),
                  verdicts * countWidth(group.nodeCount) - wordGap);
}

WrittenCard CardWriter::writePort(Item port) {
    const SceneBox box = begin(port, m_graph.values[port.id].name);
    if (standsBeside(port) && m_scene.options.showsShapes) {
        if (const std::string shape = shapeOf(m_document.typeOf({m_scene.outline->graphId, port.id})); !shape.empty())
            addRow(shape, {});
    }
    if (port.kind == Item::Kind::Input)
        addFarReaderRow(port.id);
    return finish(box, textPadding);
}

TextId CardWriter::frameTitle(GroupId id) {
    const Group& group = m_scene.outline->groups.groups[id];
    return m_scene.texts.add(group.repeats > 1 ? group.name + "   " + badgeOf(group) : group.name, TextStyle::Row);
}

SceneBox CardWriter::begin(Item item, const std::string& title) {
    return {item, m_scene.texts.add(title, TextStyle::Title), static_cast<int32_t>(m_scene.rows.size())};
}

WrittenCard CardWriter::finish(SceneBox box, double titleExtra, double leastWidth) const {
    box.rowCount = std::ssize(m_scene.rows) - box.firstRow;
    double width = std::max(leastWidth, m_scene.texts[box.title].width + titleExtra);
    for (const SceneRow& row : m_scene.rowsOf(box)) {
        const double value = row.value == noId ? 0 : wordGap + m_scene.texts[row.value].width;
        width = std::max(width, m_scene.texts[row.key].width + value + (row.body == noId ? 0 : glyphRoom));
    }
    const double rows = box.rowCount == 0 ? 0 : box.rowCount * rowHeight + 2 * rowsPadding;
    const double stack = box.item.kind == Item::Kind::Group ? stackOffset : 0;
    return {box, QSizeF(evenWidth(width + 2 * textPadding), headerHeight + rows + stack)};
}

TextId CardWriter::label(const SceneEdge& edge) {
    if (edge.isControl() || standsBeside(m_scene.boxes[edge.from].item) || standsBeside(m_scene.boxes[edge.to].item))
        return noId;
    if (edge.tensorCount > 1)
        return m_scene.texts.add(fill(Text::tr("%1 tensors"), edge.tensorCount).toStdString(), TextStyle::Edge);
    TextId& label = m_labels[edge.value];
    if (label == notWorded) {
        std::string text = shortValue(constantOf(edge.value));
        if (text.empty())
            text = shapeOf(m_document.typeOf({m_scene.outline->graphId, edge.value}));
        label = text.empty() ? noId : m_scene.texts.add(text, TextStyle::Edge);
    }
    return label;
}

void CardWriter::addRow(const std::string& key, const std::string& value, ValueId constant, GraphId body) {
    m_scene.rows.push_back({m_scene.texts.add(key, TextStyle::Row),
                            value.empty() ? noId : m_scene.texts.add(value, TextStyle::Row), constant, body});
}

void CardWriter::limitRows(size_t first) {
    if (const size_t count = m_scene.rows.size() - first; count > maxRows + 1) {
        m_scene.rows.resize(first + maxRows);
        addRow(fill(Text::tr("and %1 more"), count - maxRows).toStdString(), {});
    }
}

void CardWriter::addNodeRows(NodeId id) {
    const Node& node = m_graph.nodes[id];
    // An input is known by its name, also where it is a node.
    const bool isInput = m_document.source->format.roleOf(node) == NodeRole::Input;
    if ((m_scene.options.showsNames || isInput) && !displayName(m_graph, node).empty())
        addRow(displayName(m_graph, node), {});
    for (const Body& body : bodiesOf(node))
        addRow(body.name.empty() ? Text::tr("function body").toStdString() : body.name, {}, noId, body.graph);

    const size_t first = m_scene.rows.size();
    addLabelRows(id);
    for (const ValueId output : node.outputs)
        addFarReaderRow(output);
    if (m_scene.options.showsWeights)
        addConstantRows(node);
    if (m_scene.options.showsAttributes || node.is("Constant")) {
        for (const Attribute& attribute : node.attributes) {
            if (!std::holds_alternative<Subgraph>(attribute.value))
                addRow(attribute.name, "= " + attributeText(attribute.value, maxValuesInRow + 2));
        }
    }
    limitRows(first);
}

void CardWriter::addLabelRows(NodeId id) {
    const Node& node = m_graph.nodes[id];
    for (size_t index = 0; index < node.inputs.size(); ++index) {
        const ValueId input = node.inputs[index];
        if (input == noId || !isLabel(input, id))
            continue;
        if (const OperatorSchema* schema = findSchema(node))
            addRow(inputKey(schema, index, m_graph, input), farName(m_graph.values[input].name), input);
        else
            addRow(farName(m_graph.values[input].name), {}, input);
    }
    for (const ValueId captured : node.captures) {
        if (isLabel(captured, id))
            addRow(farName(m_graph.values[captured].name), {}, captured);
    }
}

/// For what comes into the group with no wire to any of its nodes.
void CardWriter::addLabelRows(const GroupContents& contents) {
    std::set<ValueId> labelled;
    std::set<ValueId> wired;
    for (const NodeId node : contents.nodes) {
        forEachRead(m_graph.nodes[node], [&](ValueId id) {
            if (m_scene.outline->farReads.count(id) > 0)
                (isLabel(id, node) ? labelled : wired).insert(id);
        });
    }
    const size_t first = m_scene.rows.size();
    for (const ValueId id : labelled) {
        if (!wired.contains(id) && !std::ranges::binary_search(contents.nodes, m_graph.values[id].producer))
            addRow(farName(m_graph.values[id].name), {}, id);
    }
    limitRows(first);
}

void CardWriter::addFarReaderRow(ValueId value) {
    const int32_t count = value == noId || m_scene.options.isFlat ? 0 : m_scene.outline->farReads.count(value);
    if (count > 0)
        addRow("→ " + fill(Text::tr("%1 more readers"), count).toStdString(), {}, value);
}

void CardWriter::addConstantRows(const Node& node) {
    const auto isRow = [this](ValueId id) { return id != noId && m_scene.outline->isRow[id]; };
    if (std::ranges::none_of(node.inputs, isRow))
        return;
    const auto ownNames = frontendOf(*m_document.source).operandNames;
    const OperatorSchema* schema = ownNames ? ownNames(node) : findSchema(node);
    for (size_t index = 0; index < node.inputs.size(); ++index) {
        const ValueId id = node.inputs[index];
        if (!isRow(id))
            continue;
        const Tensor* tensor = constantOf(id);
        std::string text = shortValue(tensor);
        if (text.empty())
            text = shapeOf(tensor ? ValueType::tensor(tensor->type(), tensor->dims())
                                  : m_document.typeOf({m_scene.outline->graphId, id}));
        addRow(inputKey(schema, index, m_graph, id), text, id);
    }
}

const Tensor* CardWriter::constantOf(ValueId value) const {
    if (const Tensor* known = m_document.constantOf({m_scene.outline->graphId, value}))
        return known;
    // The working graph has nothing of a branch that is never taken, or of what lies beyond a cut.
    const NodeId producer = m_graph.values[value].producer;
    return producer != noId && m_graph.nodes[producer].is("Constant") ? m_graph.nodes[producer].find<Tensor>("value")
                                                                      : nullptr;
}

QSizeF labelSize(const TextLine& label) {
    return {std::ceil(label.width), labelHeight};
}

QSizeF frameTitleSize(const TextLine& title) {
    return {std::ceil(title.width + glyphRoom + 2 * textPadding), frameTitleHeight};
}

double countWidth(int64_t count) {
    return glyphSize + countGap + textWidth(QString::number(count), TextStyle::Row) + wordGap;
}

QRectF headerOf(const QRectF& card) {
    return {card.topLeft(), QSizeF(card.width(), headerHeight)};
}

QRectF rowOf(const QRectF& card, int row) {
    return {card.x(), card.y() + headerHeight + rowsPadding + row * rowHeight, card.width(), rowHeight};
}

QRectF glyphOf(const QRectF& card) {
    return {card.right() - textPadding - glyphSize, card.y() + (headerHeight - glyphSize) / 2, glyphSize, glyphSize};
}

QRectF toggleOf(const QRectF& title) {
    return {title.x() + textPadding, title.center().y() - glyphSize / 2, glyphSize, glyphSize};
}

} // namespace opscope
