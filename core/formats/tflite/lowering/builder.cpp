#include "formats/tflite/lowering/builder.h"

#include "formats/tflite/lowering/types.h"
#include "ir/tensor_moves.h"

#include <algorithm>
#include <numeric>

namespace opscope::tflite::lowering {
namespace {

[[noreturn]] void refuseOpenBatch() {
    throw Refusal("needs-fixed-batch", Text::tr("Its form in LiteRT depends on the size of the batch, which is open."),
                  {Text::tr("Give the inputs fixed shapes (%1)."), {Means::Shape}});
}

/// Where the channels lie after a transpose; 0 if it takes them apart.
int64_t strideAfter(const SourceSteps& steps, const Dims& dims, const Dims& order) {
    const Dims before = stridesOf(dims);
    const Dims after = stridesOf(permuted(dims, order));
    for (size_t place = 0; place < order.size(); ++place) {
        const int64_t stride = before[order[place]];
        if (steps.stride % stride == 0 && stride * dims[order[place]] % (steps.stride * std::ssize(steps.scales)) == 0)
            return steps.stride / stride * after[place];
    }
    return 0;
}

} // namespace

Dims permuted(const Dims& items, const Dims& order) {
    Dims result;
    result.reserve(order.size());
    for (const int64_t index : order)
        result.push_back(items[index]);
    return result;
}

Dims inverseOf(const Dims& order) {
    Dims inverse(order.size());
    for (int64_t index = 0; index < std::ssize(order); ++index)
        inverse[order[index]] = index;
    return inverse;
}

Builder::Builder(Program& program, std::string name)
    : m_program(program), m_id(static_cast<GraphId>(program.routines.size())),
      m_routine(program.routines.emplace_back()) {
    m_routine.graph.name = std::move(name);
}

int64_t Builder::fixed(int64_t size) const {
    if (isOpen(size))
        refuseOpenBatch();
    return size;
}

const Tensor* Builder::constantOf(ValueId tensor) const {
    const std::optional<Tensor>& constant = graph().values[tensor].constant;
    return constant ? &*constant : nullptr;
}

const Node* Builder::producerOf(ValueId tensor, std::string_view op) const {
    const NodeId producer = graph().values[tensor].producer;
    return producer != noId && graph().nodes[producer].op == op ? &graph().nodes[producer] : nullptr;
}

ValueId Builder::addTensor(TensorType type) {
    const int64_t count = elementCount(type.dims);
    if ((isOpen(count) ? count / m_program.openSize : count) > INT32_MAX)
        throw Refusal("tensor-too-large", Text::tr("It needs a tensor of more than 2^31 elements."));
    m_routine.dims.push_back(std::move(type.dims));
    return graph().addValue({.type = {.element = type.element}});
}

ValueId Builder::addInput(TensorType type) {
    return graph().inputs.emplace_back(addTensor(std::move(type)));
}

ValueId Builder::constant(Tensor tensor) {
    for (const int64_t size : tensor.dims())
        fixed(size);
    const ValueId id = addTensor({tensor.type(), tensor.dims()});
    graph().values[id].constant = std::move(tensor);
    return id;
}

ValueId Builder::integers(const Dims& numbers) {
    for (const int64_t number : numbers)
        fixed(number);
    return constant(narrowed(Tensor::fromInts({std::ssize(numbers)}, numbers)));
}

ValueId Builder::integer(int64_t number) {
    return reshape(integers({number}), {});
}

ValueId Builder::add(std::string op, std::vector<ValueId> inputs, TensorType result, Attributes options) {
    return addMany(std::move(op), std::move(inputs), {std::move(result)}, std::move(options))[0];
}

std::vector<ValueId> Builder::addMany(std::string op, std::vector<ValueId> inputs,
                                      const std::vector<TensorType>& results, Attributes options) {
    Node node{.op = std::move(op),
              .domain = builtinDomain,
              .inputs = std::move(inputs),
              .attributes = std::move(options),
              .origin = m_program.owners};
    // A constant without bytes is no constant to LiteRT.
    const auto isEmptyConstant = [this](ValueId id) {
        return id != noId && constantOf(id) && constantOf(id)->count() == 0;
    };
    if (std::ranges::any_of(node.inputs, isEmptyConstant))
        throw Refusal("empty-tensor", Text::tr("It reads a tensor without elements, which LiteRT cannot store."));
    for (const TensorType& result : results)
        node.outputs.push_back(addTensor(result));
    return graph().nodes[graph().addNode(std::move(node))].outputs;
}

ValueId Builder::movedConstant(ValueId source, Tensor moved) {
    const ValueId id = constant(std::move(moved));
    graph().values[id].name = graph().values[source].name;
    if (const auto steps = m_routine.steps.find(source); steps != m_routine.steps.end())
        m_routine.steps[id] = steps->second;
    return id;
}

ValueId Builder::sizeList(Dims sizes) {
    std::ranges::replace_if(sizes, [this](int64_t size) { return isOpen(size); }, -1);
    return integers(sizes);
}

ValueId Builder::copy(ValueId tensor) {
    if (const Tensor* elements = constantOf(tensor))
        return movedConstant(tensor, *elements);
    // A scalar's shape would be an empty constant.
    if (dims(tensor).empty())
        return add("RESHAPE", {tensor}, type(tensor), {{"new_shape", Dims()}});
    return add("RESHAPE", {tensor, sizeList(dims(tensor))}, type(tensor));
}

ValueId Builder::reshape(ValueId tensor, const Dims& dims) {
    if (m_routine.dims[tensor] == dims)
        return tensor;
    if (const Node* earlier = producerOf(tensor, "RESHAPE"))
        return reshape(earlier->inputs[0], dims);
    if (const auto made = m_reshapes.find({tensor, dims}); made != m_reshapes.end())
        return made->second;
    if (std::ranges::count_if(dims, [this](int64_t size) { return isOpen(size); }) > 1)
        refuseOpenBatch();
    const TensorType result{element(tensor), dims};
    ValueId reshaped = noId;
    if (const Tensor* elements = constantOf(tensor))
        reshaped = movedConstant(tensor, elements->reshaped(dims));
    else if (dims.empty())
        reshaped = add("RESHAPE", {tensor}, result, {{"new_shape", dims}});
    else
        reshaped = add("RESHAPE", {tensor, sizeList(dims)}, result);
    return m_reshapes[{tensor, dims}] = reshaped;
}

ValueId Builder::transpose(ValueId tensor, const Dims& order) {
    if (std::ranges::is_sorted(order))
        return tensor;
    if (const auto made = m_transposes.find({tensor, order}); made != m_transposes.end())
        return made->second;
    const Tensor* elements = constantOf(tensor);
    const ValueId result =
        elements ? movedConstant(tensor, opscope::transposed(*elements, order))
                 : add("TRANSPOSE", {tensor, integers(order)}, {element(tensor), permuted(dims(tensor), order)});
    if (const auto steps = m_routine.steps.find(result);
        steps != m_routine.steps.end() && steps->second.scales.size() > 1) {
        steps->second.stride = strideAfter(steps->second, dims(tensor), order);
        if (steps->second.stride == 0)
            steps->second = {};
    }
    return m_transposes[{tensor, order}] = result;
}

/// A cut along one axis is often one of the tensor before it was reshaped, such as a third of a layer's channels.
std::optional<ValueId> Builder::sliceBeforeReshape(ValueId tensor, const Dims& begins, const Dims& sizes) {
    const Node* earlier = producerOf(tensor, "RESHAPE");
    const Dims whole = dims(tensor);
    const size_t axis = std::ranges::mismatch(whole, sizes).in1 - whole.begin();
    if (!earlier || !std::equal(whole.begin() + axis + 1, whole.end(), sizes.begin() + axis + 1))
        return std::nullopt;
    const ValueId source = earlier->inputs[0];
    const int64_t inner = stridesOf(whole)[axis];
    Dims part = dims(source);
    const Dims strides = stridesOf(part);
    for (size_t own = 0; own < part.size() && std::ssize(part) <= maxPortableRank; ++own) {
        if (part[own] * strides[own] != whole[axis] * inner || inner % strides[own] != 0 || isOpen(part[own]))
            continue;
        Dims starts(part.size());
        starts[own] = begins[axis] * inner / strides[own];
        part[own] = sizes[axis] * inner / strides[own];
        return reshape(slice(source, starts, part), sizes);
    }
    return std::nullopt;
}

ValueId Builder::slice(ValueId tensor, const Dims& begins, const Dims& sizes) {
    if (sizes == dims(tensor))
        return tensor;
    if (const Tensor* elements = constantOf(tensor)) {
        const Dims strides = stridesOf(elements->dims());
        const int64_t offset = std::inner_product(begins.begin(), begins.end(), strides.begin(), int64_t{0});
        const ValueId part = movedConstant(tensor, strided(*elements, sizes, strides, offset));
        if (const auto steps = m_routine.steps.find(part);
            steps != m_routine.steps.end() && steps->second.scales.size() > 1)
            steps->second = {};
        return part;
    }
    if (const Node* earlier = producerOf(tensor, "SLICE"); earlier && constantOf(earlier->inputs[1])) {
        Dims starts = constantOf(earlier->inputs[1])->ints();
        std::ranges::transform(starts, begins, starts.begin(), std::plus());
        return slice(earlier->inputs[0], starts, sizes);
    }
    if (const std::optional<ValueId> part = sliceBeforeReshape(tensor, begins, sizes))
        return *part;
    // With a size of -1, SLICE would learn its result's shape only while it runs, which CompiledModel cannot bear.
    if (isOpen(elementCount(sizes)))
        return stridedSlice(tensor, begins, sizes, Dims(sizes.size(), 1));
    return add("SLICE", {tensor, integers(begins), integers(sizes)}, {element(tensor), sizes});
}

ValueId Builder::stridedSlice(ValueId tensor, const Dims& begins, const Dims& sizes, const Dims& steps) {
    Dims ends(sizes.size());
    for (size_t axis = 0; axis < ends.size(); ++axis)
        ends[axis] = isOpen(sizes[axis]) ? INT32_MAX : begins[axis] + (sizes[axis] - 1) * steps[axis] + 1;
    return add("STRIDED_SLICE", {tensor, integers(begins), integers(ends), integers(steps)}, {element(tensor), sizes},
               {{"begin_mask", int64_t{0}}});
}

void Builder::approximate(const Diagnostic& why) {
    if (!m_program.owners.empty())
        m_program.limits.emplace_back(m_program.owners.front(), why);
}

} // namespace opscope::tflite::lowering
