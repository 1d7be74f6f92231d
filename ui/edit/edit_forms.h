// The dialogs in which edits are typed. Each needs a session that can be revised.
#pragma once

#include "ir/ids.h"

#include <variant>

class QWidget;

namespace opscope {

class ModelSession;

void askForName(ModelSession& session, std::variant<ValueRef, NodeRef> subject, QWidget* parent);
void askForAttributes(ModelSession& session, NodeRef node, QWidget* parent);
void askForBatch(ModelSession& session, QWidget* parent);
/// `input` is its place among those of the working graph.
void askForShape(ModelSession& session, size_t input, QWidget* parent);
void askForMetadata(ModelSession& session, QWidget* parent);
/// Their names and their order.
void askForPorts(ModelSession& session, QWidget* parent);

} // namespace opscope
