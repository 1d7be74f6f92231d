#include "ui/data/data_memory.h"

#include <QSettings>

namespace opscope {
namespace {

constexpr const char* dataSetting = "dataOfModels";
constexpr qsizetype maxRememberedModels = 100;

} // namespace

DataChoice rememberedChoice(const QString& modelPath) {
    DataChoice choice;
    for (const QVariant& each : QSettings().value(dataSetting).toList()) {
        QVariantMap fields = each.toMap();
        if (fields.take("model") != modelPath)
            continue;
        choice.path = fields.take("path").toString();
        for (const auto& [key, text] : fields.toStdMap())
            choice.pictures[key.toStdString()] = text.toString();
    }
    return choice;
}

void rememberChoice(const QString& modelPath, const DataChoice& choice) {
    if (modelPath.isEmpty())
        return;
    QVariantMap fields = {{"model", modelPath}, {"path", choice.path}};
    for (const auto& [key, text] : choice.pictures)
        fields[QString::fromStdString(key)] = text;
    QSettings settings;
    QVariantList all = settings.value(dataSetting).toList();
    all.removeIf([&](const QVariant& each) { return each.toMap().value("model") == modelPath; });
    all.prepend(fields);
    settings.setValue(dataSetting, all.mid(0, maxRememberedModels));
}

} // namespace opscope
