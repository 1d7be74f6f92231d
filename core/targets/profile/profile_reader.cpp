// Reads profile files, the built-in ones and the user's.
#include "ops/schema/catalogue.h"
#include "targets/profile/json_field.h"
#include "targets/profile/profile.h"
#include "targets/profile/releases.h"
#include "targets/profile/schemes_reader.h"
#include "targets/rules/wording.h"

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
    ProfileReader(const QString& path, bool checksNames, std::string dialect = {})
        : m_root(JsonField::read(path)), m_checksNames(checksNames), m_profile{.dialect = std::move(dialect)} {}

    Profile read() {
        if (m_root["profile"].positiveNumber() != formatVersion)
            m_root["profile"].fail(fill(Text::tr("This Opscope reads profiles of version %1."), formatVersion));
        m_root.allowKeys(QStringList{"profile",     "name",      "source",   "version",  "date",      "credit",
                                     "evidence",    "agreement", "extends",  "includes", "reads",     "staticShapes",
                                     "expands",     "casts",     "typeSets", "defaults", "operators", "kernels",
                                     "unsupported", "limits",    "schemes"} +
                         optimizationKeys());
        readIdentity();
        readReads(m_root["reads"]);
        readBehaviour();
        readTypeSets();
        m_root["defaults"].allowKeys({"versions", "opsets", "types"});
        readKernel(m_root["defaults"], {});
        for (const JsonField& row : m_root["operators"].items())
            readOperators(row, false);
        for (const JsonField& row : m_root["kernels"].items())
            readOperators(row, true);
        for (const JsonField& row : m_root["unsupported"].items())
            readUnsupported(row);
        readIncluded(m_root["includes"]);
        for (const JsonField& row : m_root["limits"].items())
            readLimits(row);
        readOptimizations(
            m_root, [this](const JsonField& rule, const QStringList& ops) { return readRule(rule, {{}, ops}); },
            m_profile.optimizations);
        if (m_root["schemes"].exists())
            m_profile.schemes = readSchemes(m_root["schemes"], [this](const JsonField& field, const QString& op) {
                requireDefined(field, {}, op);
            });
        if (m_profile.domains.empty())
            m_root["operators"].fail(Text::tr("A profile lists operators, or extends one that does."));
        return std::move(m_profile);
    }

private:
    void readIdentity() {
        if (const JsonField extends = m_root["extends"]; extends.exists()) {
            const std::shared_ptr<const Profile> base = builtInProfile(extends.text());
            if (!base) {
                const QStringList ids = builtInProfileIds().filter(QRegularExpression("^[^@]*$"));
                extends.fail(fill(Text::tr("Only these, and their releases, can be extended: %1."), ids.join(", ")));
            }
            m_profile = *base;
        }
        m_profile.name = m_root["name"].text().simplified();
        if (m_profile.name.isEmpty())
            m_root["name"].fail(Text::tr("The name is empty."));
        m_profile.source = translated(m_root["source"].textOr(m_profile.source));
        m_profile.version = m_root["version"].textOr(m_profile.version);
        m_profile.date = m_root["date"].textOr(m_profile.date);
        m_profile.credit = translated(m_root["credit"].textOr(m_profile.credit));
        readEvidence();
    }

    /// Not inherited: what was measured of one profile does not hold for a changed one.
    void readEvidence() {
        const JsonField evidence = m_root["evidence"];
        const JsonField agreement = m_root["agreement"];
        m_profile.evidence =
            static_cast<Evidence>(evidence.exists() ? evidence.oneOf({"documents", "source", "measured"}) : 0);
        m_profile.agreement = agreement.exists() ? std::optional(agreement.share()) : std::nullopt;
        if (m_profile.agreement && m_profile.evidence != Evidence::Measured)
            agreement.fail(Text::tr("Only a profile whose `evidence` is `measured` has an agreement."));
    }

    void readReads(const JsonField& reads) {
        reads.allowKeys({"ir", "oldestIr", "opsets"});
        if (reads["oldestIr"].exists())
            m_profile.oldestIr = reads["oldestIr"].positiveNumber();
        if (reads["ir"].exists())
            m_profile.newestIr = reads["ir"].positiveNumber();
        for (const QString& domain : reads["opsets"].keys())
            m_profile.newestOpsets[domainOf(domain)] = reads["opsets"][domain].positiveNumber();
    }

    void readBehaviour() {
        m_profile.needsStaticShapes = m_root["staticShapes"].flagOr(m_profile.needsStaticShapes);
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

    void readTypeSets() {
        for (const QString& name : m_root["typeSets"].keys()) {
            const TypeSet types = m_typeSets[name] = readTypeSet(m_root["typeSets"][name], false);
            std::vector<std::string>& names = m_typeNames[name.toStdString()];
            for (int64_t number = 1; elementTypeFromOnnx(number) != ElementType::Undefined; ++number) {
                if (types.test(static_cast<size_t>(elementTypeFromOnnx(number))))
                    names.emplace_back(elementName(elementTypeFromOnnx(number)));
            }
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

    std::vector<TypeLimit> readTypeLimits(const JsonField& field, const Row& row) const {
        std::vector<TypeLimit> limits;
        for (const QString& key : field.keys()) {
            rules::Operand operand = field[key].placed([&] { return rules::parseOperand(key); });
            requirePart(field[key], row, operand.name);
            limits.push_back({std::move(operand), readTypeSet(field[key])});
        }
        return limits;
    }

    /// Each operand also gets all its types together, which makes the plainer reason for one that no combination has.
    void readCombinations(const std::vector<JsonField>& fields, const Row& row, Kernel& kernel) const {
        for (const JsonField& field : fields)
            kernel.combinations.push_back(readTypeLimits(field, row));
        kernel.types = kernel.combinations.front();
        const QStringList keys = fields.front().keys();
        for (const JsonField& field : fields) {
            for (qsizetype place = 0; place < keys.size(); ++place) {
                const JsonField own = field[keys[place]];
                kernel.types[place].allowed |= own.exists() ? readTypeSet(own) : TypeSet().set();
            }
        }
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
            kernel.types = readTypeLimits(types, row);
        } else if (types.isArrayOfObjects()) {
            readCombinations(types.items(), row, kernel);
        } else if (types.exists()) {
            kernel.types.push_back({rules::parseOperand("inputs[0]"), readTypeSet(types)});
        }
        return kernel;
    }

    Row rowOf(const JsonField& field) const {
        return {domainOf(field["domain"].textOr(toText(m_profile.dialect))), field["ops"].words()};
    }

    void readOperators(const JsonField& field, bool keepsLimits) {
        field.allowKeys({"ops", "domain", "custom", "versions", "opsets", "types"});
        const Row row = rowOf(field);
        const Kernel kernel = readKernel(field, row);
        const bool isCustom = field["custom"].flagOr(false);
        for (const QString& op : row.ops) {
            if (!isCustom)
                requireDefined(field["ops"], row.domain, op);
            OperatorSupport& support = m_profile.domains[row.domain][op.toStdString()];
            if (m_listed.insert(&support).second)
                support = keepsLimits ? OperatorSupport{{}, support.limits, support.notes} : OperatorSupport();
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

    /// The limits that several built-in profiles share, as far as this one has their operators.
    void readIncluded(const JsonField& field) {
        if (!field.exists())
            return;
        const QDir folder(builtInFolder + QString("parts"));
        const QStringList names = folder.entryList(QDir::Files).replaceInStrings(".json", QString());
        const JsonField part = JsonField::read(folder.filePath(names[field.oneOf(names)] + ".json"));
        part.allowKeys({"profile", "limits"});
        for (const JsonField& row : part["limits"].items())
            readLimits(row, true);
    }

    void readLimits(const JsonField& field, bool skipsUnlisted = false) {
        field.allowKeys({"ops", "domain", "except", "when", "rules", "note"});
        const Row row = field["ops"].exists() || field["note"].exists() ? rowOf(field) : Row();
        std::vector<rules::Constraint> limits;
        const JsonField except = field["except"];
        if (except.exists() && !row.ops.isEmpty())
            except.fail(Text::tr("A row has either `ops` or `except`."));
        const rules::Formula shared = readConditions(field["when"], row);
        for (const JsonField& item : field["rules"].items()) {
            rules::Constraint& rule = limits.emplace_back(readRule(item, row));
            if (!shared.isEmpty())
                rule.conditions =
                    rule.conditions.isEmpty() ? shared : rules::Formula{.parts = {shared, rule.conditions}};
            for (const QString& op : except.exists() ? except.words() : QStringList())
                rule.exempt.insert(op.toStdString());
        }
        if (row.ops.isEmpty())
            m_profile.limits.insert(m_profile.limits.end(), limits.begin(), limits.end());
        for (const QString& op : row.ops) {
            if (skipsUnlisted && !m_profile.find(row.domain, op.toStdString()))
                continue;
            requireListed(field["ops"], row, op);
            OperatorSupport& support = m_profile.domains[row.domain][op.toStdString()];
            support.limits.insert(support.limits.end(), limits.begin(), limits.end());
            if (field["note"].exists())
                support.notes << translated(field["note"].text());
        }
    }

    rules::NameVisitor nameCheck(const JsonField& field, const Row& row) const {
        return [this, field, &row](const std::string& name) { requirePart(field, row, name); };
    }

    rules::Formula readConditions(const JsonField& field, const Row& row) const {
        const QString text = field.textOr({});
        if (text.isEmpty())
            return {};
        rules::Formula conditions = field.placed([&] { return rules::parseConditions(text, m_typeNames); });
        rules::forEachName(conditions, nameCheck(field, row));
        return conditions;
    }

    /// Without `hasTerms`, braces are text.
    rules::Sentence readSentence(const JsonField& field, const Row& row, bool hasTerms) const {
        const QString text = field.textOr({});
        rules::Sentence sentence{translated(text)};
        for (const QString& key : hasTerms ? rules::placeholdersIn(text) : QStringList()) {
            sentence.terms[key] = field.placed([&] { return rules::parseTerm(key); });
            rules::forEachName(sentence.terms[key], nameCheck(field, row));
        }
        return sentence;
    }

    rules::Constraint readRule(const JsonField& field, const Row& row) const {
        using rules::Constraint;
        if (field.isObject() && field["text"].exists()) {
            field.allowKeys({"text", "when", "remedy"});
            return {.conditions = readConditions(field["when"], row),
                    .text = translated(field["text"].text()),
                    .remedy = readSentence(field["remedy"], row, false)};
        }
        if (field.isObject())
            field.allowKeys({"rule", "text", "reason", "remedy", "effect", "undecided"});
        const QString text = (field.isObject() ? field["rule"] : field).text();
        Constraint rule = field.placed([&] { return rules::parseRule(text, m_typeNames); });
        rules::forEachName(rule.each.value_or(rules::Operand()), nameCheck(field, row));
        rules::forEachName(rule.demand, nameCheck(field, row));
        rules::forEachName(rule.conditions, nameCheck(field, row));
        if (!field.isObject())
            return rule;
        rule.reason = readSentence(field["reason"], row, true);
        rule.remedy = readSentence(field["remedy"], row, field["reason"].exists());
        if (const JsonField effect = field["effect"]; effect.exists())
            rule.effect = static_cast<Constraint::Effect>(
                effect.oneOf({"unsupported", "fails-load", "approximate", "wrong-results"}));
        if (const JsonField undecided = field["undecided"]; undecided.exists())
            rule.undecided = static_cast<Constraint::Undecided>(undecided.oneOf({"partial", "holds", "breaks"}));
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
    rules::TypeNames m_typeNames;
    std::set<const OperatorSupport*> m_listed;
};

} // namespace

QStringList builtInProfileIds() {
    static const QStringList sorted = [] {
        QStringList ids;
        for (const QFileInfo& file : QDir(builtInFolder).entryInfoList(QDir::Files))
            ids << file.completeBaseName();
        ids.sort();
        return ids;
    }();
    return sorted;
}

std::shared_ptr<const Profile> builtInProfile(const QString& id) {
    static std::recursive_mutex mutex; // A profile reads the one that it extends.
    static std::map<QString, std::shared_ptr<const Profile>> profiles;
    const std::scoped_lock lock(mutex);
    if (!profiles.contains(id)) {
        if (!builtInProfileIds().contains(id)) {
            const QString release = releaseIn(id);
            return !release.isEmpty() && release == newestRelease(bareId(id)) ? builtInProfile(bareId(id)) : nullptr;
        }
        profiles.emplace(id, std::make_shared<Profile>(ProfileReader(builtInFolder + id + ".json", false).read()));
    }
    return profiles.at(id);
}

Profile dialectProfile(const QString& domain, const QString& name) {
    return ProfileReader(builtInFolder + domain + '/' + name + ".json", false, domain.toStdString()).read();
}

std::shared_ptr<const Profile> readProfile(const QString& path) {
    Profile profile = ProfileReader(path, true).read();
    profile.path = path;
    return std::make_shared<Profile>(std::move(profile));
}

} // namespace opscope
