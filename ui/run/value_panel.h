// A computed value in the inspector: its statistics over a run's samples, and its maps and numbers for one of them.
#pragma once

#include "ir/ids.h"
#include "ir/tensor.h"
#include "ui/common/job.h"

#include <QWidget>

class QLabel;
class QListView;
class QSpinBox;

namespace opscope {

class FeatureMaps;
class MapsModel;
class TensorPanel;
class Workspace;
struct GraphSelection;
struct Observation;

class ValuePanel : public QWidget {
    Q_OBJECT

public:
    explicit ValuePanel(Workspace& workspace);

    /// The selected value, or the first result of the one selected node, if it was watched. Otherwise noId.
    static ValueId valueToShow(const Observation& run, const GraphSelection& selection);
    /// Null and noId for nothing.
    void setValue(const std::shared_ptr<const Observation>& run, ValueId value);

private:
    QLayout* makeSampleRow();
    void fetch();
    void showElements(const Tensor& tensor, const std::shared_ptr<const FeatureMaps>& maps);

    std::shared_ptr<const Observation> m_run;
    ValueId m_value = noId;
    QLabel* m_heading;
    QSpinBox* m_sample;
    QLabel* m_sampleName;
    MapsModel* m_maps;
    QListView* m_grid;
    TensorPanel* m_tensor;
    Job m_fetching;
};

} // namespace opscope
