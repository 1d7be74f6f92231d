// Keeps every command of a tool bar in view in a narrow window.
#pragma once

class QToolBar;
class QWidget;

namespace opscope {

/// Buttons give up their words, the widest first, until all fit with some room left for `filler`.
void keepCommandsInView(QToolBar& bar, const QWidget& filler);

} // namespace opscope
