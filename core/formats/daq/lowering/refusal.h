// How the lowering of one node gives up. It is caught at that node and becomes its verdict.
#pragma once

#include "base/text.h"
#include "ir/verdict.h"

#include <exception>

namespace opscope::convert {

struct Refusal : std::exception {
    explicit Refusal(QString reason, QString remedy = {}, Status status = Status::Unsupported)
        : verdict{status, Disposition::Runs, std::move(reason), std::move(remedy)} {}

    Verdict verdict;
};

/// The remedy for what no rewriting of the model would help.
inline QString cutRemedy() {
    return Text::tr("Cut the model before this node (`--output`) and do the rest in the app.");
}

/// The remedy for what the rules for quantized files cannot hold.
inline QString floatRemedy() {
    return Text::tr("Convert with `--float`, which writes the model with float32 weights and arithmetic.");
}

} // namespace opscope::convert
