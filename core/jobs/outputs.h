// Beginning to write: a transaction that knows the files from which its results are made.
#pragma once

#include "base/output_transaction.h"

namespace opscope {

struct Document;
struct Target;

/// It spares the data files of the models in an output's folder.
OutputTransaction beginOutput();
OutputTransaction beginOutput(const Document& document);

/// The model's files, its table, and the files of given values.
void addInputs(OutputTransaction& output, const Document& document);
/// Its profile, if that is a file of the user's.
void addInputs(OutputTransaction& output, const Target& target);

} // namespace opscope
