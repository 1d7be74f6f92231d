#include "edit/rules/contrib/form_table.h"

#include "ops/contrib/contrib_rules.h"
#include "ops/schema/catalogue.h"

#include <algorithm>

namespace opscope::rewrite {

RewriteRule standardizingRule(const char* id, const char* summary, std::vector<OperatorForms> table) {
    RewriteRule rule{.id = id, .summary = summary, .standardizes = true};
    const auto rows = std::make_shared<const std::vector<OperatorForms>>(std::move(table));
    for (const OperatorForms& row : *rows) {
        rule.operators.push_back(row.key);
        while (rule.forms.size() < row.forms.size()) {
            rule.forms.emplace_back([rows, place = rule.forms.size()](RewriteContext& context, const Node& node) {
                const auto own = std::ranges::find(*rows, contrib::keyOf(node), &OperatorForms::key);
                return place < own->forms.size() && own->forms[place](context, node);
            });
        }
    }
    return rule;
}

void declineSetting(std::string_view name) {
    throw Decline("no-exact-form", fill(Text::tr("It has no exact form in standard operators for its `%1`."), name));
}

void declineBelowOpset(const GraphBuilder& context, int32_t opset) {
    if (context.opset() < opset)
        throw Decline("opset-too-old", fill(Text::tr("Its standard form needs opset %1."), opset));
}

void declineAnyOf(const GraphBuilder& context, const Node& node, std::initializer_list<std::string_view> names) {
    const NodeView view = context.view(node);
    const std::vector<SchemaParameter>& outputs = findSchema(node)->outputs;
    for (const std::string_view name : names) {
        const auto output = std::ranges::find(outputs, name, &SchemaParameter::name);
        const bool isRead = output != outputs.end() && context.readCount(node.output(output - outputs.begin())) > 0;
        if (isRead || view.has(view.inputIndex(name)) || node.intOr(name, 0) != 0)
            declineSetting(name);
    }
}

ValueId addAt(GraphBuilder& context, int32_t opset, std::string op, std::vector<ValueId> inputs,
              std::vector<Attribute> attributes) {
    while (inputs.back() == noId)
        inputs.pop_back();
    return context.addChanged(
        {.op = std::move(op), .opset = opset, .inputs = std::move(inputs), .attributes = std::move(attributes)});
}

std::vector<Attribute> attributesOf(const Node& node, std::initializer_list<std::string_view> names) {
    std::vector<Attribute> chosen;
    for (const std::string_view name : names) {
        if (const Attribute* given = node.attribute(name))
            chosen.push_back(*given);
    }
    return chosen;
}

ValueId plus(GraphBuilder& context, ValueId x, ValueId term) {
    return term == noId ? x : context.add("Add", {x, term});
}

ValueId widened(GraphBuilder& context, ValueId x) {
    return x != noId && isHalf(context.element(x)) ? cast(context, x, ElementType::Float32) : x;
}

ValueId unsqueeze(GraphBuilder& context, ValueId x, const Dims& axes) {
    return context.add("Unsqueeze", {x, context.integers(axes)});
}

int64_t staticSize(const Dim& size) {
    if (!size.isKnown())
        declineOpenSize();
    return size.size;
}

ValueId sizeAlong(GraphBuilder& context, ValueId x, int64_t axis) {
    return context.add("Gather", {context.add("Shape", {x}), context.store(Tensor::fromInts({}, {&axis, 1}))});
}

ValueId countUpTo(GraphBuilder& context, ValueId count) {
    if (!context.isConstant(count))
        declineBelowOpset(context, 11);
    return context.add("Range", {context.number(0, count), count, context.number(1, count)});
}

} // namespace opscope::rewrite
