// The data that each model was last run on, kept in the settings.
#pragma once

#include "run/data/preprocessing.h"

namespace opscope {

/// As it was typed.
struct DataChoice {
    QString path;
    PreprocessingTexts pictures;
};

/// Empty for a model that has had none.
DataChoice rememberedChoice(const QString& modelPath);
void rememberChoice(const QString& modelPath, const DataChoice& choice);

} // namespace opscope
