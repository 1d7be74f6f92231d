// What changed from TensorFlow 0.x to 1.0, as read from resources/migrate/tensorflow-1.0.txt.
#pragma once

#include "migrate/arguments.h"

#include <map>

namespace opscope::migrate {

struct Parameter {
    std::string name; ///< In a signature of 0.x too, the name that it has in 1.0, if it has one.
    bool isOptional = false;
    bool isKeywordOnly = false;
    std::vector<Form> forms; ///< Those that its value can have; empty for any.
};

using Signature = std::vector<Parameter>;

struct KeywordChange {
    std::string newName; ///< Empty if 1.0 has no counterpart.
    bool isStillAccepted = false;
};

struct UpgradeRule {
    enum class Special { None, Mask, Size, Instance, Callback, Transposed, Module, Gone };

    std::string name; ///< "tf.train.SummaryWriter".
    std::string newName;
    std::map<std::string, KeywordChange, std::less<>> keywords;
    std::vector<Signature> oldSignatures; ///< Several if they differ within 0.x.
    Signature newSignature;               ///< Empty unless arguments mean something else in their old places.
    Special special = Special::None;

    bool isRename() const { return newName != name; }
    bool changesPositions() const { return !newSignature.empty(); }
    /// Empty if 1.0 has no counterpart.
    std::string_view newKeyword(std::string_view keyword) const;
    /// Whether a call whose arguments cannot be seen may mean something else in 1.0. An operation's `name` that moves
    /// behind a new last argument does not count: hardly a call reaches it without its keyword.
    bool changesUnseenCalls() const;
};

using UpgradeRules = std::map<std::string, UpgradeRule, std::less<>>;

/// By the name in 0.x.
const UpgradeRules& upgradeRules();
/// Null if there is none.
const UpgradeRule* findRule(std::string_view name);
/// Whether the name is gone, lies in a module that is gone, or was left behind by a module that moved.
bool isGone(std::string_view name);

} // namespace opscope::migrate
