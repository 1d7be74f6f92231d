#include "run/inquiry.h"

#include "onnx/onnx_writer.h"

#include <QDataStream>
#include <QFile>
#include <QTemporaryDir>

#include <tuple>

namespace opscope {
namespace {

auto membersOf(auto& setup, const RuntimeSetup* /*type*/) {
    return std::tie(setup.api, setup.library, setup.plugin, setup.options);
}

auto membersOf(auto& answer, const RuntimeAnswer* /*type*/) {
    return std::tie(answer.version, answer.loads, answer.refusal, answer.hasAssignment, answer.groups, answer.log,
                    answer.errors);
}

template <typename Record>
std::string encodeRecord(const Record& record) {
    QByteArray bytes;
    QDataStream stream(&bytes, QIODevice::WriteOnly);
    std::apply([&](const auto&... members) { (stream << ... << members); }, membersOf(record, &record));
    return bytes.toStdString();
}

template <typename Record>
Record decodeRecord(const std::string& bytes) {
    Record record;
    QDataStream stream(QByteArray::fromStdString(bytes));
    std::apply([&](auto&... members) { (stream >> ... >> members); }, membersOf(record, &record));
    return record;
}

} // namespace

// Qt's operators for lists find these by their arguments' namespace.

static QDataStream& operator<<(QDataStream& stream, const AssignedNode& node) {
    return stream << node.name << node.op;
}

static QDataStream& operator>>(QDataStream& stream, AssignedNode& node) {
    return stream >> node.name >> node.op;
}

static QDataStream& operator<<(QDataStream& stream, const AssignedGroup& group) {
    return stream << group.isTaken << group.nodes;
}

static QDataStream& operator>>(QDataStream& stream, AssignedGroup& group) {
    return stream >> group.isTaken >> group.nodes;
}

RuntimeSetup decodeSetup(const std::string& bytes) {
    return decodeRecord<RuntimeSetup>(bytes);
}

std::string encodeAnswer(const RuntimeAnswer& answer) {
    return encodeRecord(answer);
}

RuntimeAnswer Inquirer::ask(const Model& model) {
    Bytes bytes;
    try {
        bytes = serializeOnnx(model, m_progress);
    } catch (const Error&) {
        // No message holds 2 GiB. Any other cause comes up again here.
        const QTemporaryDir folder;
        if (!folder.isValid())
            throw;
        writeOnnx(model, folder.filePath("asked.onnx"), {}, m_progress);
        return askFile(folder.filePath("asked.onnx"));
    }
    return request(WorkerMessage::Kind::AskModel, std::move(bytes));
}

RuntimeAnswer Inquirer::askFile(const QString& path) {
    return request(WorkerMessage::Kind::AskFile, QFile::encodeName(path).toStdString());
}

LiteRtPlans Inquirer::askLiteRt(const LiteRtLoad& file, bool withXnnpack) {
    WorkerMessage message = file.message();
    message.kind = WorkerMessage::Kind::AskLiteRt;
    message.options.isOptimised = withXnnpack;
    return LiteRtPlans::of(m_worker.request(message));
}

RuntimeAnswer Inquirer::request(WorkerMessage::Kind kind, Bytes data) {
    return decodeRecord<RuntimeAnswer>(
        m_worker.request({.kind = kind, .data = std::move(data), .names = {encodeRecord(m_setup)}}).data);
}

} // namespace opscope
