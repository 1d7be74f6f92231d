// The tab of a quantized model beside its float form, from which it is saved.
#pragma once

#include "jobs/quantize.h"
#include "ui/compare/compare_page.h"

namespace opscope {

class QuantizeDialog;

class QuantizedPage : public ComparePage {
    Q_OBJECT

public:
    /// `original` is what was quantized, and the quantization must have a result.
    QuantizedPage(Workspace& workspace, ModelSource original, std::shared_ptr<const QuantizedModel> quantization);

    QString title() const;
    bool canSave() const { return m_quantization->failure.isEmpty(); }
    void save();
    /// Opens the dialog with the same choices, and with other data if `dataPath` is given.
    void quantizeAgain(const QString& dataPath = {});
    void exportReport() override;

protected:
    Answer answer() const override;
    QStringList notes() const override;

private:
    void listKeptNodes();

    ModelSource m_original;
    std::shared_ptr<const QuantizedModel> m_quantization;
    std::shared_ptr<const SavedQuantization> m_saved; ///< The last time that it was.
};

/// Opens the dialog for the model, and then such a page. `selected` are names of nodes that it offers to keep in float.
QuantizeDialog* askToQuantize(Workspace& workspace, const ModelSource& source,
                              const std::shared_ptr<const Document>& document, const QuantizeRequest& start,
                              const QStringList& selected);
/// Of the selected nodes.
QStringList selectedNames(const ModelSession& session);

} // namespace opscope
