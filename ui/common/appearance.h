// The look of the whole program: a flat style, in light or dark.
#pragma once

namespace opscope {

enum class Appearance { System, Light, Dark };

/// The choice that was saved last.
Appearance savedAppearance();
/// Applies the choice to the application, and saves it.
void setAppearance(Appearance appearance);

} // namespace opscope
