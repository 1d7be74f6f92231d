// Stands in for an installed ONNX Runtime with a plug-in provider. The worker's own ONNX Runtime optimises and assigns
// the model, so nodes are folded, fused and renamed for real. The "provider" is a text file, and takes all but the
// operators that it lists, or nothing if it lists `*`.
#include <dlfcn.h>
#include <onnxruntime/core/session/onnxruntime_c_api.h>

#include <cstdlib>
#include <fstream>
#include <iterator>
#include <set>
#include <string>

namespace {

const OrtApi* real = nullptr;
OrtLoggingFunction logger = nullptr;
void* loggerState = nullptr;
std::set<std::string> refusedOps;
bool isTelemetryOff = false;

void check(const OrtStatus* status) {
    if (status)
        std::abort();
}

/// The CPU provider takes one node at a time. Returns its name and its operator.
std::pair<std::string, std::string> nodeOf(const OrtEpAssignedSubgraph* subgraph) {
    const OrtEpAssignedNode* const* nodes = nullptr;
    size_t count = 0;
    const char* name = nullptr;
    const char* op = nullptr;
    check(real->EpAssignedSubgraph_GetNodes(subgraph, &nodes, &count));
    check(real->EpAssignedNode_GetName(nodes[0], &name));
    check(real->EpAssignedNode_GetOperatorType(nodes[0], &op));
    return {name, op};
}

OrtStatus* createEnvironment(OrtLoggingFunction function, void* state, OrtLoggingLevel level, const char* id,
                             OrtEnv** environment) noexcept {
    logger = function;
    loggerState = state;
    return real->CreateEnvWithCustomLogger(function, state, level, id, environment);
}

OrtStatus* disableTelemetry(const OrtEnv* environment) noexcept {
    isTelemetryOff = std::getenv("ORT_DISABLE_TELEMETRY") != nullptr;
    return real->DisableTelemetryEvents(environment);
}

OrtStatus* registerLibrary(OrtEnv*, const char*, const char* path) noexcept {
    std::ifstream file(path);
    refusedOps = {std::istream_iterator<std::string>(file), {}};
    return isTelemetryOff ? nullptr : real->CreateStatus(ORT_FAIL, "telemetry is on");
}

const char* providerOfDevice(const OrtEpDevice*) noexcept {
    return "FakeExecutionProvider";
}

OrtStatus* appendProvider(OrtSessionOptions*, OrtEnv*, const OrtEpDevice* const*, size_t, const char* const*,
                          const char* const*, size_t) noexcept {
    if (refusedOps.contains("*"))
        logger(loggerState, ORT_LOGGING_LEVEL_ERROR, "", "", "", "The back end did not start");
    return nullptr;
}

OrtStatus* providerOfSubgraph(const OrtEpAssignedSubgraph* subgraph, const char** provider) noexcept {
    const auto [name, op] = nodeOf(subgraph);
    const bool isRefused = refusedOps.contains(op) || refusedOps.contains("*");
    *provider = isRefused ? "CPUExecutionProvider" : providerOfDevice(nullptr);
    const std::string reason = "fake kernel not found in registries for Op type: " + op + " node name: " + name;
    if (isRefused)
        logger(loggerState, ORT_LOGGING_LEVEL_INFO, "", "", "", reason.c_str());
    return nullptr;
}

const OrtApi* fakeApi(uint32_t version) noexcept {
    // The worker's own comes first in the search.
    real = reinterpret_cast<decltype(OrtGetApiBase)*>(dlsym(RTLD_DEFAULT, "OrtGetApiBase"))()->GetApi(version);
    static OrtApi api = *real;
    api.CreateEnvWithCustomLogger = createEnvironment;
    api.DisableTelemetryEvents = disableTelemetry;
    api.RegisterExecutionProviderLibrary = registerLibrary;
    api.EpDevice_EpName = providerOfDevice;
    api.SessionOptionsAppendExecutionProvider_V2 = appendProvider;
    api.EpAssignedSubgraph_GetEpName = providerOfSubgraph;
    return &api;
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): the name is ONNX Runtime's.
const OrtApiBase* OrtGetApiBase() noexcept {
    static const OrtApiBase base{fakeApi, []() noexcept { return "1.99.0"; }};
    return &base;
}
