#include "formats/tensorflow/translation/precise.h"

#include "formats/tensorflow/translation/images.h"

namespace opscope::tf {
namespace {

/// With t = 2 / (2 + z), a least-squares fit of log(erfc(z) / t) + z² for z ≥ 0, by the powers 9 to 1 of 1 - t.
constexpr std::array tailCoefficients = {-0.17005669F, 0.7118264F,  -1.0549653F,  0.60897845F, -0.21041091F,
                                         0.25519675F,  0.15342258F, -0.30273435F, -1.2567692F};

/// The value before the last few signs, constant factors and changes of layout.
ValueId unscaled(const TranslationContext& call, ValueId value) {
    constexpr int maxSteps = 8;
    const TranslatedGraph& translated = call.translated;
    for (int step = 0; step < maxSteps && translated.graph.values[value].producer != noId; ++step) {
        const Node& node = translated.graph.nodes[translated.graph.values[value].producer];
        if (node.is("Neg") || node.is("Transpose") ||
            ((node.is("Mul") || node.is("Div")) && call.isConstant(node.inputs[1])))
            value = node.inputs[0];
        else if (node.is("Mul") && call.isConstant(node.inputs[0]))
            value = node.inputs[1];
        else
            break;
    }
    return value;
}

} // namespace

ValueId logOfOnePlus(TranslationContext& call, ValueId x) {
    const auto make = [&](const char* op, Values inputs) { return elementwise(call, op, std::move(inputs)); };
    // Kahan's way: the logarithm of the rounded sum, scaled by how much of x the sum has kept.
    const ValueId one = call.scalar(1, x);
    const ValueId sum = make("Add", {x, one});
    const ValueId kept = make("Sub", {sum, one});
    const ValueId scale = make("Where", {make("Equal", {kept, x}), one, make("Div", {x, kept})});
    return make("Where", {make("Equal", {sum, one}), x, make("Mul", {make("Log", {sum}), scale})});
}

ValueId complementaryErf(TranslationContext& call, ValueId x) {
    const auto make = [&](const char* op, Values inputs) { return elementwise(call, op, std::move(inputs)); };
    const ValueId one = call.scalar(1, x);
    const ValueId two = call.scalar(2, x);
    const ValueId z = make("Relu", {x});
    const ValueId t = make("Div", {two, make("Add", {z, two})});
    const ValueId rest = make("Sub", {one, t});
    ValueId series = noId;
    for (const float coefficient : tailCoefficients) {
        const ValueId term = call.scalar(coefficient, x);
        series = make("Mul", {series == noId ? term : make("Add", {series, term}), rest});
    }
    // Below 0 the tail is exactly 1, and above it the erf is 0.
    const ValueId tail = make("Mul", {t, make("Exp", {make("Sub", {series, make("Mul", {z, z})})})});
    const ValueId result = make("Add", {tail, make("Erf", {make("Relu", {make("Neg", {x})})})});
    const TranslatedGraph::PlainErfc plain{unscaled(call, x), make("Sub", {one, make("Erf", {x})})};
    call.translated.plainErfcs.emplace(result, plain);
    return result;
}

ValueId plainInGelu(const TranslationContext& call, ValueId factor, ValueId other) {
    const auto found = call.translated.plainErfcs.find(factor);
    return found != call.translated.plainErfcs.end() && found->second.argument == unscaled(call, other)
               ? found->second.value
               : factor;
}

} // namespace opscope::tf
