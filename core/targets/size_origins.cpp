#include "targets/size_origins.h"

#include "ir/traversal.h"
#include "ops/node_view.h"
#include "ops/schema/catalogue.h"

#include <algorithm>

namespace opscope {
namespace {

using OriginKind = SizeOrigin::Kind;

/// Whether the elements of that input decide a size of the node's results.
bool steersSizes(const Node& node, const OperatorSchema& schema, size_t input) {
    constexpr std::string_view operators[] = {"ConstantOfShape",  "NonMaxSuppression", "NonZero",   "Range",
                                              "StringNormalizer", "StringSplit",       "Tokenizer", "Unique"};
    constexpr std::string_view roles[] = {
        "K",          "axes",        "cond",       "depth",        "dft_length", "ends",    "frame_length",
        "frame_step", "image_shape", "max_length", "output_shape", "pads",       "repeats", "scales",
        "shape",      "size",        "sizes",      "split",        "starts",     "steps"};
    const SchemaParameter* formal = parameterAt(schema.inputs, input);
    return std::ranges::count(operators, node.op) > 0 || (formal && std::ranges::count(roles, formal->name) > 0) ||
           (node.is("Compress") && input == 1) || (node.is("Loop") && input == 0);
}

bool drawsRandomNumbers(const Node& node) {
    return node.op.starts_with("Random") || node.is("Multinomial") || node.is("Bernoulli");
}

/// The sizes that the node picks from a shape: a Shape's own range, or a Gather of one of its elements.
std::optional<Shape> sizesPickedBy(const Graph& graph, const Node& node) {
    const auto sizesGivenBy = [&](const Node& shape) -> std::optional<Shape> {
        const std::optional<Shape>& all = NodeView{graph, shape}.shape(0);
        if (!shape.is("Shape") || !all)
            return std::nullopt;
        const auto place = [&](const char* name, int64_t otherwise) {
            const auto* given = shape.find<int64_t>(name);
            const int64_t axis = given ? *given : otherwise;
            return std::clamp<int64_t>(axis < 0 ? axis + std::ssize(*all) : axis, 0, std::ssize(*all));
        };
        const int64_t start = place("start", 0);
        return Shape(all->begin() + start, all->begin() + std::max(start, place("end", INT64_MAX)));
    };
    if (!node.is("Gather"))
        return sizesGivenBy(node);
    const NodeView gather{graph, node};
    const NodeId producer = gather.has(0) ? gather.inputValue(0).producer : noId;
    const std::optional<Shape> sizes = producer == noId ? std::nullopt : sizesGivenBy(graph.nodes[producer]);
    const Tensor* index = sizes ? gather.known(1) : nullptr;
    if (!index || index->count() != 1 || !isInteger(index->type()))
        return std::nullopt;
    const int64_t axis = index->ints().front();
    const int64_t rank = std::ssize(*sizes);
    return axis < -rank || axis >= rank ? std::nullopt : std::optional(Shape{(*sizes)[axis < 0 ? axis + rank : axis]});
}

} // namespace

void SizeOrigin::add(const SizeOrigin& other) {
    if (other.kind > kind || (other.kind == kind && other.node < node))
        *this = other;
}

template <class IfNew>
SizeOrigin SizeOrigins::ofShapeOf(const std::optional<Shape>& shape, const IfNew& ifNew) {
    if (!shape)
        return ifNew();
    SizeOrigin origin;
    const auto addSymbol = [&](const std::string& symbol) {
        const auto [known, isNew] = m_symbols.try_emplace(symbol);
        if (isNew)
            known->second = ifNew();
        origin.add(known->second);
    };
    for (const Dim& dim : *shape) {
        if (dim.isKnown())
            continue;
        if (dim.isUnknown())
            origin.add(ifNew());
        else if (!dim.symbol.empty())
            addSymbol(dim.symbol);
        else
            std::ranges::for_each(dim.expression.symbols(), addSymbol);
    }
    return origin;
}

SizeOrigins::SizeOrigins(const Document& document) : m_working(document.working) {
    NodeTable<char> hasFault(m_working);
    for (const NodeFault& fault : document.faults)
        hasFault[fault.node] = true;
    for (GraphId graph = 0; graph < std::ssize(m_working.graphs); ++graph) {
        m_values.emplace_back(m_working.graphs[graph].values.size());
        traceGivenValues(graph);
        for (NodeRef ref{graph, 0}; ref.node < std::ssize(m_working.graphs[graph].nodes); ++ref.node)
            traceNode(ref, hasFault[ref]);
        for (const ValueId output : m_working.graphs[graph].outputs)
            m_values[graph][output].used = m_values[graph][output].numbers;
    }
}

SizeOrigin SizeOrigins::ofNumbersRead(NodeRef node) const {
    SizeOrigin origin;
    forEachRead(m_working.node(node), [&](ValueId value) { origin.add(m_values[node.graph][value].numbers); });
    return origin;
}

SizeOrigin SizeOrigins::ofAllRead(NodeRef node) const {
    SizeOrigin origin = ofNumbersRead(node);
    forEachRead(m_working.node(node), [&](ValueId value) { origin.add(m_values[node.graph][value].shape); });
    return origin;
}

SizeOrigin SizeOrigins::ofAllUsed(NodeRef ref) const {
    const Node& node = m_working.node(ref);
    if (node.output(0) == noId || !sizesPickedBy(m_working.graphs[ref.graph], node))
        return ofAllRead(ref);
    const Traits& sizes = m_values[ref.graph][node.output(0)];
    return sizes.used.kind == OriginKind::Inputs ? sizes.used : ofAllRead(ref);
}

void SizeOrigins::traceGivenValues(GraphId graph) {
    const Graph& own = m_working.graphs[graph];
    const SizeOrigin given = own.parent.isValid() ? ofNewSizes(own.parent, false) : SizeOrigin{OriginKind::Inputs};
    for (size_t id = 0; id < own.values.size(); ++id) {
        const Value& value = own.values[id];
        if (value.outer != noId)
            m_values[graph][id] = m_values[own.parent.graph][value.outer];
        else if (value.producer == noId && !value.constant)
            m_values[graph][id] = {.shape = value.type.other ? SizeOrigin()
                                                             : ofShapeOf(value.type.shape, [&] { return given; }),
                                   .isData = true};
    }
}

void SizeOrigins::traceNode(NodeRef ref, bool hasFault) {
    const Node& node = m_working.node(ref);
    bool isData = drawsRandomNumbers(node);
    forEachRead(node, [&](ValueId value) { isData = isData || m_values[ref.graph][value].isData; });
    isData = isData && !node.is("Shape") && !node.is("Size");
    for (const ValueId output : node.outputs) {
        if (output == noId || m_working.value({ref.graph, output}).constant)
            continue;
        Traits& traits = m_values[ref.graph][output];
        traits.isData = isData;
        if (!isData) {
            const std::optional<Shape> picked = sizesPickedBy(m_working.graphs[ref.graph], node);
            traits.numbers = picked ? ofShapeOf(picked, [&] { return ofAllRead(ref); }) : ofAllRead(ref);
        }
        // A sequence hands the shapes of its tensors on.
        if (const ValueType& type = m_working.value({ref.graph, output}).type; type.other)
            traits.shape = ofAllRead(ref);
        else
            traits.shape = ofShapeOf(type.shape, [&] { return ofNewSizes(ref, hasFault); });
    }
    const bool picks = node.is("Gather") && node.output(0) != noId && sizesPickedBy(m_working.graphs[ref.graph], node);
    forEachRead(node, [&](ValueId value) {
        Traits& read = m_values[ref.graph][value];
        read.used.add(picks ? m_values[ref.graph][node.output(0)].numbers : read.numbers);
    });
}

SizeOrigin SizeOrigins::ofNewSizes(NodeRef ref, bool hasFault) const {
    const Node& node = m_working.node(ref);
    const OperatorSchema* schema = findSchema(node);
    if (!schema || node.op == "EPContext" || node.op == "Snpe")
        return {OriginKind::Undefined, ref};
    if (hasFault)
        return {OriginKind::Fault, ref};
    SizeOrigin origin = ofAllRead(ref);
    bool isByData = origin.kind == OriginKind::None;
    for (size_t input = 0; input < node.inputs.size() && !isByData; ++input) {
        const ValueId value = node.inputs[input];
        isByData = value != noId && m_values[ref.graph][value].isData && steersSizes(node, *schema, input);
    }
    if (isByData)
        origin.add({OriginKind::Data, ref});
    return origin;
}

} // namespace opscope
