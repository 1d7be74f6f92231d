// ONNX Runtime is called through its C API, since the C++ wrapper is tied to the library that the worker links.
#include "run/installed/runtimes.h"

#include <QFile>

#include <onnxruntime/core/session/onnxruntime_c_api.h>

#include <mutex>
#include <span>

namespace opscope {
namespace {

/// The first that has plug-in providers and tells their assignment.
constexpr uint32_t apiWithAssignment = 24;
/// Enough to make a session on the CPU.
constexpr uint32_t apiWithSessions = 7;
constexpr std::string_view cpuProvider = "CPUExecutionProvider";

class InstalledOnnxRuntime {
public:
    explicit InstalledOnnxRuntime(const RuntimeSetup& setup) : m_setup(setup) {
        const OrtApiBase* base = setup.library.isEmpty()
                                     ? OrtGetApiBase()
                                     : functionOf<decltype(OrtGetApiBase)>(setup.library, "OrtGetApiBase")();
        m_version = base->GetVersionString();
        m_api = base->GetApi(apiWithAssignment);
        m_tellsAssignment = m_api != nullptr;
        if (!m_api && !hasPlugin())
            m_api = base->GetApi(apiWithSessions);
        if (!m_api)
            throw Error("ONNX Runtime %1 is too old: it takes 1.24 or later", m_version);
        require(
            m_api->CreateEnvWithCustomLogger(&InstalledOnnxRuntime::keep, this, logLevel(), "opscope", &m_environment));
        require(m_api->DisableTelemetryEvents(m_environment));
        if (hasPlugin())
            m_device = pluginDevice();
    }

    RuntimeAnswer ask(const WorkerMessage& request) {
        RuntimeAnswer answer{.version = m_version, .hasAssignment = m_tellsAssignment};
        OrtSessionOptions* options = nullptr;
        require(m_api->CreateSessionOptions(&options));
        const std::unique_ptr<OrtSessionOptions, decltype(m_api->ReleaseSessionOptions)> owned(
            options, m_api->ReleaseSessionOptions);
        setUp(options);
        OrtSession* session = nullptr;
        OrtStatus* status = request.kind == WorkerMessage::Kind::AskFile
                                ? m_api->CreateSession(m_environment, request.data.c_str(), options, &session)
                                : m_api->CreateSessionFromArray(m_environment, request.data.data(), request.data.size(),
                                                                options, &session);
        answer.loads = status == nullptr;
        if (answer.loads && m_tellsAssignment)
            answer.groups = groupsOf(session);
        if (answer.loads)
            m_api->ReleaseSession(session);
        else
            answer.refusal = wordsOf(status);
        const std::scoped_lock lock(m_mutex);
        answer.log = std::exchange(m_log, {});
        answer.errors = std::exchange(m_errors, {});
        return answer;
    }

private:
    bool hasPlugin() const { return !m_setup.plugin.isEmpty(); }
    /// A provider gives its reasons in the verbose log only.
    OrtLoggingLevel logLevel() const { return hasPlugin() ? ORT_LOGGING_LEVEL_VERBOSE : ORT_LOGGING_LEVEL_FATAL; }

    static void keep(void* self, OrtLoggingLevel level, const char* /*category*/, const char* /*id*/,
                     const char* /*place*/, const char* message) {
        auto& runtime = *static_cast<InstalledOnnxRuntime*>(self);
        const std::scoped_lock lock(runtime.m_mutex);
        runtime.m_log << message;
        if (level >= ORT_LOGGING_LEVEL_ERROR)
            runtime.m_errors << message;
    }

    QString wordsOf(OrtStatus* status) const {
        QString words = m_api->GetErrorMessage(status);
        m_api->ReleaseStatus(status);
        return words;
    }

    void require(OrtStatus* status) const {
        if (status)
            throw Error("%1", wordsOf(status));
    }

    const OrtEpDevice* pluginDevice() const {
        require(m_api->RegisterExecutionProviderLibrary(m_environment, "asked",
                                                        QFile::encodeName(m_setup.plugin).constData()));
        const OrtEpDevice* const* devices = nullptr;
        size_t count = 0;
        require(m_api->GetEpDevices(m_environment, &devices, &count));
        for (const OrtEpDevice* device : std::span(devices, count)) {
            if (m_api->EpDevice_EpName(device) != cpuProvider)
                return device;
        }
        throw Error("the provider finds no device");
    }

    void setUp(OrtSessionOptions* options) const {
        require(m_api->SetIntraOpNumThreads(options, 1));
        require(m_api->SetSessionLogSeverityLevel(options, logLevel()));
        require(m_api->AddSessionConfigEntry(options, "session.record_ep_graph_assignment_info", "1"));
        require(m_api->AddSessionConfigEntry(options, "session.disable_prepacking", "1"));
        // It would go by a file's ending.
        require(m_api->AddSessionConfigEntry(options, "session.load_model_format", "ONNX"));
        if (!m_device)
            return;
        QByteArrayList texts; // A QByteArray's bytes stay where they are when the list grows.
        std::vector<const char*> keys;
        std::vector<const char*> values;
        for (auto option = m_setup.options.begin(); option != m_setup.options.end(); ++option) {
            keys.push_back(texts.emplace_back(option.key().toUtf8()).constData());
            values.push_back(texts.emplace_back(QFile::encodeName(option.value())).constData());
        }
        require(m_api->SessionOptionsAppendExecutionProvider_V2(options, m_environment, &m_device, 1, keys.data(),
                                                                values.data(), keys.size()));
    }

    QList<AssignedGroup> groupsOf(const OrtSession* session) const {
        const auto text = [this](auto getter, const auto* object) {
            const char* result = nullptr;
            require(getter(object, &result));
            return result;
        };
        const OrtEpAssignedSubgraph* const* subgraphs = nullptr;
        size_t subgraphCount = 0;
        require(m_api->Session_GetEpGraphAssignmentInfo(session, &subgraphs, &subgraphCount));
        QList<AssignedGroup> groups;
        for (const OrtEpAssignedSubgraph* subgraph : std::span(subgraphs, subgraphCount)) {
            AssignedGroup group{!hasPlugin() || text(m_api->EpAssignedSubgraph_GetEpName, subgraph) != cpuProvider};
            const OrtEpAssignedNode* const* nodes = nullptr;
            size_t nodeCount = 0;
            require(m_api->EpAssignedSubgraph_GetNodes(subgraph, &nodes, &nodeCount));
            for (const OrtEpAssignedNode* node : std::span(nodes, nodeCount))
                group.nodes.push_back(
                    {text(m_api->EpAssignedNode_GetName, node), text(m_api->EpAssignedNode_GetOperatorType, node)});
            groups.push_back(std::move(group));
        }
        return groups;
    }

    RuntimeSetup m_setup;
    QString m_version;
    const OrtApi* m_api = nullptr;
    bool m_tellsAssignment = false;
    OrtEnv* m_environment = nullptr;
    const OrtEpDevice* m_device = nullptr;
    std::mutex m_mutex;
    QStringList m_log;
    QStringList m_errors;
};

} // namespace

RuntimeAnswer inquireOnnxRuntime(const RuntimeSetup& setup, const WorkerMessage& request) {
    // So that WebGPU can be asked on a machine without a GPU.
    qputenv("ORT_WEBGPU_EP_ALLOW_SOFTWARE_ADAPTER", "1");
    static InstalledOnnxRuntime runtime(setup);
    return runtime.ask(request);
}

} // namespace opscope
