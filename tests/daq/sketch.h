// Small daq programs put together by hand, whether or not they keep the rules.
#pragma once

#include "formats/daq/program.h"

#include <QString>

#include <functional>

namespace opscope::testing {

struct Sketch {
    daq::Program program;

    daq::OperandId input(const Dims& shape, std::optional<QuantParams> quantParams = {});
    daq::OperandId weight(const Dims& shape);
    daq::OperandId bytes(const Dims& shape, QuantParams quantParams);
    daq::OperandId bias(int64_t count, float scale);
    /// Its result becomes the only output.
    daq::OperandId add(daq::Layer layer, std::optional<QuantParams> quantParams = {});

    void save(const QString& path) const;

private:
    daq::OperandId define(daq::Operand operand);
};

using Drawing = std::function<void(Sketch&)>;

/// Values from -1 to 1 with no pattern that a wrong index could share.
Tensor variedFloats(const Dims& shape, int seed);
Tensor variedBytes(const Dims& shape, int seed);

} // namespace opscope::testing
