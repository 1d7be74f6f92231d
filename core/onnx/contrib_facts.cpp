#include "onnx/contrib_facts.h"

#include "base/text.h"

#include <QDir>
#include <QJsonDocument>

#include <algorithm>

namespace opscope {

const std::vector<std::string>& contribDomains() {
    static const std::vector<std::string> domains = [] {
        std::vector<std::string> names;
        for (const QFileInfo& file : QDir(":/schemas").entryInfoList())
            names.push_back(file.completeBaseName() == "ai.onnx" ? "" : file.completeBaseName().toStdString());
        std::ranges::sort(names);
        return names;
    }();
    return domains;
}

QJsonObject readContribFacts(std::string_view domain) {
    if (std::ranges::find(contribDomains(), domain) == contribDomains().end())
        return {};
    QFile file(":/schemas/" + toText(domain.empty() ? "ai.onnx" : domain) + ".json");
    return file.open(QIODevice::ReadOnly) ? QJsonDocument::fromJson(file.readAll()).object() : QJsonObject();
}

} // namespace opscope
