#include "run/runnable_document.h"

#include "base/data_file.h"
#include "edit/cut.h"
#include "onnx/ir_versions.h"
#include "onnx/onnx_reader.h"
#include "onnx/text_forms.h"

#include <algorithm>
#include <array>

namespace opscope {
namespace {

/// An older model goes through ONNX's version converter, which needs sizes.
constexpr int64_t firstOpsetThatRuns = 7;

std::vector<ValueId> sourceValues(const Document& document, const std::vector<ValueId>& ports) {
    std::vector<ValueId> values;
    for (const ValueId port : ports) {
        const std::string& name = document.working.main().values[port].name;
        values.push_back(document.source->main().findValue(name));
        if (values.back() == noId)
            throw RunFailure(Text::tr("`%1` is not a value of the model's main graph"), name);
    }
    return values;
}

bool allows(const ValueType& declared, const ValueType& given) {
    return !declared.shape || !given.shape ||
           std::ranges::equal(*declared.shape, *given.shape, [](const Dim& one, const Dim& other) {
               return !one.isKnown() || one.size == other.size;
           });
}

/// Whether the options ask for nothing but what the file itself can be given.
bool isOwnFile(const Document& document) {
    const Model& source = *document.source;
    const ModelOptions& options = document.options;
    if (source.format.needsTranslation || !options.sideFiles.empty() || !options.inputValues.empty() ||
        !options.outputs.empty() || source.files.empty() || source.files.front()->path() != document.path ||
        std::ranges::any_of(source.files, [](const auto& file) { return !file->exists() || file->hasChanged(); }))
        return false;
    if (isOnnxText(*source.files.front())) // ONNX Runtime reads only the binary form.
        return false;
    const Graph& graph = source.main();
    const Graph& working = document.working.main();
    const std::vector<ValueId> inputs = sourceValues(document, working.inputs);
    const auto isFed = [&](ValueId id) { return graph.values[id].constant || std::ranges::count(inputs, id) > 0; };
    for (size_t i = 0; i < inputs.size(); ++i) {
        if (std::ranges::count(graph.inputs, inputs[i]) == 0 ||
            !allows(graph.values[inputs[i]].type, working.values[working.inputs[i]].type))
            return false;
    }
    return std::ranges::all_of(graph.inputs, isFed);
}

/// Declared shapes may contradict those of the inputs. One number stays one, as a Loop's body must declare its count.
void forgetShapes(Model& model) {
    for (Graph& graph : model.graphs) {
        for (Value& value : graph.values) {
            const bool isCounter = graph.parent.isValid() && !isFloating(value.type.element) &&
                                   value.producer == noId && value.outer == noId &&
                                   elementCount(value.type.dims().value_or(Dims{0})) == 1;
            if (!value.constant && !isCounter)
                value.type.shape.reset();
        }
    }
}

/// With fixed sizes, ONNX Runtime would also infer, and refuse, a branch that they never take.
ValueType inputType(const Model& model, ValueType type) {
    const auto opset = model.opsets.find("");
    if (type.shape && opset != model.opsets.end() && opset->second >= firstOpsetThatRuns)
        std::ranges::fill(*type.shape, Dim());
    return type;
}

Model cutCopy(const Document& document) {
    const Graph& working = document.working.main();
    Model copy = *document.source;
    copy.formatVersion = std::max(copy.formatVersion, firstIrWithFreeInitializers);
    forgetShapes(copy);
    Graph& graph = copy.main();
    std::vector<InputPort> inputs;
    for (const ValueId id : sourceValues(document, working.inputs))
        inputs.push_back({id, inputType(copy, working.values[working.inputs[inputs.size()]].type)});
    for (const InputValue& given : document.options.inputValues) {
        const ValueId id = findPortValue(graph, given.name);
        if (const Tensor* value = id == noId ? nullptr : document.constantOf({mainGraph, id}))
            inputs.push_back({id, ValueType::tensor(value->type(), value->dims()), *value});
    }
    const std::vector<ValueId> outputs = sourceValues(document, working.outputs);
    for (size_t i = 0; i < outputs.size(); ++i) {
        ValueType& type = graph.values[outputs[i]].type;
        if (type.element == ElementType::Undefined)
            type.element = working.values[working.outputs[i]].type.element;
    }
    rewrite::cutAt(copy, inputs, outputs);
    return copy;
}

bool drawsNumbers(const Node& node) {
    constexpr std::array ops = {"Bernoulli",        "Multinomial",   "RandomNormal",
                                "RandomNormalLike", "RandomUniform", "RandomUniformLike"};
    // Dropout draws only in training mode, which is its third input.
    return (node.is("Dropout") && node.input(2) != noId) ||
           std::ranges::any_of(ops, [&](const char* op) { return node.is(op); });
}

} // namespace

Model withSeeds(Model model) {
    for (Graph& graph : model.graphs) {
        for (Node& node : graph.nodes) {
            if (drawsNumbers(node) && !node.attribute("seed"))
                node.setAttribute("seed", node.is("Dropout") ? AttributeValue(int64_t{1}) : AttributeValue(1.0F));
        }
    }
    return model;
}

Model RunnableDocument::model() const {
    return withSeeds(m_document.source->format.needsTranslation ? m_document.working : cutCopy(m_document));
}

void RunnableDocument::load(Worker& worker) const {
    const bool mustLoad = m_fallback == Fallback::None;
    const bool takesTaps = !worker.hasTaps() || isOnnxFormat(*m_document.source);
    if (takesTaps && isOwnFile(m_document) && !m_wasFileRefused && (mustLoad || !isRandom())) {
        try {
            worker.loadFile(m_document.path);
            if (!isRandom())
                return;
        } catch (const RunFailure&) {
            // After a crash, a copy would only pass the same limit again.
            if (mustLoad || !worker.isAlive())
                throw;
            // If the copy fails too, the fault may be a tap's and not the file's.
            worker.load(model());
            m_wasFileRefused = true;
            return;
        }
    }
    worker.load(model());
}

bool RunnableDocument::isRandom() const {
    return std::ranges::any_of(m_document.working.graphs,
                               [](const Graph& graph) { return std::ranges::any_of(graph.nodes, drawsNumbers); });
}

} // namespace opscope
