#include "formats/tflite/steps_check.h"

#include "formats/mapped.h"
#include "formats/tflite/dialect.h"
#include "formats/tflite/layers_apart.h"
#include "ir/tensor_moves.h"
#include "ir/traversal.h"
#include "ops/node_view.h"
#include "run/input_specs.h"
#include "run/jitter.h"
#include "run/runnable_document.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

namespace opscope::tflite {
namespace {

constexpr size_t maxStepTrials = 3;
constexpr int64_t maxRecordedBytes = 256 << 20;
constexpr int64_t maxProbes = 1024;
/// Of a tensor whose order is searched for.
constexpr size_t maxSearchedAxes = 5;
/// A layer of the source may be several of the file.
constexpr int stepsOfSameWeights = layerSteps + 1;
constexpr int stepsOfRoundedWeights = 8;

bool isByte(ElementType type) {
    return type == ElementType::Int8 || type == ElementType::UInt8;
}

/// The computed 8-bit values of a graph, but for its outputs.
std::vector<ValueId> innerSteps(const Graph& graph) {
    std::vector<ValueId> values;
    for (const Node& node : graph.nodes) {
        for (const ValueId id : node.outputs) {
            if (id != noId && isByte(graph.values[id].type.element) && !graph.values[id].constant &&
                std::ranges::count(graph.outputs, id) == 0)
                values.push_back(id);
        }
    }
    return values;
}

/// LiteRT's int8 weights lie within 127 steps of 0, so others cannot all keep their values.
bool hasWeightsToRound(const Graph& graph) {
    return std::ranges::any_of(graph.values, [](const Value& value) {
        if (!value.constant || !isByte(value.type.element) || value.constant->dims().size() < 2)
            return false;
        return value.type.element == ElementType::UInt8 || value.constant->bytes().find('\x80') != Bytes::npos;
    });
}

Taps tapsOf(const Graph& graph, const std::vector<ValueId>& values) {
    return mapped(values, [&](ValueId id) { return graph.values[id].name; });
}

/// A value's scale is among the numbers that the node which makes it reads.
bool mayHaveScale(const Graph& graph, ValueId id, float scale) {
    return std::ranges::any_of(graph.nodes[graph.values[id].producer].inputs, [&](ValueId input) {
        const Tensor* number = input != noId && graph.values[input].constant ? &*graph.values[input].constant : nullptr;
        return number && number->count() == 1 && isFloating(number->type()) && number->floats()[0] == scale;
    });
}

/// The same steps under the other sign.
Tensor asBytesOf(ElementType type, const Tensor& steps) {
    Bytes bytes = steps.bytes();
    if (steps.type() != type)
        std::ranges::transform(bytes, bytes.begin(), [](char byte) { return static_cast<char>(byte ^ '\x80'); });
    return Tensor::fromBytes(type, steps.dims(), std::move(bytes));
}

Dims longAxesOf(Dims dims) {
    std::erase(dims, 1);
    return dims;
}

/// Where the file holds a value of the source.
struct StepsPlace {
    size_t tap = 0;
    /// Of the tensor's axes that are longer than 1. Empty if its elements are in the value's order.
    Dims order;
    double distance = HUGE_VAL;

    Tensor valueLike(const Tensor& like, const Tensor& held) const {
        const Tensor moved = order.empty() ? held : transposed(held.reshaped(longAxesOf(held.dims())), order);
        return asBytesOf(like.type(), moved.reshaped(like.dims()));
    }
};

/// At evenly spread places: the mean gap between the two, over that between the value and itself elsewhere. A
/// value that is the same throughout is near to nothing.
double distanceBetween(const Bytes& value, const Bytes& held, const Dims& sizes, const Dims& strides) {
    const int64_t count = std::ssize(value);
    int64_t step = count / maxProbes + 1;
    while (std::gcd(step, count) != 1)
        ++step;
    const auto gap = [](char a, char b) { return std::abs(static_cast<uint8_t>(a) - static_cast<uint8_t>(b)); };
    int64_t between = 1;
    int64_t within = 1;
    for (int64_t probe = 0; probe < std::min(count, maxProbes); ++probe) {
        const int64_t index = probe * step % count;
        int64_t place = 0;
        int64_t rest = index;
        for (size_t axis = sizes.size(); axis-- > 0; rest /= sizes[axis])
            place += rest % sizes[axis] * strides[axis];
        between += gap(value[index], held[place]);
        within += gap(value[index], value[(index + step) % count]);
    }
    return static_cast<double>(between) / static_cast<double>(within);
}

/// Tries each order of the tensor's axes.
StepsPlace bestOrder(const Tensor& value, const Tensor& held, size_t tap) {
    const Bytes wanted = asBytesOf(ElementType::UInt8, value).bytes();
    const Bytes found = asBytesOf(ElementType::UInt8, held).bytes();
    StepsPlace best{tap, {}, distanceBetween(wanted, found, {value.count()}, {1})};
    const Dims sizes = longAxesOf(held.dims());
    const Dims strides = stridesOf(sizes);
    Dims order = axesFrom(0, std::ssize(sizes));
    while (sizes.size() <= maxSearchedAxes && std::ranges::next_permutation(order).found) {
        const double distance = distanceBetween(wanted, found, mapped(order, [&](int64_t axis) { return sizes[axis]; }),
                                                mapped(order, [&](int64_t axis) { return strides[axis]; }));
        if (distance < best.distance)
            best = {tap, order, distance};
    }
    return best;
}

/// Values are found in the file by what they hold, so any converter's names and layouts will do. A wrong pair can only
/// fail the check, and a value without one is compared through the next that has one.
class StepsCheck {
public:
    StepsCheck(const Document& source, const RunnableExport& file, const VerifyOptions& options,
               const Progress& progress)
        : m_document(source), m_graph(source.working.main()), m_source(source), m_file(file), m_options(options),
          m_progress(progress), m_values(innerSteps(m_graph)), m_tensors(innerSteps(file.ports())) {
        std::erase_if(m_tensors, [&](ValueId id) { return !quantParamsOf(file.ports().values[id]); });
        std::erase_if(m_values, [&](ValueId id) {
            return !source.source->format.needsTranslation &&
                   source.source->main().findValue(m_graph.values[id].name) == noId;
        });
    }

    std::optional<Verification> run() {
        if (m_values.empty() || m_tensors.empty())
            return std::nullopt;
        std::vector<Recording> recordings = record();
        if (m_places.empty() || !placesReachOutputs())
            return std::nullopt;
        Model model = m_source.model();
        for (Value& value : model.main().values) {
            if (const auto place = m_places.find(value.name); place != m_places.end())
                value.type = {.element = m_graph.values[m_values[place->second.first]].type.element};
        }
        const LayersApart layers(std::move(model), [&](const Value& value) { return m_places.contains(value.name); });
        const std::vector<Trial> trials = mapped(recordings, [&](const Recording& recording) {
            Trial trial = recording.trial;
            for (const std::string& name : layers.taps()) {
                trial.inputs.push_back(recording.steps.at(name));
                trial.outputs.push_back(trial.inputs.back());
            }
            return trial;
        });
        return SideBySide(m_progress, m_options.limits).compare(layers, trials, rulesFor(layers));
    }

private:
    /// What the file gave, in the source's layouts.
    struct Recording {
        Trial trial;
        std::map<std::string, Tensor> steps;
    };

    /// Else the last layers would be judged by the outputs alone, which may not respond.
    bool placesReachOutputs() const {
        std::vector<bool> isPastCuts(m_graph.values.size());
        for (const ValueId output : m_graph.outputs)
            isPastCuts[output] = true;
        for (const auto& node : std::views::reverse(m_graph.nodes)) {
            const auto isOpenEnd = [&](ValueId id) {
                return id != noId && isPastCuts[id] && !m_places.contains(m_graph.values[id].name);
            };
            if (std::ranges::none_of(node.outputs, isOpenEnd))
                continue;
            if ((node.op == "QuantizeLinear" || computesOnSteps(node)) &&
                std::ranges::count(m_values, node.output(0)) > 0)
                return false;
            forEachRead(node, [&](ValueId read) { isPastCuts[read] = true; });
        }
        return true;
    }

    void findPlaces(std::span<const Tensor> values, std::span<const Tensor> tensors) {
        for (size_t index = 0; index < values.size(); ++index) {
            m_progress.throwIfCancelled();
            StepsPlace best;
            for (size_t tap = 0; tap < tensors.size() && values[index].count() > 0; ++tap) {
                if (tensors[tap].count() == values[index].count() &&
                    mayHaveScale(m_graph, m_values[index],
                                 quantParamsOf(m_file.ports().values[m_tensors[tap]]).value().scale))
                    best =
                        std::ranges::min(best, bestOrder(values[index], tensors[tap], tap), {}, &StepsPlace::distance);
            }
            if (best.distance < 0.5)
                m_places[m_graph.values[m_values[index]].name] = {index, best};
        }
    }

    std::vector<Recording> record() {
        const Taps valueTaps = tapsOf(m_graph, m_values);
        const Taps tensorTaps = tapsOf(m_file.ports(), m_tensors);
        Runner source(m_progress, m_options.limits);
        Runner file(m_progress, m_options.limits);
        for (Runner* runner : {&source, &file})
            runner->setStage(Text::tr("Checking"), 0);
        source.load(m_source);
        file.load(m_file, {}, {}, tensorTaps);
        std::vector<InputSpec> specs = inputSpecs(m_graph);
        for (size_t input = 0; input < specs.size(); ++input)
            m_file.fitInput(input, specs[input]);
        const std::vector<TrialInputs> planned = planTrials(source, specs, trialOptions(m_document), m_progress);

        const size_t outputs = m_graph.outputs.size();
        std::vector<Recording> recordings;
        int64_t held = 0;
        for (size_t turn = 0; turn < std::min(planned.size(), maxStepTrials) && held < maxRecordedBytes; ++turn) {
            // The last ones have the second set of sizes.
            const TrialInputs& plan = planned[turn % 2 == 0 ? turn / 2 : planned.size() - 1 - turn / 2];
            Recording& recording = recordings.emplace_back(Recording{{testValues(specs, plan)}});
            const Tensors expected = source.run(recording.trial.inputs, valueTaps);
            const Tensors actual = file.run(recording.trial.inputs, tensorTaps);
            if (turn == 0)
                findPlaces(std::span(expected).subspan(outputs), std::span(actual).subspan(outputs));
            for (size_t output = 0; output < outputs; ++output)
                recording.trial.outputs.push_back(m_file.aligned(output, actual[output], expected[output]));
            for (const auto& [name, place] : m_places) {
                const Tensor& like = expected[outputs + place.first];
                const Tensor& tensor = actual[outputs + place.second.tap];
                if (like.count() != tensor.count())
                    throw RunFailure("%1", toText(name));
                recording.steps.emplace(name, place.second.valueLike(like, tensor));
                held += like.count();
            }
        }
        return recordings;
    }

    std::vector<OutputRule> rulesFor(const LayersApart& layers) const {
        std::vector<OutputRule> rules;
        for (const ValueId output : m_graph.outputs) {
            OutputRule& rule =
                rules.emplace_back(OutputRule{.name = m_graph.values[output].name, .mustRespond = false});
            m_file.fitOutput(rules.size() - 1, rule);
        }
        for (const std::string& name : layers.taps())
            rules.push_back({.name = name, .mustRespond = false, .step = 1});
        const int allowedSteps = hasWeightsToRound(m_graph) ? stepsOfRoundedWeights : stepsOfSameWeights;
        for (OutputRule& rule : rules) {
            // Nothing is added for the model's own rounding, which is a whole step wherever it shows at all.
            if (rule.step > 0)
                rule = {.name = rule.name,
                        .mustRespond = false,
                        .isByChannel = false,
                        .isGiven = true,
                        .step = rule.step,
                        .steps = allowedSteps};
        }
        return rules;
    }

    const Document& m_document;
    const Graph& m_graph;
    const RunnableDocument m_source;
    const RunnableExport& m_file;
    const VerifyOptions& m_options;
    const Progress& m_progress;
    std::vector<ValueId> m_values;  ///< Of the source's working graph.
    std::vector<ValueId> m_tensors; ///< Of the file.
    /// By a value's name, its index in `m_values` and its place.
    std::map<std::string, std::pair<size_t, StepsPlace>> m_places;
};

} // namespace

std::optional<Verification> verifySteps(const Document& source, const RunnableExport& file,
                                        const VerifyOptions& options, const Progress& progress) {
    try {
        return StepsCheck(source, file, options, progress).run();
    } catch (const RunFailure&) {
        return std::nullopt;
    } catch (const Misfit&) {
        return std::nullopt;
    }
}

} // namespace opscope::tflite
