// Reads profile files, the built-in ones and the user's.
#include "ops/schema/catalogue.h"
#include "targets/profile/json_field.h"
#include "targets/profile/profile.h"

#include <QDir>
#include <QRegularExpression>

#include <algorithm>
#include <mutex>

namespace opscope {
namespace {

constexpr int64_t formatVersion = 1;
constexpr const char* builtInFolder = ":/targets/";

/// The sentences of the built-in profiles are in the translation files; see translations/update.py.
QString translated(const QString& text) {
    return Text::tr(qUtf8Printable(text));
}

Versions readVersions(const JsonField& field) {
    static const QRegularExpression range(R"(^(\d{1,6})(?:-(\d{1,6})|(\+))?$)");
    Versions versions;
    for (const QString& word : field.words()) {
        const QRegularExpressionMatch match = range.match(word);
        const int64_t first = match.captured(1).toInt();
        const int64_t last =
            match.hasCaptured(3) ? Versions::endless : match.captured(match.lastCapturedIndex()).toInt();
        if (!match.hasMatch() || last < first || (!versions.ranges.empty() && first <= versions.newest()))
            field.fail(fill(Text::tr("`%1` does not fit. Write rising numbers and ranges, as in `1 6-12 14+`."), word));
        versions.ranges.emplace_back(first, last);
    }
    return versions;
}

std::string domainOf(const QString& name) {
    return name == "ai.onnx" ? std::string() : name.toStdString();
}

bool hasPart(const OperatorSchema& schema, const std::string& name) {
    const auto isCalledSo = [&](const SchemaParameter& each) { return each.name == name || each.typeName == name; };
    return schema.attribute(name) || std::ranges::any_of(schema.inputs, isCalledSo) ||
           std::ranges::any_of(schema.outputs, isCalledSo);
}

/// The operators that a row speaks of.
struct Row {
    std::string domain;
    QStringList ops;
};

class ProfileReader {
public:
    /// Checking names loads ONNX's schemas, which is too slow to repeat for the built-in profiles at every start.
    ProfileReader(const QString& path, bool checksNames) : m_root(JsonField::read(path)), m_checksNames(checksNames) {}

    Profile read() {
        if (m_root["profile"].positiveNumber() != formatVersion)
            m_root["profile"].fail(fill(Text::tr("This Opscope reads profiles of version %1."), formatVersion));
        m_root.allowKeys({"profile", "name", "source", "version", "date", "credit", "extends", "reads", "staticShapes",
                          "optimizes", "expands", "casts", "typeSets", "defaults", "operators", "unsupported",
                          "limits"});
        readIdentity();
        readReads(m_root["reads"]);
        readBehaviour();
        for (const QString& name : m_root["typeSets"].keys())
            m_typeSets[name] = readTypeSet(m_root["typeSets"][name], false);
        m_root["defaults"].allowKeys({"versions", "opsets", "types"});
        readKernel(m_root["defaults"], {});
        for (const JsonField& row : m_root["operators"].items())
            readOperators(row);
        for (const JsonField& row : m_root["unsupported"].items())
            readUnsupported(row);
        for (const JsonField& row : m_root["limits"].items())
            readLimits(row);
        if (m_profile.domains.empty())
            m_root["operators"].fail(Text::tr("A profile lists operators, or extends one that does."));
        return std::move(m_profile);
    }

private:
    void readIdentity() {
        if (const JsonField extends = m_root["extends"]; extends.exists()) {
            const std::shared_ptr<const Profile> base = builtInProfile(extends.text());
            if (!base)
                extends.fail(fill(Text::tr("Only these can be extended: %1."), builtInProfileIds().join(", ")));
            m_profile = *base;
        }
        m_profile.name = m_root["name"].text().simplified();
        if (m_profile.name.isEmpty())
            m_root["name"].fail(Text::tr("The name is empty."));
        m_profile.source = translated(m_root["source"].textOr(m_profile.source));
        m_profile.version = m_root["version"].textOr(m_profile.version);
        m_profile.date = m_root["date"].textOr(m_profile.date);
        m_profile.credit = translated(m_root["credit"].textOr(m_profile.credit));
    }

    void readReads(const JsonField& reads) {
        reads.allowKeys({"ir", "opsets"});
        if (reads["ir"].exists())
            m_profile.newestIr = reads["ir"].positiveNumber();
        for (const QString& domain : reads["opsets"].keys())
            m_profile.newestOpsets[domainOf(domain)] = reads["opsets"][domain].positiveNumber();
    }

    void readBehaviour() {
        m_profile.needsStaticShapes = m_root["staticShapes"].flagOr(m_profile.needsStaticShapes);
        if (const JsonField optimizes = m_root["optimizes"]; optimizes.exists()) {
            QStringList words = optimizes.words();
            m_profile.optimizations = {words.removeAll("constants") > 0, words.removeAll("no-ops") > 0,
                                       words.removeAll("fusions") > 0, words.removeAll("qdq") > 0,
                                       words.removeAll("qdq-apart") > 0};
            if (!words.isEmpty() && words != QStringList{"none"})
                optimizes.fail(fill(Text::tr("`%1` is none of %2."), words[0],
                                    "constants, no-ops, fusions, qdq, qdq-apart, none"));
        }
        if (const JsonField expands = m_root["expands"]; expands.exists()) {
            QStringList ops = expands.words();
            ops.removeAll("none");
            m_profile.expandsAll = ops.removeAll("all") > 0;
            m_profile.expanded.clear();
            for (const QString& op : ops) {
                requireDefined(expands, {}, op);
                m_profile.expanded.insert(op.toStdString());
            }
        }
        for (const QString& from : m_root["casts"].keys()) {
            const JsonField cast = m_root["casts"][from];
            const QString to = cast.text();
            cast.placed([&] { m_profile.casts[rules::parseElementType(from)] = rules::parseElementType(to); });
        }
    }

    TypeSet readTypeSet(const JsonField& field, bool takesSets = true) const {
        TypeSet types;
        for (const QString& word : field.words()) {
            if (word == "any")
                types.set();
            else if (word == "container")
                types.set(static_cast<size_t>(ElementType::Undefined));
            else if (takesSets && m_typeSets.contains(word))
                types |= m_typeSets.at(word);
            else
                types.set(static_cast<size_t>(field.placed([&] { return rules::parseElementType(word); })));
        }
        return types;
    }

    Kernel readKernel(const JsonField& field, const Row& row) const {
        const auto own = [&](const char* key) { return field[key].exists() ? field[key] : m_root["defaults"][key]; };
        Kernel kernel;
        if (own("versions").exists())
            kernel.versions = readVersions(own("versions"));
        if (own("opsets").exists())
            kernel.opsets = readVersions(own("opsets"));
        const JsonField types = own("types");
        if (types.isObject()) {
            for (const QString& key : types.keys()) {
                rules::Operand operand = types[key].placed([&] { return rules::parseOperand(key); });
                requirePart(types[key], row, operand.name);
                kernel.types.push_back({std::move(operand), readTypeSet(types[key])});
            }
        } else if (types.exists()) {
            kernel.types.push_back({rules::parseOperand("inputs[0]"), readTypeSet(types)});
        }
        return kernel;
    }

    static Row rowOf(const JsonField& field) { return {domainOf(field["domain"].textOr({})), field["ops"].words()}; }

    void readOperators(const JsonField& field) {
        field.allowKeys({"ops", "domain", "custom", "versions", "opsets", "types"});
        const Row row = rowOf(field);
        const Kernel kernel = readKernel(field, row);
        const bool isCustom = field["custom"].flagOr(false);
        for (const QString& op : row.ops) {
            if (!isCustom)
                requireDefined(field["ops"], row.domain, op);
            OperatorSupport& support = m_profile.domains[row.domain][op.toStdString()];
            if (m_listed.insert(&support).second)
                support = {}; // Forget what the extended profile says of it.
            support.kernels.push_back(kernel);
        }
    }

    void readUnsupported(const JsonField& field) {
        field.allowKeys({"ops", "domain"});
        const Row row = rowOf(field);
        for (const QString& op : row.ops) {
            requireListed(field["ops"], row, op);
            m_profile.domains[row.domain].erase(op.toStdString());
            m_profile.expanded.erase(op.toStdString());
        }
    }

    void readLimits(const JsonField& field) {
        field.allowKeys({"ops", "domain", "rules", "note"});
        const Row row = field["ops"].exists() || field["note"].exists() ? rowOf(field) : Row();
        std::vector<rules::Constraint> limits;
        for (const JsonField& rule : field["rules"].items())
            limits.push_back(readRule(rule, row));
        if (row.ops.isEmpty())
            m_profile.limits.insert(m_profile.limits.end(), limits.begin(), limits.end());
        for (const QString& op : row.ops) {
            requireListed(field["ops"], row, op);
            OperatorSupport& support = m_profile.domains[row.domain][op.toStdString()];
            support.limits.insert(support.limits.end(), limits.begin(), limits.end());
            if (field["note"].exists())
                support.notes << translated(field["note"].text());
        }
    }

    rules::Constraint readRule(const JsonField& field, const Row& row) const {
        rules::Constraint rule;
        if (field.isObject() && field["text"].exists()) {
            field.allowKeys({"text", "when", "remedy"});
            rule.text = translated(field["text"].text());
            if (const QString when = field["when"].textOr({}); !when.isEmpty())
                rule.conditions = field["when"].placed([&] { return rules::parseConditions(when); });
        } else {
            if (field.isObject())
                field.allowKeys({"rule", "text", "remedy"});
            const QString text = (field.isObject() ? field["rule"] : field).text();
            rule = field.placed([&] { return rules::parseRule(text); });
        }
        if (field.isObject())
            rule.remedy = translated(field["remedy"].textOr({}));
        for (const auto* tests : {&rule.choices, &rule.conditions}) {
            for (const rules::Test& test : *tests) {
                for (const rules::Term* term : {&test.subject, &test.other}) {
                    requirePart(field, row, term->operand.name);
                    requirePart(field, row, term->elements.attribute);
                }
            }
        }
        return rule;
    }

    void requireListed(const JsonField& field, const Row& row, const QString& op) const {
        if (!m_profile.find(row.domain, op.toStdString()))
            field.fail(fill(Text::tr("`%1` is not among the profile's operators."), op));
    }

    void requireDefined(const JsonField& field, const std::string& domain, const QString& op) const {
        if (m_checksNames && newestOpsets().contains(domain) && schemaVersions(domain, op.toStdString()).empty())
            field.fail(fill(Text::tr("ONNX defines no operator `%1`. Check its spelling, or list it in a row with "
                                     "`\"custom\": true`."),
                            op));
    }

    void requirePart(const JsonField& field, const Row& row, const std::string& name) const {
        if (!m_checksNames || name.empty())
            return;
        for (const QString& op : row.ops) {
            const std::vector<const OperatorSchema*> versions = schemaVersions(row.domain, op.toStdString());
            if (!versions.empty() &&
                std::ranges::none_of(versions, [&](const OperatorSchema* each) { return hasPart(*each, name); }))
                field.fail(fill(Text::tr("No version of `%1` has an attribute, input or output `%2`. A text in a rule "
                                         "needs single quotes."),
                                op, toText(name)));
        }
    }

    JsonField m_root;
    bool m_checksNames;
    Profile m_profile;
    std::map<QString, TypeSet> m_typeSets;
    std::set<const OperatorSupport*> m_listed;
};

} // namespace

QStringList builtInProfileIds() {
    QStringList ids;
    for (const QFileInfo& file : QDir(builtInFolder).entryInfoList(QDir::Files))
        ids << file.completeBaseName();
    ids.sort();
    return ids;
}

std::shared_ptr<const Profile> builtInProfile(const QString& id) {
    static std::recursive_mutex mutex; // A profile reads the one that it extends.
    static std::map<QString, std::shared_ptr<const Profile>> profiles;
    const std::scoped_lock lock(mutex);
    if (!profiles.contains(id)) {
        if (!builtInProfileIds().contains(id))
            return nullptr;
        profiles.emplace(id, std::make_shared<Profile>(ProfileReader(builtInFolder + id + ".json", false).read()));
    }
    return profiles.at(id);
}

std::shared_ptr<const Profile> readProfile(const QString& path) {
    Profile profile = ProfileReader(path, true).read();
    profile.path = path;
    return std::make_shared<Profile>(std::move(profile));
}

} // namespace opscope
