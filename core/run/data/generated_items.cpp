#include "run/data/item_source.h"
#include "run/input_specs.h"
#include "run/open_sizes.h"
#include "run/runnable_document.h"
#include "run/trials.h"

#include <algorithm>

namespace opscope {
namespace {

/// Leaves out the inputs that are optional, for the search of sizes too.
class WithoutOptionalInputs final : public Runnable {
public:
    WithoutOptionalInputs(const Document& document, Graph ports) : m_whole(document), m_ports(std::move(ports)) {}

    Model model() const override { return m_whole.model(); }
    void load(Worker& worker) const override { m_whole.load(worker); }
    const Graph& ports() const override { return m_ports; }

private:
    RunnableDocument m_whole;
    Graph m_ports;
};

/// The search takes a batch as 1 too, and has to see it, to try a state such as [2, ?, 128] at the same size.
void reopenBatch(const Document& document, std::vector<InputSpec>& specs) {
    for (InputSpec& spec : specs) {
        if (std::ranges::count(document.assumedBatch, spec.name) > 0 && spec.type.shape && !spec.type.shape->empty() &&
            spec.type.shape->front().size == 1 && spec.lastSize.isUnknown() && spec.filling.isUnknown())
            spec.type.shape->front() = {.symbol = "assumed batch"};
    }
}

class GeneratedItems final : public ItemSource {
public:
    GeneratedItems(const Document& document, const DataInputs& inputs, const Progress& progress, Runner* runner) {
        const Graph& graph = document.working.main();
        std::vector<InputSpec> all = inputSpecs(graph);
        markSettings(graph, all);
        std::vector<ValueId> fed;
        for (size_t i = 0; i < all.size(); ++i) {
            m_fallbacks.push_back(inputs.list[i].fallback);
            if (!m_fallbacks.back()) {
                m_specs.push_back(all[i]);
                fed.push_back(graph.inputs[i]);
            }
        }
        if (OpenSizes(m_specs, 4).count() > 0)
            reopenBatch(document, m_specs);
        const OpenSizes open(m_specs, 4);
        m_trial = {.sizes = open.shapes(open.firstChoices().front())};
        if (open.count() == 0 && std::ranges::none_of(m_specs, &InputSpec::isGuessed))
            return;
        const TrialOptions options{.keepsToOrdinaryValues = true, .isHeavy = true, .wantsOneSetting = true};
        if (runner && fed == graph.inputs) {
            m_trial = planTrials(*runner, m_specs, options, progress).front();
            runner->rewind();
            return;
        }
        const WithoutOptionalInputs runnable(document,
                                             {.values = graph.values, .inputs = fed, .outputs = graph.outputs});
        Runner own(progress);
        try {
            own.load(runnable);
        } catch (const RunFailure&) {
            return; // Whoever runs the model will hear of it, unless it has a runtime of its own.
        }
        m_trial = planTrials(own, m_specs, options, progress).front();
    }

    Tensors item(size_t index) override {
        m_trial.seed = index;
        const Tensors values = testValues(m_specs, m_trial);
        Tensors all;
        for (size_t next = 0; const std::optional<Tensor>& fallback : m_fallbacks)
            all.push_back(fallback ? *fallback : values[next++]);
        return all;
    }

    QString nameOf(size_t index) const override { return fill(Text::tr("generated sample %1"), index + 1); }
    QString valuesText() const { return trialText(m_specs, m_trial); }

private:
    std::vector<std::optional<Tensor>> m_fallbacks; ///< By input.
    std::vector<InputSpec> m_specs;                 ///< Of those without one.
    TrialInputs m_trial;
};

} // namespace

std::unique_ptr<ItemSource> generatedItems(const Document& document, const DataInputs& inputs, size_t count,
                                           const Progress& progress, Runner* runner) {
    auto items = std::make_unique<GeneratedItems>(document, inputs, progress, runner);
    items->count = std::max<size_t>(count, 1);
    items->description = fill(Text::tr("Generated inputs: %1."), items->valuesText());
    return items;
}

} // namespace opscope
