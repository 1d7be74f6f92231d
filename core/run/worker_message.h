// What passes through the pipes between a program and its opscope-worker. Each request gets one reply.
#pragma once

#include "onnx/lazy_message.h"

namespace opscope {

struct NamedTensor {
    std::string name;
    Tensor tensor;
};

struct SessionOptions {
    /// Whether ONNX Runtime may fold and fuse nodes, as it does for its users. Without, the result is a plain
    /// reference.
    bool isOptimised = false;
    /// If it is not empty, ONNX Runtime times each node, and keeps its notes in files whose paths begin so.
    std::string profilePrefix;
};

struct WorkerMessage {
    enum class Kind : int64_t {
        LoadFile,   ///< `data` is the path of an ONNX file.
        LoadModel,  ///< `data` is a serialized ONNX model.
        LoadLiteRt, ///< See LiteRtLoad.
        AskLiteRt,  ///< Likewise, but nothing stays loaded. The reply is LiteRtPlans.
        Run,        ///< The loaded model on `tensors`. The reply has the values that `names` lists.
        Summarise,  ///< Likewise, but the reply's `data` has a ValueSummary of each in its place.
        EndProfile, ///< The reply's `data` is the path of the profile of the runs since the load.
        AskFile,    ///< Like the loads, but for an Inquirer. `names` has its setup, and the reply's `data` the answer.
        AskModel,
        Done,
        Failed, ///< `data` has the library's words.
    };

    Kind kind = Kind::Done;
    Bytes data;
    std::vector<NamedTensor> tensors; ///< Of numbers: strings do not pass.
    std::vector<std::string> names;   ///< In a load, the inner values that runs may ask for.
    SessionOptions options;
};

/// Like the sink of a message, it moves all of the bytes, or does not return.
using ByteSource = std::function<void(std::span<char>)>;

void sendMessage(const WorkerMessage& message, const ByteSink& sink);
WorkerMessage receiveMessage(const ByteSource& source);

} // namespace opscope
