#include "run/worker_message.h"

namespace opscope {
namespace {

void sendNumber(int64_t number, const ByteSink& sink) {
    sink({reinterpret_cast<const char*>(&number), sizeof number});
}

int64_t receiveNumber(const ByteSource& source) {
    int64_t number = 0;
    source({reinterpret_cast<char*>(&number), sizeof number});
    return number;
}

template <typename Array>
void sendArray(const Array& array, const ByteSink& sink) {
    sendNumber(std::ssize(array), sink);
    sink({reinterpret_cast<const char*>(array.data()), array.size() * sizeof(typename Array::value_type)});
}

template <typename Array>
Array receiveArray(const ByteSource& source) {
    Array array;
    array.resize(receiveNumber(source));
    source({reinterpret_cast<char*>(array.data()), array.size() * sizeof(typename Array::value_type)});
    return array;
}

} // namespace

void sendMessage(const WorkerMessage& message, const ByteSink& sink) {
    sendNumber(static_cast<int64_t>(message.kind), sink);
    sendArray(message.data, sink);
    sendNumber(std::ssize(message.tensors), sink);
    for (const auto& [name, tensor] : message.tensors) {
        sendArray(name, sink);
        sendNumber(static_cast<int64_t>(tensor.type()), sink);
        sendArray(tensor.dims(), sink);
        sendNumber(tensor.byteSize(), sink);
        writeElements(tensor, sink);
    }
    sendNumber(std::ssize(message.names), sink);
    for (const std::string& name : message.names)
        sendArray(name, sink);
    sendNumber(message.options.isOptimised ? 1 : 0, sink);
    sendArray(message.options.profilePrefix, sink);
}

WorkerMessage receiveMessage(const ByteSource& source) {
    WorkerMessage message;
    message.kind = static_cast<WorkerMessage::Kind>(receiveNumber(source));
    message.data = receiveArray<Bytes>(source);
    message.tensors.resize(receiveNumber(source));
    for (auto& [name, tensor] : message.tensors) {
        name = receiveArray<std::string>(source);
        const ElementType type = elementTypeFromOnnx(receiveNumber(source));
        Dims dims = receiveArray<Dims>(source);
        tensor = Tensor::fromBytes(type, std::move(dims), receiveArray<Bytes>(source));
    }
    message.names.resize(receiveNumber(source));
    for (std::string& name : message.names)
        name = receiveArray<std::string>(source);
    message.options.isOptimised = receiveNumber(source) != 0;
    message.options.profilePrefix = receiveArray<std::string>(source);
    return message;
}

} // namespace opscope
