// Files of the checkout. QFINDTESTDATA would not do: an object from ccache names the clone that first compiled it.
#pragma once

#include <QString>

namespace opscope::testing {

/// A path below the root of the checkout.
QString sourcePath(const QString& below);

} // namespace opscope::testing
