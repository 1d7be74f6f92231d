// A value's feature maps, as the items of a view.
#pragma once

#include "ui/data/feature_maps.h"

#include <QAbstractListModel>
#include <QCache>

namespace opscope {

/// A row for each map, painted when it is first shown.
class MapsModel : public QAbstractListModel {
public:
    using QAbstractListModel::QAbstractListModel;

    /// `side` is in the screen's own pixels, of which `pixelRatio` make one of Qt's. Null for none.
    void setMaps(std::shared_ptr<const FeatureMaps> maps, int side, double pixelRatio);

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
    std::shared_ptr<const FeatureMaps> m_maps;
    int m_side = 0;
    double m_pixelRatio = 1;
    mutable QCache<int, QImage> m_pictures{512};
};

} // namespace opscope
