#include "formats/tflite/runnable_model.h"

#include "base/data_file.h"
#include "formats/mapped.h"
#include "formats/tflite/running_copy.h"
#include "formats/tflite/tflite_reader.h"
#include "formats/tflite/tflite_writer.h"
#include "formats/tflite/translation/tflite_document.h"
#include "run/litert_load.h"
#include "run/runnable_document.h"

#include <QDir>
#include <QTemporaryFile>

#include <unordered_map>

namespace opscope::tflite {
namespace {

ElementType resultType(const Graph& graph, const WantedValue& wanted) {
    const ElementType type = wanted.form.isReal ? ElementType::Float32 : graph.values[wanted.value].type.element;
    return elementBits(type) == 0 ? ElementType::Undefined : type;
}

bool hasWhatLoaderRefuses(const Graph& graph) {
    return std::ranges::any_of(graph.values, &Value::isVariable) ||
           std::ranges::any_of(graph.nodes, [](const Node& node) { return node.attribute(intermediates) != nullptr; });
}

void loadForRun(Worker& worker, const Model& model, const RunPorts& ports) {
    LiteRtLoad load{.resultTypes = mapped(ports.results, std::bind_front(resultType, std::cref(model.main())))};
    if (runsAsItIs(model, ports)) {
        load.path = model.files.front()->path();
        load.hiddenBytes = fileFactsOf(model)->hiddenBytes;

        if (model.files.front()->hasChanged())
            throw Error(Text::tr("%1 has changed since it was opened. Reload the model."), load.path);
        worker.load(load);
        return;
    }
    // The worker maps the file, so its name need last only as long as the load.
    QTemporaryFile copy(QDir::temp().filePath("opscope-XXXXXX.tflite"));
    if (!copy.open())
        throw Error(Text::tr("Cannot write %1: %2"), copy.fileTemplate(), copy.errorString());
    const Model changed = copyForRun(model, ports);
    if (std::ranges::count(changed.main().nodes, "DISPATCH_OP", &Node::op) > 0)
        throw RunFailure(Text::tr("it was compiled for an NPU, and runs only there"));
    writeModel(changed, copy, worker.progress());
    load.path = copy.fileName();
    load.hasCollector = true;
    if (std::ranges::any_of(changed.graphs, hasWhatLoaderRefuses))
        load.hiddenBytes = fileFactsOf(readFile(std::make_shared<const DataFile>(load.path)).model)->hiddenBytes;
    worker.load(load);
}

/// The graph's values of those names.
std::vector<ValueId> tappedValues(const Graph& graph, const std::vector<std::string>& taps) {
    std::unordered_map<std::string_view, ValueId> byName;
    for (ValueId id = 0; id < std::ssize(graph.values) && !taps.empty(); ++id)
        byName.emplace(graph.values[id].name, id);
    return mapped(taps, [&](const std::string& name) {
        if (!byName.contains(name))
            throw RunFailure(Text::tr("LiteRT does not compute `%1`"), name);
        return byName.at(name);
    });
}

bool dependsOnEarlierRuns(const Model& model) {
    return std::ranges::any_of(model.graphs, [](const Graph& graph) {
        return std::ranges::any_of(graph.nodes, [&](const Node& node) {
            return keepsState(graph, node) || node.op.starts_with("RANDOM_") || node.op == "MULTINOMIAL";
        });
    });
}

class DocumentInLiteRt final : public RunnableExport {
public:
    explicit DocumentInLiteRt(const Document& document) : m_document(document) {}

    Model model() const override { return RunnableDocument(m_document).model(); }
    const Graph& ports() const override { return m_document.working.main(); }
    bool isRandom() const override { return dependsOnEarlierRuns(*m_document.source); }

    void fitInput(size_t /*input*/, InputSpec& /*spec*/) const override {}
    void fitOutput(size_t /*output*/, OutputRule& rule) const override { rule.channelsFirst = false; }

    void load(Worker& worker) const override {
        const Model& source = *m_document.source;
        RunPorts run{choosePorts(source, m_document.options).inputs};
        std::vector<ValueId> wanted = ports().outputs;
        std::ranges::copy(tappedValues(ports(), worker.taps()), std::back_inserter(wanted));
        for (const ValueId id : wanted) {
            const Value& value = ports().values[id];
            if (!value.source.isValid() || value.source.graph != mainGraph)
                throw RunFailure(Text::tr("LiteRT does not compute `%1`"), value.name);
            run.results.push_back({value.source.value, translation::formOf(value, source.value(value.source))});
        }
        loadForRun(worker, source, run);
    }

private:
    const Document& m_document;
};

} // namespace

Model RunnableModel::model() const {
    return RunnableDocument(analyzeModel(m_model, {.keepSymbolicBatch = true})).model();
}

void RunnableModel::load(Worker& worker) const {
    RunPorts run{mapped(ports().inputs, [this](ValueId id) { return InputPort{id, ports().values[id].type}; })};
    for (const std::vector<ValueId>& values : {ports().outputs, tappedValues(ports(), worker.taps())}) {
        for (const ValueId id : values)
            run.results.push_back({id});
    }
    loadForRun(worker, *m_model, run);
}

bool RunnableModel::isRandom() const {
    return dependsOnEarlierRuns(*m_model);
}

std::unique_ptr<RunnableExport> runnableInLiteRt(const Document& document) {
    return std::make_unique<DocumentInLiteRt>(document);
}

} // namespace opscope::tflite
