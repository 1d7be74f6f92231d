// What the window's tab widgets share.
#pragma once

#include <QTabWidget>

namespace opscope {

/// The bar is shown only for two tabs or more.
inline void hideLoneTab(QTabWidget& tabs) {
    tabs.setTabBarAutoHide(true);
    // The bar is the widget's focus proxy, and Tab gets stuck before a hidden proxy.
    tabs.setFocusProxy(nullptr);
    tabs.setFocusPolicy(Qt::NoFocus);
}

} // namespace opscope
