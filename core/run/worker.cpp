#include "run/worker.h"

#include "base/platform.h"
#include "onnx/onnx_writer.h"
#include "run/litert_load.h"

#include <QCoreApplication>
#include <QFileInfo>
#include <QProcess>
#include <QStandardPaths>

namespace opscope {
namespace {

using Kind = WorkerMessage::Kind;

/// How long a cancel may go unnoticed.
constexpr int pollMilliseconds = 30;
constexpr int reportMilliseconds = 250;
/// How much of a large model waits in QProcess's buffer.
constexpr size_t chunkBytes = 1 << 20;

/// Beside the built programs, as seen from them and from the tests, or in the installed package's private folder.
QString workerPath() {
    const QString folder = programFolder();
    return QStandardPaths::findExecutable("opscope-worker", {folder, folder + "/../lib/opscope", folder + "/../bin"});
}

} // namespace

Worker::Worker(Progress progress, WorkerLimits limits) : m_progress(std::move(progress)), m_limits(limits) {
    if (m_limits.memoryBytes == 0)
        m_limits.memoryBytes = machineMemoryBytes() / 4 * 3;
}

Worker::~Worker() {
    stop();
}

void Worker::loadFile(const QString& path) {
    request(
        {Kind::LoadFile, QFile::encodeName(QFileInfo(path).absoluteFilePath()).toStdString(), {}, m_taps, m_options});
}

void Worker::load(const Model& model) {
    // Its stage, "Writing", would be no true word of a run.
    const Progress unnamed([this](const QString&, double) { m_progress.throwIfCancelled(); });
    request({Kind::LoadModel, serializeOnnx(model, unnamed), {}, m_taps, m_options});
}

void Worker::load(const LiteRtLoad& file) {
    WorkerMessage message = file.message();
    message.options = m_options;
    request(message);
}

void Worker::setStage(const QString& stage, double fraction) {
    m_stage = stage;
    m_fraction = fraction;
    m_nextReport.setRemainingTime(reportMilliseconds);
    m_progress.report(stage, fraction);
}

bool Worker::isAlive() const {
    return m_process != nullptr;
}

WorkerMessage Worker::request(const WorkerMessage& message) {
    m_progress.throwIfCancelled();
    m_deadline.setRemainingTime(m_limits.milliseconds);
    WorkerMessage reply;
    try {
        if (!m_process)
            start();
        sendMessage(message, [this](std::span<const char> bytes) { write(bytes); });
        reply = receiveMessage([this](std::span<char> into) { read(into); });
    } catch (...) {
        // The pipes may hold half a message.
        stop();
        throw;
    }
    if (reply.kind == Kind::Failed) {
        const QString words = toText(reply.data).simplified();
        throw RunFailure("%1", words.endsWith('.') ? words.chopped(1) : words);
    }
    return reply;
}

void Worker::start() {
    const QString path = workerPath();
    if (path.isEmpty())
        throw RunFailure(Text::tr("opscope-worker is not installed beside this program"));
    m_process = std::make_unique<QProcess>();
    m_process->setStandardErrorFile(QProcess::nullDevice());
    m_process->start(path, {toText(QCoreApplication::applicationPid()), toText(m_limits.memoryBytes)});
    if (!m_process->waitForStarted())
        throw RunFailure(Text::tr("%1 did not start: %2"), path, m_process->errorString());
}

void Worker::stop() {
    if (!m_process)
        return;
    m_process->kill();
    m_process->waitForFinished();
    m_process.reset();
}

void Worker::requireAlive() {
    m_progress.throwIfCancelled();
    if (!m_stage.isEmpty() && m_nextReport.hasExpired())
        setStage(m_stage, m_fraction);
    if (m_process->state() == QProcess::NotRunning)
        throw RunFailure(Text::tr("the worker process crashed, or needed more than %1 of memory"),
                         bytesText(m_limits.memoryBytes));
    if (m_deadline.hasExpired())
        throw RunTimeout(Text::tr("the worker process took more than %1 seconds"),
                         static_cast<double>(m_limits.milliseconds) / 1000);
}

void Worker::write(std::span<const char> bytes) {
    while (!bytes.empty()) {
        requireAlive();
        if (m_process->bytesToWrite() > qint64{chunkBytes}) {
            m_process->waitForBytesWritten(pollMilliseconds);
            continue;
        }
        const size_t count = std::min(bytes.size(), chunkBytes);
        m_process->write(bytes.data(), static_cast<qint64>(count));
        bytes = bytes.subspan(count);
    }
}

void Worker::read(std::span<char> into) {
    while (!into.empty()) {
        if (m_process->bytesAvailable() > 0) {
            into = into.subspan(m_process->read(into.data(), std::ssize(into)));
        } else {
            requireAlive();
            m_process->waitForReadyRead(pollMilliseconds);
        }
    }
}

} // namespace opscope
