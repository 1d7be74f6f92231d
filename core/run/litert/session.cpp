// The library comes without headers. The functions, the layouts of the structures and the numbers here are facts of the
// C API of Google's LiteRT 2.3.0 (Apache-2.0), in litert/c. That API changes between releases.
#include "run/litert/session.h"

#include "base/error.h"
#include "base/platform.h"

#include <QFile>
#include <QLibrary>
#include <QRegularExpression>

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <map>

namespace opscope {
namespace litert {
namespace {

using Handle = void*;
using Owned = std::shared_ptr<void>;

constexpr size_t highestRank = 8;
constexpr size_t firstSignature = 0;
constexpr size_t bufferAlignment = 64;

struct Layout {
    uint32_t rankAndFlag = 0; ///< The lowest seven bits are the rank.
    std::array<int32_t, highestRank> dims{};
    std::array<uint32_t, highestRank> strides{};

    Dims sizes() const { return {dims.begin(), dims.begin() + std::min<size_t>(rankAndFlag & 0x7F, highestRank)}; }
};

struct RankedType {
    int32_t element = 0;
    Layout layout;
};

struct CustomKernel {
    int (*init)(void* self, const void* options, size_t size);
    int (*prepare)(void* self, size_t inputCount, const Layout* inputs, size_t outputCount, Layout* outputs);
    int (*run)(void* self, size_t inputCount, const Handle* inputs, size_t outputCount, Handle* outputs);
    int (*destroy)(void* self);
};

RankedType rankedType(ElementType type, const Dims& dims) {
    using enum ElementType;
    // By LiteRT's number.
    constexpr std::array elements = {Undefined,  Float32,  Int32,     UInt8,     Int64,        Undefined,
                                     Bool,       Int16,    Complex64, Int8,      Float16,      Float64,
                                     Complex128, UInt64,   Undefined, Undefined, UInt32,       UInt16,
                                     Int4,       BFloat16, Int2,      UInt4,     Float8E4M3FN, Float8E5M2};
    const auto found = std::ranges::find(elements, type);
    if (found == elements.end() || dims.size() > highestRank ||
        !std::ranges::all_of(dims, std::in_range<int32_t, int64_t>))
        throw Error("LiteRT takes no %1", ValueType::tensor(type, dims).text());
    RankedType ranked{static_cast<int32_t>(found - elements.begin()), {static_cast<uint32_t>(dims.size())}};
    std::ranges::copy(dims, ranked.layout.dims.begin());
    return ranked;
}

/// Its calls give only a number, and print the cause. So what this process prints is kept.
class Library {
public:
    static Library& instance() {
        static Library library;
        return library;
    }

    template <typename... Arguments>
    void call(const char* name, Arguments... arguments) {
        if (const int status = reinterpret_cast<int (*)(Arguments...)>(function(name))(arguments...); status != 0)
            throw Error("LiteRT: %1", complaints().value_or(fill("%1 failed with status %2", name, status)));
    }

    /// Calls a function whose last argument takes what it makes.
    template <typename... Arguments>
    Owned make(const char* name, const char* destroyer, Arguments... arguments) {
        Handle made = nullptr;
        call(name, arguments..., &made);
        return {made, reinterpret_cast<void (*)(Handle)>(function(destroyer))};
    }

    Handle environment() const { return m_environment; }

    void forgetPrinted() {
        if (m_printed && m_log.resize(0))
            std::fseek(stderr, 0, SEEK_SET);
    }

private:
    Library() : m_library(programFolder() + "/libLiteRt.so"), m_printed(std::tmpfile()) {
        if (!m_library.load())
            throw Error("%1", m_library.errorString());
        if (m_printed && dup2(fileno(m_printed), STDERR_FILENO) >= 0)
            std::ignore = m_log.open(fileno(m_printed), QIODevice::ReadWrite | QIODevice::Unbuffered);
        call("LiteRtCreateEnvironment", 0, Handle{}, &m_environment);
    }

    QFunctionPointer function(const char* name) {
        const QFunctionPointer found = m_library.resolve(name);
        if (!found)
            throw Error("%1", m_library.errorString());
        return found;
    }

    /// The first few errors that were printed, without the places in the library's source that they begin with.
    std::optional<QString> complaints() {
        constexpr qsizetype maxLines = 3;
        static const QRegularExpression error(
            R"(^ERROR: (?:ERROR: |\[[^\]\n]*\] ?|\S+\.(?:cc|h):\d+ )*((?!ERROR)[^\[\n].*?)\.?$)",
            QRegularExpression::MultilineOption);
        QStringList lines;
        const QString printed = m_log.seek(0) ? QString::fromUtf8(m_log.read(1 << 20)) : QString();
        for (const QRegularExpressionMatch& match : error.globalMatch(printed))
            lines << match.captured(1);
        lines.removeDuplicates();
        return lines.isEmpty() ? std::nullopt : std::optional(lines.mid(0, maxLines).join(". "));
    }

    QLibrary m_library;
    std::FILE* m_printed;
    QFile m_log;
    Handle m_environment = nullptr;
};

/// Memory that LiteRT reads an input from, or writes an output to.
class HostBuffer {
public:
    HostBuffer(ElementType type, Dims dims) : m_type(type), m_dims(std::move(dims)) {
        const RankedType ranked = rankedType(type, m_dims);
        // XNNPACK reads a little past the end.
        const size_t room = (byteCount(type, elementCount(m_dims)) / bufferAlignment + 2) * bufferAlignment;
        m_memory = {std::aligned_alloc(bufferAlignment, room), std::free};
        if (!m_memory)
            throw std::bad_alloc();
        m_buffer = Library::instance().make("LiteRtCreateTensorBufferFromHostMemory", "LiteRtDestroyTensorBuffer",
                                            &ranked, m_memory.get(), room, Handle{});
    }

    Handle handle() const { return m_buffer.get(); }
    const Dims& dims() const { return m_dims; }
    std::span<char> bytes() const {
        return {static_cast<char*>(m_memory.get()), static_cast<size_t>(byteCount(m_type, elementCount(m_dims)))};
    }
    Tensor copy() const { return Tensor::fromBytes(m_type, m_dims, {bytes().data(), bytes().size()}); }

private:
    ElementType m_type;
    Dims m_dims;
    Owned m_memory;
    Owned m_buffer;
};

std::vector<Handle> handlesOf(const std::vector<HostBuffer>& buffers) {
    std::vector<Handle> handles(buffers.size());
    std::ranges::transform(buffers, handles.begin(), &HostBuffer::handle);
    handles.push_back(nullptr); // LiteRT takes no null list, even of nothing.
    return handles;
}

/// LiteRT has no call that tells its plan. So this is a last accelerator, which takes nothing and looks at what the
/// others have left. That interface is the library's inner one, and holds for the bundled release only.
class Onlooker {
public:
    static Onlooker& instance() {
        static Onlooker onlooker;
        return onlooker;
    }

    std::vector<LiteRtPlan> plans;

private:
    Onlooker() {
        Library& library = Library::instance();
        Handle accelerator = nullptr;
        library.call("LiteRtCreateAccelerator", &accelerator);
        library.call(
            "LiteRtSetAcceleratorGetName", accelerator, +[](Handle, const char** name) {
                *name = "Opscope";
                return 0;
            });
        library.call(
            "LiteRtSetAcceleratorGetVersion", accelerator, +[](Handle, std::array<int, 3>* version) {
                *version = {1, 0, 0};
                return 0;
            });
        library.call(
            "LiteRtSetAcceleratorGetHardwareSupport", accelerator, +[](Handle, int* hardware) {
                *hardware = 1; // The CPU.
                return 0;
            });
        library.call(
            "LiteRtSetDelegateFunction", accelerator, +[](Handle, Handle, Handle, Handle, Handle* wrapped) {
                static Delegate delegate;
                Library::instance().call("LiteRtWrapDelegate", &delegate, +[](Handle) {}, wrapped);
                return 0;
            });
        library.call("LiteRtRegisterAccelerator", library.environment(), accelerator, Handle{}, Handle{});
    }

    // As much as is needed of TfLiteNode, TfLiteContext and TfLiteDelegate. A list is its length, then its numbers.
    struct Step {
        std::array<Handle, 5> before;
        const int* const* parameters; ///< Of a delegate's step; the second is the list of the nodes that it replaces.
        std::array<Handle, 2> between;
        Handle delegate;
    };

    struct Context {
        size_t tensorCount;
        int (*getPlan)(Context*, const int**);
        std::array<Handle, 5> between;
        int (*getStep)(Context*, int, const Step**, Handle*);
    };

    static Dims numbersOf(const int* list) { return {list + 1, list + 1 + *list}; }

    static int look(Context* context, Handle) {
        LiteRtPlan& plan = instance().plans.emplace_back();
        const int* steps = nullptr;
        if (const int status = context->getPlan(context, &steps); status != 0)
            return status;
        for (const int64_t index : numbersOf(steps)) {
            const Step* step = nullptr;
            Handle kernel = nullptr;
            if (const int status = context->getStep(context, static_cast<int>(index), &step, &kernel); status != 0)
                return status;
            if (step->delegate)
                plan.partitions.push_back(numbersOf(step->parameters[1]));
            else
                plan.left.push_back(index);
        }
        std::ranges::sort(plan.left);
        return 0;
    }

    struct Delegate {
        Handle data = nullptr;
        int (*prepare)(Context*, Handle) = look;
        std::array<Handle, 3> copiers{};
        int64_t flags = 1; ///< It takes graphs whose sizes change.
        std::array<Handle, 10> rest{};
    };
};

} // namespace
} // namespace litert

class LiteRtSession::Loaded {
public:
    Loaded(const LiteRtLoad& load, const SessionOptions& wanted) : m_load(load), m_file(load.path) {
        m_library.forgetPrinted();
        std::ranges::remove_copy(load.resultTypes, std::back_inserter(m_types), ElementType::Undefined);
        readModel();
        m_options = m_library.make("LiteRtCreateOptions", "LiteRtDestroyOptions");
        constexpr int cpu = 1;
        m_library.call("LiteRtSetOptionsHardwareAccelerators", m_options.get(), cpu);
        addSettings("xnnpack", wanted.isOptimised ? R"(kernel_mode = "delegate")" : R"(kernel_mode = "builtin")");
        addSettings("runtime_options_string", "error_reporter_mode = 1");
        static constexpr litert::CustomKernel collector{
            [](void*, const void*, size_t) { return 0; },
            [](void*, size_t, const litert::Layout*, size_t, litert::Layout*) { return 0; }, collect,
            [](void*) { return 0; }};
        m_library.call("LiteRtAddCustomOpKernelOption", m_options.get(), resultCollector, 1, &collector, this);
        m_compiled = m_library.make("LiteRtCreateCompiledModel", "LiteRtDestroyCompiledModel", m_library.environment(),
                                    m_model.get(), m_options.get());
    }

    std::vector<NamedTensor> run(const WorkerMessage& request) {
        if (request.names.size() != m_load.resultTypes.size())
            throw Error("LiteRT gives other values than were asked for");
        m_library.forgetPrinted();
        // LiteRT holds on to the last run's memory until it is given the next.
        const std::vector<litert::HostBuffer> lastInputs = std::exchange(m_inputs, {});
        const std::vector<litert::HostBuffer> lastOutputs = std::exchange(m_outputs, {});
        for (const NamedTensor& feed : request.tensors)
            addInput(feed.tensor);
        m_results.clear();
        m_failure = nullptr;
        if (!m_load.hasCollector)
            addOutputs();
        m_library.call("LiteRtRunCompiledModel", m_compiled.get(), litert::firstSignature, m_inputs.size(),
                       handlesOf(m_inputs).data(), m_outputs.size(), handlesOf(m_outputs).data());
        if (m_failure)
            std::rethrow_exception(m_failure);
        if (!m_load.hasCollector)
            takeOutputs();
        std::vector<NamedTensor> results;
        results.reserve(m_load.resultTypes.size());
        for (size_t taken = 0; const ElementType type : m_load.resultTypes)
            results.push_back(
                {request.names[results.size()], type == ElementType::Undefined ? Tensor() : m_results.at(taken++)});
        m_results.clear();
        return results;
    }

    /// LiteRT prepares the kernels that no delegate replaces only when it first needs the sizes of their results.
    void prepareKernels() {
        try {
            if (!m_types.empty())
                outputLayouts(true);
        } catch (const Error& error) {
            // Otherwise it is this call that cannot describe an output.
            if (error.message().contains("failed to prepare"))
                throw;
        }
    }

private:
    /// The loader refuses variable and intermediate tensors, though the interpreter that is then made from the same
    /// bytes has them. So their marks are 0 while it looks, in a private mapping of the file.
    void readModel() {
        if (m_load.hiddenBytes.empty()) {
            m_model = m_library.make("LiteRtCreateModelFromFile", "LiteRtDestroyModel", m_library.environment(),
                                     QFile::encodeName(m_load.path).constData());
            return;
        }
        uchar* bytes =
            m_file.open(QIODevice::ReadOnly) ? m_file.map(0, m_file.size(), QFile::MapPrivateOption) : nullptr;
        if (!bytes || std::ranges::max(m_load.hiddenBytes) >= m_file.size())
            throw Error("%1: %2", m_load.path, m_file.errorString());
        std::map<int64_t, uchar> marks;
        for (const int64_t position : m_load.hiddenBytes)
            marks.emplace(position, std::exchange(bytes[position], 0));
        m_model = m_library.make("LiteRtCreateModelFromBuffer", "LiteRtDestroyModel", m_library.environment(), bytes,
                                 static_cast<size_t>(m_file.size()));
        for (const auto& [position, mark] : marks)
            bytes[position] = mark;
    }

    void addSettings(const char* group, const char* toml) {
        litert::Handle settings = nullptr;
        m_library.call("LiteRtCreateOpaqueOptions", group, toml, +[](void*) {}, &settings);
        m_library.call("LiteRtAddOpaqueOptions", m_options.get(), settings);
    }

    void addInput(const Tensor& feed) {
        const size_t index = m_inputs.size();
        feed.read(0, m_inputs.emplace_back(feed.type(), feed.dims()).bytes());
        litert::Layout present;
        m_library.call("LiteRtGetCompiledModelInputTensorLayout", m_compiled.get(), litert::firstSignature, index,
                       &present);
        if (present.sizes() != feed.dims())
            m_library.call("LiteRtCompiledModelResizeInputTensorNonStrict", m_compiled.get(), litert::firstSignature,
                           index, litert::rankedType(feed.type(), feed.dims()).layout.dims.data(), feed.dims().size());
    }

    std::vector<litert::Layout> outputLayouts(bool allocates) {
        std::vector<litert::Layout> layouts(m_types.size());
        m_library.call("LiteRtGetCompiledModelOutputTensorLayouts", m_compiled.get(), litert::firstSignature,
                       layouts.size(), layouts.data(), allocates);
        return layouts;
    }

    void addOutputs() {
        for (const litert::Layout& layout : outputLayouts(true))
            std::ranges::fill(m_outputs.emplace_back(m_types[m_outputs.size()], layout.sizes()).bytes(), unwritten);
    }

    void takeOutputs() {
        constexpr size_t tellingBytes = 4;
        const std::vector<litert::Layout> layouts = outputLayouts(false);
        for (size_t i = 0; i < m_outputs.size(); ++i) {
            const std::span<char> bytes = m_outputs[i].bytes();
            const bool isUnwritten = elementBits(m_types[i]) >= 8 * static_cast<int>(tellingBytes) && !bytes.empty() &&
                                     std::ranges::count(bytes, unwritten) == std::ssize(bytes);
            if (isUnwritten || layouts[i].sizes() != m_outputs[i].dims())
                throw Error("LiteRT did not fill output %1, whose size it learnt only while it ran", i);
            m_results.push_back(m_outputs[i].copy());
        }
    }

    Bytes bytesIn(litert::Handle buffer) {
        const char* data = nullptr;
        size_t size = 0;
        m_library.call("LiteRtGetTensorBufferHostMemory", buffer, &data);
        m_library.call("LiteRtGetTensorBufferPackedSize", buffer, &size);
        return {data, size};
    }

    /// No exception may pass through the library.
    static int collect(void* loaded, size_t count, const litert::Handle* buffers, size_t, litert::Handle*) {
        auto& self = *static_cast<Loaded*>(loaded);
        try {
            for (size_t i = 0; i + 1 < count; i += 2) {
                const Bytes sizes = self.bytesIn(buffers[i]);
                Dims dims = Tensor::fromBytes(ElementType::Int32, {std::ssize(sizes) / 4}, sizes).ints();
                dims.erase(dims.begin());
                const ElementType type = self.m_types.at(i / 2);
                Bytes elements = self.bytesIn(buffers[i + 1]);
                elements.resize(std::min(std::ssize(elements), byteCount(type, elementCount(dims))));
                self.m_results.push_back(Tensor::fromBytes(type, std::move(dims), std::move(elements)));
            }
        } catch (...) {
            self.m_failure = std::current_exception();
        }
        return 0;
    }

    static constexpr char unwritten = '\xA5';

    litert::Library& m_library = litert::Library::instance();
    LiteRtLoad m_load;
    std::vector<ElementType> m_types; ///< Of the results that the file has.
    std::vector<Tensor> m_results;
    std::exception_ptr m_failure;
    // Each of these outlives those after it.
    QFile m_file;
    std::vector<litert::HostBuffer> m_inputs;
    std::vector<litert::HostBuffer> m_outputs;
    litert::Owned m_model;
    litert::Owned m_options;
    litert::Owned m_compiled;
};

LiteRtSession::LiteRtSession(const LiteRtLoad& load, const SessionOptions& options)
    : m_loaded(std::make_unique<Loaded>(load, options)) {}

LiteRtSession::~LiteRtSession() = default;

LiteRtPlans LiteRtSession::plan(const LiteRtLoad& load, const SessionOptions& options) {
    litert::Onlooker& onlooker = litert::Onlooker::instance();
    onlooker.plans.clear();
    try {
        Loaded(load, options).prepareKernels();
        return {.plans = std::move(onlooker.plans)};
    } catch (const Error& error) {
        return {error.message()};
    }
}

std::vector<NamedTensor> LiteRtSession::run(const WorkerMessage& request) {
    return m_loaded->run(request);
}

} // namespace opscope
