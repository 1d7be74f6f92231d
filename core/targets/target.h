// A runtime that a model can be judged against.
#pragma once

#include "ops/document.h"
#include "targets/evidence.h"

namespace opscope::quantize {
struct Scheme;
}

namespace opscope {

struct Dialect;
struct Exporter;
struct Flow;
struct Profile;

/// What was chosen among the options that the formats declare, by name: the ports that an option names, or nothing for
/// a flag that is set. An exporter passes over those that are not its own.
using ExportOptions = std::map<std::string, std::vector<std::string>>;

/// What a target makes of a model.
struct Judgement {
    NodeTable<Verdict> verdicts; ///< By working node.
    std::vector<Problem> problems;
    /// For a file in the target's own dialect, whose nodes it judges as they are.
    std::vector<SettledNode> ofSource;
    /// What the runtime partitions, if that is not the working graph.
    std::shared_ptr<const Flow> flow;
    /// What an exporter would write, if its targets judge that in turn. Each node's `origin` names source nodes.
    std::shared_ptr<const Model> lowered;
    /// The runtime takes the source as it is, so only `ofSource` counts, and not what it was translated to.
    bool isOfFile = false;
    /// Of the source's main graph, if they do not follow from the verdicts.
    std::optional<std::vector<std::vector<NodeId>>> partitions;
    QStringList notes;
    std::map<QString, int64_t> facts; ///< Further keys of the report's JSON, which the notes put in words.
};

/// The code of a node that the runtime could take, but leaves for where it lies. Mending other nodes wins it.
inline constexpr const char* outsidePartitionCode = "outside-partition";

/// How a runtime groups the nodes that it takes.
enum class Partitioning {
    FewestGroups,    ///< As few as the dependencies allow, as in ONNX Runtime.
    RunsInFileOrder, ///< Each longest run of neighbours in the file.
};

struct Target {
    QString id;      ///< "ort-cpu"
    QString name;    ///< For people.
    QString source;  ///< Where its facts come from.
    QString version; ///< Of that source.
    std::function<Judgement(const Document&, const ExportOptions&, const Progress&)> judge;
    /// For targets that share this, `judge` is called once. Empty for a target like no other.
    QString judgeKey;
    Partitioning partitioning = Partitioning::FewestGroups;

    QString date;            ///< Of that version, or empty if it is not known.
    QString credit;          ///< Whose work the source is, and its licence.
    int64_t newestOpset = 0; ///< Of ONNX's own domain; 0 if the target states none.
    int64_t newestIr = 0;    ///< Likewise.
    bool needsStaticShapes = false;
    // One of the two is set.
    std::shared_ptr<const Profile> profile;   ///< It takes the user's file as it is, and these are its limits.
    std::shared_ptr<const Exporter> exporter; ///< Opscope writes its file, and the verdict is the real lowering.
    std::shared_ptr<const Dialect> dialect;   ///< Beside an exporter, if the runtime may refuse what that writes.

    Evidence evidence = Evidence::Documents;
    /// For a measured profile, the share of fresh nodes on which it agrees with the runtime, if that is known.
    std::optional<double> agreement;
    /// The forms in which it takes a model of reduced precision, at most one for each precision.
    std::vector<std::shared_ptr<const quantize::Scheme>> schemes;
};

} // namespace opscope
