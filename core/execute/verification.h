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
};

struct Verification {
    enum class Outcome { Checked, NotChecked, Mismatch };

    Outcome outcome = Outcome::NotChecked;
    /// For people: "checked, error 9e-7", "not checked: ...", "output `y` is off by ...".
    QString message;
    std::vector<OutputError> outputs;
};

} // namespace opscope
