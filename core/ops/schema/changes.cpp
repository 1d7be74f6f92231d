#include "ops/schema/changes.h"

#include "base/text.h"

#include <algorithm>

namespace opscope {
namespace {

template <typename Part>
const Part* named(const std::vector<Part>& parts, const std::string& name) {
    const auto found = std::ranges::find(parts, name, &Part::name);
    return found == parts.end() ? nullptr : &*found;
}

QString typesOnlyIn(const std::vector<std::string>& types, const std::vector<std::string>& others) {
    QStringList names;
    for (const std::string& type : types) {
        if (std::ranges::find(others, type) == others.end())
            names << shortTypeName(type);
    }
    return names.join(", ");
}

QString defaultText(const SchemaAttribute& attribute) {
    return std::holds_alternative<std::monostate>(attribute.defaultValue)
               ? Text::tr("none")
               : fill("`%1`", attributeText(attribute.defaultValue));
}

QString optionChange(const SchemaParameter& now) {
    switch (now.option) {
    case SchemaParameter::Option::Single:
        return fill(Text::tr("`%1` is now required."), now.name);
    case SchemaParameter::Option::Optional:
        return fill(Text::tr("`%1` is now optional."), now.name);
    case SchemaParameter::Option::Variadic:
        return fill(Text::tr("`%1` is now variadic."), now.name);
    }
    return {};
}

class Comparison {
public:
    Comparison(const OperatorSchema& before, const OperatorSchema& now) : m_before(before), m_now(now) {}

    QStringList changes() {
        if (m_now.deprecated != m_before.deprecated)
            m_lines << (m_now.deprecated ? Text::tr("It is deprecated.") : Text::tr("It is no longer deprecated."));
        compareAttributes();
        compareParameters(m_before.inputs, m_now.inputs, true);
        compareParameters(m_before.outputs, m_now.outputs, false);
        for (const auto& [change, names] : m_typeChanges)
            m_lines << fill(change.first, names.join(", "), change.second);
        const auto hasBody = [](const OperatorSchema& each) {
            return each.hasFunction || each.hasContextDependentFunction;
        };
        if (hasBody(m_now) && !hasBody(m_before))
            m_lines << Text::tr("It now has a function body.");
        if (!m_reworded.isEmpty())
            m_lines << fill(Text::tr("The description of %1 changed."), m_reworded.join(", "));
        if (m_now.doc != m_before.doc)
            m_lines << Text::tr("The documentation changed, and with it perhaps the meaning.");
        if (m_lines.isEmpty())
            m_lines << Text::tr("Its signature and documentation are the same.");
        return m_lines;
    }

private:
    void compareAttributes() {
        for (const SchemaAttribute& old : m_before.attributes) {
            if (m_now.attribute(old.name))
                continue;
            const bool isInput = named(m_now.inputs, old.name) && !named(m_before.inputs, old.name);
            m_lines << fill(isInput ? Text::tr("The attribute `%1` became an input.")
                                    : Text::tr("The attribute `%1` is gone."),
                            old.name);
        }
        for (const SchemaAttribute& attribute : m_now.attributes) {
            if (const SchemaAttribute* old = m_before.attribute(attribute.name))
                compareAttribute(*old, attribute);
            else
                m_lines << fill(Text::tr("The attribute `%1` is new."), attribute.name);
        }
    }

    void compareAttribute(const SchemaAttribute& old, const SchemaAttribute& now) {
        if (now.type != old.type)
            m_lines << fill(Text::tr("`%1` is now of type %2, not %3."), now.name, now.type, old.type);
        if (now.required != old.required)
            m_lines << fill(now.required ? Text::tr("`%1` is now required.") : Text::tr("`%1` is now optional."),
                            now.name);
        if (defaultText(now) != defaultText(old))
            m_lines << fill(Text::tr("The default of `%1` is now %2, not %3."), now.name, defaultText(now),
                            defaultText(old));
        if (now.description != old.description)
            m_reworded << fill("`%1`", now.name);
    }

    /// By name, since a parameter can move; one that takes the place of a vanished one was renamed.
    void compareParameters(const std::vector<SchemaParameter>& before, const std::vector<SchemaParameter>& now,
                           bool areInputs) {
        for (size_t place = 0; place < now.size(); ++place) {
            const SchemaParameter* old = named(before, now[place].name);
            if (!old && place < before.size() && !named(now, before[place].name)) {
                old = &before[place];
                m_lines << fill(Text::tr("`%1` is now called `%2`."), old->name, now[place].name);
            } else if (old && old != before.data() + std::min(place, before.size())) {
                m_lines << fill(Text::tr("`%1` moved from place %2 to %3."), old->name, old - before.data(), place);
            }
            if (old)
                compareParameter(*old, now[place]);
            else if (!areInputs || !m_before.attribute(now[place].name))
                m_lines << fill(areInputs ? Text::tr("The input `%1` is new.") : Text::tr("The output `%1` is new."),
                                now[place].name);
        }
        for (size_t place = 0; place < before.size(); ++place) {
            const bool isRenamed = place < now.size() && !named(before, now[place].name);
            if (!named(now, before[place].name) && !isRenamed)
                m_lines << fill(areInputs ? Text::tr("The input `%1` is gone.") : Text::tr("The output `%1` is gone."),
                                before[place].name);
        }
    }

    void compareParameter(const SchemaParameter& old, const SchemaParameter& now) {
        if (now.option != old.option)
            m_lines << optionChange(now);
        if (const QString gained = typesOnlyIn(now.types, old.types); !gained.isEmpty())
            m_typeChanges[{Text::tr("%1 can now be %2."), gained}] << fill("`%1`", now.name);
        if (const QString lost = typesOnlyIn(old.types, now.types); !lost.isEmpty())
            m_typeChanges[{Text::tr("%1 can no longer be %2."), lost}] << fill("`%1`", now.name);
        if (now.description != old.description)
            m_reworded << fill("`%1`", now.name);
    }

    const OperatorSchema& m_before;
    const OperatorSchema& m_now;
    QStringList m_lines;
    /// The parameters that share a change, by its sentence and its types.
    std::map<std::pair<QString, QString>, QStringList> m_typeChanges;
    QStringList m_reworded;
};

} // namespace

QStringList schemaChanges(const OperatorSchema& schema) {
    const OperatorSchema* before =
        schema.sinceVersion > 1 ? findSchema(schema.domain, schema.name, schema.sinceVersion - 1) : nullptr;
    return before && before->provider == schema.provider ? Comparison(*before, schema).changes() : QStringList();
}

QString shortTypeName(const std::string& type) {
    const QString name = toText(type);
    const QString wrapper = "tensor(";
    return name.startsWith(wrapper) ? name.sliced(wrapper.size()).chopped(1) : name;
}

} // namespace opscope
