// From the marked symbols that prove things to those that people see: the file's names, and fresh ones.
#pragma once

#include "ops/ports.h"
#include "ops/symbol_names.h"

#include <array>

namespace opscope::working {

/// What is known of one value whose proved shape is open.
struct Evidence {
    ValueRef value;
    const ValueType& proved;
    /// As inferred from the shown types of the node's inputs. Null if that was not needed.
    const ValueType* inferred = nullptr;
    const ValueType* declared = nullptr;
    /// Whether the operator and its inputs' shapes are known, so that a size which is still open depends on the data.
    bool isUnderstood = true;
};

/// Takes the values in the order in which they are computed.
class ShownSizes {
public:
    ShownSizes(const Model& model, const Ports& ports) : m_names(model), m_ports(ports) {}

    ValueType ofInput(const InputPort& port, ValueRef value, const ValueType& proved);
    /// Where the proved type says all, and has only symbols that were met before.
    std::optional<ValueType> renamedWhole(const ValueType& proved);
    ValueType of(const Evidence& evidence);
    /// Forgets the sizes that are not those of inputs, which the items of a sequence need not share.
    void keepInputSizes(ValueType& type) const;

    /// Moves each made symbol to the size's `expression`, so that nothing takes it for a name from the file.
    void setMadeSymbolsApart(ValueType& type);
    std::vector<OpenSymbol> takeSymbols() { return std::move(m_symbols); }

private:
    Dim renamed(const Dim& proved);
    Dim chosen(const Evidence& evidence, size_t axis, const Dim& proved, const Dim& found, const Dim& declared,
               bool& isDeclared);
    bool isOfInputs(const Dim& dim) const;
    void list(const Dim& dim, ValueRef value, size_t axis);

    SymbolNames m_names;
    const Ports& m_ports;
    std::unordered_map<std::string, Dim> m_byMark;
    std::set<std::string> m_inputMarks;
    /// The last expressions that were renamed, and their results: neighbours mostly have the same.
    std::array<std::pair<SizeExpr, Dim>, 8> m_recent;
    size_t m_renamedCount = 0;
    std::unordered_map<std::string, SizeExpr> m_madeSymbols;
    std::set<std::string> m_listed;
    std::vector<OpenSymbol> m_symbols;
};

} // namespace opscope::working
