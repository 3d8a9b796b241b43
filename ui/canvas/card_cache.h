#pragma once

#include "core/picture/diagram/marks.h"

#include <QImage>

#include <unordered_map>

namespace shears::ui {

struct Theme;

/// Keeps painted nodes as images, since copying one is many times quicker than painting its text and curves.
class CardCache {
public:
    /// Starts a frame. `scale` is in device pixels for each unit of the picture.
    void beginFrame(const diagram::Diagram& diagram, const Theme& colours, double scale);

    /// Returns an image of the node, with CardPainter::overhang around it. If the frame's time for painting new images
    /// is used up, it may be of another scale.
    const QImage& imageOf(diagram::NodeId node, const diagram::Marks& marks);

    /// Tells whether this frame used images of another scale, and so should be painted again.
    bool isRough() const { return m_isRough; }
    /// This must be called before a diagram that was painted is destroyed.
    void clear();

private:
    struct Entry {
        QImage image;
        double scale = 0;
        std::string appearance;
        std::uint64_t lastFrame = 0;
    };

    const diagram::Diagram* m_diagram = nullptr;
    const Theme* m_colours = nullptr;
    double m_scale = 1;
    std::unordered_map<diagram::NodeId, Entry> m_entries;
    std::uint64_t m_frame = 0;
    qsizetype m_bytes = 0;
    double m_spent = 0;
    bool m_isRough = false;
};

} // namespace shears::ui
