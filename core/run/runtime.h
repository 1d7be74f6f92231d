// The worker's answers: all that calls ONNX Runtime or ONNX's version converter.
#pragma once

#include "run/worker_message.h"

namespace opscope {

/// Keeps the loaded model from one request to the next. The libraries' exceptions become failed replies.
WorkerMessage answer(WorkerMessage request);

} // namespace opscope
