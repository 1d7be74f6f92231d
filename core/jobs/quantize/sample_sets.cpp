#include "jobs/quantize/sample_sets.h"

#include "edit/editing.h"
#include "ir/traversal.h"
#include "jobs/compare.h"

namespace opscope {
namespace {

constexpr size_t heldOutShare = 8;
constexpr size_t maxHeldOut = 16;

quantize::Samples samplesAt(const DataSet& data, std::vector<size_t> places) {
    const auto shared = std::make_shared<const std::vector<size_t>>(std::move(places));
    return {shared->size(), [data, shared](size_t index) { return data.sample(shared->at(index)); },
            [data, shared](size_t index) { return data.nameOf(shared->at(index)); }};
}

quantize::Samples allOf(const DataSet& data) {
    return {data.size(), [data](size_t index) { return data.sample(index); },
            [data](size_t index) { return data.nameOf(index); }};
}

bool selects(const Node& node) {
    return rewrite::isOneOf(node, {"ArgMax", "ArgMin", "NonMaxSuppression", "NonZero", "TopK", "Unique"});
}

/// By value, whether it depends on a choice among real numbers. Rounding may then change which elements it has, and
/// their order, as of the boxes that a detector keeps.
std::vector<bool> selectedValues(const Graph& graph) {
    std::vector<bool> isReal(graph.values.size());
    std::vector<bool> isSelected(graph.values.size());
    for (size_t id = 0; id < isReal.size(); ++id)
        isReal[id] = isFloating(graph.values[id].type.element) && !graph.values[id].constant;
    for (const Node& node : graph.nodes) {
        bool readsReal = false;
        bool readsSelected = false;
        forEachRead(node, [&](ValueId input) {
            readsReal = readsReal || isReal[input];
            readsSelected = readsSelected || isSelected[input];
        });
        for (const ValueId output : node.outputs) {
            if (output == noId)
                continue;
            isReal[output] = isReal[output] || (readsReal && !rewrite::isOneOf(node, {"Shape", "Size"}));
            // The largest numbers themselves change little, whichever elements they are.
            const bool chooses =
                (selects(node) || node.is("Compress")) && !(node.is("TopK") && output == node.output(0));
            isSelected[output] = readsSelected || (chooses && readsReal);
        }
    }
    return isSelected;
}

} // namespace

SampleSets splitSamples(const Document& document, const QuantizeRequest& request, const Progress& progress) {
    const DataSet data(document, request.data, progress);
    SampleSets sets{allOf(data), allOf(data), true, data.description(), data.notes(), data.files()};
    if (!request.testPath.isEmpty()) {
        DataOptions options = request.data;
        options.path = request.testPath;
        const DataSet test(document, options, progress);
        sets.test = allOf(test);
        sets.isTestApart = test.files() != data.files();
        sets.notes << test.notes();
        sets.notes.removeDuplicates();
        sets.files << test.files();
        return sets;
    }
    const size_t usual = data.size() < 2 ? 0 : std::clamp<size_t>(data.size() / heldOutShare, 1, maxHeldOut);
    const size_t count = request.heldOut.value_or(usual);
    if (count >= data.size())
        throw Error(Text::tr("Holding out %1 samples leaves none of the %2 to calibrate on."), count, data.size());
    sets.isTestApart = count > 0;
    if (count == 0)
        return sets;
    std::vector<size_t> held;
    std::vector<size_t> others;
    for (size_t index = 0; index < data.size(); ++index) {
        const bool isHeld = (index + 1) * count / data.size() > index * count / data.size();
        (isHeld ? held : others).push_back(index);
    }
    sets.calibration = samplesAt(data, std::move(others));
    sets.test = samplesAt(data, std::move(held));
    return sets;
}

quantize::Samples firstOf(quantize::Samples samples, size_t count) {
    samples.count = std::min(samples.count, count);
    return samples;
}

CompareOptions comparingOn(const Document& expected, const Document& actual, const quantize::Samples& samples) {
    CompareOptions options = compareOptions(expected, actual);
    options.sampleCount = samples.count;
    options.sample = samples.at;
    return options;
}

std::vector<QuantizedOutput> measureOutputs(const Document& expected, const Document& actual,
                                            const quantize::Samples& samples, const Progress& progress) {
    CompareOptions options = comparingOn(expected, actual, samples);
    options.isOutputsOnly = true;
    const ModelComparison comparison = compareModels(expected, actual, options, progress);
    const Graph& graph = expected.working.main();
    if (comparison.sampleCount == 0 || comparison.outputs.size() != graph.outputs.size())
        throw Error(Text::tr("The result could not be run beside the model. %1"), comparison.message);
    const std::vector<bool> isSelected = selectedValues(graph);
    std::vector<QuantizedOutput> outputs;
    for (const ValueId id : graph.outputs) {
        const ComparedOutput& compared = comparison.outputs[outputs.size()];
        QuantizedOutput& output = outputs.emplace_back(graph.values[id].name);
        const ElementType type = graph.values[id].type.element;
        const bool isMeasure = isFloating(type) || type == ElementType::UInt8 || type == ElementType::Int8;
        if (isMeasure && (compared.total.signal > 0 || compared.total.isBroken) && !isSelected[id])
            output.sqnr = compared.total.sqnr();
        output.cosine = compared.total.cosine();
        output.top1 = compared.topOneAgreement;
    }
    return outputs;
}

std::vector<QuantizedOutput> valuesBeforeSelection(const Graph& graph, const ModelComparison& comparison) {
    const std::vector<bool> isSelected = selectedValues(graph);
    std::set<ValueId> read;
    for (const Node& node : graph.nodes) {
        for (const ValueId input : selects(node) ? node.inputs : std::vector<ValueId>()) {
            if (input != noId && !isSelected[input] && isFloating(graph.values[input].type.element))
                read.insert(input);
        }
    }
    std::vector<QuantizedOutput> values;
    for (const ComparedValue& value : comparison.values) {
        if (value.values[0].graph == mainGraph && value.total.signal > 0 && read.erase(value.values[0].value) > 0)
            values.push_back({value.names[0], value.total.sqnr(), value.total.cosine()});
    }
    return values;
}

std::optional<double> worstSqnrOf(const std::vector<QuantizedOutput>& outputs) {
    std::optional<double> worst;
    for (const QuantizedOutput& output : outputs) {
        if (output.sqnr && (!worst || *output.sqnr < *worst))
            worst = output.sqnr;
    }
    return worst;
}

} // namespace opscope
