// Finding the sizes that a model insists on though its inputs leave them open, such as the 80 bands and 3,000 frames of
// a speech encoder.
#pragma once

#include "ops/document.h"
#include "run/open_sizes.h"

namespace opscope {

/// Infers the model's shapes, and takes its next guess from the sizes that meet at the first node that they do not fit.
/// All its calls share one bound on their work.
class SizeSolver {
public:
    SizeSolver(Model model, const std::vector<InputSpec>& inputs, Progress progress);

    /// The trial's sizes are ignored. Nothing if `start` fits as far as can be inferred, or no change to it does.
    std::optional<OpenSizes::Choice> solve(const OpenSizes& open, OpenSizes::Choice start, const TrialInputs& trial);

private:
    struct Clash {
        std::string output;               ///< Of the node.
        std::vector<Dims> sizesByOperand; ///< The known sizes of each input, or the numbers in a list of sizes.
    };

    /// Looks only at what leads to `output`, unless that is empty.
    std::optional<Clash> firstClash(const std::vector<Dims>& shapes, const TrialInputs& trial,
                                    const std::string& output);
    bool mend(const OpenSizes& open, OpenSizes::Choice& choice, const Clash& clash, const TrialInputs& trial);

    std::shared_ptr<const Model> m_model;
    const std::vector<InputSpec>& m_inputs;
    Progress m_progress;
    int64_t m_nodesLeft;
};

} // namespace opscope
