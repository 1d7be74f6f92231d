// What tooltips, screen readers, the breadcrumb and the clipboard say of the things in a graph. All of it is plain
// text, but for the tooltip, in which a model's words are escaped.
#pragma once

#include "render/hit.h"

#include <QStringList>

namespace opscope {

struct Assessment;
struct Colouring;
struct GraphSelection;
struct Level;

/// A heading, then details. Empty if nothing was hit. `assessment` may be null.
QStringList describe(const Hit& hit, const Outline& outline, const Colouring& colouring, const Document& document,
                     const Assessment* assessment);
QString tooltipOf(const QStringList& lines);

QStringList crumbsOf(const Model& model, const std::vector<Level>& trail);
/// One to a line.
QString namesOf(const Model& model, const GraphSelection& selection);

} // namespace opscope
