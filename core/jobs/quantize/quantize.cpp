#include "jobs/quantize.h"

#include "base/data_file.h"
#include "edit/editing.h"
#include "ir/traversal.h"
#include "jobs/open.h"
#include "jobs/quantize/float_model.h"
#include "jobs/quantize/sample_sets.h"
#include "quantize/budget.h"
#include "quantize/choices.h"
#include "quantize/float16.h"
#include "quantize/operators.h"
#include "quantize/prepared.h"
#include "targets/open_shapes.h"
#include "targets/profile/profile.h"
#include "targets/size_advice.h"

namespace opscope {
namespace {

using quantize::Choices;
using quantize::Scheme;
using Reason = KeptNode::Reason;

/// An output of zeros would have 0 dB.
constexpr double ruinedSqnr = 1;
/// Below this a classifier changes its answer on several samples in ten.
constexpr double poorSqnr = 12;
/// Inner values are compared on one sample: each has thousands of elements, and a second would keep three models
/// loaded.
constexpr size_t samplesForLayers = 1;

const Scheme& requireScheme(const QuantizeRequest& request) {
    if (const Scheme* scheme = schemeOf(request.target, request.precision))
        return *scheme;
    QStringList taken;
    for (const auto& scheme : request.target.schemes)
        taken << fill("`%1`", scheme->precision);
    if (!taken.isEmpty())
        throw Error(Text::tr("%1 has no scheme for `%2`. The precisions that it takes are: %3."), request.target.name,
                    request.precision, taken.join(", "));
    throw Error(request.target.profile && !request.target.profile->path.isEmpty()
                    ? Text::tr("The profile of %1 has no `schemes`, so Opscope knows only that it takes float32.")
                    : Text::tr("%1 has no scheme for quantized models. It takes float32."),
                request.target.name);
}

void checkQuantizeRequest(const QuantizeRequest& request, const Scheme& scheme) {
    if (!scheme.isFloat16() && request.data.path.isEmpty())
        throw Error(
            Text::tr("Quantizing to `%1` needs data like that which the model will see, since the ranges of its "
                     "values are measured on it."),
            request.precision);
    if (scheme.isWhole && !request.keptNodes.isEmpty())
        throw Error(Text::tr("%1 runs a quantized model without floats, so no node can be kept in them."),
                    request.target.name);
}

class Quantizer {
public:
    Quantizer(const std::shared_ptr<const Document>& document, const QuantizeRequest& request, const Progress& progress)
        : m_request(request), m_scheme(requireScheme(request)), m_progress(progress),
          m_result{.request = request, .original = withBatchOne(document)} {}

    QuantizedModel run() && {
        checkQuantizeRequest(m_request, m_scheme);
        for (const auto& file : m_result.original->source->files)
            file->requireRange(0, 0);
        takeSamples();
        prepare();
        choose();
        if (m_scheme.isFloat16())
            halve();
        else
            putOnGrids();
        if (m_result.quantized) {
            judge();
            findLosses();
            noteKept();
            weighResult();
        }
        return std::move(m_result);
    }

private:
    const Graph& graph() const { return m_prepared.main(); }

    void takeSamples() {
        SampleSets sets = splitSamples(*m_result.original, m_request, m_progress);
        m_calibration = std::move(sets.calibration);
        m_result.dataText = sets.description;
        m_result.calibrationSamples = m_calibration.count;
        m_result.test = std::move(sets.test);
        m_result.isTestApart = sets.isTestApart;
        m_result.notes = sets.notes;
        m_result.dataFiles = sets.files;
    }

    void prepare() {
        rewrite::Edited edited = floatModelFor(m_result.original, m_request, m_scheme, m_calibration, m_progress);
        m_source = edited.document->source;
        m_prepared = quantize::preparedModel(*edited.document);
        m_result.changes = std::move(edited.changes);
        if (!m_request.target.needsStaticShapes || !hasOpenInputs(*edited.document))
            return;
        const Tensors sample = m_calibration.at(0);
        for (size_t input = 0; input < sample.size(); ++input)
            m_inputShapes.push_back({graph().values[graph().inputs.at(input)].name, sample[input].dims()});
    }

    QuantizedTrial trial() const {
        return {m_prepared, *m_source, m_request.target, m_request.options, m_inputShapes, m_progress};
    }

    void keep(size_t node, Reason reason, const Scheme* scheme = nullptr) {
        m_choices[node] = scheme;
        m_reasons.try_emplace(static_cast<NodeId>(node), reason);
    }

    void keepAskedNodes() {
        for (const QString& name : m_request.keptNodes) {
            const auto isNamed = [&](const Node& node) { return toText(displayName(graph(), node)) == name; };
            const auto found = std::ranges::find_if(graph().nodes, isNamed);
            if (found == graph().nodes.end())
                throw Error(Text::tr("There is no node `%1` to keep, once the model is folded. The report lists the "
                                     "nodes by the names that they then have."),
                            name);
            keep(found - graph().nodes.begin(), Reason::Asked);
        }
    }

    void choose() {
        m_choices = quantize::defaultChoices(m_prepared, m_scheme);
        keepAskedNodes();
        const bool halvesValues = m_scheme.activations.type == ElementType::Float16;
        const std::vector<bool> isBeyond =
            m_scheme.isFloat16() ? quantize::nodesBeyondFloat16(
                                       m_prepared, halvesValues ? m_calibration : quantize::Samples(), m_progress)
                                 : quantize::unboundedNodes(graph());
        std::vector<bool> isSettled(m_choices.size());
        for (size_t id = 0; id < m_choices.size(); ++id) {
            if (isBeyond[id] && !m_scheme.isWhole)
                keep(id, m_scheme.isFloat16() ? Reason::Overflow : Reason::Unbounded);
            isSettled[id] = m_reasons.contains(static_cast<NodeId>(id));
        }
        m_progress.report(Text::tr("Judging"));
        const Choices adapted = trial().adapt(m_choices, m_scheme, isSettled);
        for (size_t id = 0; id < m_choices.size(); ++id) {
            if (!adapted[id] && !isSettled[id])
                keep(id, m_choices[id] ? Reason::Target : Reason::Delicate);
        }
        m_choices = adapted;
        for (const NodeId id :
             m_scheme.isFloat16() ? std::vector<NodeId>() : quantize::shieldFloatLayers(m_prepared, m_choices))
            keep(id, Reason::Target);
    }

    std::shared_ptr<const Document> documentOf(Model model) const {
        for (Node& node : model.main().nodes)
            node.origin.clear();
        const auto source = std::make_shared<const Model>(quantize::declaredAs(std::move(model), *m_source));
        return withOpenBatch(std::make_shared<const Document>(analyze(source, {}, m_progress)), m_progress);
    }

    /// `model` is an edit of the prepared one.
    void adopt(Model model) {
        rewrite::Rewrite edit{std::move(model)};
        m_result.map = rewrite::ValueMap(m_prepared, edit);
        m_result.quantized = documentOf(std::move(edit.model));
        m_result.outputs = measureOutputs(*m_result.original, *m_result.quantized, m_result.test, m_progress);
        if (m_request.minSqnr && !worstSqnrOf(m_result.outputs))
            throw Error(Text::tr("An error budget needs an output of real numbers that no node has chosen among. End "
                                 "the model before that choice, with %1."),
                        meansText(Means::End));
        m_result.meetsBudget = isWithinBudget(m_result.outputs);
    }

    bool isWithinBudget(const std::vector<QuantizedOutput>& outputs) const {
        const std::optional<double> worst = worstSqnrOf(outputs);
        return !m_request.minSqnr || (worst && *worst >= *m_request.minSqnr);
    }

    void halve() {
        Model model = quantize::inFloat16(m_prepared, m_choices);
        const auto isHalf = [](const Value& value) { return value.type.element == ElementType::Float16; };
        if (std::ranges::none_of(model.main().values, isHalf)) {
            m_result.failure = Text::tr("No node of the model can be given float16.");
            return;
        }
        m_result.reference = documentOf(m_prepared);
        adopt(std::move(model));
    }

    /// A mask may also come with the data. Returns whether a node was found that has one.
    bool keepUnboundedNodes(const quantize::Plan& plan, const quantize::Table& table) {
        const auto isUnbounded = [&](int32_t activation) {
            constexpr float mask = -1e8F;
            return activation != noId && table.activations[activation].seen.lowest < mask;
        };
        const size_t before = m_reasons.size();
        for (size_t id = 0; id < m_choices.size() && !m_scheme.isWhole; ++id) {
            if (std::ranges::any_of(plan.nodes[id].inputs, isUnbounded) ||
                std::ranges::any_of(plan.nodes[id].outputs, isUnbounded))
                keep(id, Reason::Unbounded);
        }
        return m_reasons.size() > before;
    }

    quantize::Calibration calibrate(quantize::Plan& plan) {
        plan = quantize::makePlan(m_prepared, m_choices);
        quantize::coverConstants(m_prepared, plan);
        try {
            return plan.activations.empty() ? quantize::Calibration()
                                            : quantize::calibrate(m_prepared, plan, m_calibration, m_progress);
        } catch (const RunFailure& failure) {
            throw Error(Text::tr("The model could not be run on the data: %1."), failure.message());
        }
    }

    void putOnGrids() {
        quantize::Plan plan;
        quantize::Calibration calibration = calibrate(plan);
        if (keepUnboundedNodes(plan, calibration.table))
            calibration = calibrate(plan);
        if (plan.activations.empty()) {
            m_result.failure = fill(Text::tr("The model has no node that %1 runs quantized."), m_request.target.name);
            return;
        }
        m_prepared = std::move(calibration.model);
        m_result.methods = calibration.methods;
        m_result.reference = documentOf(m_prepared);
        quantize::settleTable(m_prepared, plan, calibration.table);
        adopt(quantize::applyTable(m_prepared, plan, calibration.table));
        if (m_result.meetsBudget)
            return;
        const Scheme* wider = schemeOf(m_request.target, quantize::int16Precision);
        if (wider && wider != &m_scheme && wider->neededOpset() <= rewrite::opsetOf(m_prepared))
            raise(plan, calibration.table, wider);
        if (!m_result.meetsBudget && !m_scheme.isWhole)
            raise(plan, calibration.table, nullptr);
    }

    void raise(const quantize::Plan& plan, const quantize::Table& table, const Scheme* higher) {
        Choices all = m_choices;
        std::ranges::replace(all, &m_scheme, higher);
        const QuantizedTrial::Outcome before = trial().judge(m_choices);
        const QuantizedTrial::Outcome after = trial().judge(all);
        quantize::Budget budget{.higher = higher};
        for (size_t id = 0; id < all.size(); ++id)
            budget.mayRaise.push_back(before.verdicts[id].blocks() || !after.verdicts[id].blocks());
        budget.isMetBy = [&](Model model) {
            const std::shared_ptr<const Document> tried = documentOf(std::move(model));
            const auto passes = [&](const Document& document) { return assessmentOf(document).passes(); };
            return isWithinBudget(measureOutputs(*m_result.original, *tried, m_result.test, m_progress)) &&
                   (passes(*tried) || !passes(*m_result.quantized));
        };
        std::optional<quantize::RaisedModel> result =
            quantize::meetBudget(m_prepared, m_choices, plan, table, m_calibration, budget, m_progress);
        if (!result)
            return;
        for (const NodeId id : result->raised)
            keep(id, Reason::Budget, higher);
        adopt(std::move(result->model));
    }

    Assessment assessmentOf(const Document& document) const {
        if (m_inputShapes.empty())
            return assess(document, m_request.target, m_request.options, m_progress);
        return assess(analyze(document.source, {.inputShapes = m_inputShapes}, m_progress), m_request.target,
                      m_request.options, m_progress);
    }

    /// The target's advice to leave the quantization out is no help to one who has asked for it.
    void adviseCutting(Finding& finding) const {
        std::vector<Remedy> remedies(finding.verdict.remedies().begin(), finding.verdict.remedies().end());
        const auto undoes = [](const Remedy& remedy) { return std::ranges::count(remedy.means, Means::Float) > 0; };
        if (std::erase_if(remedies, undoes) == 0)
            return;
        const Model& model = *m_result.quantized->source;
        const NodeRef at = finding.nodes.front();
        const ValueId input = model.node(at).input(0);
        const std::string name = input == noId ? std::string() : model.value({at.graph, input}).name;
        const bool isKnown = m_result.original->source->main().findValue(name) != noId;
        remedies.emplace_back(Text::tr("End the model before it, with %1, and leave the rest to the app."),
                              std::vector{Means::End}, isKnown ? toText(name) : QString());
        finding.verdict.setRemedies(std::move(remedies));
    }

    void judge() {
        m_result.assessment = assessmentOf(*m_result.quantized);
        for (Finding& finding : m_result.assessment.findings)
            adviseCutting(finding);
        // An exporter takes an open batch as 1.
        const Document& judged = m_request.target.exporter ? m_result.quantized->costed() : *m_result.quantized;
        if (m_inputShapes.empty() || !hasOpenInputs(judged))
            return;
        const QString reason =
            fill(Text::tr("The inputs keep their open sizes, and %1 needs static ones; it was judged "
                          "at those of the samples."),
                 m_request.target.name);
        const Remedy remedy =
            givingSizes(judged, Text::tr("To pin them, quantize with %1."), Text::tr("To pin them, quantize with %1."));
        m_result.warnings << Diagnostic(openSizesCode, reason, remedy).text();
    }

    void findLosses() {
        const Graph& reference = m_result.reference->source->main();
        CompareOptions options =
            comparingOn(*m_result.reference, *m_result.quantized, firstOf(m_result.test, samplesForLayers));
        options.map = m_result.map;
        m_result.comparison = compareModels(*m_result.reference, *m_result.quantized, options, m_progress);
        for (const ComparedValue& value : m_result.comparison.values) {
            if (const NodeRef at = value.nodes[0]; at.isValid() && at.graph == mainGraph && !value.own.isZero())
                m_result.losses.push_back({displayName(reference, reference.nodes[at.node]),
                                           reference.nodes[at.node].op, value.own.sqnr(), value.total.sqnr()});
        }
        std::ranges::stable_sort(m_result.losses, {}, &LayerLoss::ownSqnr);
        if (std::ranges::any_of(m_result.outputs, [](const QuantizedOutput& output) { return !output.sqnr; }))
            m_result.standIns = valuesBeforeSelection(graph(), m_result.comparison);
    }

    void noteKept() {
        const std::vector<bool> isExact = quantize::exactNodes(graph());
        for (const auto& [id, reason] : m_reasons) {
            const Node& node = graph().nodes[id];
            const bool isListed = m_scheme.operators.empty() || m_scheme.operators.contains(node.op);
            const bool wouldChange =
                m_scheme.isFloat16() || (isListed && quantize::roleOf(graph(), node) != quantize::Role::None);
            if (reason == Reason::Asked || (wouldChange && !isExact[id]))
                m_result.kept.push_back({displayName(graph(), node), node.op,
                                         m_choices[id] ? m_choices[id]->precision : "float32", reason});
        }
    }

    void weighResult() {
        if (!m_result.isTestApart && !m_scheme.isFloat16())
            m_result.warnings << Text::tr(
                "It was tested on the samples that it was calibrated on, so the figures are too good.");
        if (m_request.data.path.isEmpty())
            m_result.warnings << Text::tr(
                "Overflows were looked for on generated inputs only. Give real data to be sure.");
        const std::vector<QuantizedOutput> measured = m_result.measured();
        const auto worst = std::ranges::min_element(
            measured, {}, [](const QuantizedOutput& output) { return output.sqnr.value_or(maxSqnr); });
        if (worst == measured.end() || worst->sqnr.value_or(maxSqnr) >= poorSqnr)
            return;
        const QString advice =
            m_scheme.isWhole || m_scheme.isFloat16()
                ? Text::tr("Check that the data is prepared as in training.")
                : Text::tr("Check that the data is prepared as in training, or give an error budget.");
        const QString figure = QString::number(*worst->sqnr, 'f', 1);
        if (*worst->sqnr <= -maxSqnr)
            m_result.failure = fill(Text::tr("The output `%1` has NaN or infinities where the model's has none, or "
                                             "another size."),
                                    worst->name);
        else if (*worst->sqnr < ruinedSqnr)
            m_result.failure = fill(Text::tr("No signal is left in the output `%1`: its SQNR is %2 dB. %3"),
                                    worst->name, figure, advice);
        else
            m_result.warnings << fill(Text::tr("The output `%1` is poor, at %2 dB. %3"), worst->name, figure, advice);
    }

    const QuantizeRequest& m_request;
    const Scheme& m_scheme;
    const Progress& m_progress;
    QuantizedModel m_result;
    quantize::Samples m_calibration;
    std::shared_ptr<const Model> m_source; ///< The float model, with the types that are declared.
    Model m_prepared;
    std::vector<InputShape> m_inputShapes; ///< Those of the samples, if they are open and the target needs them.
    Choices m_choices;
    std::map<NodeId, Reason> m_reasons;
};

} // namespace

std::vector<QuantizedOutput> QuantizedModel::measured() const {
    std::vector<QuantizedOutput> all = outputs;
    all.insert(all.end(), standIns.begin(), standIns.end());
    return all;
}

QuantizedModel quantizeDocument(const std::shared_ptr<const Document>& document, const QuantizeRequest& request,
                                const Progress& progress) {
    return Quantizer(document, request, progress).run();
}

} // namespace opscope
