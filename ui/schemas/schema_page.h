// One version of an operator, for reading: what changed, ONNX's documentation, and links to the other versions.
#pragma once

#include <QTextBrowser>

#include <functional>

namespace opscope {

class Sheet;
struct OperatorSchema;

class SchemaPage : public QTextBrowser {
    Q_OBJECT

public:
    SchemaPage();

    /// Null shows only the preface, which otherwise stands below the title.
    void showSchema(const OperatorSchema* schema, std::function<void(Sheet&)> preface = {});

signals:
    /// A link that the preface holds was followed.
    void linkFollowed(const QString& address);

protected:
    void changeEvent(QEvent* event) override;

private:
    void write();
    void follow(const QString& address);

    const OperatorSchema* m_schema = nullptr;
    std::function<void(Sheet&)> m_preface;
};

} // namespace opscope
