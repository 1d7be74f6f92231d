// The outcome of running a converted model beside its source.
#pragma once

#include <QString>

#include <string>
#include <vector>

namespace opscope {

struct OutputError {
    std::string name;
    double error = 0;        ///< The largest difference, as a fraction of the largest value of this output.
    double channelError = 0; ///< The same within the channel where that is worst.
    int64_t worstChannel = 0;
    /// As `error`, between the source and itself with other rounding. Measured only if the tolerance was passed.
    double noise = 0;
};

struct Verification {
    enum class Outcome {
        Checked,
        NotChecked, ///< It was tried, and neither agreement nor a difference could be shown.
        Mismatch,
        Skipped, ///< The user turned it off.
    };

    Outcome outcome = Outcome::NotChecked;
    /// For people: "checked, error 9e-7", "not checked: ...", "output `y` is off by ...".
    QString message;
    std::vector<OutputError> outputs;
    /// The source is not ONNX and was run as its translation, so a mistake in that is on both sides.
    bool isAgainstTranslation = false;
};

} // namespace opscope
