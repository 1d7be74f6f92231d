#include "ir/verdict.h"

#include "base/text.h"

namespace opscope {
namespace {

constexpr std::array statusNames = {
    QT_TRANSLATE_NOOP("opscope::Text", "supported"),
    QT_TRANSLATE_NOOP("opscope::Text", "partial"),
    QT_TRANSLATE_NOOP("opscope::Text", "unknown"),
    QT_TRANSLATE_NOOP("opscope::Text", "unsupported"),
};

} // namespace

std::string_view statusKey(Status status) {
    return statusNames[static_cast<size_t>(status)];
}

QString statusText(Status status) {
    return Text::tr(statusNames[static_cast<size_t>(status)]);
}

} // namespace opscope
