#include "quantize/calibration/model_runner.h"

namespace opscope::quantize {

void ModelRunner::load(Model model, const std::vector<ValueId>& results) {
    m_model = std::move(model);
    m_model.main().outputs = results;
    m_runner.load(*this);
}

} // namespace opscope::quantize
