// The window's icons.
#pragma once

#include "ir/verdict.h"

#include <QIcon>

namespace opscope {

/// resources/icons/NAME.svg, sharp at any scale, with `currentColor` following the palette's text.
QIcon namedIcon(const QString& name);
/// The badge of a verdict in the present theme. Cheap enough for item models, which ask on every paint.
QIcon verdictIcon(Status status);

} // namespace opscope
