#include "run/compare/verdict_text.h"

#include "ir/traversal.h"
#include "run/comparison.h"

namespace opscope {

QString nodeText(const Document& document, NodeRef ref) {
    const Node& node = document.source->node(ref);
    return fill("%1 `%2`", node.op, displayName(document.source->graphs[ref.graph], node));
}

QString placeText(const Document& a, const Document& b, Both<NodeRef> nodes) {
    const QString one = nodes[0].isValid() ? nodeText(a, nodes[0]) : QString();
    const QString other = nodes[1].isValid() ? nodeText(b, nodes[1]) : QString();
    if (one.isEmpty() || other.isEmpty() || one == other)
        return one.isEmpty() ? other : one;
    return fill(Text::tr("%1 (in the second model, %2)"), one, other);
}

namespace compare {

QString sideName(size_t side) {
    return side == sideA ? "A" : "B";
}

QString differenceText(const Sides& sides, const ModelComparison& comparison, const QString& inputs) {
    if (!comparison.first)
        return Text::tr("The models differ.");
    const QString place = placeText(sides[sideA].document, sides[sideB].document, *comparison.first);
    if (!comparison.firstValue)
        return fill(Text::tr("The models differ, first at %1."), place);
    const Deviation& own = comparison.values[*comparison.firstValue].own;
    if (own.isBroken)
        return fill(Text::tr("The models differ, first at %1. From the same values it gives another shape, or numbers "
                             "that are finite on one side only (inputs: %2)."),
                    place, inputs);
    if (comparison.isLossy)
        return fill(Text::tr("The models differ. Most is lost at %1, whose own SQNR is %2 dB."), place,
                    QString::number(own.sqnr(), 'f', 1));
    if (own.isZero())
        return fill(Text::tr("The models differ, first at %1, though the inputs that were tried do not show it."),
                    place);
    return fill(Text::tr("The models differ, first at %1. From the same values it is off by %2 of its largest result "
                         "(inputs: %3)."),
                place, errorText(own.error()), inputs);
}

} // namespace compare
} // namespace opscope
