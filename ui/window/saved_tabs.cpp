#include "ui/window/saved_tabs.h"

#include "base/error.h"
#include "ops/input_values.h"
#include "ui/window/model_page.h"
#include "ui/window/workspace.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QSettings>

namespace opscope {
namespace {

constexpr const char* tabsSetting = "window/tabs";

QJsonArray namesJson(const std::vector<std::string>& names) {
    QJsonArray json;
    for (const std::string& name : names)
        json << toText(name);
    return json;
}

std::vector<std::string> namesIn(const QJsonValue& json) {
    std::vector<std::string> names;
    for (const QJsonValue name : json.toArray())
        names.push_back(name.toString().toStdString());
    return names;
}

QJsonObject choicesJson(const ModelChoices& choices) {
    const ModelOptions& options = choices.model;
    QJsonArray shapes;
    for (const InputShape& shape : options.inputShapes) {
        QJsonArray sizes;
        for (const int64_t size : shape.dims)
            sizes << qint64{size};
        shapes << QJsonObject{{"name", toText(shape.name)}, {"sizes", sizes}};
    }
    QJsonArray values;
    for (const InputValue& value : options.inputValues)
        values << QJsonObject{{"name", toText(value.name)}, {"value", valueText(value)}};
    QJsonObject symbols;
    for (const auto& [symbol, size] : options.symbolSizes)
        symbols[toText(symbol)] = qint64{size};
    QJsonObject sideFiles;
    for (const auto& [option, path] : options.sideFiles)
        sideFiles[toText(option)] = path;
    QJsonObject convert;
    for (const auto& [option, words] : choices.convert)
        convert[toText(option)] = namesJson(words);
    return {{"shapes", shapes},       {"values", values},   {"symbols", symbols},
            {"sideFiles", sideFiles}, {"convert", convert}, {"outputs", namesJson(options.outputs)}};
}

/// Throws Error for a value that cannot be read.
ModelChoices choicesIn(const QJsonObject& json) {
    ModelChoices choices{.model = {.outputs = namesIn(json["outputs"])}};
    ModelOptions& options = choices.model;
    for (const QJsonValue shape : json["shapes"].toArray()) {
        options.inputShapes.push_back({shape["name"].toString().toStdString()});
        for (const QJsonValue size : shape["sizes"].toArray())
            options.inputShapes.back().dims.push_back(size.toInteger());
    }
    for (const QJsonValue value : json["values"].toArray())
        options.inputValues.push_back(parseValue(value["value"].toString(), value["name"].toString().toStdString()));
    for (const QString& symbol : json["symbols"].toObject().keys())
        options.symbolSizes[symbol.toStdString()] = json["symbols"][symbol].toInteger();
    for (const QString& option : json["sideFiles"].toObject().keys())
        options.sideFiles[option.toStdString()] = json["sideFiles"][option].toString();
    for (const QString& option : json["convert"].toObject().keys())
        choices.convert[option.toStdString()] = namesIn(json["convert"][option]);
    return choices;
}

/// The file may have been exported anew, with other names.
void offerWholeOnFailure(Workspace& workspace, ModelSession& session) {
    const auto offer = [&workspace, &session] {
        if (session.document() || !QFileInfo::exists(session.path()))
            return;
        workspace.offer(
            fill(Text::tr("%1 did not open with the shapes and cuts that it had last time."), session.name()),
            {{Text::tr("Open It Without Them"),
              [&workspace, path = session.path()] { workspace.openModel(path, ModelChoices()); }}});
    };
    QObject::connect(&session, &ModelSession::failed, &workspace, offer);
}

void restoreTab(Workspace& workspace, const QJsonObject& tab) {
    const QString path = tab["path"].toString();
    if (!tab.contains("choices")) {
        workspace.open({path});
        return;
    }
    try {
        const ModelChoices choices = choicesIn(tab["choices"].toObject());
        ModelSession& session = workspace.openModel(path, choices);
        if (choicesJson(choices) != choicesJson({}))
            offerWholeOnFailure(workspace, session);
    } catch (const Error& error) {
        workspace.openModel(path);
        workspace.fail(error.message());
    }
}

} // namespace

void saveTabs(const Workspace& workspace) {
    QJsonArray tabs;
    for (QWidget* tab : workspace.tabs()) {
        const auto* page = qobject_cast<const ModelPage*>(tab);
        const QString path = page ? page->session().path() : tab->windowFilePath();
        if (path.isEmpty())
            continue;
        QJsonObject json{{"path", path}, {"isInFront", tab == workspace.currentTab()}};
        if (page)
            json["choices"] = choicesJson(page->session().fileChoices());
        tabs << json;
    }
    QSettings().setValue(tabsSetting, QString::fromUtf8(QJsonDocument(tabs).toJson(QJsonDocument::Compact)));
}

void restoreTabs(Workspace& workspace) {
    QWidget* front = nullptr;
    for (const QJsonValue tab : QJsonDocument::fromJson(QSettings().value(tabsSetting).toString().toUtf8()).array()) {
        if (tab["path"].toString().isEmpty())
            continue;
        restoreTab(workspace, tab.toObject());
        front = tab["isInFront"].toBool() ? workspace.currentTab() : front;
    }
    workspace.showTab(front);
}

} // namespace opscope
