#include "run/runtime.h"

#include "onnx/onnx_reader.h"
#include "run/installed/runtimes.h"
#include "run/litert/session.h"
#include "run/value_summary.h"

#include <onnx/shape_inference/implementation.h>
#include <onnx/version_converter/convert.h>
#include <onnxruntime/core/session/onnxruntime_cxx_api.h>

#include <algorithm>
#include <fstream>
#include <set>
#include <utility>

namespace opscope {
namespace {

using Kind = WorkerMessage::Kind;

/// What ONNX Runtime 1.26 loads and has kernels for.
constexpr int64_t oldestIrVersion = 3;
constexpr int64_t newestIrVersion = 13;
constexpr int64_t oldestOpset = 7;
constexpr int64_t newestOpset = 26;

onnx::OperatorSetIdProto& ownOpset(onnx::ModelProto& model) {
    for (onnx::OperatorSetIdProto& opset : *model.mutable_opset_import()) {
        if (opset.domain().empty() || opset.domain() == "ai.onnx")
            return opset;
    }
    // Before IR version 3 there were no imports, and only the first opset.
    onnx::OperatorSetIdProto& added = *model.add_opset_import();
    added.set_version(1);
    return added;
}

bool isOrtFormatFile(const std::string& path) {
    std::string head(8, '\0');
    std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head));
    return looksLikeOrtFormat(head);
}

onnx::ModelProto parsed(const WorkerMessage& request) {
    onnx::ModelProto model;
    if (request.kind == Kind::LoadFile) {
        std::ifstream file(request.data, std::ios::binary);
        if (model.ParseFromIstream(&file))
            return model;
    } else if (model.ParseFromString(request.data)) {
        return model;
    }
    throw std::runtime_error("Protobuf parsing failed");
}

/// Brings the model within the versions that ONNX Runtime takes; false if it was there already.
bool adaptVersions(onnx::ModelProto& model) {
    const int64_t opset = std::clamp(ownOpset(model).version(), oldestOpset, newestOpset);
    const int64_t irVersion = std::clamp(model.ir_version(), oldestIrVersion, newestIrVersion);
    if (opset == ownOpset(model).version() && irVersion == model.ir_version())
        return false;
    model.set_ir_version(irVersion);
    if (opset != ownOpset(model).version()) {
        // Several of the converter's steps need shapes.
        onnx::shape_inference::InferShapes(model);
        model = onnx::version_conversion::ConvertVersion(model, static_cast<int>(opset));
    }
    return true;
}

/// ONNX Runtime infers the type of an output that has only a name.
void addOutputs(onnx::GraphProto& graph, const std::vector<std::string>& names) {
    std::set<std::string> present;
    for (const onnx::ValueInfoProto& output : graph.output())
        present.insert(output.name());
    for (const std::string& name : names) {
        if (present.insert(name).second)
            graph.add_output()->set_name(name);
    }
}

Ort::SessionOptions sessionOptions(const SessionOptions& wanted) {
    Ort::SessionOptions options;
    options.SetGraphOptimizationLevel(wanted.isOptimised ? ORT_ENABLE_ALL : ORT_DISABLE_ALL);
    options.AddConfigEntry("session.intra_op.allow_spinning", "0");
    // Its planner takes time with the square of the number of weights, which is minutes for a translated Swin.
    options.DisableMemPattern();
    if (!wanted.profilePrefix.empty()) {
        options.EnableProfiling(wanted.profilePrefix.c_str());
        // Waiting for another thread would count as the node's time.
        options.SetIntraOpNumThreads(1);
        return options;
    }
    // A model runs a few times only, so nothing is worth a second copy of the weights.
    options.DisableCpuMemArena();
    options.AddConfigEntry("session.disable_prepacking", "1");
    return options;
}

Tensor tensorOf(const Ort::Value& value) {
    if (!value.HasValue() || !value.IsTensor())
        return {};
    const Ort::TensorTypeAndShapeInfo info = value.GetTensorTypeAndShapeInfo();
    const ElementType type = elementTypeFromOnnx(info.GetElementType());
    if (elementBits(type) == 0)
        return {};
    Bytes bytes(byteCount(type, elementCount(info.GetShape())), '\0');
    std::copy_n(static_cast<const char*>(value.GetTensorRawData()), bytes.size(), bytes.data());
    return Tensor::fromBytes(type, info.GetShape(), std::move(bytes));
}

class Runtime {
public:
    Runtime() { m_environment.DisableTelemetryEvents(); }

    void load(const WorkerMessage& request) {
        m_session = Ort::Session(nullptr);
        Ort::SessionOptions options = sessionOptions(request.options);
        // ONNX Runtime would go by the file's ending.
        const bool isOrtFormat = request.kind == Kind::LoadFile && isOrtFormatFile(request.data);
        options.AddConfigEntry("session.load_model_format", isOrtFormat ? "ORT" : "ONNX");
        if (isOrtFormat) {
            m_session = Ort::Session(m_environment, request.data.c_str(), options);
            return;
        }
        const bool isFile = request.kind == Kind::LoadFile;
        const auto loadChanged = [&](onnx::ModelProto model) {
            addOutputs(*model.mutable_graph(), request.names);
            if (isFile)
                options.AddConfigEntry("session.model_external_initializers_file_folder_path",
                                       request.data.substr(0, request.data.rfind('/') + 1).c_str());
            const std::string bytes = model.SerializeAsString();
            m_session = Ort::Session(m_environment, bytes.data(), bytes.size(), options);
        };
        try {
            if (!request.names.empty())
                loadChanged(parsed(request));
            else if (isFile)
                m_session = Ort::Session(m_environment, request.data.c_str(), options);
            else
                m_session = Ort::Session(m_environment, request.data.data(), request.data.size(), options);
        } catch (const Ort::Exception&) {
            onnx::ModelProto model = parsed(request);
            if (!adaptVersions(model))
                throw;
            loadChanged(std::move(model));
        }
    }

    std::vector<NamedTensor> run(WorkerMessage request) {
        if (!m_session)
            throw std::runtime_error("No model is loaded");
        std::vector<const char*> inputNames;
        std::vector<Ort::Value> inputs;
        for (auto& [name, tensor] : request.tensors) {
            inputNames.push_back(name.c_str());
            inputs.push_back(Ort::Value::CreateTensor(Ort::AllocatorWithDefaultOptions(), tensor.dims().data(),
                                                      tensor.dims().size(),
                                                      static_cast<ONNXTensorElementDataType>(tensor.type())));
            tensor.read(0, {inputs.back().GetTensorMutableData<char>(), static_cast<size_t>(tensor.byteSize())});
            tensor = {};
        }
        std::vector<const char*> outputNames(request.names.size());
        std::ranges::transform(request.names, outputNames.begin(),
                               [](const std::string& name) { return name.c_str(); });

        std::vector<Ort::Value> values = m_session.Run(Ort::RunOptions(), inputNames.data(), inputs.data(),
                                                       inputs.size(), outputNames.data(), outputNames.size());
        std::vector<NamedTensor> results;
        results.reserve(values.size());
        for (Ort::Value& value : values)
            results.push_back({request.names[results.size()], tensorOf(std::exchange(value, Ort::Value(nullptr)))});
        return results;
    }

    std::string endProfile() {
        if (!m_session)
            throw std::runtime_error("No model is loaded");
        return m_session.EndProfilingAllocated(Ort::AllocatorWithDefaultOptions()).get();
    }

private:
    Ort::Env m_environment{ORT_LOGGING_LEVEL_FATAL, "opscope"};
    Ort::Session m_session{nullptr};
};

WorkerMessage summarised(WorkerMessage request) {
    request.kind = Kind::Run;
    WorkerMessage reply = answer(std::move(request));
    for (const NamedTensor& result : std::exchange(reply.tensors, {}))
        reply.data += encodeSummary(summaryOf(result.tensor));
    return reply;
}

} // namespace

WorkerMessage answer(WorkerMessage request) {
    try {
        if (request.kind == Kind::AskFile || request.kind == Kind::AskModel) {
            const RuntimeSetup setup = decodeSetup(request.names.at(0));
            const auto inquire = setup.api == RuntimeSetup::Api::OpenVino ? inquireOpenVino : inquireOnnxRuntime;
            return {.data = encodeAnswer(inquire(setup, request))};
        }
        if (request.kind == Kind::Summarise)
            return summarised(std::move(request));
        static std::optional<LiteRtSession> liteRt;
        if (request.kind == Kind::Run && liteRt)
            return {.tensors = liteRt->run(request)};
        liteRt.reset();
        if (request.kind == Kind::AskLiteRt)
            return LiteRtSession::plan(LiteRtLoad::of(request), request.options).message();
        if (request.kind == Kind::LoadLiteRt) {
            liteRt.emplace(LiteRtLoad::of(request), request.options);
            return {};
        }
        static Runtime runtime;
        if (request.kind == Kind::EndProfile)
            return {.data = runtime.endProfile()};
        if (request.kind == Kind::Run)
            return {.tensors = runtime.run(std::move(request))};
        runtime.load(request);
        return {};
    } catch (const std::exception& error) {
        return {Kind::Failed, error.what()};
    }
}

} // namespace opscope
