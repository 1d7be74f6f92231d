#include "ui/run/maps_model.h"

#include "base/text.h"

namespace opscope {

void MapsModel::setMaps(std::shared_ptr<const FeatureMaps> maps, int side, double pixelRatio) {
    beginResetModel();
    m_maps = std::move(maps);
    m_side = side;
    m_pixelRatio = pixelRatio;
    m_pictures.clear();
    endResetModel();
}

int MapsModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() || !m_maps ? 0 : static_cast<int>(std::min<int64_t>(m_maps->count(), INT_MAX));
}

QVariant MapsModel::data(const QModelIndex& index, int role) const {
    const int map = index.row();
    if (!index.isValid())
        return {};
    if (role == Qt::DisplayRole)
        return toText(map);
    if (role == Qt::DecorationRole) {
        if (!m_pictures.contains(map)) {
            auto picture = std::make_unique<QImage>(m_maps->picture(map, m_side));
            picture->setDevicePixelRatio(m_pixelRatio);
            m_pictures.insert(map, picture.release());
        }
        return *m_pictures[map];
    }
    if (role != Qt::ToolTipRole && role != Qt::AccessibleTextRole)
        return {};
    const ValueSummary summary = m_maps->summaryOfMap(map);
    return fill(Text::tr("Map %1: from %2 to %3. NaN: %4. Infinite: %5."), map, summary.minimum, summary.maximum,
                summary.nans, summary.infinities);
}

} // namespace opscope
