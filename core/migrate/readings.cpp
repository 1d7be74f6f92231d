#include "migrate/readings.h"

#include <QByteArray>

#include <algorithm>
#include <optional>

namespace opscope::migrate {
namespace {

const Parameter* findParameter(const Signature& signature, std::string_view name) {
    const auto found = std::ranges::find(signature, name, &Parameter::name);
    return found == signature.end() ? nullptr : &*found;
}

/// A keyword that came after 1.0, such as `preserve_aspect_ratio`, can only be in a call of the new form.
bool isLaterKeyword(const UpgradeRule& rule, std::string_view keyword) {
    const auto hasIt = [&](const Signature& signature) { return findParameter(signature, keyword) != nullptr; };
    return !rule.keywords.contains(keyword) && std::ranges::none_of(rule.oldSignatures, hasIt) &&
           !hasIt(rule.newSignature);
}

bool accepts(const Parameter& parameter, Form form) {
    return parameter.forms.empty() || form == Form::Unknown || std::ranges::count(parameter.forms, form) > 0;
}

/// Nothing if the arguments do not fit the signature.
std::optional<Reading> readAs(const Signature& signature, bool isOld, const Tokens& tokens,
                              const std::vector<Argument>& arguments, const UpgradeRule& rule) {
    Reading reading{.isOld = isOld};
    bool mayHaveMore = false;
    for (size_t index = 0; index < arguments.size(); ++index) {
        const Argument& argument = arguments[index];
        const std::string_view keyword = tokens[argument.begin].text;
        const bool isUnpacked = argument.kind == Argument::Kind::DoubleStar;
        mayHaveMore = mayHaveMore || isUnpacked;
        if (isUnpacked || (!isOld && argument.kind == Argument::Kind::Keyword && isLaterKeyword(rule, keyword))) {
            reading.parameters.emplace_back();
            continue;
        }
        const Parameter* parameter = nullptr;
        if (argument.kind == Argument::Kind::Keyword)
            parameter = findParameter(signature, isOld ? rule.newKeyword(keyword) : keyword);
        else if (index < signature.size() && !signature[index].isKeywordOnly)
            parameter = &signature[index];
        if (!parameter || reading.argumentFor(parameter->name) >= 0 ||
            !accepts(*parameter, formOf(tokens, argument.value)))
            return std::nullopt;
        reading.parameters.push_back(parameter->name);
    }
    const auto isMissing = [&](const Parameter& each) {
        return !each.isOptional && reading.argumentFor(each.name) < 0;
    };
    if (!mayHaveMore && std::ranges::any_of(signature, isMissing))
        return std::nullopt;
    return reading;
}

/// The last token of an argument in lower case, after an underscore: "_labels" for `self.Labels`.
std::string lastWordOf(const Tokens& tokens, Span value) {
    return '_' + QByteArrayView(tokens[value.end - 1].text).toByteArray().toLower().toStdString();
}

/// In `resize_images(image, a, b)`, `b` is no method if it is called a width, or is spelled just as `a` is.
bool endsInWidth(const Tokens& tokens, const std::vector<Argument>& arguments) {
    if (arguments.size() < 3 || arguments[2].kind != Argument::Kind::Positional)
        return false;
    const Span value = arguments[2].value;
    const std::string name = lastWordOf(tokens, value);
    return name.ends_with("_w") || name.ends_with("width") || tokens.text(value) == tokens.text(arguments[1].value);
}

/// The argument that a loss takes for the truth, or -1.
int labelsOf(const Reading& reading) {
    return std::max(reading.argumentFor("labels"), reading.argumentFor("targets"));
}

/// Whether what the reading takes for the truth is a variable such as `labels`, `self.targets` or `train_label`.
/// Beside a sampled loss's embeddings, a target may be the word that is looked up.
bool namesLabels(const Tokens& tokens, const std::vector<Argument>& arguments, const Reading& reading) {
    const Argument& argument = arguments[labelsOf(reading)];
    const bool isSampled = reading.argumentFor("num_sampled") >= 0;
    std::string name = lastWordOf(tokens, argument.value);
    if (name.ends_with('s'))
        name.pop_back();
    return tokens.dottedName(argument.value.begin).end == argument.value.end &&
           (name.ends_with("_label") || (!isSampled && name.ends_with("_target")));
}

/// Both orders fit a loss whose labels changed places. The names tell which is meant, if just one agrees with them.
void chooseByLabels(std::vector<Reading>& readings, const Tokens& tokens, const std::vector<Argument>& arguments) {
    if (readings.size() != 2 || labelsOf(readings[0]) < 0 || labelsOf(readings[1]) < 0)
        return;
    const bool fitsOld = namesLabels(tokens, arguments, readings[0]);
    if (fitsOld != namesLabels(tokens, arguments, readings[1]))
        readings.erase(readings.begin() + (fitsOld ? 1 : 0));
}

} // namespace

int Reading::argumentFor(std::string_view parameter) const {
    const auto found = std::ranges::find(parameters, parameter);
    return found == parameters.end() ? -1 : static_cast<int>(found - parameters.begin());
}

std::vector<Reading> readingsOf(const Tokens& tokens, const std::vector<Argument>& arguments, const UpgradeRule& rule) {
    std::vector<Reading> readings;
    for (const Signature& signature : rule.oldSignatures) {
        if (auto reading = readAs(signature, true, tokens, arguments, rule))
            readings.push_back(std::move(*reading));
    }
    const bool isSurelyOld = rule.isRename() || (rule.special == UpgradeRule::Special::Size && !readings.empty() &&
                                                 endsInWidth(tokens, arguments));
    if (isSurelyOld || !rule.changesPositions())
        return readings;
    if (auto reading = readAs(rule.newSignature, false, tokens, arguments, rule))
        readings.push_back(std::move(*reading));
    chooseByLabels(readings, tokens, arguments);
    return readings;
}

} // namespace opscope::migrate
