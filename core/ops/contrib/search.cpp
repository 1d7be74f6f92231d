// Operators that generate text by running a decoder, which is a subgraph. Their results are padded to `max_length`.

#include "ops/contrib/contrib_rules.h"
#include "ops/contrib/operands.h"

namespace opscope::contrib {
namespace {

enum ModelType : int64_t { DecoderOnly, EncoderDecoder, Whisper };

/// Whisper takes features, and the others tokens.
Shape promptShape(const Operation& operation) {
    return shapeOfRank(operation, 0, operation.intAttribute("model_type") == Whisper ? 3 : 2);
}

/// How many tokens the result starts with. After an encoder that is the start token, unless Whisper is given others.
Dim givenTokens(const Operation& operation) {
    const int64_t type = operation.intAttribute("model_type");
    if (type == DecoderOnly)
        return promptShape(operation)[1];
    const size_t start = operation.inputIndex("decoder_input_ids");
    return type == Whisper && operation.has(start) ? shapeOfRank(operation, start, 2)[1] : Dim{1};
}

/// The decoder's logits may be padded, and then the attribute says how many of them are words.
Dim vocabulary(const Operation& operation) {
    if (const int64_t words = operation.intAttribute("vocab_size"); words > 0)
        return {words};
    if (!operation.analyzeSubgraph)
        return {};
    // The operator makes the decoder's inputs itself, as the decoder declares them.
    const Types results = outputTypes(operation.analyzeSubgraph("decoder", {}));
    if (results.empty() || !results[0].shape || results[0].shape->size() != 3)
        return {};
    const Dim& words = results[0].shape->back();
    return words.isKnown() ? words : Dim();
}

/// The penalties have the type of the scores.
ElementType scoreType(const Operation& operation) {
    const bool isPenalized = operation.has(operation.inputIndex("length_penalty")) ||
                             operation.has(operation.inputIndex("repetition_penalty"));
    return isPenalized ? ElementType::Undefined : ElementType::Float32;
}

std::optional<Types> greedySearch(const Operation& operation) {
    const Dim batch = promptShape(operation)[0];
    return Types{shaped(Shape{batch, sizeIn(operation, 1)}),
                 {scoreType(operation), Shape{batch, vocabulary(operation)}}};
}

std::optional<Types> beamSearch(const Operation& operation) {
    const Dim batch = promptShape(operation)[0];
    const Dim length = sizeIn(operation, 1);
    const Dim beams = sizeIn(operation, operation.inputIndex("num_beams"));
    const Dim returned = sizeIn(operation, operation.inputIndex("num_return_sequences"));
    const Dim alignedHeads = shapeOfRank(operation, operation.inputIndex("cross_qk_layer_head"), 2)[0];
    const ElementType score = scoreType(operation);
    return Types{shaped(Shape{batch, returned, length}),
                 {score, Shape{batch, returned}},
                 {score, Shape{Dim::of(length - givenTokens(operation)), batch, beams, vocabulary(operation)}},
                 {ElementType::Float32, Shape{batch, returned, alignedHeads, Dim(), Dim()}},
                 {score, Shape{batch}}};
}

} // namespace

ShapeRules searchRules() {
    return {{"BeamSearch", beamSearch},
            {"GreedySearch", greedySearch},
            {"Sampling", greedySearch},
            {"WhisperBeamSearch", beamSearch}};
}

} // namespace opscope::contrib
