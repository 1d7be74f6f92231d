// OpenVINO is called through its C library, whose few declarations stand here so that building needs none of it.
#include "base/platform.h"
#include "base/staging.h"
#include "run/installed/runtimes.h"

#include <QDir>
#include <QFileInfo>

namespace opscope {
namespace {

struct OvCore;
struct OvModel;
struct OvCompiledModel;

struct OvVersion {
    const char* build = nullptr;
    const char* description = nullptr;
};

class InstalledOpenVino {
public:
    explicit InstalledOpenVino(QString library) : m_library(std::move(library)) {
        // Intel's archive has TBB in a folder of its own, which only its setupvars.sh makes known.
        const QString tbb = QFileInfo(m_library).path() + "/../../3rdparty/tbb/lib/libtbb.so.12";
        if (QFileInfo::exists(tbb))
            QLibrary(tbb).load();
        OvVersion version;
        if (call<int(OvVersion*)>("ov_get_openvino_version", &version) != 0 ||
            call<int(OvCore**)>("ov_core_create", &m_core) != 0)
            throw Error("%1", lastError());
        m_version = toText(version.build).section('-', 0, 0);
    }

    RuntimeAnswer ask(const std::string& path) const {
        OvModel* model = nullptr;
        using Read = int(const OvCore*, const char*, const char*, OvModel**);
        const bool isRead = call<Read>("ov_core_read_model", m_core, path.c_str(), nullptr, &model) == 0;
        OvCompiledModel* compiled = nullptr;
        using Compile = int(const OvCore*, const OvModel*, const char*, size_t, OvCompiledModel**, ...);
        const bool loads = isRead && call<Compile>("ov_core_compile_model", m_core, model, "CPU", size_t{2}, &compiled,
                                                   "INFERENCE_NUM_THREADS", "1") == 0;
        RuntimeAnswer answer{.version = m_version, .loads = loads, .refusal = loads ? QString() : lastError()};
        if (loads)
            call<void(OvCompiledModel*)>("ov_compiled_model_free", compiled);
        if (isRead)
            call<void(OvModel*)>("ov_model_free", model);
        return answer;
    }

private:
    template <typename Function, typename... Arguments>
    std::invoke_result_t<Function, Arguments...> call(const char* name, Arguments... arguments) const {
        return functionOf<Function>(m_library, name)(arguments...);
    }

    QString lastError() const { return toText(call<const char*()>("ov_get_last_err_msg")); }

    QString m_library;
    QString m_version;
    OvCore* m_core = nullptr;
};

} // namespace

RuntimeAnswer inquireOpenVino(const RuntimeSetup& setup, const WorkerMessage& request) {
    static const InstalledOpenVino runtime(setup.library);
    if (request.kind == WorkerMessage::Kind::AskFile)
        return runtime.ask(request.data);
    // OpenVINO reads memory by other code than a file, and takes models there that it refuses in a file.
    StagedFile file(QDir::tempPath(), QDir::tempPath());
    file.fill([&](QFileDevice& device) { device.write(request.data.data(), std::ssize(request.data)); });
    return runtime.ask(descriptorPath(file.handle()).toStdString());
}

} // namespace opscope
