// What a command of opscope-cli is: the options that it takes and the function that runs it.
#pragma once

#include "base/progress.h"

#include <QStringList>

#include <map>
#include <string>
#include <vector>

namespace opscope::cli {

enum class Exit { Good = 0, Finding = 1, BadInput = 2, NotChecked = 3 };

struct Option {
    std::string name;      ///< "--target", "-o", or "MODEL" for an argument that is known by its place.
    std::string valueName; ///< "ID". Empty for a flag, and for an argument that is known by its place.
    QString help;
    bool isRequired = false;
    bool isRepeatable = false;
};

using Options = std::vector<Option>;

/// What the user gave, by Option::name.
struct Arguments {
    std::map<std::string, QStringList> given;

    bool has(const std::string& name) const { return given.contains(name); }
    QStringList values(const std::string& name) const { return has(name) ? given.at(name) : QStringList(); }
    QString value(const std::string& name, const QString& otherwise = {}) const {
        return values(name).value(0, otherwise);
    }
};

struct Command {
    std::string name;
    QString summary;
    std::vector<Options> optionGroups;
    /// May throw Error, which becomes a message and Exit::BadInput.
    Exit (*run)(const Arguments&, const Progress&) = nullptr;
    /// Whether this run needs a QGuiApplication, which is slow to start. Null for never.
    bool (*paints)(const Arguments&) = nullptr;
    bool showsProgress = false;
};

} // namespace opscope::cli
