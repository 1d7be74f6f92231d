// `targets`: the runtimes that a model can be judged against.
#include "base/printable_json.h"
#include "base/text.h"
#include "console.h"
#include "formats/known_targets.h"
#include "options.h"
#include "report/formats.h"
#include "targets/profile/releases.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace opscope::cli {
namespace {

QStringList targetsFormats() {
    return {"text", "json"};
}

QByteArray targetsJson() {
    QJsonArray targets;
    for (const Target& target : knownTargets()) {
        targets.append(QJsonObject{{"id", target.id},
                                   {"name", target.name},
                                   {"source", target.source},
                                   {"version", target.version},
                                   {"date", target.date},
                                   {"credit", target.credit},
                                   {"evidence", evidenceKey(target.evidence)},
                                   {"agreement", agreementJson(target)},
                                   {"releases", QJsonArray::fromStringList(releasesOf(target.id))},
                                   {"converts", target.exporter != nullptr}});
    }
    return printableJson(QJsonDocument(targets));
}

QByteArray targetsText() {
    using namespace report;
    Table table{.columns = {{Text::tr("Id")},
                            {Text::tr("Name")},
                            {Text::tr("Evidence")},
                            {Text::tr("Version")},
                            {Text::tr("Date")},
                            {Text::tr("Source")}}};
    for (const Target& target : knownTargets())
        table.rows.push_back({code(target.id), plain(target.name), plain(evidenceLabel(target)), plain(target.version),
                              plain(target.date), plain(target.source)});
    List releases;
    for (const Target& target : knownTargets()) {
        if (const QStringList known = releasesOf(target.id); !known.isEmpty())
            releases.items.push_back(prose(fill(Text::tr("`%1@RELEASE` takes %2."), target.id, releasesText(known))));
    }
    const Paragraph note{plain(fill(Text::tr("Profiles of your own go in %1"), userProfileFolder()))};
    return writerOf("text").write({.blocks = {table, releases, note}});
}

Exit runTargets(const Arguments& arguments, const Progress&) {
    for (const QString& warning : targetWarnings())
        printWarning(warning);
    const QString format = readFormat(arguments, targetsFormats());
    OutputTransaction output = beginOutput();
    for (const Target& target : knownTargets())
        addInputs(output, target);
    writeOutput(arguments, format, format == "json" ? targetsJson() : targetsText(), std::move(output));
    return Exit::Good;
}

} // namespace

Command targetsCommand() {
    return {.name = "targets",
            .summary = Text::tr("List the targets that a model can be checked against"),
            .optionGroups = {outputOptions(targetsFormats())},
            .run = runTargets};
}

} // namespace opscope::cli
