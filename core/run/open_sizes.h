// The sizes that a model's inputs leave open, and numbers to try for them.
#pragma once

#include "run/test_values.h"

namespace opscope {

class OpenSizes {
public:
    /// A number for each open size. Axes of different inputs that share a symbol have one size.
    using Choice = std::vector<int64_t>;

    /// An input of unknown rank gets `rankIfUnknown` open axes.
    OpenSizes(const std::vector<InputSpec>& inputs, size_t rankIfUnknown);

    size_t count() const { return m_sizes.size(); }
    /// By input.
    std::vector<Dims> shapes(const Choice& choice) const;

    /// With a batch of 1: small, odd and unequal sizes first, then those that networks and sound commonly need.
    std::vector<Choice> firstChoices() const;
    /// Beside one that works: with a larger batch and other sizes first, and then with less that differs.
    std::vector<Choice> secondChoices(const Choice& first) const;

private:
    struct Size {
        size_t axis = 0; ///< Where it first stands.
        bool isBatch = false;
        /// It is the first open axis of an input such as a recurrent state, [2, ?, 128].
        bool mayBeBatch = false;
        bool countsTokens = false; ///< Each may cost as much as a whole image.
    };

    bool isAffordable(const Choice& choice) const;

    std::vector<InputSpec> m_inputs;
    std::vector<Size> m_sizes;
    /// By input and axis: a fixed size, or -1 - i for the open size i.
    std::vector<Dims> m_shapes;
};

} // namespace opscope
