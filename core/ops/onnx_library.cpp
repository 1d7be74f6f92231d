#include "ops/onnx_library.h"

#include "ir/refusal.h"
#include "onnx/proto_bridge.h"
#include "ops/open_sizes/open_size_rules.h"

#include <onnx/defs/schema.h>

#include <algorithm>
#include <array>

namespace opscope {
namespace {

using google::protobuf::Arena;
using onnx::OpSchema;
using onnx::OpSchemaRegistry;
using onnx::TypeProto;

bool isUnknown(const ValueType& type) {
    return type.element == ElementType::Undefined && !type.other;
}

/// ONNX passes symbols on, so for the length of one call each expression is given one.
class StandInSymbols {
public:
    std::string symbolFor(const Dim& dim) {
        if (dim.expression.isUnknown())
            return dim.symbol;
        auto known = std::ranges::find(m_expressions, dim.expression);
        if (known == m_expressions.end())
            known = m_expressions.insert(known, dim.expression);
        return prefix + std::to_string(known - m_expressions.begin());
    }

    void write(const ValueType& type, TypeProto& proto) {
        typeToProto(type, proto);
        for (int axis = 0; type.shape && axis < std::ssize(*type.shape); ++axis) {
            if (const Dim& dim = (*type.shape)[axis]; !dim.expression.isUnknown())
                proto.mutable_tensor_type()->mutable_shape()->mutable_dim(axis)->set_dim_param(symbolFor(dim));
        }
    }

    ValueType read(const TypeProto& proto) const {
        if (m_expressions.empty())
            return typeFromProto(proto);
        if (!proto.has_tensor_type())
            return typeFromProto(withoutStandIns(proto));
        ValueType type = typeFromProto(proto);
        for (Dim& dim : type.shape ? std::span(*type.shape) : std::span<Dim>()) {
            if (const SizeExpr* expression = expressionFor(dim.symbol))
                dim = {.expression = *expression};
        }
        return type;
    }

private:
    static constexpr char prefix = '\1';

    const SizeExpr* expressionFor(const std::string& symbol) const {
        const size_t place = symbol.starts_with(prefix) ? std::strtoull(&symbol[1], nullptr, 10) : SIZE_MAX;
        return place < m_expressions.size() ? &m_expressions[place] : nullptr;
    }

    /// The type of a sequence is kept as a message, which cannot hold expressions.
    TypeProto withoutStandIns(TypeProto proto) const {
        TypeProto* item = &proto;
        while (item->has_sequence_type() || item->has_optional_type())
            item = item->has_sequence_type() ? item->mutable_sequence_type()->mutable_elem_type()
                                             : item->mutable_optional_type()->mutable_elem_type();
        for (int axis = 0; axis < item->tensor_type().shape().dim_size(); ++axis) {
            if (expressionFor(item->tensor_type().shape().dim(axis).dim_param()))
                item->mutable_tensor_type()->mutable_shape()->mutable_dim(axis)->clear_dim_param();
        }
        return proto;
    }

    std::vector<SizeExpr> m_expressions;
};

/// Answers ONNX's questions about a subgraph by having it analysed.
class SubgraphInferencer final : public onnx::GraphInferencer {
public:
    SubgraphInferencer(const SubgraphAnalyzer& analyze, std::string attribute, Arena& arena, StandInSymbols& symbols)
        : m_analyze(analyze), m_attribute(std::move(attribute)), m_arena(arena), m_symbols(symbols) {}

    std::vector<const TypeProto*> doInferencing(const std::vector<const TypeProto*>& inputTypes,
                                                const std::vector<const onnx::TensorProto*>& /*data*/) override {
        Types inputs;
        for (const TypeProto* type : inputTypes)
            inputs.push_back(type ? m_symbols.read(*type) : ValueType());
        std::vector<const TypeProto*> outputs;
        for (const ValueType& type : outputTypes(m_analyze(m_attribute, inputs))) {
            auto* proto = Arena::Create<TypeProto>(&m_arena);
            m_symbols.write(type, *proto);
            outputs.push_back(proto);
            m_metUnknown = m_metUnknown || isUnknown(type);
        }
        return outputs;
    }

    bool metUnknown() const { return m_metUnknown; }

private:
    const SubgraphAnalyzer& m_analyze;
    std::string m_attribute;
    Arena& m_arena;
    StandInSymbols& m_symbols;
    bool m_metUnknown = false;
};

/// Makes each message only when it is asked for, in an arena that starts on the stack.
class Context final : public onnx::InferenceContext {
public:
    explicit Context(const Operation& operation)
        : m_operation(operation), m_arena(m_block.data(), m_block.size()), m_inputs(operation.node.inputs.size()),
          m_outputs(operation.node.outputs.size()) {}

    const onnx::AttributeProto* getAttribute(const std::string& name) const override {
        const Attribute* attribute = m_operation.node.attribute(name);
        if (!attribute)
            return nullptr;
        auto* proto = make<onnx::AttributeProto>();
        attributeToProto(*attribute, *proto);
        return proto;
    }

    size_t getNumInputs() const override { return m_inputs.size(); }
    size_t getNumOutputs() const override { return m_outputs.size(); }
    bool hasInput(size_t index) const override { return m_operation.has(index); }
    const onnx::SparseTensorProto* getInputSparseData(size_t /*index*/) const override { return nullptr; }
    std::string getDisplayName() const override { return m_operation.node.op; }

    const TypeProto* getInputType(size_t index) const override {
        if (index >= m_inputs.size())
            throw Refusal({"input-missing", index + 1}, fill(Text::tr("Its input %1 is missing."), index + 1));
        TypeProto*& proto = m_inputs[index];
        if (!proto && m_operation.has(index)) {
            proto = make<TypeProto>();
            m_symbols.write(m_operation.type(index), *proto);
        }
        return proto;
    }

    TypeProto* getOutputType(size_t index) override {
        if (index >= m_outputs.size())
            throw Refusal({"output-missing", index + 1}, fill(Text::tr("Its output %1 is missing."), index + 1));
        TypeProto*& proto = m_outputs[index];
        if (!proto)
            proto = make<TypeProto>();
        return proto;
    }

    const onnx::TensorProto* getInputData(size_t index) const override {
        const Tensor* tensor = m_operation.known(index);
        if (!tensor)
            return nullptr;
        auto* proto = make<onnx::TensorProto>();
        tensorToProto(*tensor, *proto);
        return proto;
    }

    const onnx::TensorShapeProto* getSymbolicInput(size_t index) const override {
        const std::optional<Terms> terms = m_operation.terms(index);
        if (!terms)
            return nullptr;
        auto* proto = make<onnx::TensorShapeProto>();
        for (const Term& term : *terms) {
            auto* dim = proto->add_dim();
            if (term.number())
                dim->set_dim_value(*term.number());
            else if (!term.value.isUnknown())
                dim->set_dim_param(m_symbols.symbolFor(dimOf(term)));
        }
        return proto;
    }

    onnx::GraphInferencer* getGraphAttributeInferencer(const std::string& name) override {
        if (!m_operation.analyzeSubgraph || !m_operation.node.find<Subgraph>(name))
            return nullptr;
        m_subgraphs.push_back(
            std::make_unique<SubgraphInferencer>(m_operation.analyzeSubgraph, name, m_arena, m_symbols));
        return m_subgraphs.back().get();
    }

    /// ONNX fails on a value of unknown type, which is no fault of the node that reads it.
    bool metUnknown() const {
        for (size_t input = 0; input < m_inputs.size(); ++input) {
            if (m_operation.has(input) && isUnknown(m_operation.type(input)))
                return true;
        }
        return std::ranges::any_of(m_subgraphs, &SubgraphInferencer::metUnknown);
    }

    Types results() const {
        Types types;
        types.reserve(m_outputs.size());
        for (const TypeProto* proto : m_outputs) {
            const auto isNegative = [](const auto& dim) { return dim.dim_value() < 0; };
            if (proto && std::ranges::any_of(proto->tensor_type().shape().dim(), isNegative))
                throw Refusal("negative-size", Text::tr("The result would have a negative size."));
            types.push_back(proto ? m_symbols.read(*proto) : ValueType());
        }
        return types;
    }

private:
    template <typename Message>
    Message* make() const {
        return Arena::Create<Message>(&m_arena);
    }

    const Operation& m_operation;
    alignas(std::max_align_t) std::array<char, 8192> m_block;
    mutable Arena m_arena;
    mutable StandInSymbols m_symbols;
    mutable std::vector<TypeProto*> m_inputs;
    std::vector<TypeProto*> m_outputs;
    std::vector<std::unique_ptr<SubgraphInferencer>> m_subgraphs;
};

/// The first versions of many operators have no inference function, and the shapes of the next version.
const OpSchema* schemaWithInference(const Node& node) {
    constexpr int lastOpsetWithGaps = 7;
    int opset = node.opset;
    const OpSchema* schema = OpSchemaRegistry::Schema(node.op, opset, node.domain);
    while (schema && !schema->has_type_and_shape_inference_function() && opset < lastOpsetWithGaps)
        schema = OpSchemaRegistry::Schema(node.op, ++opset, node.domain);
    return schema;
}

/// The newest of the sorted `versions` that `opset` has reached, or else the oldest: all compute the same.
int bodyVersion(const std::vector<int>& versions, int opset) {
    const auto after = std::ranges::upper_bound(versions, opset);
    return after == versions.begin() ? versions.front() : *std::prev(after);
}

std::optional<onnx::FunctionProto> bodyInContext(const OpSchema& schema, const Graph& graph, const Node& node) {
    onnx::NodeProto call;
    nodeToProto(graph, node, call);
    std::vector<TypeProto> types(node.inputs.size());
    for (size_t input = 0; input < types.size(); ++input) {
        if (node.inputs[input] == noId)
            continue;
        if (isUnknown(graph.values[node.inputs[input]].type))
            return std::nullopt;
        typeToProto(graph.values[node.inputs[input]].type, types[input]);
    }
    const int version = bodyVersion(schema.context_dependent_function_opset_versions(), node.opset);
    onnx::FunctionProto body;
    try {
        if (schema.BuildContextDependentFunction(onnx::FunctionBodyBuildContextImpl(call, types), body, version))
            return body;
        return std::nullopt;
    } catch (const std::exception&) {
        return std::nullopt; // A builder either returns false or throws when it has no body for these inputs.
    }
}

} // namespace

Types inferWithOnnx(const Operation& operation) {
    const OpSchema* schema = schemaWithInference(operation.node);
    if (!schema)
        return {};
    Context context(operation);
    try {
        schema->GetTypeAndShapeInferenceFunction()(context);
    } catch (const std::exception& failure) {
        if (!context.metUnknown())
            throw Refusal("inference-failed", fill(Text::tr("ONNX cannot infer the result of this %1: %2"),
                                                   operation.node.op, failure.what()));
        return context.results();
    }
    Types types = context.results();
    addOpenSizes(operation, types);
    return types;
}

std::optional<Graph> standardFunctionBody(const Graph& graph, const Node& node) {
    const OpSchema* schema = OpSchemaRegistry::Schema(node.op, node.opset, node.domain);
    const Opsets opsets = {{node.domain, node.opset}};
    if (schema && schema->HasContextDependentFunction()) {
        const std::optional<onnx::FunctionProto> body = bodyInContext(*schema, graph, node);
        return body ? graphFromFunction(*body, opsets) : std::nullopt;
    }
    if (schema && schema->HasFunction())
        return graphFromFunction(*schema->GetFunction(bodyVersion(schema->function_opset_versions(), node.opset)),
                                 opsets);
    return std::nullopt;
}

bool offersFunctionBody(const Node& node, int opset) {
    const OpSchema* schema = OpSchemaRegistry::Schema(node.op, opset, node.domain);
    if (schema && schema->HasContextDependentFunction())
        return schema->context_dependent_function_opset_versions().front() <= opset;
    return schema && schema->GetFunction(opset, true);
}

} // namespace opscope
