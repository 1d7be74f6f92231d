// The one forward pass that copies what the outputs need, inlining, inferring and folding on the way.
#pragma once

#include "ops/assumed_sizes.h"
#include "ops/ports.h"
#include "ops/proved_document.h"

namespace opscope {

struct WorkingModel {
    Model model;
    std::vector<NodeFault> faults;
    /// Pairs of a source value and a working value that stands for it, in the order in which they were met.
    std::vector<std::pair<ValueRef, ValueRef>> standIns;
    QStringList warnings;
    ProvedTypes provedTypes;
    std::vector<PartialValues> provedPartials;
    std::vector<OpenSymbol> symbols;
};

/// Whether a model is the source itself, or a translation whose nodes and values point at the source.
enum class Provenance { Source, Translated };

/// Throws Error for a cycle, an undefined value or an expansion past the limits.
WorkingModel makeWorkingModel(const Model& model, Provenance provenance, const Ports& ports, const Progress& progress,
                              Rigor rigor = Rigor::ForReading);

} // namespace opscope
