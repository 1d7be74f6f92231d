// The two upgrades that change the values of arguments, and not merely their names.
#include "base/text.h"
#include "migrate/plan.h"

#include <algorithm>

namespace opscope::migrate {
namespace {

using Kind = Edit::Kind;

Edits axesEdits(const Tokens& tokens, Span list, const std::vector<Argument>& items) {
    // A tuple becomes a list, since `(1)` would be no sequence.
    Edits edits = {{Kind::Replace, list.begin, "["}, {Kind::Replace, list.end - 1, "]"}};
    int lastKept = static_cast<int>(items.size()) - 1;
    while (lastKept >= 0 && !tokens.is(items[lastKept].begin, "True"))
        --lastKept;
    for (int axis = 0; axis < std::ssize(items); ++axis) {
        const Span item = items[axis].value;
        if (tokens.is(item.begin, "True")) {
            edits.push_back({Kind::Replace, item.begin, std::to_string(axis)});
            continue;
        }
        edits.push_back({Kind::Replace, item.begin});
        edits.push_back({Kind::CloseUp, axis < lastKept ? item.end + 1 : item.begin});
        if (tokens.is(item.end, ","))
            edits.push_back({Kind::Replace, item.end});
        else if (lastKept >= 0)
            edits.push_back({Kind::Replace, items[lastKept].value.end});
    }
    return edits;
}

void dropKeyword(Edits& edits, const Argument& argument) {
    for (int at = argument.begin; at < argument.value.begin; ++at) {
        edits.push_back({Kind::Replace, at});
        edits.push_back({Kind::CloseUp, at + 1});
    }
}

/// Comments around it stay where they are.
void dropArgument(Edits& edits, const Tokens& tokens, const Argument& argument) {
    dropKeyword(edits, argument);
    edits.push_back({Kind::Replace, argument.value.begin});
    for (int at = argument.value.begin + 1; at < argument.value.end; ++at)
        edits.push_back({Kind::Cut, at});
    const bool hasComma = tokens.is(argument.value.end, ",");
    edits.push_back({Kind::Replace, hasComma ? argument.value.end : argument.begin - 1});
    edits.push_back({Kind::CloseUp, hasComma ? argument.value.end + 1 : argument.begin});
}

} // namespace

Plan planMaskToAxes(const Tokens& tokens, const Argument& mask) {
    const Span list = mask.value;
    const bool isSurelyMask = mask.kind == Argument::Kind::Keyword && !tokens.is(mask.begin, "axis");
    if (formOf(tokens, list) == Form::List && tokens.after(list.begin) == list.end) {
        const std::vector<Argument> items = argumentsAt(tokens, list.begin);
        const auto isFlag = [&](const Argument& item) {
            return item.value.end == item.begin + 1 && formOf(tokens, item.value) == Form::Boolean;
        };
        const auto isAxis = [&](const Argument& item) {
            const Form form = formOf(tokens, item.value);
            return form == Form::SmallInteger || form == Form::Integer;
        };
        if (items.empty() || (!isSurelyMask && std::ranges::any_of(items, isAxis)))
            return {};
        if (std::ranges::all_of(items, isFlag))
            return {axesEdits(tokens, list, items), {"mask"}};
    }
    if (tokens.is(mask.begin, "axis") && mask.kind == Argument::Kind::Keyword)
        return {};
    return Plan::doubtful("mask", Text::tr("0.x takes a flag for each axis here, and 1.0 the numbers of the axes to "
                                           "reverse. Give those numbers as `axis=`."));
}

Plan planSize(const EditedText& text, const Argument& height, const Argument& width) {
    const bool hasKeyword = height.kind == Argument::Kind::Keyword;
    Edits edits = {{Kind::Prepend, height.value.begin, hasKeyword ? "[" : "size=["}};
    if (hasKeyword)
        edits.push_back({Kind::Replace, height.begin, "size"});
    if (width.begin == height.value.end + 1) {
        dropKeyword(edits, width);
        edits.push_back({Kind::Append, width.value.end - 1, "]"});
    } else {
        edits.push_back({Kind::Append, height.value.end - 1, ", " + text.text(width.value) + ']'});
        dropArgument(edits, text.tokens(), width);
    }
    return {edits, {"size"}};
}

} // namespace opscope::migrate
