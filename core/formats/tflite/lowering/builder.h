// Adds tensors and operators to one graph of a model in LiteRT's dialect.
#pragma once

#include "formats/tflite/delegates/delegate.h"
#include "formats/tflite/dialect.h"
#include "ir/refusal.h"

#include <deque>
#include <unordered_map>

namespace opscope::tflite::lowering {

using Attributes = std::vector<Attribute>;

/// What every delegate takes.
constexpr int64_t maxPortableRank = 4;

struct TensorType {
    ElementType element = ElementType::Float32;
    Dims dims;

    bool operator==(const TensorType&) const = default;
};

/// The steps that a float constant had in the source, so that it can be stored in them again without loss.
struct SourceSteps {
    /// One, or one for each channel. None if channels have zero points of their own.
    std::vector<float> scales;
    int32_t zeroPoint = 0; ///< As an int8's.
    int64_t stride = 1;    ///< How far apart the channels lie, in elements.
};

/// What an int32 tensor of quantization steps was made from.
struct StepOrigin {
    ValueId tensor = noId; ///< The real numbers, or a port that holds the steps.
    QuantParams params;
    ElementType element = ElementType::Int8;
};

/// A graph that is being made. An open batch is a number here, so that all shapes are: see `Program::openSize`.
struct Routine {
    Graph graph;
    std::vector<Dims> dims; ///< By value.
    std::unordered_map<ValueId, SourceSteps> steps;
    std::unordered_map<ValueId, StepOrigin> stepOrigins;
    /// By axis and parts.
    std::map<std::pair<int64_t, std::vector<ValueId>>, ValueId> concatenations;
};

/// What the graphs of one model share.
struct Program {
    /// None, Gpu or Micro: whose forms are chosen where the delegates differ.
    Delegate delegate = Delegate::None;
    /// A prime that divides no size of the model and stands for its open batch, or 0. Its multiples are open.
    int64_t openSize = 0;
    std::deque<Routine> routines;

    /// The working nodes that new operators belong to. The first is the one that runs.
    Origin owners;
    /// The axis of their result that later nodes would like innermost, counted from the end; 0 for any.
    int64_t wantedInnermost = 0;
    /// What is approximate, by working node.
    std::vector<std::pair<NodeRef, Diagnostic>> limits;
};

/// Tensors are ValueIds of its graph. Whatever LiteRT cannot hold throws Refusal. Operators that no output needs are
/// dropped in the end, so a form that is given up halfway leaves nothing behind.
class Builder {
public:
    /// Starts a graph.
    Builder(Program& program, std::string name);
    /// Goes on with one.
    Builder(Program& program, GraphId graph) : m_program(program), m_id(graph), m_routine(program.routines[graph]) {}
    Q_DISABLE_COPY_MOVE(Builder)

    Program& program() const { return m_program; }
    GraphId id() const { return m_id; }
    Graph& graph() const { return m_routine.graph; }
    Routine& routine() const { return m_routine; }
    bool isFor(Delegate delegate) const { return m_program.delegate == delegate; }
    /// Whether the size is the open batch, or a multiple of it. Nothing may be computed from such a size.
    bool isOpen(int64_t size) const { return m_program.openSize != 0 && size != 0 && size % m_program.openSize == 0; }
    /// Throws Refusal if it is open.
    int64_t fixed(int64_t size) const;

    ElementType element(ValueId tensor) const { return graph().values[tensor].type.element; }
    Dims dims(ValueId tensor) const { return m_routine.dims[tensor]; }
    TensorType type(ValueId tensor) const { return {element(tensor), dims(tensor)}; }
    /// Both are null if there is none, and last until something is added.
    const Tensor* constantOf(ValueId tensor) const;
    const Node* producerOf(ValueId tensor, std::string_view op) const;

    ValueId addTensor(TensorType type);
    ValueId addInput(TensorType type);
    /// Of the tensor's own type.
    ValueId constant(Tensor tensor);
    /// An int32 list, for axes and sizes. None may be open.
    ValueId integers(const Dims& numbers);
    ValueId integer(int64_t number);

    /// Returns the one result. `options` are as dialect.h describes; the version is set in the end.
    ValueId add(std::string op, std::vector<ValueId> inputs, TensorType result, Attributes options = {});
    std::vector<ValueId> addMany(std::string op, std::vector<ValueId> inputs, const std::vector<TensorType>& results,
                                 Attributes options = {});

    // These add nothing where that changes nothing or has been done before, and move a constant at once.
    ValueId reshape(ValueId tensor, const Dims& dims);
    ValueId transpose(ValueId tensor, const Dims& order);
    /// A RESHAPE that stays, for a tensor that must differ from another.
    ValueId copy(ValueId tensor);
    ValueId slice(ValueId tensor, const Dims& begins, const Dims& sizes);
    /// The steps are positive.
    ValueId stridedSlice(ValueId tensor, const Dims& begins, const Dims& sizes, const Dims& steps);

    /// Makes the node's verdict partial.
    void approximate(const Diagnostic& why);

private:
    ValueId movedConstant(ValueId source, Tensor moved);
    std::optional<ValueId> sliceBeforeReshape(ValueId tensor, const Dims& begins, const Dims& sizes);
    /// With -1 for the open ones.
    ValueId sizeList(Dims sizes);

    Program& m_program;
    GraphId m_id;
    Routine& m_routine;
    std::map<std::pair<ValueId, Dims>, ValueId> m_reshapes;
    std::map<std::pair<ValueId, Dims>, ValueId> m_transposes;
};

/// Result i is `items[order[i]]`.
Dims permuted(const Dims& items, const Dims& order);
Dims inverseOf(const Dims& order);

} // namespace opscope::tflite::lowering
