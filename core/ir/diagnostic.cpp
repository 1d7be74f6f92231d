#include "ir/diagnostic.h"

#include <algorithm>

namespace opscope {
namespace {

QString argumentAlone(Means /*means*/, const QString& argument) {
    return fill("`%1`", argument);
}

MeansWording meansWording = argumentAlone;

} // namespace

void useMeansWording(MeansWording wording) {
    meansWording = wording;
}

QString meansText(Means means, const QString& argument) {
    return meansWording(means, argument);
}

struct Diagnostic::Details {
    Cause cause;
    std::vector<Remedy> remedies;
};

Diagnostic::Diagnostic(Cause cause, QString reason, Remedy remedy) : reason(std::move(reason)) {
    Details details{std::move(cause)};
    if (!remedy.sentence.isEmpty())
        details.remedies.push_back(std::move(remedy));
    if (!this->reason.isEmpty())
        m_details = std::make_shared<Details>(std::move(details));
}

const Cause& Diagnostic::cause() const {
    static const Cause none;
    return m_details ? m_details->cause : none;
}

std::span<const Remedy> Diagnostic::remedies() const {
    return m_details ? m_details->remedies : std::span<const Remedy>();
}

QString Diagnostic::remedy() const {
    QString text;
    for (const auto& [sentence, means, argument] : remedies()) {
        if (!text.isEmpty())
            text += ' ';
        text += means.empty() ? sentence : fill(sentence, meansText(means.front(), argument), meansText(means.back()));
    }
    return text;
}

QString Diagnostic::text() const {
    return remedies().empty() ? reason : reason + ' ' + remedy();
}

Diagnostic Diagnostic::within(const QString& pattern, const QString& subject) const {
    Details details = m_details ? *m_details : Details();
    details.cause.values.prepend(subject);
    Diagnostic outer;
    outer.reason = fill(pattern, subject, reason);
    outer.m_details = std::make_shared<Details>(std::move(details));
    return outer;
}

void Diagnostic::setRemedies(std::vector<Remedy> remedies) {
    m_details = std::make_shared<Details>(Details{cause(), std::move(remedies)});
}

void Diagnostic::add(const Diagnostic& other) {
    if (!m_details) {
        *this = other;
    } else if (other.m_details) {
        Details details = *m_details;
        if (!reason.contains(other.reason)) {
            reason += ' ' + other.reason;
            details.cause.values << other.cause().code << other.cause().values;
        }
        for (const Remedy& remedy : other.remedies()) {
            if (std::ranges::find(details.remedies, remedy) == details.remedies.end())
                details.remedies.push_back(remedy);
        }
        m_details = std::make_shared<Details>(std::move(details));
    }
}

} // namespace opscope
