// A Runner's line to opscope-worker, the child process that ONNX Runtime and ONNX's version converter may crash.
#pragma once

#include "base/error.h"
#include "base/progress.h"
#include "ir/model.h"
#include "run/worker_message.h"

#include <QDeadlineTimer>

class QProcess;

namespace opscope {

struct LiteRtLoad;

/// The worker refused a model, crashed, passed a limit or did not start. The message is a clause, without a full stop.
class RunFailure : public Error {
public:
    using Error::Error;
};

/// The same would happen again, so nothing more is worth trying on that model.
class RunTimeout : public RunFailure {
public:
    using RunFailure::RunFailure;
};

struct WorkerLimits {
    int64_t milliseconds = 600'000; ///< For each request.
    int64_t memoryBytes = 0;        ///< 0 for three quarters of the machine's memory.
};

/// Starts the child at the first request, and again after its death. Belongs to one thread. Requests throw
/// RunFailure, Cancelled, or Error for weights that cannot be read.
class Worker {
public:
    ~Worker();

    /// Each load replaces the model before it. A model whose IR version or opset ONNX Runtime does not take is
    /// converted first.
    void loadFile(const QString& path);
    void load(const Model& model);
    void load(const LiteRtLoad& file);
    /// False after a crash, and after a limit was passed.
    bool isAlive() const;
    /// Whether a load is to make outputs of inner values, which the worker itself does only to an ONNX model.
    bool hasTaps() const { return !m_taps.empty(); }
    const std::vector<std::string>& taps() const { return m_taps; }
    const Progress& progress() const { return m_progress; }

private:
    friend class Inquirer;
    friend class Runner;

    Worker(Progress progress, WorkerLimits limits);
    /// Reports it now, and again while a request waits, so that a long run shows that it is alive.
    void setStage(const QString& stage, double fraction);
    WorkerMessage request(const WorkerMessage& message);
    void start();
    void stop();
    void requireAlive();
    void write(std::span<const char> bytes);
    void read(std::span<char> into);

    Progress m_progress;
    WorkerLimits m_limits;
    SessionOptions m_options; ///< For every load, as are the taps.
    std::vector<std::string> m_taps;
    QDeadlineTimer m_deadline;
    QString m_stage;
    double m_fraction = 0;
    QDeadlineTimer m_nextReport;
    std::unique_ptr<QProcess> m_process;
};

} // namespace opscope
