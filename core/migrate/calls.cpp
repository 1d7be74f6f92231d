// Upgrading the arguments of one call.
#include "base/text.h"
#include "migrate/plan.h"
#include "migrate/readings.h"

#include <algorithm>
#include <ranges>

namespace opscope::migrate {
namespace {

class CallSite {
public:
    CallSite(const EditedText& text, int open, const UpgradeRule& rule)
        : m_text(text), m_tokens(text.tokens()), m_arguments(argumentsAt(m_tokens, open)), m_rule(rule) {}

    Plan plan() const {
        if (std::ranges::any_of(m_arguments, [](const Argument& each) { return each.value.size() <= 0; }))
            return Plan::doubtful("arguments", Text::tr("An argument is missing, so this is not valid Python."));
        if (m_rule.special == UpgradeRule::Special::Transposed)
            return planTransposed();
        Plan plan = renameKeywords();
        if (m_rule.oldSignatures.empty())
            return plan;
        if (!has(Argument::Kind::Star))
            plan.add(planByReadings(readingsOf(m_tokens, m_arguments, m_rule)));
        else if (m_rule.changesUnseenCalls())
            plan.add(unpackedDoubt());
        return plan;
    }

private:
    bool has(Argument::Kind kind) const { return std::ranges::count(m_arguments, kind, &Argument::kind) > 0; }

    /// "tf.concat(values, axis, name)".
    QString newForm() const {
        QStringList names;
        for (const Parameter& each : m_rule.changesPositions() ? m_rule.newSignature : m_rule.oldSignatures.front())
            names << toText(each.name);
        return fill("%1(%2)", m_rule.newName, names.join(", "));
    }

    Plan unpackedDoubt() const {
        return Plan::doubtful("arguments",
                              fill(Text::tr("The unpacked arguments cannot be seen. Make them fit `%1`."), newForm()));
    }

    Plan renameKeywords() const {
        Plan plan{.rules = {"keyword"}};
        std::map<std::string_view, std::string_view> givenAs;
        for (const Argument& argument : m_arguments) {
            if (argument.kind != Argument::Kind::Keyword)
                continue;
            const std::string_view keyword = m_tokens[argument.begin].text;
            const std::string_view name = m_rule.newKeyword(keyword);
            if (name.empty())
                return Plan::doubtful("keyword", fill(Text::tr("The argument `%1` has no counterpart in `%2`."),
                                                      keyword, m_rule.newName));
            if (const auto [known, isNew] = givenAs.emplace(name, keyword); !isNew)
                return Plan::doubtful("keyword", fill(Text::tr("`%1` and `%2` are one argument in 1.0. Keep one."),
                                                      known->second, keyword));
            if (name != keyword)
                plan.edits.push_back({Edit::Kind::Replace, argument.begin, std::string(name)});
        }
        return plan.edits.empty() ? Plan() : plan;
    }

    Plan planByReadings(const std::vector<Reading>& readings) const {
        if (readings.empty())
            return Plan::doubtful("arguments",
                                  fill(Text::tr("These arguments cannot be carried over to `%1`."), newForm()));
        const Reading& reading = readings.front();
        if (!reading.isOld)
            return {};
        if (m_rule.special == UpgradeRule::Special::Instance)
            return Plan::doubtful("instance", Text::tr("In 1.0 this takes only `dtype=`, and returns an initializer. "
                                                       "To get a tensor, call that with the shape."));
        for (const Reading& other : readings) {
            const auto [one, another] = std::ranges::mismatch(reading.parameters, other.parameters);
            if (one != reading.parameters.end())
                return Plan::doubtful("reorder", fill(Text::tr("Argument %1 is `%2` or `%3`, depending on the version "
                                                               "that this was written for. Use the keywords of `%4`."),
                                                      one - reading.parameters.begin() + 1, *one, *another, newForm()));
        }
        return mayUnpackOldKeyword(reading) ? unpackedDoubt() : planOldCall(reading);
    }

    bool mayUnpackOldKeyword(const Reading& reading) const {
        return has(Argument::Kind::DoubleStar) && std::ranges::any_of(m_rule.keywords, [&](const auto& entry) {
                   const KeywordChange& change = entry.second;
                   return !change.isStillAccepted &&
                          (change.newName.empty() || reading.argumentFor(change.newName) < 0);
               });
    }

    Plan planCallback(const Reading& reading) const {
        const int given = reading.argumentFor("softmax_loss_function");
        if (given < 0)
            return has(Argument::Kind::DoubleStar) ? unpackedDoubt() : Plan();
        if (m_tokens.text(m_arguments[given].value) == "None")
            return {};
        return Plan::doubtful("callback", fill(Text::tr("1.0 calls `softmax_loss_function` with the labels first, and "
                                                        "0.x with the logits first. Swap that function's parameters, "
                                                        "and call `%1`."),
                                               m_rule.newName));
    }

    Plan planTransposed() const {
        const auto isByName = [](const Argument& each) {
            return each.kind == Argument::Kind::Keyword || each.kind == Argument::Kind::DoubleStar;
        };
        if (std::ranges::none_of(m_arguments | std::views::take(2), isByName))
            return {};
        return Plan::doubtful("reorder", Text::tr("In 1.0 the rows of this matrix are the labels, and in 0.x the "
                                                  "predictions. Give the one for the rows first, without keywords."));
    }

    Plan planOldCall(const Reading& reading) const {
        if (m_rule.special == UpgradeRule::Special::Callback)
            return planCallback(reading);
        if (m_rule.special == UpgradeRule::Special::Mask)
            return planMaskToAxes(m_tokens, m_arguments[reading.argumentFor("axis")]);
        if (m_rule.special != UpgradeRule::Special::Size)
            return keepsPositions(reading) ? Plan() : giveKeywords(reading, 0);
        const int height = reading.argumentFor("new_height");
        const int width = reading.argumentFor("new_width");
        if (height < 0 || width < 0)
            return unpackedDoubt();
        Plan plan = planSize(m_text, m_arguments[height], m_arguments[width]);
        plan.add(giveKeywords(reading, width + 1));
        return plan;
    }

    bool keepsPositions(const Reading& reading) const {
        const Signature& signature = m_rule.newSignature;
        for (size_t index = 0; index < m_arguments.size() && m_rule.changesPositions(); ++index) {
            if (m_arguments[index].kind == Argument::Kind::Positional &&
                (index >= signature.size() || signature[index].isKeywordOnly ||
                 signature[index].name != reading.parameters[index]))
                return false;
        }
        return true;
    }

    /// Naming the arguments, instead of moving them, keeps their comments and their order of evaluation.
    Plan giveKeywords(const Reading& reading, size_t first) const {
        Plan plan{.rules = {"reorder"}};
        for (size_t index = first; index < m_arguments.size(); ++index) {
            const Argument& argument = m_arguments[index];
            if (argument.kind != Argument::Kind::Positional)
                continue;
            plan.edits.push_back({Edit::Kind::Prepend, argument.begin, reading.parameters[index] + '='});
            if (m_tokens.is(argument.begin + 1, ":=")) { // It needs brackets after a keyword.
                plan.edits.back().text += '(';
                plan.edits.push_back({Edit::Kind::Append, argument.value.end - 1, ")"});
            }
        }
        return plan;
    }

    const EditedText& m_text;
    const Tokens& m_tokens;
    std::vector<Argument> m_arguments;
    const UpgradeRule& m_rule;
};

} // namespace

Plan planArguments(const EditedText& text, int open, const UpgradeRule& rule) {
    return CallSite(text, open, rule).plan();
}

} // namespace opscope::migrate
