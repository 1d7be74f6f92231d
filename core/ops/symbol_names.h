// What a model's open sizes are called: by the file's own symbols, and by made ones where it has none.
#pragma once

#include "ir/name_pool.h"

#include <set>

namespace opscope {

/// No name that it makes is a symbol of the file. All but the fresh ones depend on the model alone.
class SymbolNames {
public:
    explicit SymbolNames(const Model& model);

    /// The file's symbol for an open size of an input of the main graph, or else one such as `image_2`.
    const std::string& ofInput(ValueId input, size_t axis) const;
    /// Whether an input has the symbol, alone or in an expression.
    bool isOfInput(const std::string& symbol) const { return m_ofInputs.contains(symbol); }
    const std::set<std::string>& ofInputs() const { return m_ofInputs; }
    bool isMade(const std::string& symbol) const { return m_made.contains(symbol); }
    /// A symbol such as "past + seq" as that expression, and any other as itself.
    SizeExpr meaningOf(const std::string& symbol) const;

    /// The symbol as a name in Python: "batch size" is `batch_size`.
    const std::string& identifierOf(const std::string& symbol) const;
    /// In those names. Empty for an unknown.
    std::string python(const Dim& dim) const;

    /// For a size that depends on the data: `declared` if that is a name which stands for nothing else yet, or else
    /// `n1`, `n2` and so on.
    std::string fresh(const std::string& declared);

private:
    void takeSymbols(const Model& model);
    void nameInputs(const Graph& graph);
    void readInputExpressions();

    NamePool m_pool{'_', NamePool::Count::ByName};
    std::map<std::pair<ValueId, size_t>, std::string> m_inputAxes;
    std::set<std::string> m_ofInputs;
    std::map<std::string, std::string> m_identifiers; ///< For the symbols that are none themselves.
    std::set<std::string> m_made;
    std::set<std::string> m_adopted;
    int64_t m_freshCount = 0;
};

} // namespace opscope
