// Putting a model to an installed runtime, in the worker, to learn what it takes. Nothing is run.
#pragma once

#include "run/litert_load.h"
#include "run/worker.h"

#include <QMap>
#include <QStringList>

namespace opscope {

/// Which libraries are loaded, and how they are set up.
struct RuntimeSetup {
    enum class Api { OnnxRuntime, OpenVino };

    Api api = Api::OnnxRuntime;
    QString library;                ///< The one with the C API. Empty for Opscope's own ONNX Runtime.
    QString plugin;                 ///< A provider's library. Empty for the CPU provider.
    QMap<QString, QString> options; ///< Of that provider.
};

struct AssignedNode {
    QString name;
    QString op;
};

/// Nodes that ONNX Runtime gave to one provider together. They are those of its optimised graph.
struct AssignedGroup {
    bool isTaken = false; ///< Otherwise it is left to the CPU provider.
    QList<AssignedNode> nodes;
};

struct RuntimeAnswer {
    QString version; ///< Of the library with the C API.
    bool loads = false;
    QString refusal; ///< Why not, in the runtime's words.
    /// False for a runtime that takes a model whole or not at all, and says no more.
    bool hasAssignment = false;
    QList<AssignedGroup> groups;
    QStringList log;    ///< A provider's messages, in order.
    QStringList errors; ///< Those of them that are errors.
};

/// One worker, which keeps the libraries loaded. Belongs to one thread.
class Inquirer {
public:
    Inquirer(RuntimeSetup setup, Progress progress, WorkerLimits limits)
        : m_setup(std::move(setup)), m_progress(progress), m_worker(std::move(progress), limits) {}

    /// A refusal is an answer. Throws as Worker does, and so RunFailure if the libraries cannot be used.
    RuntimeAnswer ask(const Model& model);
    RuntimeAnswer askFile(const QString& path);
    /// The bundled library answers, whatever the setup.
    LiteRtPlans askLiteRt(const LiteRtLoad& file, bool withXnnpack);
    void setStage(const QString& stage, double fraction) { m_worker.setStage(stage, fraction); }

private:
    RuntimeAnswer request(WorkerMessage::Kind kind, Bytes data);

    RuntimeSetup m_setup;
    Progress m_progress;
    Worker m_worker;
};

// The forms in which these pass through the worker's pipes.

RuntimeSetup decodeSetup(const std::string& bytes);
std::string encodeAnswer(const RuntimeAnswer& answer);

} // namespace opscope
