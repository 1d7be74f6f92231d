#include "targets/evidence.h"

#include "base/text.h"
#include "targets/target.h"

#include <QJsonValue>

#include <array>
#include <cmath>

namespace opscope {
namespace {

/// Rounded down, so that only full agreement reads as 100%.
QString agreementText(double agreement) {
    constexpr double roundingNoise = 1e-6;
    return QString::number(std::floor(agreement * 1000 + roundingNoise) / 10) + '%';
}

bool hasAgreement(const Target& target) {
    return target.evidence == Evidence::Measured && target.agreement;
}

} // namespace

QString evidenceKey(Evidence evidence) {
    constexpr std::array keys = {"documents", "source", "measured", "asked", "converter"};
    return keys.at(static_cast<size_t>(evidence));
}

QJsonValue agreementJson(const Target& target) {
    return hasAgreement(target) ? QJsonValue(*target.agreement) : QJsonValue();
}

QString evidenceLabel(const Target& target) {
    switch (target.evidence) {
    case Evidence::Documents:
        return Text::tr("from documents");
    case Evidence::Source:
        return Text::tr("from source");
    case Evidence::Measured:
        return hasAgreement(target) ? fill(Text::tr("measured, %1 agree"), agreementText(*target.agreement))
                                    : Text::tr("measured");
    case Evidence::Asked:
        return Text::tr("asked");
    case Evidence::Converter:
        return Text::tr("converter");
    }
    return {};
}

QString evidenceText(const Target& target) {
    const QString release = target.version.isEmpty() ? Text::tr("release not stated") : target.version;
    switch (target.evidence) {
    case Evidence::Documents:
        return fill(Text::tr("Predicted from documents (%1), and not tested against the runtime."), release);
    case Evidence::Source:
        return fill(Text::tr("Predicted from the runtime's source (%1), and not tested against the runtime."), release);
    case Evidence::Measured:
        return hasAgreement(target)
                   ? fill(Text::tr("Predicted by rules that were measured against the runtime (%1): they agree on %2 "
                                   "of fresh nodes."),
                          release, agreementText(*target.agreement))
                   : fill(Text::tr("Predicted by rules that were measured against the runtime (%1)."), release);
    case Evidence::Asked:
        return fill(Text::tr("The installed runtime (%1) was asked about this model."), release);
    case Evidence::Converter:
        return Text::tr("The verdict is the outcome of Opscope's own conversion.");
    }
    return {};
}

} // namespace opscope
