#include "ops/readers/einsum.h"

#include "base/text.h"

#include <algorithm>
#include <set>

namespace opscope {

Equation readEinsum(const NodeView& view) {
    const QString text =
        toText(view.node.stringOr("equation", "")).remove(' ').replace("...", QChar(Equation::ellipsis));
    Equation equation{.result = text.section("->", 1).toStdString()};
    std::multiset<char> labels;
    for (const QString& term : text.section("->", 0, 0).split(',')) {
        const std::string& added = equation.inputs.emplace_back(term.toStdString());
        labels.insert(added.begin(), added.end());
    }
    if (!text.contains("->")) {
        // The ellipsis sorts before the letters.
        for (auto label = labels.begin(); label != labels.end(); label = labels.upper_bound(*label)) {
            if (*label == Equation::ellipsis || labels.count(*label) == 1)
                equation.result += *label;
        }
    }
    return equation;
}

} // namespace opscope
