// Doing one step many times: written out where that is short, since no delegate takes a WHILE, and else as a WHILE.
#pragma once

#include "formats/tflite/lowering/view.h"

namespace opscope::tflite::lowering {

/// All are views of `builder`.
struct Round {
    Builder& builder;
    View number; ///< An int32 scalar, from 0.
    Views state;
    Views items;  ///< This round's of each sequence.
    Views shared; ///< The same in every round.
};

struct Repetition {
    Views state;
    Views sequences; ///< Each is read along its first axis.
    Views shared;
    /// Gives the next state, with the same sizes, and then the results to collect.
    std::function<Views(const Round&)> step;
};

/// Gives the last state, and then each result of all rounds along a new first axis.
Views repeated(Builder& builder, int64_t count, const Repetition& repetition);
/// Goes on while the first of the state, a bool scalar, is true, for at most `count` rounds. Nothing is collected.
Views repeatedWhile(Builder& builder, const View& count, const Repetition& repetition);

/// Makes these views of another graph inputs of this one.
Views takenAsInputs(Builder& builder, const Views& outer);
/// Throws Refusal unless they have the same sizes.
void requireSameSizes(const Views& first, const Views& second);
/// Adds an IF or a WHILE whose results are like these views.
Views addCall(Builder& builder, const std::string& op, const Views& inputs, const Views& results, Attributes graphs);

} // namespace opscope::tflite::lowering
