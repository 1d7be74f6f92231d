#include "ui/schemas/schema_page.h"

#include "base/text.h"
#include "ops/schema/changes.h"
#include "targets/profile/profile.h"
#include "ui/common/markup.h"
#include "ui/inspector/documentation.h"
#include "ui/inspector/sheet.h"

#include <QEvent>

namespace opscope {
namespace {

constexpr const char* versionAddress = "version/";

QString versionLinks(const OperatorSchema& shown) {
    QStringList links;
    for (const OperatorSchema* each : schemaVersions(shown.domain, shown.name)) {
        links << (each == &shown ? fill("<b>%1</b>", each->sinceVersion)
                                 : fill("<a href='%1%2'>%2</a>", versionAddress, each->sinceVersion));
    }
    return links.join(" &nbsp; ");
}

QString entry(const Sheet& sheet, const QString& kind, const std::string& description) {
    return sheet.faint(kind) + (description.empty() ? QString() : "<br>" + messageHtml(toText(description).trimmed()));
}

QString attributeKind(const SchemaAttribute& attribute) {
    if (std::holds_alternative<std::monostate>(attribute.defaultValue))
        return fill(attribute.required ? Text::tr("%1, required") : Text::tr("%1, optional"), attribute.type);
    return fill(Text::tr("%1, default %2"), attribute.type, attributeText(attribute.defaultValue));
}

void addParameters(Sheet& sheet, const QString& heading, const std::vector<SchemaParameter>& parameters) {
    const QStringList kinds{"%1", Text::tr("%1, optional"), Text::tr("%1, variadic")};
    sheet.heading(heading);
    for (const SchemaParameter& each : parameters)
        sheet.row(toText(each.name),
                  entry(sheet, fill(kinds[static_cast<int>(each.option)], each.typeName), each.description));
}

QString signatureHtml(const OperatorSchema& schema, const QPalette& palette) {
    Sheet sheet(palette);
    addParameters(sheet, Text::tr("Inputs"), schema.inputs);
    addParameters(sheet, Text::tr("Outputs"), schema.outputs);
    sheet.heading(Text::tr("Attributes"));
    for (const SchemaAttribute& attribute : schema.attributes)
        sheet.row(toText(attribute.name), entry(sheet, attributeKind(attribute), attribute.description));
    sheet.heading(Text::tr("Type constraints"));
    for (const TypeConstraint& constraint : schema.typeConstraints) {
        QStringList types;
        for (const std::string& type : constraint.allowedTypes)
            types << shortTypeName(type);
        sheet.row(toText(constraint.name), entry(sheet, types.join(", "), constraint.description));
    }
    return sheet.html();
}

} // namespace

SchemaPage::SchemaPage() {
    setAccessibleName(tr("Schema"));
    setFrameShape(QFrame::NoFrame);
    setOpenLinks(false);
    setAcceptDrops(false);
    document()->setDocumentMargin(12);
    connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl& url) { follow(url.toString()); });
}

void SchemaPage::showSchema(const OperatorSchema* schema, std::function<void(Sheet&)> preface) {
    m_schema = schema;
    m_preface = std::move(preface);
    write();
}

void SchemaPage::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange)
        write();
    QTextBrowser::changeEvent(event);
}

void SchemaPage::write() {
    Sheet sheet(palette());
    if (m_schema) {
        sheet.title(toText(m_schema->name),
                    fill(m_schema->deprecated ? tr("%1, deprecated since opset %2") : tr("%1, since opset %2"),
                         domainText(m_schema->domain), m_schema->sinceVersion));
    }
    if (m_preface)
        m_preface(sheet);
    if (m_schema) {
        sheet.paragraph(sheet.faint(tr("Versions:")) + " &nbsp; " + versionLinks(*m_schema));
        sheet.heading(tr("Changes from the version before"));
        for (const QString& change : schemaChanges(*m_schema))
            sheet.paragraph(messageHtml(change));
        sheet.heading(tr("Documentation"));
        if (m_schema->isContrib())
            sheet.paragraph(sheet.faint(fill(tr("It is not standard: %1 defines it."), m_schema->provider)));
        else if (m_schema->hasFunction || m_schema->hasContextDependentFunction)
            sheet.paragraph(sheet.faint(tr("ONNX also defines it by a function body.")));
        else
            sheet.paragraph(sheet.faint(tr("It has no function body.")));
    }
    setHtml(sheet.html());
    if (m_schema) {
        appendDocumentation(*document(), toText(m_schema->doc).trimmed());
        QTextCursor end(document());
        end.movePosition(QTextCursor::End);
        QTextBlockFormat spaced; // The first heading joins this block, and loses its own margin.
        spaced.setTopMargin(14);
        end.insertBlock(spaced, {});
        end.insertHtml(signatureHtml(*m_schema, palette()));
    }
    moveCursor(QTextCursor::Start);
}

void SchemaPage::follow(const QString& address) {
    if (m_schema && address.startsWith(versionAddress))
        showSchema(findSchema(m_schema->domain, m_schema->name, address.section('/', 1).toInt()));
    else
        emit linkFollowed(address);
}

} // namespace opscope
