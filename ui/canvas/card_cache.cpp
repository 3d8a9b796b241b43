#include "ui/canvas/card_cache.h"

#include "core/platform/system.h"
#include "ui/canvas/card_painter.h"

#include <QPainter>

#include <cmath>

namespace shears::ui {

void CardCache::beginFrame(const diagram::Diagram& diagram, const Theme& colours, double scale)
{
    constexpr qsizetype mostBytes = 96 << 20;
    if (m_diagram != &diagram || m_colours != &colours) {
        clear();
    }
    if (m_bytes > mostBytes) {
        std::erase_if(m_entries, [this](const auto& entry) {
            const bool isOld = entry.second.lastFrame != m_frame;
            m_bytes -= isOld ? entry.second.image.sizeInBytes() : 0;
            return isOld;
        });
    }
    m_diagram = &diagram;
    m_colours = &colours;
    m_scale = scale;
    m_spent = 0;
    m_isRough = false;
    ++m_frame;
}

const QImage& CardCache::imageOf(diagram::NodeId id, const diagram::Marks& marks)
{
    constexpr double millisecondsForSharpening = 5;
    const diagram::Node& node = m_diagram->nodes[id];
    Entry& entry = m_entries[id];
    entry.lastFrame = m_frame;
    std::string appearance = CardPainter::appearance(*m_diagram, marks, node);
    if (entry.appearance == appearance && (entry.scale == m_scale || m_spent > millisecondsForSharpening)) {
        m_isRough = m_isRough || entry.scale != m_scale;
        return entry.image;
    }

    const double started = millisecondsSinceStart();
    const layout::Box& box = m_diagram->problem.boxes[id];
    const double margin = std::ceil(CardPainter::overhang * m_scale);
    m_bytes -= entry.image.sizeInBytes();
    entry.image = QImage(qCeil(box.width * m_scale + 2 * margin), qCeil(box.height * m_scale + 2 * margin),
                         QImage::Format_ARGB32_Premultiplied);
    entry.image.fill(Qt::transparent);
    entry.scale = m_scale;
    entry.appearance = std::move(appearance);
    m_bytes += entry.image.sizeInBytes();

    QPainter painter(&entry.image);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(margin, margin);
    painter.scale(m_scale, m_scale);
    CardPainter(painter, *m_diagram, marks, *m_colours).paint(node);
    m_spent += millisecondsSinceStart() - started;
    return entry.image;
}

void CardCache::clear()
{
    m_entries.clear();
    m_bytes = 0;
    m_diagram = nullptr;
}

} // namespace shears::ui
