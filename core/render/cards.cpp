#include "render/cards.h"

#include "base/text.h"
#include "ir/traversal.h"
#include "ops/document.h"
#include "ops/schema/catalogue.h"
#include "render/theme.h"

#include <algorithm>
#include <cmath>
#include <limits>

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

} // namespace

CardWriter::CardWriter(const Document& document, Scene& scene)
    : m_document(document), m_scene(scene), m_graph(scene.outline->graph()),
      m_labels(m_graph.values.size(), scene.options.showsShapes ? notWorded : noId) {}

std::pair<SceneBox, QSizeF> CardWriter::write(Item item) {
    SceneBox box{.item = item, .firstRow = static_cast<int32_t>(m_scene.rows.size())};
    double titleExtra = glyphRoom;
    double width = 0;
    if (item.kind == Item::Kind::Node) {
        box.title = m_scene.texts.add(m_graph.nodes[item.id].op, TextStyle::Title);
        addNodeRows(m_graph.nodes[item.id]);
    } else if (item.kind == Item::Kind::Group) {
        const Group& group = m_scene.outline->groups.groups[item.id];
        box.title = m_scene.texts.add(group.name, TextStyle::Title);
        addRow(fill(Text::tr("%1 nodes"), group.nodeCount).toStdString(), {});
        // Room for any verdicts, so that another target needs no new layout.
        const int verdicts = std::min<int>(group.nodeCount, allStatuses.size());
        width = verdicts * countWidth(group.nodeCount) - wordGap;
    } else {
        box.title = m_scene.texts.add(m_graph.values[item.id].name, TextStyle::Title);
        titleExtra = textPadding;
    }
    box.rowCount = std::ssize(m_scene.rows) - box.firstRow;

    width = std::max(width, m_scene.texts[box.title].width + titleExtra);
    for (const SceneRow& row : m_scene.rowsOf(box)) {
        const double value = row.value == noId ? 0 : wordGap + m_scene.texts[row.value].width;
        width = std::max(width, m_scene.texts[row.key].width + value + (row.body == noId ? 0 : glyphRoom));
    }
    const double rows = box.rowCount == 0 ? 0 : box.rowCount * rowHeight + 2 * rowsPadding;
    const double stack = item.kind == Item::Kind::Group ? stackOffset : 0;
    return {box, QSizeF(evenWidth(width + 2 * textPadding), headerHeight + rows + stack)};
}

TextId CardWriter::label(const SceneEdge& edge) {
    if (edge.isControl())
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

void CardWriter::addNodeRows(const Node& node) {
    // An input is known by its name, also where it is a node.
    const bool isInput = m_document.source->format.roleOf(node) == NodeRole::Input;
    if ((m_scene.options.showsNames || isInput) && !displayName(m_graph, node).empty())
        addRow(displayName(m_graph, node), {});
    for (const Body& body : bodiesOf(node))
        addRow(body.name.empty() ? Text::tr("function body").toStdString() : body.name, {}, noId, body.graph);

    const size_t first = m_scene.rows.size();
    if (m_scene.options.showsWeights)
        addConstantRows(node);
    if (m_scene.options.showsAttributes || node.is("Constant")) {
        for (const Attribute& attribute : node.attributes) {
            if (!std::holds_alternative<Subgraph>(attribute.value))
                addRow(attribute.name, "= " + attributeText(attribute.value, maxValuesInRow + 2));
        }
    }
    if (const size_t count = m_scene.rows.size() - first; count > maxRows + 1) {
        m_scene.rows.resize(first + maxRows);
        addRow(fill(Text::tr("and %1 more"), count - maxRows).toStdString(), {});
    }
}

void CardWriter::addConstantRows(const Node& node) {
    const auto isRow = [this](ValueId id) { return id != noId && m_scene.outline->isRow[id]; };
    const OperatorSchema* schema = std::ranges::any_of(node.inputs, isRow) ? findSchema(node) : nullptr;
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
