#include "edit/batch/resizing.h"

#include "edit/batch/axis_rules.h"
#include "edit/editing.h"
#include "edit/shaping.h"
#include "ir/traversal.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

constexpr int32_t firstOpsetWithExpand = 8;

/// Whatever has no batch keeps its value, also if it is computed from the shape of what has. So each node that takes a
/// shape needs only its own entry for the batch set right.
class BatchResizer {
public:
    BatchResizer(Rewrite& rewrite, const Graph& facts, const BatchPlaces& places, int64_t oldSize, const Dim& newSize)
        : m_rewrite(rewrite), m_graph(rewrite.model.main()), m_facts(facts), m_places(places), m_oldSize(oldSize),
          m_newSize(newSize), m_names(namesInUse(rewrite.model)),
          m_builder(m_graph, {.opset = opsetOf(rewrite.model), .spelling = opsetOf(rewrite.model), .names = &m_names}) {
    }

    void run() {
        const ReadCounts reads = countReads(m_rewrite.model);
        std::vector<bool> followsBatch(m_facts.values.size());
        for (m_at = 0; m_at < std::ssize(m_facts.nodes); ++m_at) {
            bool depends = false;
            forEachRead(node(), [&](ValueId value) { depends = depends || followsBatch[value] || m_places[value]; });
            for (const ValueId output : node().outputs) {
                if (output != noId && depends && m_facts.values[output].constant)
                    freeze(output);
                else if (output != noId)
                    followsBatch[output] = depends;
            }
            if (depends)
                adapt();
        }
        std::erase_if(m_graph.nodes, [](const Node& each) {
            return std::ranges::count(each.outputs, noId) == std::ssize(each.outputs);
        });
        for (NodeId id = 0; id < std::ssize(m_graph.nodes); ++id) {
            for (const ValueId output : m_graph.nodes[id].outputs) {
                if (output != noId)
                    m_graph.values[output].producer = id;
            }
        }
        sortGraphs(m_rewrite.model);
        finishEdit(m_rewrite.model, reads);
    }

private:
    const Node& node() const { return m_facts.nodes[m_at]; }
    /// Adding a node moves it.
    Node& edited() { return m_graph.nodes[m_at]; }
    NodeView view() const { return {m_facts, node()}; }

    Dims sizesOf(ValueId value) const {
        Dims sizes;
        for (const Dim& dim : *m_facts.values[value].type.shape)
            sizes.push_back(dim.isKnown() ? dim.size : -1);
        return sizes;
    }

    void note(const QString& before, const QString& after) {
        m_rewrite.changes.push_back({toText(displayName(m_facts, node())), "batch", before, after});
    }

    QString sizesText(const Dims& sizes, int64_t axis) const {
        QStringList texts;
        for (const int64_t size : sizes)
            texts << toText(size);
        texts[axis] = toText((SizeExpr(m_newSize) * (sizes[axis] / m_oldSize)).text());
        return fill("%1 [%2]", node().op, texts.join(", "));
    }

    void beginPart() { m_builder.workFor(m_names.make(displayName(m_facts, node()) + "/batch"), {{mainGraph, m_at}}); }

    ValueId add(std::string op, std::vector<ValueId> inputs, std::vector<Attribute> attributes = {}) {
        if (m_builder.opset() < firstOpsetWithExpand)
            throw Error(Text::tr("%1 `%2` needs the size of the batch, which opset %3 cannot compute. Move the model "
                                 "to a later opset first."),
                        node().op, displayName(m_facts, node()), m_builder.opset());
        beginPart();
        return m_builder.add(std::move(op), std::move(inputs), std::move(attributes));
    }

    ValueId integers(const Dims& numbers) {
        m_builder.workFor(displayName(m_facts, node()) + "/batch");
        return m_builder.integers(numbers);
    }

    /// The new batch times a number, as a list of one.
    ValueId batchTimes(int64_t factor) {
        if (m_newSize.isKnown())
            return integers({m_newSize.size * factor});
        if (m_batch == noId) {
            const ValueId input =
                *std::ranges::find_if(m_facts.inputs, [&](ValueId id) { return m_places[id].has_value(); });
            const ValueId shape = add("Shape", {input});
            m_batch = add("Gather", {shape, integers({m_places[input]->axis})});
        }
        return factor == 1 ? m_batch : add("Mul", {m_batch, integers({factor})});
    }

    /// The numbers, with the new batch times `factor` at one place.
    ValueId listWithBatch(Dims numbers, int64_t place, int64_t factor) {
        if (m_newSize.isKnown()) {
            numbers[place] = m_newSize.size * factor;
            return integers(numbers);
        }
        std::vector<ValueId> parts;
        if (place > 0)
            parts.push_back(integers({numbers.begin(), numbers.begin() + place}));
        parts.push_back(batchTimes(factor));
        if (place + 1 < std::ssize(numbers))
            parts.push_back(integers({numbers.begin() + place + 1, numbers.end()}));
        return parts.size() == 1 ? parts.front() : add("Concat", parts, {{"axis", int64_t{0}}});
    }

    static Dims uniformBut(int64_t length, int64_t number, int64_t place, int64_t there) {
        Dims numbers(length, number);
        numbers[place] = there;
        return numbers;
    }

    /// An input of the node that is a list of sizes. `size` is the one at `place`, or -1 if that is open.
    void resizeEntry(size_t input, int64_t length, int64_t place, int64_t size) {
        const ValueId old = node().input(input);
        ValueId list = noId;
        if (const Tensor* known = view().known(input); known && size >= 0) {
            list = listWithBatch(known->ints(), place, size / m_oldSize);
        } else if (size >= 0) {
            const ValueId others = add("Mul", {old, integers(uniformBut(length, 1, place, 0))});
            list = add("Add", {others, listWithBatch(Dims(length, 0), place, size / m_oldSize)});
        } else {
            const ValueId ofOne =
                m_oldSize == 1 ? old : add("Div", {old, integers(uniformBut(length, 1, place, m_oldSize))});
            list = add("Mul", {ofOne, listWithBatch(Dims(length, 1), place, 1)});
        }
        edited().inputs[input] = list;
        const Tensor* known = view().known(input);
        note(known ? fill("%1 %2", node().op, known->ints()) : toText(node().op),
             known && size >= 0 ? sizesText(filledIn(known->ints(), place, size), place)
                                : fill(Text::tr("%1 to sizes with the new batch"), node().op));
    }

    static Dims filledIn(Dims numbers, int64_t place, int64_t number) {
        numbers[place] = number;
        return numbers;
    }

    void freeze(ValueId value) {
        m_graph.values[value].constant = m_facts.values[value].constant;
        m_graph.values[value].producer = noId;
        std::ranges::replace(edited().outputs, value, noId);
    }

    void adapt() {
        const auto hasBatch = [&](ValueId value) { return value != noId && m_places[value]; };
        if ((node().is("Shape") || node().is("Size")) && hasBatch(node().input(0)) && edited().output(0) != noId)
            return keepOldSizes();
        const size_t output = std::ranges::find_if(node().outputs, hasBatch) - node().outputs.begin();
        if (output == node().outputs.size())
            return;
        const BatchPlace& place = *m_places[node().outputs[output]];
        if (isOneOf(node(), reshapingOperators))
            return adaptReshaping(place);
        for (size_t input = 0; input < node().inputs.size(); ++input) {
            if (const auto axis =
                    hasBatch(node().inputs[input]) ? std::nullopt : axisToSpread(view(), input, output, place.axis))
                spread(input, {*axis, place.outer});
        }
        if (node().is("Expand"))
            adaptExpand(place);
        else if (node().is("Resize"))
            adaptResize(place);
        else if (node().is("Slice"))
            adaptSlice(place);
        else if (node().is("GatherND") && hasBatch(node().input(0)) && node().intOr("batch_dims", 0) == 0)
            gatherBySample();
    }

    void keepOldSizes() {
        const int64_t rank = view().rankOf(0);
        const auto bound = [&](const char* name, int64_t otherwise) {
            const int64_t given = node().intOr(name, otherwise);
            return std::clamp<int64_t>(given < 0 ? given + rank : given, 0, rank);
        };
        const bool isSize = node().is("Size");
        const int64_t length = isSize ? 1 : bound("end", rank) - bound("start", 0);
        const int64_t place = isSize ? 0 : m_places[node().input(0)]->axis - bound("start", 0);
        if (place < 0 || place >= length)
            return;
        ValueId sizes = add(node().op, node().inputs, node().attributes);
        ValueId divisor = listWithBatch(Dims(length, 1), place, 1);
        if (m_oldSize != 1)
            sizes = add("Mul", {sizes, integers(uniformBut(length, 1, place, m_oldSize))});
        if (isSize) {
            sizes = add("Div", {sizes, divisor});
            divisor = integers({});
        }
        edited().op = isSize ? "Reshape" : "Div";
        edited().inputs = {sizes, divisor};
        edited().attributes.clear();
        note(toText(node().op), fill(Text::tr("%1 at the old batch"), node().op));
    }

    void setShape(const Dims& sizes) {
        if (edited().opset < 5) {
            edited().setAttribute("shape", sizes);
        } else {
            const ValueId shape = integers(sizes);
            setInput(edited(), 1, shape);
        }
    }

    void adaptReshaping(const BatchPlace& place) {
        const int64_t from = m_places[node().input(0)]->axis;
        const int64_t axis = place.axis;
        const Dims sizes = sizesOf(node().output(0));
        if (!node().is("Reshape"))
            return axisAfter(view(), 0, from, 0) == axis ? void() : replaceByReshape(sizes, axis);
        if (!view().isKnownOrOmitted(1))
            return resizeEntry(1, std::ssize(sizes), axis, sizes[axis]);
        const Dims asked = view().integers("shape", 1);
        const bool zeroCopies = node().intOr("allowzero", 0) == 0;
        Dims target = asked;
        if (zeroCopies && from != axis && from < std::ssize(asked) && asked[from] == 0)
            target[from] = sizes[from];
        const bool copiesBatch = zeroCopies && from == axis && sizesOf(node().input(0))[from] == sizes[axis];
        if (asked[axis] != -1 && !(asked[axis] == 0 && copiesBatch)) {
            const size_t rest = std::ranges::find(target, -1) - target.begin();
            if (m_newSize.isKnown() && sizes[axis] >= 0) {
                target[axis] = sizes[axis] / m_oldSize * m_newSize.size;
            } else if (rest == target.size() || sizes[rest] >= 0) {
                std::ranges::replace(target, -1, rest == target.size() ? -1 : sizes[rest]);
                target[axis] = -1;
            } else if (copiesBatch) {
                target[axis] = 0;
            } else {
                return resizeEntry(1, std::ssize(sizes), axis, sizes[axis]);
            }
        }
        if (target != asked) {
            setShape(target);
            note(fill("Reshape %1", asked), fill("Reshape %1", target));
        }
    }

    void replaceByReshape(Dims sizes, int64_t axis) {
        const int64_t size = std::exchange(sizes[axis], 1);
        if (std::ranges::min(sizes) < 1)
            throw Error(Text::tr("The batch cannot be followed through %1 `%2` while other sizes are open."), node().op,
                        displayName(m_facts, node()));
        sizes[axis] = m_newSize.isKnown() && size >= 0 ? size / m_oldSize * m_newSize.size : -1;
        edited().op = "Reshape";
        edited().attributes.clear();
        setShape(sizes);
        note(nodeText(node()), fill("Reshape %1", sizes));
    }

    /// The input has the size already, so a 1 says that it stays.
    void adaptExpand(const BatchPlace& place) {
        const int64_t length = view().sizeOf(1, 0);
        const int64_t entry = place.axis - (std::ssize(sizesOf(node().output(0))) - length);
        const Tensor* known = view().known(1);
        if (length < 0 || entry < 0 || (known && known->ints()[entry] == 1))
            return;
        ValueId shape = noId;
        if (known) {
            shape = integers(filledIn(known->ints(), entry, 1));
            note(fill("Expand %1", known->ints()), fill("Expand %1", filledIn(known->ints(), entry, 1)));
        } else {
            const ValueId others = add("Mul", {node().input(1), integers(uniformBut(length, 1, entry, 0))});
            shape = add("Add", {others, integers(uniformBut(length, 0, entry, 1))});
            note("Expand", fill(Text::tr("%1 to sizes with the new batch"), node().op));
        }
        edited().inputs[1] = shape;
    }

    void adaptResize(const BatchPlace& place) {
        constexpr size_t sizesInput = 3;
        if (!view().has(sizesInput) || view().sizeOf(sizesInput, 0) == 0)
            return;
        const int64_t rank = view().rankOf(0);
        const Dims axes = checkedAxes(node().intsOr("axes", axesFrom(0, rank)), rank);
        if (const auto entry = std::ranges::find(axes, place.axis); entry != axes.end())
            resizeEntry(sizesInput, std::ssize(axes), entry - axes.begin(), sizesOf(node().output(0))[place.axis]);
    }

    /// It takes the whole axis, by bounds that may be those of the old batch.
    void adaptSlice(const BatchPlace& place) {
        const Dims named = view().integers("axes", 3);
        const int64_t count = view().has(1) ? view().sizeOf(1, 0) : std::ssize(node().intsOr("starts"));
        const Dims axes = named.empty() ? axesFrom(0, count) : checkedAxes(named, view().rankOf(0));
        const size_t entry = std::ranges::find(axes, place.axis) - axes.begin();
        if (entry == axes.size())
            return;
        for (const auto& [name, input, whole] : {std::tuple("starts", 1, 0), std::tuple("ends", 2, INT32_MAX)}) {
            const Dims old = view().integers(name, input);
            if (whole == 0 ? old.at(entry) == 0 : old.at(entry) >= whole)
                continue;
            const Dims bounds = filledIn(old, static_cast<int64_t>(entry), whole);
            if (view().has(input)) {
                ValueId list = integers(bounds);
                if (const ElementType type = view().type(input).element; type != ElementType::Int64)
                    list = add("Cast", {list}, {{"to", static_cast<int64_t>(type)}});
                edited().inputs[input] = list;
            } else {
                edited().setAttribute(name, bounds);
            }
            note(fill("Slice %1=%2", toText(name), old), fill("Slice %1=%2", toText(name), bounds));
        }
    }

    /// The first number of each index named the only sample.
    void gatherBySample() {
        const ValueId indices = edited().inputs[1];
        const ValueId within = add("Slice", {indices, integers({1}), integers({INT32_MAX}), integers({-1})});
        edited().inputs[1] = within;
        edited().setAttribute("batch_dims", int64_t{1});
        note(nodeText(node()), nodeText(edited()));
    }

    /// Gives each sample its own copy of an input that has no batch.
    void spread(size_t input, const BatchPlace& place) {
        const Value& old = m_facts.values[node().inputs[input]];
        Dims sizes = sizesOf(node().inputs[input]);
        const int64_t perSample = sizes[place.axis] / m_oldSize;
        ValueId value = node().inputs[input];
        if (m_oldSize > 1) {
            beginPart();
            value = m_builder.store(
                sampleOfConstant(*old.constant, place, m_oldSize)->reshaped(filledIn(sizes, place.axis, perSample)));
        }
        if (perSample > 1) {
            const int64_t runs = sizeOf(sizes, 0, place.axis) * *place.outer.number();
            value = add("Reshape", {value, integers({runs, 1, -1})});
            value = add("Expand", {value, listWithBatch({1, 1, 1}, 1, 1)});
            value = add("Reshape", {value, integers(filledIn(sizes, place.axis, -1))});
        } else if (!stretchesInputs(node())) {
            value = add("Expand", {value, listWithBatch(Dims(sizes.size(), 1), place.axis, 1)});
        }
        edited().inputs[input] = value;
        note(fill(Text::tr("%1 of `%2`"), node().op, old.name),
             fill(Text::tr("%1 of `%2` for each sample"), node().op, old.name));
    }

    Rewrite& m_rewrite;
    Graph& m_graph;
    const Graph& m_facts;
    const BatchPlaces& m_places;
    int64_t m_oldSize;
    Dim m_newSize;
    NamePool m_names;
    GraphBuilder m_builder;
    NodeId m_at = 0;
    ValueId m_batch = noId; ///< Made when it is first needed.
};

} // namespace

void resizeBatch(Rewrite& rewrite, const Graph& facts, const BatchPlaces& places, int64_t oldSize, const Dim& newSize) {
    BatchResizer(rewrite, facts, places, oldSize, newSize).run();
}

} // namespace opscope::rewrite
