// The options of the commands that check a file before they write it, and report on that. The readers throw Error.
#pragma once

#include "base/output_transaction.h"
#include "command.h"
#include "run/verification.h"

#include <functional>
#include <optional>

namespace opscope::cli {

Options toleranceOption();
std::optional<double> readTolerance(const Arguments& arguments);

Options reportOption();
bool paintsReport(const Arguments& arguments);

/// The files that --report names, each in the format of its ending.
class Reports {
public:
    explicit Reports(const Arguments& arguments);

    void expect(OutputTransaction& output) const;
    void write(OutputTransaction& output, const std::function<QByteArray(const QString& format)>& contentOf) const;

private:
    std::vector<OutputFile> m_files;
};

Exit exitOf(const Verification& verification);
/// Names the data file of a model that was written, if it has one.
void printDataPath(const QString& dataPath);

} // namespace opscope::cli
