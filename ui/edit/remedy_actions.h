// The remedies that the window can carry out, for the model in front.
#pragma once

#include "ir/diagnostic.h"
#include "ir/ids.h"

#include <functional>

namespace opscope {

class ModelSession;
class Workspace;

struct RemedyAction {
    QString text;
    std::function<void()> run; ///< Only while the session has the document that it was made for.
};

/// Whether a model has a tab of its own in front, and no step is under way.
bool canEditInFront(const Workspace& workspace);

/// For a finding of these source nodes, or of the whole model. Each action once, in the order of the remedies.
std::vector<RemedyAction> remedyActions(Workspace& workspace, ModelSession& session, const Diagnostic& finding,
                                        std::span<const NodeRef> nodes);

/// Whether the target refuses something, and judges a form of the model that can be rewritten.
bool mayBeMadeToRun(const ModelSession& session);
void makeItRun(ModelSession& session);

void takeProposedCut(ModelSession& session);
/// The session must propose one.
QString proposedCutText(const ModelSession& session);

} // namespace opscope
