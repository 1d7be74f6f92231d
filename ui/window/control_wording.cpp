#include "ui/window/control_wording.h"

namespace opscope {

QString controlFor(Means means, const QString& argument) {
    switch (means) {
    case Means::Target:
        return argument.isEmpty() ? Text::tr("“Open a Target Profile”")
                                  : fill(Text::tr("`%1` in the tool bar"), argument);
    case Means::Shape:
        return argument.isEmpty() ? Text::tr("“Input Shapes”") : fill(Text::tr("`%1` under “Input Shapes”"), argument);
    case Means::Size:
        return Text::tr("“Input Shapes”");
    case Means::Value:
        return argument.isEmpty() ? Text::tr("a fixed value under “Input Shapes”")
                                  : fill(Text::tr("the fixed value `%1` under “Input Shapes”"), argument);
    case Means::Start:
        return Text::tr("“Start the Model Here”");
    case Means::End:
        return Text::tr("“End the Model Here”");
    case Means::Float:
        return Text::tr("“Convert a quantized model to float” under “Input Shapes”");
    case Means::Fix:
        return Text::tr("“Fix”");
    case Means::Quantize:
        return Text::tr("“Quantize”");
    }
    return {};
}

} // namespace opscope
