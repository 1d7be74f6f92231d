#include "run/jitter.h"

#include "ir/float16.h"
#include "ir/traversal.h"
#include "run/test_values.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace opscope {
namespace {

/// Eight to sixteen last places of a float32: more than the rounding of a long sum. One or two of a float16.
constexpr double floatAmplitude = 0x1p-20;
constexpr double halfAmplitude = 0x1p-10;
/// Resize's `roi` is the longest list of floats that is a setting.
constexpr int64_t maxSettingElements = 8;
constexpr int64_t maxModelBytes = int64_t{15} << 27;
/// More rounds may find a few times the noise of the first ones, but not this much more.
constexpr double hopelessExcess = 100;
constexpr int roundsBeforeGivingUp = 2;

template <typename Number>
Tensor moved(const Tensor& tensor, double amplitude, uint64_t seed) {
    return Tensor::deferred(tensor.type(), tensor.dims(), [tensor, amplitude, seed](std::span<char> into) {
        tensor.read(0, into);
        UnitRandom random(seed);
        for (size_t at = 0; at < into.size(); at += sizeof(Number)) {
            Number number{};
            std::memcpy(static_cast<void*>(&number), &into[at], sizeof number);
            // Never by much less than the amplitude, so that a single number moves too.
            const double unit = random();
            const double factor = 1 + amplitude * (unit - static_cast<double>(unit < 0.5));
            number = static_cast<Number>(static_cast<double>(number) * factor);
            std::memcpy(&into[at], &number, sizeof number);
        }
    });
}

Tensor* weightOf(Graph& graph, Value& value) {
    if (value.producer == noId)
        return value.constant ? &*value.constant : nullptr;
    Node& producer = graph.nodes[value.producer];
    return producer.is("Constant") && !producer.attributes.empty()
               ? std::get_if<Tensor>(&producer.attributes.front().value)
               : nullptr;
}

} // namespace

bool computesOnSteps(const Node& node) {
    return node.op.starts_with("QLinear") || node.op == "QGemm";
}

Tensor jittered(const Tensor& tensor, Jitter jitter, uint64_t seed) {
    const double sign = jitter.round % 2 == 0 ? 1 : -1;
    const double amplitude = sign * (jitter.isHalfPrecision ? halfAmplitude : floatAmplitude);
    seed = seed << 8 | static_cast<uint64_t>(jitter.round / 2);
    switch (tensor.type()) {
    case ElementType::Float32:
        return moved<float>(tensor, amplitude, seed);
    case ElementType::Float64:
        return moved<double>(tensor, amplitude, seed);
    case ElementType::Float16:
        return moved<Float16>(tensor, sign * halfAmplitude, seed);
    default:
        return tensor;
    }
}

Tensor jitteredInput(const Tensor& tensor, Jitter jitter, uint64_t seed) {
    Tensor loaded = tensor.loaded();
    if (!isFloating(loaded.type()) ||
        std::ranges::all_of(loaded.floats(), [](float value) { return value == std::trunc(value); }))
        return loaded;
    return jittered(loaded, jitter, seed).loaded();
}

bool isWorthJittering(int roundsDone, double excess) {
    return excess > 1 && roundsDone < maxJitterRounds &&
           (roundsDone < roundsBeforeGivingUp || excess <= hopelessExcess);
}

std::optional<Model> jittered(Model model, Jitter jitter) {
    int64_t bytes = 0;
    uint64_t seed = 1 << 20; // Past those of the inputs.
    for (Graph& graph : model.graphs) {
        std::vector<bool> isScale(graph.values.size());
        for (const Node& node : graph.nodes) {
            if (node.op == "DequantizeLinear" && node.input(1) != noId)
                isScale[node.input(1)] = true;
            if (computesOnSteps(node))
                forEachRead(node, [&](ValueId input) { isScale[input] = true; });
        }
        for (size_t id = 0; id < isScale.size(); ++id) {
            Tensor* weight = weightOf(graph, graph.values[id]);
            bytes += weight ? std::min(weight->byteSize(), maxModelBytes) : 0;
            if (weight && (isScale[id] || weight->count() > maxSettingElements))
                *weight = jittered(*weight, jitter, seed++);
        }
    }
    return bytes < maxModelBytes ? std::optional(std::move(model)) : std::nullopt;
}

} // namespace opscope
