#include "formats/tflite/export_check.h"

#include "formats/formats.h"
#include "formats/tflite/lowering/types.h"
#include "formats/tflite/runnable_model.h"
#include "formats/tflite/steps_check.h"
#include "ir/tensor_moves.h"
#include "ops/node_view.h"
#include "quantize/grid.h"

#include <algorithm>
#include <numeric>

namespace opscope::tflite {
namespace {

/// For weights that have been rounded to float16.
constexpr double halfWeightTolerance = 1e-2;

/// Carries one input or output between the model's form and the file's.
struct FilePort {
    const Value& source;
    const Value& own;
    size_t place = 0; ///< Among the file's.
    bool isTransposed = false;

    /// The file's sizes along the source's axes.
    Shape shape() const {
        Shape sizes = own.type.shape.value_or(Shape());
        return isTransposed ? Shape{sizes[0], sizes[3], sizes[1], sizes[2]} : sizes;
    }

    bool fits() const {
        const auto agree = [](const Dim& a, const Dim& b) { return !a.isKnown() || !b.isKnown() || a.size == b.size; };
        return !source.type.shape || !own.type.shape || std::ranges::equal(*source.type.shape, shape(), agree);
    }

    /// The grid of a port that has steps where the source has real numbers.
    std::optional<QuantParams> grid() const {
        return isFloating(source.type.element) && isInteger(own.type.element) ? quantParamsOf(own) : std::nullopt;
    }

    Tensor toFile(const Tensor& tensor) const {
        const Tensor moved = isTransposed ? transposed(tensor, {0, 2, 3, 1}) : tensor;
        if (const std::optional<QuantParams> params = grid())
            return quantize::roundOnto(asFloat32(moved), {*params}, {own.type.element}).steps.loaded();
        if (moved.type() == own.type.element)
            return moved.loaded();
        if (own.type.element != ElementType::Float32 && own.type.element != ElementType::Int32)
            throw Misfit(Text::tr("`%1` is %2 in the file, and %3 in the model"), source.name, own.type.text(),
                         source.type.text());
        return lowering::tensorOf(own.type.element, moved.dims(), moved.doubles());
    }

    Tensor fromFile(const Tensor& tensor, const Tensor& expected) const {
        const Tensor moved = isTransposed && tensor.dims().size() == 4 ? transposed(tensor, {0, 3, 1, 2}) : tensor;
        if (expected.type() == ElementType::Int64 && moved.type() == ElementType::Int32)
            return Tensor::fromInts(moved.dims(), moved.ints());
        const std::optional<QuantParams> params = grid();
        if (!params)
            return moved.loaded();
        std::vector<float> values = moved.floats();
        for (float& value : values)
            value = params->scale * (value - static_cast<float>(params->zeroPoint));
        return Tensor::fromFloats(moved.dims(), values);
    }
};

/// By port of the source, the place of the file's.
std::vector<size_t> matchPorts(const Graph& source, const std::vector<ValueId>& wanted, const std::vector<ValueId>& own,
                               const EntryPoint::Ports& named) {
    std::vector<size_t> places;
    for (const ValueId id : wanted) {
        const auto entry = std::ranges::find(named, source.values[id].name, &EntryPoint::Ports::value_type::first);
        const size_t place = entry == named.end() ? own.size() : std::ranges::find(own, entry->second) - own.begin();
        if (place == own.size() || std::ranges::count(places, place) > 0)
            break;
        places.push_back(place);
    }
    if (places.size() < wanted.size()) {
        places.resize(wanted.size());
        std::iota(places.begin(), places.end(), 0);
    }
    return places;
}

class RunnableFile final : public RunnableExport {
public:
    RunnableFile(const Document& source, std::shared_ptr<const Model> file,
                 const std::vector<std::string>& channelsLast)
        : m_file(std::move(file)), m_runnable(m_file) {
        const Graph& graph = source.working.main();
        const std::vector<PortLayout> layouts = portLayouts(source, channelsLast);
        const auto signature = std::ranges::find(m_file->signatures, mainGraph, &EntryPoint::graph);
        const EntryPoint names = signature == m_file->signatures.end() ? EntryPoint() : *signature;
        m_inputs = pair(graph, layouts, &Graph::inputs, names.inputs);
        m_outputs = pair(graph, layouts, &Graph::outputs, names.outputs);
    }

    void fitInput(size_t input, InputSpec& spec) const override {
        const FilePort& port = m_inputs[input];
        const Shape own = port.shape();
        if (!spec.type.shape)
            spec.type.shape = own;
        for (size_t axis = 0; axis < std::min(own.size(), spec.type.shape->size()); ++axis) {
            if (own[axis].isKnown())
                (*spec.type.shape)[axis] = own[axis];
        }
        if (std::optional<QuantParams> grid = port.grid(); grid && elementBits(port.own.type.element) == 8) {
            grid->zeroPoint += port.own.type.element == ElementType::Int8 ? 128 : 0;
            spec.quantParams = grid;
        }
    }

    void fitOutput(size_t output, OutputRule& rule) const override {
        const FilePort& port = m_outputs[output];
        rule.channelsFirst = port.isTransposed;
        rule.step = stepOf(port);
        // A value that rounds the other way is off by a step, and every later layer can pass that on.
        if (rule.step > 0)
            rule.steps = rule.isGiven ? 0 : static_cast<int>(std::min<size_t>(2 + ports().nodes.size() / 4, 12));
        const auto isHalfWeight = [](const Value& value) {
            return value.constant && value.type.element == ElementType::Float16;
        };
        if (!rule.isGiven && std::ranges::any_of(ports().values, isHalfWeight)) {
            rule.tolerance = std::max(rule.tolerance, halfWeightTolerance);
            rule.isByChannel = false;
        }
    }

    Model model() const override { return m_runnable.model(); }
    void load(Worker& worker) const override { m_runnable.load(worker); }
    const Graph& ports() const override { return m_runnable.ports(); }
    bool isResultItself() const override { return true; }
    bool isRandom() const override { return m_runnable.isRandom(); }

    Tensors fed(const Tensors& inputs) const override {
        Tensors moved(inputs.size());
        for (size_t index = 0; index < inputs.size(); ++index)
            moved[m_inputs[index].place] = m_inputs[index].toFile(inputs[index]);
        return moved;
    }

    Tensor aligned(size_t output, const Tensor& result, const Tensor& expected) const override {
        return m_outputs[output].fromFile(result, expected);
    }

private:
    std::vector<FilePort> pair(const Graph& source, const std::vector<PortLayout>& layouts,
                               std::vector<ValueId> Graph::* side, const EntryPoint::Ports& names) const {
        const Graph& own = m_file->main();
        std::vector<FilePort> paired;
        for (const size_t place : matchPorts(source, source.*side, own.*side, names)) {
            const ValueId id = (source.*side)[paired.size()];
            FilePort& port = paired.emplace_back(FilePort{source.values[id], own.values[(own.*side)[place]], place});
            port.isTransposed = layouts[id] == PortLayout::Nhwc && port.shape().size() == 4;
            // Another converter may have left the axes as they were.
            port.isTransposed = port.isTransposed && port.fits();
            if (!port.fits())
                throw Misfit(Text::tr("`%1` is %2 in the file, and %3 in the model"), port.source.name,
                             port.own.type.text(), port.source.type.text());
        }
        return paired;
    }

    /// Between two values of an output that was computed as steps, in the source's units; else 0.
    double stepOf(const FilePort& port) const {
        if (const std::optional<QuantParams> params = quantParamsOf(port.own))
            return port.grid() ? params->scale : 1;
        const NodeId producer = port.own.producer;
        if (producer == noId || !isBuiltin(ports().nodes[producer], "DEQUANTIZE") ||
            ports().nodes[producer].input(0) == noId)
            return 0;
        return quantParamsOf(ports().values[ports().nodes[producer].inputs[0]]).value_or(QuantParams()).scale;
    }

    std::shared_ptr<const Model> m_file;
    RunnableModel m_runnable;
    std::vector<FilePort> m_inputs;
    std::vector<FilePort> m_outputs;
};

/// The Runner gives results in the order of the graph's outputs.
std::shared_ptr<const Model> withOutputsInOrder(const Graph& source, std::shared_ptr<const Model> file) {
    const auto signature = std::ranges::find(file->signatures, mainGraph, &EntryPoint::graph);
    if (signature == file->signatures.end())
        return file;
    const std::vector<size_t> places = matchPorts(source, source.outputs, file->main().outputs, signature->outputs);
    if (std::ranges::is_sorted(places))
        return file;
    const auto sorted = std::make_shared<Model>(*file);
    sorted->formatData.reset(); // It is no longer the file as it is.
    std::ranges::transform(places, sorted->main().outputs.begin(),
                           [&](size_t place) { return file->main().outputs[place]; });
    return sorted;
}

} // namespace

std::unique_ptr<RunnableExport> runnableExport(const Document& source, std::shared_ptr<const Model> file,
                                               const std::vector<std::string>& channelsLast) {
    requireSamePortCounts(source.working.main(), file->main().inputs.size(), file->main().outputs.size());
    return std::make_unique<RunnableFile>(source, withOutputsInOrder(source.working.main(), std::move(file)),
                                          channelsLast);
}

Verification verifyFile(const Document& source, const std::shared_ptr<const Model>& file,
                        const std::vector<std::string>& channelsLast, const VerifyOptions& options,
                        const Progress& progress) {
    const auto makeRunnable = [&] { return runnableExport(source, file, channelsLast); };
    Verification whole = verifyExport(source, makeRunnable, options, progress);
    // Without outputs, one of the two did not run. A source with a runtime of its own has a further check to pass.
    if (whole.outcome == Verification::Outcome::Checked || whole.outputs.empty() || options.tolerance ||
        !options.recorded.empty() || options.verifyTranslation)
        return whole;
    const std::optional<Verification> layers = verifySteps(source, *makeRunnable(), options, progress);
    requireUnchangedFiles(source);
    if (!layers || layers->outcome == Verification::Outcome::NotChecked)
        return whole;
    if (layers->outcome == Verification::Outcome::Mismatch) {
        whole.message = fill(Text::tr("%1; layer by layer, %2"), whole.message, layers->message);
        return whole;
    }
    whole.outcome = Verification::Outcome::Checked;
    whole.message = fill(Text::tr("%1, layer by layer; the roundings add up to an error of %2 in the outputs"),
                         layers->message, errorText(std::ranges::max(whole.outputs, {}, &OutputError::error).error));
    return whole;
}

} // namespace opscope::tflite
