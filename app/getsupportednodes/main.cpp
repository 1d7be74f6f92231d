// getsupportednodes MODEL: the runs of nodes that daq takes, printed as DNNLibrary's tool of that name prints them.
#include "../cli/flag_wording.h"
#include "base/language.h"
#include "base/printable.h"
#include "base/text.h"
#include "base/version.h"
#include "formats/known_targets.h"
#include "jobs/open.h"
#include "targets/assessment.h"

#include <QCoreApplication>
#include <QDateTime>

#include <cstdio>

using namespace opscope;

namespace {

/// Scripts cut the stock tool's answer out of a glog line, so the prefix has that form.
void logValue(const char* name, const QString& value) {
    std::fprintf(stderr, "I%s %5lld getsupportednodes.cpp:%d] %s = %s, \n",
                 qUtf8Printable(QDateTime::currentDateTime().toString("MMdd HH:mm:ss.zzz000")),
                 QCoreApplication::applicationPid(), __LINE__, name, qUtf8Printable(printable(value)));
}

void printUsage(std::FILE* stream, const char* program) {
    std::fprintf(stream, "Usage: %s onnx_model\n%s\n", program,
                 qUtf8Printable(Text::tr("Logs the runs of nodes that daq takes, as DNNLibrary's tool does.")));
}

bool computesNothing(const Node& node) {
    return node.is("Reshape") || node.is("Dropout") || node.is("Identity");
}

/// As in the stock tool, a run of one node that computes nothing waits for the next run, and is dropped at the end.
QString runsText(const Graph& graph, const std::vector<std::vector<NodeId>>& partitions) {
    QStringList runs;
    std::vector<int64_t> run;
    for (const std::vector<NodeId>& partition : partitions) {
        run.insert(run.end(), partition.begin(), partition.end());
        if (run.size() != 1 || !computesNothing(graph.nodes[run.front()]))
            runs << toText(std::exchange(run, {}));
    }
    return '[' + runs.join(", ") + ']';
}

} // namespace

int main(int argc, char** argv) {
    opscope::useMeansWording(opscope::cli::flagFor);
    const QCoreApplication application(argc, argv);
    keepDecimalPoint();
    if (argc != 2) {
        printUsage(stderr, argv[0]);
        return 2;
    }
    if (std::string_view(argv[1]) == "--help") {
        printUsage(stdout, argv[0]);
        return 0;
    }
    if (std::string_view(argv[1]) == "--version") {
        std::printf("getsupportednodes %s\n", opscopeVersion());
        return 0;
    }
    try {
        const auto document = openDocument(QCoreApplication::arguments().at(1));
        const Assessment assessment = assess(*document, findTarget("daq"));
        logValue("supported_ops", runsText(document->source->main(), assessment.partitions));
        return 0;
    } catch (const std::exception& error) {
        logValue("error", toText(error.what()));
        return 1;
    }
}
