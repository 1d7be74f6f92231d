// Giving a model another batch: finding the one that it has, following it, and declaring the new sizes.
#include "edit/batch/resizing.h"
#include "edit/cut.h"
#include "edit/manual/manual_edits.h"
#include "edit/manual/workpiece.h"
#include "ir/traversal.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

/// By input: the axes that may count its samples, the likeliest first.
using InputAxes = std::map<ValueId, Dims>;

/// The main graph with the types and the constants that it has at one size of the batch.
struct BatchFacts {
    Graph graph;
    QString fault; ///< Of the first node that does not fit there.
};

BatchFacts factsAt(Model model, const InputAxes& inputs, int64_t size, const Progress& progress) {
    for (Graph& graph : model.graphs) {
        for (Value& value : graph.values) {
            if (value.producer != noId)
                value.type.shape.reset();
        }
    }
    for (const auto& [input, axes] : inputs)
        (*model.main().values[input].type.shape)[axes.front()] = {size};
    const Document document =
        analyze(std::make_shared<const Model>(std::move(model)), {.keepSymbolicBatch = true}, progress);
    BatchFacts facts{document.source->main()};
    for (ValueId id = 0; id < std::ssize(facts.graph.values); ++id) {
        facts.graph.values[id].type = document.typeOf({mainGraph, id});
        if (const Tensor* constant = document.constantOf({mainGraph, id}))
            facts.graph.values[id].constant = *constant;
    }
    if (!document.faults.empty()) {
        const NodeFault& fault = document.faults.front();
        const Node& node = document.working.node(fault.node);
        facts.fault = fill(Text::tr("At a batch of %1, %2 `%3` does not fit: %4"), size, node.op,
                           displayName(document.working.graphs[fault.node.graph], node), fault.reason);
    }
    return facts;
}

/// The axes whose sizes are not the same in two types of one rank.
Dims changedAxes(const ValueType& before, const ValueType& after) {
    Dims axes;
    const bool hasSameRank = before.shape && after.shape && before.shape->size() == after.shape->size();
    for (int64_t axis = 0; hasSameRank && axis < std::ssize(*before.shape); ++axis) {
        if ((*before.shape)[axis].text() != (*after.shape)[axis].text())
            axes.push_back(axis);
    }
    return axes;
}

class BatchSetter {
public:
    BatchSetter(const Model& model, const SetBatch& edit, const Progress& progress)
        : m_rewrite{model}, m_progress(progress), m_change{.newSize = edit.size}, m_areInputsGiven(!edit.axes.empty()) {
        dropUnneeded(m_rewrite.model);
        m_declared = graph().values;
        edit.axes.empty() ? findInputs() : takeInputs(edit.axes);
        const auto& [lead, axes] = *m_inputs.begin();
        const Dim old = (*graph().values[lead].type.shape)[axes.front()];
        m_wasOpen = !old.isKnown();
        m_change.oldSize = m_wasOpen ? 1 : old.size;
        if (m_change.newSize.isUnknown())
            m_change.newSize.symbol = old.symbol.empty() ? "batch" : old.symbol;
    }

    std::pair<Rewrite, BatchChange> run() && {
        m_progress.report(Text::tr("Following the batch"));
        findFacts();
        if (!m_wasOpen || !followsAsItIs())
            follow();
        declare();
        for (const ValueId input : graph().inputs)
            m_change.inputAxes.push_back(m_inputs.contains(input) ? m_inputs[input].front() : -1);
        return {std::move(m_rewrite), std::move(m_change)};
    }

private:
    Graph& graph() { return m_rewrite.model.main(); }
    /// The new size, or one at which to try an open batch.
    int64_t probeSize() const { return m_change.newSize.isKnown() ? m_change.newSize.size : otherSize(); }
    int64_t otherSize() const { return m_change.oldSize == 3 ? 5 : 3; }

    void takeInputs(const std::map<std::string, int64_t>& axes) {
        for (const ValueId id : graph().inputs) {
            const Value& input = graph().values[id];
            const auto named = axes.find(input.name);
            if (named != axes.end() && input.type.shape && named->second < std::ssize(*input.type.shape))
                m_inputs[id] = {named->second};
        }
        if (m_inputs.empty())
            throw Error(Text::tr("No input has a batch."));
    }

    void findInputs() {
        for (const ValueId id : graph().inputs) {
            // A size of 0 usually means that it is open.
            if (auto& shape = graph().values[id].type.shape; shape && !shape->empty() && shape->front().size == 0)
                shape->front() = {};
        }
        for (const InputPort& port : choosePorts(m_rewrite.model, {}).inputs) {
            std::optional<Shape>& declared = graph().values[port.value].type.shape;
            for (const int64_t axis : changedAxes({.shape = declared}, port.type)) {
                if ((*port.type.shape)[axis].isKnown())
                    m_inputs.try_emplace(port.value, Dims{axis});
            }
            for (size_t axis = 0; declared && axis < declared->size(); ++axis) {
                if ((*port.type.shape)[axis].isKnown() && (*port.type.shape)[axis].text() == (*declared)[axis].symbol)
                    (*declared)[axis] = (*port.type.shape)[axis]; // Digits that were saved as a symbol.
            }
        }
        if (m_inputs.empty())
            findFixedInputs();
    }

    int64_t rankOf(ValueId id) { return std::ssize(graph().values[id].type.shape.value_or(Shape())); }

    void findFixedInputs() {
        const std::vector<ValueId>& inputs = graph().inputs;
        const auto lead =
            std::ranges::max_element(inputs, {}, [&](ValueId id) { return std::min<int64_t>(rankOf(id), 2); });
        if (lead == inputs.end() || rankOf(*lead) == 0)
            throw Error(Text::tr("No input has a batch."));
        const Value& first = graph().values[*lead];
        if (!first.type.shape->front().isKnown())
            throw Error(Text::tr("`%1` is %2, and its first axis seems to be no batch."), first.name,
                        first.type.text());
        for (const ValueId id : inputs) {
            for (int64_t axis = 0; axis < (id == *lead ? 1 : rankOf(id)); ++axis) {
                if ((*graph().values[id].type.shape)[axis].size == first.type.shape->front().size)
                    m_inputs[id].push_back(axis);
            }
        }
    }

    /// An open batch may have been traced at any size.
    void findFacts() {
        m_facts = factsAt(m_rewrite.model, m_inputs, m_change.oldSize, m_progress);
        for (const int64_t size : {2, 4, 8, 16, 32, 64, 3}) {
            if (!m_wasOpen || m_facts.fault.isEmpty())
                break;
            if (BatchFacts other = factsAt(m_rewrite.model, m_inputs, size, m_progress); other.fault.isEmpty()) {
                m_facts = std::move(other);
                m_change.oldSize = size;
            }
        }
        if (!m_facts.fault.isEmpty())
            throw Error("%1", m_facts.fault);
    }

    /// Whether each output has an axis of its own for a batch that is open already, with no node changed.
    bool followsAsItIs() {
        BatchFacts other = factsAt(m_rewrite.model, m_inputs, otherSize(), m_progress);
        Dims axes;
        for (const ValueId output : graph().outputs) {
            const ValueType& before = m_facts.graph.values[output].type;
            const ValueType& after = other.graph.values[output].type;
            const Dims changed = changedAxes(before, after);
            if (changed.size() != 1 || (*before.shape)[changed[0]].size != m_change.oldSize ||
                (*after.shape)[changed[0]].size != otherSize())
                return false;
            axes.push_back(changed[0]);
        }
        if (!other.fault.isEmpty())
            return false;
        m_change.outputAxes = std::move(axes);
        m_probe =
            probeSize() == otherSize() ? std::move(other) : factsAt(m_rewrite.model, m_inputs, probeSize(), m_progress);
        return m_probe.fault.isEmpty();
    }

    /// An input of one number, or with the batch's size on a later axis, may have nothing to do with the batch.
    BatchPlaces findPlaces() {
        try {
            return findBatchPlaces(m_facts.graph, m_change.oldSize, m_inputs, m_progress);
        } catch (const Error&) {
            const auto isDoubtful = [&](const auto& entry) { return rankOf(entry.first) < 2 || entry.second[0] != 0; };
            if (m_wasOpen || m_areInputsGiven || std::erase_if(m_inputs, isDoubtful) == 0 || m_inputs.empty())
                throw;
            return findBatchPlaces(m_facts.graph, m_change.oldSize, m_inputs, m_progress);
        }
    }

    void follow() {
        const BatchPlaces places = findPlaces();
        for (auto& [input, axes] : m_inputs)
            axes = {places[input]->axis};
        m_change.outputAxes.clear();
        for (const ValueId output : graph().outputs)
            m_change.outputAxes.push_back(places[output] ? places[output]->axis : -1);
        resizeBatch(m_rewrite, m_facts.graph, places, m_change.oldSize, m_change.newSize);
        m_change.rewritesNodes = !m_rewrite.changes.empty();
        m_probe = factsAt(m_rewrite.model, m_inputs, probeSize(), m_progress);
        if (!m_probe.fault.isEmpty())
            throw Error("%1", m_probe.fault);
        for (size_t id = 0; id < places.size(); ++id) {
            if (places[id] && graph().values[id].producer != noId)
                requireGrown(m_facts.graph.values[id], m_probe.graph.values[id].type, places[id]->axis);
        }
    }

    void requireGrown(const Value& before, const ValueType& after, int64_t batchAxis) const {
        ValueType expected = before.type;
        Dim& grown = (*expected.shape)[batchAxis];
        grown = grown.isKnown() ? Dim{grown.size / m_change.oldSize * probeSize()} : Dim();
        if (contradicts(expected, after))
            throw Error(Text::tr("At a batch of %1, `%2` would be %3 and not %4."), probeSize(), before.name,
                        after.text(), expected.text());
    }

    /// For an axis that is `before` at the old batch and `after` at the probe's.
    Dim declaredSize(const Dim& before, const Dim& after) const {
        if (!before.isKnown() || !after.isKnown())
            return {};
        if (m_change.newSize.isKnown())
            return after;
        const int64_t factor = before.size / m_change.oldSize;
        if (after.size != factor * probeSize())
            return {};
        return {.symbol = (factor == 1 ? "" : std::to_string(factor) + '*') + m_change.newSize.symbol};
    }

    void declare() {
        std::vector<bool> isPort(graph().values.size());
        for (const std::vector<ValueId>* ports : {&graph().inputs, &graph().outputs}) {
            for (const ValueId port : *ports)
                isPort[port] = true;
        }
        for (size_t id = 0; id < m_declared.size(); ++id) {
            std::optional<Shape>& shape = graph().values[id].type.shape;
            const ValueType& before = m_facts.graph.values[id].type;
            const ValueType& after = m_probe.graph.values[id].type;
            if (!shape || graph().values[id].constant)
                continue;
            const bool isInferred = before.shape && after.shape && before.shape->size() == shape->size() &&
                                    after.shape->size() == shape->size();
            if (!isInferred && graph().values[id].producer != noId && !m_wasOpen)
                shape.emplace(shape->size());
            for (const int64_t axis : isInferred ? changedAxes(before, after) : Dims())
                (*shape)[axis] = declaredSize((*before.shape)[axis], (*after.shape)[axis]);
            if (const auto input = m_inputs.find(static_cast<ValueId>(id)); input != m_inputs.end())
                (*shape)[input->second.front()] = m_change.newSize;
            const std::string old = m_declared[id].type.text();
            if (const std::string now = graph().values[id].type.text(); isPort[id] && now != old)
                m_rewrite.changes.push_back({toText(m_declared[id].name), "batch", toText(old), toText(now)});
        }
    }

    Rewrite m_rewrite;
    const Progress& m_progress;
    BatchChange m_change;
    bool m_areInputsGiven;
    std::vector<Value> m_declared; ///< The main graph's, as they came.
    InputAxes m_inputs;
    bool m_wasOpen = false;
    BatchFacts m_facts; ///< At the old size.
    BatchFacts m_probe; ///< Of the new model.
};

} // namespace

Edited applyByHand(const Document& document, const SetBatch& edit, const Progress& progress) {
    if (edit.size.size == 0)
        throw Error(Text::tr("A batch has at least one sample."));
    Editor editor(*editableForm(document, progress), progress);
    for (const char* rule : {"free-initializers", "inline-functions", "inline-branches"})
        editor.apply(ApplyRule{rule});
    auto [rewrite, change] = BatchSetter(editor.draft().model(), edit, progress).run();
    editor.adopt(std::move(rewrite));
    Edited edited = std::move(editor).finish();
    edited.batch = std::move(change);
    return edited;
}

} // namespace opscope::rewrite
