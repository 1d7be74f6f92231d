// Stands in for OpenVINO's C library. It goes by the operators' names in a serialized model: it has no rule for Det,
// does not compile Softsign, crashes on Sinh and hangs on Cosh. Its messages have the form of release 2026.4.1.
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <string>
#include <string_view>
#include <thread>

namespace {

std::string lastError;
std::string lastModel;

int fail(const std::string& words) {
    lastError = "Exception from src/inference/src/cpp/core.cpp:105:\n" + words + "\n\n";
    return -1;
}

bool has(std::string_view op) {
    return lastModel.find(op) != std::string::npos;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are OpenVINO's.
extern "C" {

int ov_get_openvino_version(const char** version) {
    version[0] = "2031.2.0-1-abc-releases/2031/2";
    return 0;
}

int ov_core_create(void** core) {
    *core = &lastError;
    return 0;
}

const char* ov_get_last_err_msg() {
    return lastError.c_str();
}

int ov_core_read_model(const void*, const char* path, const char*, void** model) {
    std::ifstream file(path, std::ios::binary);
    lastModel.assign(std::istreambuf_iterator<char>(file), {});
    if (has("Sinh"))
        std::abort();
    while (has("Cosh"))
        std::this_thread::sleep_for(std::chrono::seconds(1));
    if (has("Det"))
        return fail("Check 'false' failed at src/frontends/report.cpp:151:\nModel wasn't fully converted.\nSummary:\n"
                    "-- No conversion rule found for operations: Det-17");
    *model = &lastModel;
    return 0;
}

int ov_core_compile_model(const void*, const void*, const char*, size_t, void** compiled, ...) {
    *compiled = &lastModel;
    return has("Softsign") ? fail("Unexpected: <b>no</b> primitive \x1b[31mfor it") : 0;
}

void ov_compiled_model_free(void*) {}
void ov_model_free(void*) {}
}
// NOLINTEND(readability-identifier-naming)
