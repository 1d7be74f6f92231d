// A JSON value that knows its place in its file, so that a mistake in it can be reported there.
#pragma once

#include "base/error.h"

#include <QJsonValue>
#include <QStringList>

namespace opscope {

/// All its readers throw Error for a value of another kind.
class JsonField {
public:
    /// The whole file. Throws Error, with the line and column, if it is not JSON.
    static JsonField read(const QString& path);

    bool exists() const { return !m_value.isUndefined(); }
    bool isText() const { return m_value.isString(); }
    bool isObject() const { return m_value.isObject(); }
    bool isArrayOfObjects() const { return m_value[0].isObject(); }

    /// A member, which need not exist.
    JsonField operator[](const QString& key) const;
    /// Those of an object; none if this does not exist.
    QStringList keys() const;
    /// Refuses every other key.
    void allowKeys(const QStringList& allowed) const;
    /// Those of an array; none if this does not exist.
    std::vector<JsonField> items() const;

    QString text() const;
    QString textOr(const QString& otherwise) const { return exists() ? text() : otherwise; }
    /// The words of a text or of an array of texts, which spaces or commas part.
    QStringList words() const;
    double number() const;
    int64_t positiveNumber() const;
    /// From 0 to 1.
    double share() const;
    /// The place of the text among `words`.
    qsizetype oneOf(const QStringList& words) const;
    bool flagOr(bool otherwise) const;

    [[noreturn]] void fail(const QString& message) const;

    /// Runs `step`, and gives an Error that it throws this place.
    template <typename Step>
    auto placed(Step step) const {
        try {
            return step();
        } catch (const Error& error) {
            fail(error.message());
        }
    }

private:
    JsonField(QJsonValue value, QString file, QString place)
        : m_value(std::move(value)), m_file(std::move(file)), m_place(std::move(place)) {}

    void require(bool isRight, const char* kind) const;

    QJsonValue m_value;
    QString m_file;
    QString m_place; ///< "operators[3].types"
};

} // namespace opscope
