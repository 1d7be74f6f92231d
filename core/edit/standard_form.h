// A working model in standard operators, for an exporter that knows no others.
#pragma once

#include "ops/document.h"

namespace opscope::rewrite {

struct StandardForm {
    /// It has the ports of the working model, and computes the same.
    std::shared_ptr<const Document> document;
    /// By its working node: the working nodes of the given document whose work that does.
    NodeTable<Origin> origins;
};

/// Applies each rule that standardizes, wherever it fits. Nothing if no node calls for one. Throws Cancelled.
std::optional<StandardForm> standardFormOf(const Document& document, const Progress& progress = {});

} // namespace opscope::rewrite
