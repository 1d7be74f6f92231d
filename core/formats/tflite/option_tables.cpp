#include "formats/tflite/option_tables.h"

#include "base/error.h"
#include "formats/mapped.h"
#include "formats/tflite/dialect.h"

#include <flatbuffers/flexbuffers.h>
#include <flatbuffers/reflection.h>
#include <tflite_bfbs_generated.h>

#include <unordered_map>

namespace opscope::tflite {
namespace {

using reflection::Field;

const reflection::Schema& reflectedSchema() {
    // The embedded bytes are not aligned.
    static const std::vector<uint8_t> bytes(wire::ModelBinarySchema::data(),
                                            wire::ModelBinarySchema::data() + wire::ModelBinarySchema::size());
    return *reflection::GetSchema(bytes.data());
}

struct OptionTable {
    uint8_t tag = 0;
    bool isInSecondUnion = false;
    std::vector<const Field*> fields; ///< By slot.
};

const OptionTable* optionTableOf(const Builtin& builtin) {
    static const auto byName = [] {
        const reflection::Schema& schema = reflectedSchema();
        std::unordered_map<std::string, OptionTable> tables;
        for (const bool isSecond : {false, true}) {
            const char* name = isSecond ? "opscope.tflite.wire.BuiltinOptions2" : "opscope.tflite.wire.BuiltinOptions";
            for (const reflection::EnumVal* member : *schema.enums()->LookupByKey(name)->values()) {
                if (member->value() == 0)
                    continue;
                OptionTable table{static_cast<uint8_t>(member->value()), isSecond};
                for (const Field* field : *schema.objects()->Get(member->union_type()->index())->fields()) {
                    if (!field->deprecated())
                        table.fields.push_back(field);
                }
                std::ranges::sort(table.fields, {}, &Field::id);
                tables.emplace(member->name()->str(), std::move(table));
            }
        }
        return tables;
    }();
    const auto found = byName.find(std::string(builtin.options));
    return found == byName.end() ? nullptr : &found->second;
}

const reflection::Enum* enumOf(const Field& field) {
    return field.type()->index() < 0 ? nullptr : reflectedSchema().enums()->Get(field.type()->index());
}

bool namesSubgraphs(const Field& field) {
    return std::string_view(field.name()->c_str()).find("subgraph") != std::string_view::npos;
}

/// Calls `use` with a zero of the type in which the file holds such a whole number.
template <typename Use>
auto withInteger(reflection::BaseType type, const Use& use) {
    switch (type) {
    case reflection::Bool:
    case reflection::UByte:
        return use(uint8_t{});
    case reflection::Byte:
        return use(int8_t{});
    case reflection::Int:
        return use(int32_t{});
    case reflection::UInt:
        return use(uint32_t{});
    default:
        return use(int64_t{});
    }
}

Subgraph subgraphAt(int64_t index) {
    return {static_cast<GraphId>(index)};
}

AttributeValue readList(const flatbuffers::Table& table, const Field& field, CopyBudget& budget) {
    const auto listOf = [&]<typename Stored>(Stored) {
        return table.GetPointer<const flatbuffers::Vector<Stored>*>(field.offset());
    };
    const reflection::BaseType element = field.type()->element();
    if (element == reflection::Float)
        return budget.numbers<float>(listOf(float{}));
    if (element == reflection::UByte) {
        const std::vector<char> bytes = budget.numbers<char>(listOf(uint8_t{}));
        return Tensor::fromBytes(ElementType::UInt8, {std::ssize(bytes)}, {bytes.begin(), bytes.end()});
    }
    Dims numbers = withInteger(element, [&](auto zero) { return budget.numbers<int64_t>(listOf(zero)); });
    if (namesSubgraphs(field))
        return mapped(numbers, subgraphAt);
    return numbers;
}

/// std::monostate for a text or a list that is absent.
AttributeValue readField(const flatbuffers::Table& table, const Field& field, CopyBudget& budget) {
    const reflection::BaseType type = field.type()->base_type();
    if (type == reflection::String || type == reflection::Vector) {
        if (!table.CheckField(field.offset()))
            return {};
        return type == reflection::Vector ? readList(table, field, budget)
                                          : budget.text(flatbuffers::GetFieldS(table, field));
    }
    if (type == reflection::Float)
        return flatbuffers::GetFieldF<float>(table, field);
    const int64_t number = withInteger(
        type, [&]<typename Stored>(Stored) -> int64_t { return flatbuffers::GetFieldI<Stored>(table, field); });
    if (const reflection::Enum* members = enumOf(field)) {
        const reflection::EnumVal* member = members->values()->LookupByKey(number);
        return member ? member->name()->str() : std::to_string(number);
    }
    if (namesSubgraphs(field))
        return subgraphAt(number);
    return type == reflection::Bool ? int64_t{number != 0} : number;
}

/// Writes the attributes of one node into its table.
class OptionWriter {
public:
    OptionWriter(const Node& node, flatbuffers::FlatBufferBuilder& builder) : m_node(node), m_builder(builder) {}

    flatbuffers::Offset<void> write(const OptionTable& table) {
        const auto children = mapped(table.fields, [this](const Field* field) { return childOf(*field); });
        const flatbuffers::uoffset_t start = m_builder.StartTable();
        for (size_t i = 0; i < children.size(); ++i) {
            const Field& field = *table.fields[i];
            if (!children[i].IsNull())
                m_builder.AddOffset(field.offset(), children[i]);
            else if (isGiven(field))
                addScalar(field);
        }
        return m_builder.EndTable(start);
    }

    [[noreturn]] void refuse(std::string_view name) const {
        throw Error(Text::tr("LiteRT's %1 cannot have `%2` as its `%3`."), m_node.op,
                    attributeText(m_node.attribute(name)->value), name);
    }

private:
    bool isGiven(const Field& field) const { return m_node.attribute(field.name()->c_str()) != nullptr; }

    template <typename Kind>
    const Kind& given(const Field& field) const {
        const Kind* value = m_node.find<Kind>(field.name()->c_str());
        if (!value)
            refuse(field.name()->c_str());
        return *value;
    }

    template <typename Stored>
    Stored narrowed(int64_t number, const Field& field) const {
        if (!std::in_range<Stored>(number))
            refuse(field.name()->c_str());
        return static_cast<Stored>(number);
    }

    flatbuffers::Offset<void> childOf(const Field& field) {
        const reflection::BaseType element = field.type()->element();
        if (!isGiven(field) || flatbuffers::IsScalar(field.type()->base_type()))
            return {};
        if (field.type()->base_type() == reflection::String)
            return m_builder.CreateString(given<std::string>(field)).Union();
        if (element == reflection::Float)
            return m_builder.CreateVector(given<std::vector<float>>(field)).Union();
        if (element == reflection::UByte) {
            const Bytes bytes = given<Tensor>(field).bytes();
            return m_builder.CreateVector(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()).Union();
        }
        const Dims numbers = namesSubgraphs(field) ? mapped(given<std::vector<Subgraph>>(field),
                                                            [](Subgraph each) -> int64_t { return each.graph; })
                                                   : given<Dims>(field);
        return withInteger(element, [&]<typename Stored>(Stored) {
            return m_builder.CreateVector(mapped(numbers, [&](int64_t each) { return narrowed<Stored>(each, field); }))
                .Union();
        });
    }

    int64_t numberOf(const Field& field) const {
        const reflection::Enum* members = enumOf(field);
        if (!members)
            return namesSubgraphs(field) ? given<Subgraph>(field).graph : given<int64_t>(field);
        const auto& name = given<std::string>(field);
        for (const reflection::EnumVal* member : *members->values()) {
            if (name == member->name()->c_str())
                return member->value();
        }
        bool isNumber = false;
        const int64_t number = toText(name).toLongLong(&isNumber);
        if (!isNumber)
            refuse(field.name()->c_str());
        return number;
    }

    void addScalar(const Field& field) {
        if (field.type()->base_type() == reflection::Float) {
            m_builder.AddElement(field.offset(), given<float>(field), static_cast<float>(field.default_real()));
            return;
        }
        withInteger(field.type()->base_type(), [&]<typename Stored>(Stored) {
            m_builder.AddElement(field.offset(), narrowed<Stored>(numberOf(field), field),
                                 static_cast<Stored>(field.default_integer()));
        });
    }

    const Node& m_node;
    flatbuffers::FlatBufferBuilder& m_builder;
};

AttributeValue flexScalar(const flexbuffers::Reference& item, CopyBudget& budget) {
    budget.spend(sizeof(Attribute));
    if (item.IsIntOrUint() || item.IsBool())
        return item.AsInt64();
    if (item.IsFloat())
        return item.AsFloat();
    if (!item.IsString() && !item.IsBlob())
        return "…";
    const flexbuffers::Blob blob = item.AsBlob();
    budget.spend(static_cast<int64_t>(blob.size()));
    Bytes bytes(reinterpret_cast<const char*>(blob.data()), blob.size());
    if (item.IsString())
        return bytes;
    const Dims dims = {std::ssize(bytes)};
    return Tensor::fromBytes(ElementType::UInt8, dims, std::move(bytes));
}

template <typename List>
AttributeValue flexList(const List& list, CopyBudget& budget) {
    Dims integers;
    std::vector<float> reals;
    std::vector<std::string> texts;
    for (size_t i = 0; i < list.size(); ++i) {
        const AttributeValue item = flexScalar(list[i], budget);
        texts.push_back(attributeText(item));
        if (const auto* integer = std::get_if<int64_t>(&item))
            integers.push_back(*integer);
        else if (const auto* real = std::get_if<float>(&item))
            reals.push_back(*real);
    }
    if (integers.size() == texts.size())
        return integers;
    return reals.size() == texts.size() ? AttributeValue(reals) : texts;
}

void addFlexEntries(const flexbuffers::Map& map, const std::string& prefix, int depthLeft, CopyBudget& budget,
                    std::vector<Attribute>& entries) {
    const flexbuffers::TypedVector keys = map.Keys();
    const flexbuffers::Vector values = map.Values();
    for (size_t i = 0; i < std::min(keys.size(), values.size()); ++i) {
        const std::string name = prefix + keys[i].AsKey();
        const flexbuffers::Reference value = values[i];
        budget.spend(std::ssize(name) + int64_t{sizeof(Attribute)});
        if (value.IsMap() && depthLeft > 0)
            addFlexEntries(value.AsMap(), name + '.', depthLeft - 1, budget, entries);
        else if (value.IsUntypedVector())
            entries.push_back({name, flexList(value.AsVector(), budget)});
        else if (value.IsTypedVector())
            entries.push_back({name, flexList(value.AsTypedVector(), budget)});
        else if (value.IsFixedTypedVector())
            entries.push_back({name, flexList(value.AsFixedTypedVector(), budget)});
        else
            entries.push_back({name, flexScalar(value, budget)});
    }
}

} // namespace

std::vector<Attribute> readOptions(const Builtin& builtin, const wire::Operator& op, CopyBudget& budget) {
    const OptionTable* known = optionTableOf(builtin);
    if (!known)
        return {};
    const bool isSecond = known->isInSecondUnion;
    const auto tag =
        isSecond ? static_cast<uint8_t>(op.builtin_options_2_type()) : static_cast<uint8_t>(op.builtin_options_type());
    const auto* table =
        static_cast<const flatbuffers::Table*>(isSecond ? op.builtin_options_2() : op.builtin_options());
    if (tag != known->tag || !table)
        return {};
    std::vector<Attribute> options;
    options.reserve(known->fields.size());
    for (const Field* field : known->fields) {
        if (AttributeValue value = readField(*table, *field, budget); value.index() != 0)
            options.push_back({field->name()->str(), std::move(value)});
    }
    return options;
}

WrittenOptions writeOptions(const Builtin& builtin, const Node& node, flatbuffers::FlatBufferBuilder& builder) {
    const OptionTable* known = optionTableOf(builtin);
    OptionWriter writer(node, builder);
    bool hasAny = false;
    for (const Attribute& attribute : node.attributes) {
        if (attribute.name == intermediates)
            continue;
        const auto isIt = [&](const Field* field) { return attribute.name == field->name()->c_str(); };
        if (!known || std::ranges::none_of(known->fields, isIt))
            writer.refuse(attribute.name);
        hasAny = true;
    }
    // A table that is absent reads as zeros, and one that is empty as the defaults.
    const auto hasDefault = [](const Field* field) { return field->default_integer() != 0; };
    if (!known || (!hasAny && std::ranges::any_of(known->fields, hasDefault)))
        return {};
    return {writer.write(*known), known->tag, known->isInSecondUnion};
}

std::vector<Attribute> readFlexMap(const Tensor& bytes, CopyBudget& budget) {
    constexpr int64_t largestMap = 1 << 20;
    constexpr int deepestMaps = 3;
    const int64_t size = bytes.byteSize();
    if (size == 0 || size > largestMap)
        return {};
    budget.spend(size);
    // The verifier of FlatBuffers 2.0 does not see whether a key ends; this zero ends the last one.
    std::vector<uint8_t> padded(size + 1);
    bytes.read(0, {reinterpret_cast<char*>(padded.data()), static_cast<size_t>(size)});
    std::vector<uint8_t> verified;
    std::vector<Attribute> entries;
    if (!flexbuffers::VerifyBuffer(padded.data(), size, &verified))
        return {};
    if (const flexbuffers::Reference root = flexbuffers::GetRoot(padded.data(), size); root.IsMap())
        addFlexEntries(root.AsMap(), {}, deepestMaps, budget, entries);
    return entries;
}

} // namespace opscope::tflite
