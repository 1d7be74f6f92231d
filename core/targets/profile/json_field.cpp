#include "targets/profile/json_field.h"

#include <QDir>
#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTextStream>

namespace opscope {

JsonField JsonField::read(const QString& path) {
    constexpr qint64 maxBytes = 4 << 20;
    const QString shown = QDir::toNativeSeparators(path);
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw Error(Text::tr("Cannot read %1: %2."), shown, file.errorString());
    if (file.size() > maxBytes)
        throw Error(Text::tr("%1 is larger than %2, the most that a profile may be."), shown, bytesText(maxBytes));

    const QByteArray bytes = QTextStream(&file).read(maxBytes).toUtf8();
    QJsonParseError error;
    const QJsonDocument document = QJsonDocument::fromJson(bytes, &error);
    if (document.isNull()) {
        const QString before = QString::fromUtf8(bytes.left(std::max(error.offset - 1, 0)));
        throw Error(Text::tr("%1, line %2, column %3: This is not JSON: %4."), shown, before.count('\n') + 1,
                    before.size() - before.lastIndexOf('\n'), error.errorString());
    }
    return {document.isObject() ? QJsonValue(document.object()) : QJsonValue(document.array()), shown, {}};
}

JsonField JsonField::operator[](const QString& key) const {
    require(isObject() || !exists(), QT_TRANSLATE_NOOP("opscope::Text", "an object"));
    return {m_value[key], m_file, m_place.isEmpty() ? key : m_place + '.' + key};
}

QStringList JsonField::keys() const {
    require(isObject() || !exists(), QT_TRANSLATE_NOOP("opscope::Text", "an object"));
    return m_value.toObject().keys();
}

void JsonField::allowKeys(const QStringList& allowed) const {
    for (const QString& key : keys()) {
        if (!allowed.contains(key))
            (*this)[key].fail(fill(Text::tr("There is no such key. The keys here are %1."), allowed.join(", ")));
    }
}

std::vector<JsonField> JsonField::items() const {
    require(m_value.isArray() || !exists(), QT_TRANSLATE_NOOP("opscope::Text", "an array"));
    const QJsonArray array = m_value.toArray();
    std::vector<JsonField> fields;
    fields.reserve(array.size());
    for (qsizetype place = 0; place < array.size(); ++place)
        fields.push_back({array[place], m_file, m_place + '[' + QString::number(place) + ']'});
    return fields;
}

QString JsonField::text() const {
    require(m_value.isString(), QT_TRANSLATE_NOOP("opscope::Text", "a text in double quotes"));
    return m_value.toString();
}

QStringList JsonField::words() const {
    QStringList found;
    for (const JsonField& line : m_value.isArray() ? items() : std::vector{*this})
        found << line.text().replace(',', ' ').simplified().split(' ', Qt::SkipEmptyParts);
    require(!found.isEmpty(), QT_TRANSLATE_NOOP("opscope::Text", "at least one word"));
    return found;
}

double JsonField::number() const {
    require(m_value.isDouble(), QT_TRANSLATE_NOOP("opscope::Text", "a number"));
    return m_value.toDouble();
}

int64_t JsonField::positiveNumber() const {
    require(m_value.toInteger() > 0, QT_TRANSLATE_NOOP("opscope::Text", "a whole number above 0"));
    return m_value.toInteger();
}

double JsonField::share() const {
    const double number = m_value.toDouble(-1);
    require(number >= 0 && number <= 1, QT_TRANSLATE_NOOP("opscope::Text", "a number from 0 to 1"));
    return number;
}

qsizetype JsonField::oneOf(const QStringList& words) const {
    if (!words.contains(text()))
        fail(fill(Text::tr("`%1` is none of %2."), text(), words.join(", ")));
    return words.indexOf(text());
}

bool JsonField::flagOr(bool otherwise) const {
    require(m_value.isBool() || !exists(), QT_TRANSLATE_NOOP("opscope::Text", "`true` or `false`"));
    return m_value.toBool(otherwise);
}

void JsonField::fail(const QString& message) const {
    throw m_place.isEmpty() ? Error("%1: %2", m_file, message)
                            : Error(Text::tr("%1, at %2: %3"), m_file, m_place, message);
}

void JsonField::require(bool isRight, const char* kind) const {
    if (!isRight)
        fail(fill(exists() ? Text::tr("Expected %1.") : Text::tr("This is missing; expected %1."), Text::tr(kind)));
}

} // namespace opscope
