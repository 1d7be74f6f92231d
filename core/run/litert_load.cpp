#include "run/litert_load.h"

#include <QFile>
#include <QFileInfo>

namespace opscope {

WorkerMessage LiteRtLoad::message() const {
    const auto list = [](const char* name, const Dims& numbers) {
        return NamedTensor{name, Tensor::fromInts({std::ssize(numbers)}, numbers)};
    };
    Dims types;
    for (const ElementType type : resultTypes)
        types.push_back(static_cast<int64_t>(type));
    return {WorkerMessage::Kind::LoadLiteRt,
            QFile::encodeName(QFileInfo(path).absoluteFilePath()).toStdString(),
            {list("types", types), list("collector", {hasCollector ? 1 : 0}), list("hidden", hiddenBytes)}};
}

LiteRtLoad LiteRtLoad::of(const WorkerMessage& message) {
    LiteRtLoad load{.path = QFile::decodeName(message.data.c_str()),
                    .hasCollector = message.tensors.at(1).tensor.ints().at(0) != 0,
                    .hiddenBytes = message.tensors.at(2).tensor.ints()};
    for (const int64_t type : message.tensors[0].tensor.ints())
        load.resultTypes.push_back(elementTypeFromOnnx(type));
    return load;
}

WorkerMessage LiteRtPlans::message() const {
    WorkerMessage message{.data = refusal.toStdString()};
    for (const LiteRtPlan& plan : plans) {
        message.tensors.push_back({"left", Tensor::fromInts({std::ssize(plan.left)}, plan.left)});
        for (const Dims& partition : plan.partitions)
            message.tensors.push_back({"partition", Tensor::fromInts({std::ssize(partition)}, partition)});
    }
    return message;
}

LiteRtPlans LiteRtPlans::of(const WorkerMessage& message) {
    LiteRtPlans answer{QString::fromStdString(message.data)};
    for (const auto& [name, tensor] : message.tensors) {
        if (name == "left" || answer.plans.empty())
            answer.plans.push_back({tensor.ints()});
        else
            answer.plans.back().partitions.push_back(tensor.ints());
    }
    return answer;
}

} // namespace opscope
