#include "ui/canvas/picture_export.h"

#include "core/base/text.h"
#include "core/jobs/export/save.h"
#include "core/picture/diagram/dot_export.h"
#include "ui/canvas/picture_painter.h"

#include <QBuffer>
#include <QImageWriter>
#include <QPainter>
#include <QPdfWriter>
#include <QSvgGenerator>

#include <cmath>

namespace shears::ui {
namespace {

std::string formatOf(const Path& file)
{
    return lowerCase(toUtf8(file.extension()));
}

/// The names of the regions stand beside the cards.
layout::Rect withLabels(const diagram::Picture& picture)
{
    constexpr double room = 600;
    layout::Rect all = picture.bounds();
    const Camera camera;
    for (const Region& region : regionsIn(picture, camera, camera.toScreen(all.grown(room)))) {
        all = all.united(camera.toPicture(region.area | region.label));
    }
    return all;
}

class Exporter {
public:
    Exporter(const diagram::Picture& picture, const diagram::Marks& marks, const Theme& colours,
             const layout::Rect& region)
        : m_picture(picture), m_marks(marks), m_colours(colours), m_region(region)
    {
        m_buffer.open(QIODevice::WriteOnly);
    }

    /// An error is a clause, which the caller completes with the file's name.
    Result<QByteArray> bytes(std::string_view format)
    {
        SHEARS_TRY(format == ".png" ? png() : (format == ".pdf" ? pdf() : (format == ".svg" ? svg() : dot())));
        return m_buffer.data();
    }

private:
    void paint(QPaintDevice& device, double scale)
    {
        QPainter painter(&device);
        painter.scale(scale, scale);
        const Camera camera{{m_region.left, m_region.top}};
        PicturePainter(painter, m_picture, m_marks, m_colours, camera, camera.toScreen(m_region), nullptr).paint({});
    }

    QSize sizeAt(double scale) const { return {qCeil(m_region.width() * scale), qCeil(m_region.height() * scale)}; }
    double longestSide() const { return std::max(m_region.width(), m_region.height()); }

    Status tooLarge(std::string_view format) const
    {
        return fail("at {} × {} pixels the picture is too large for {}; export it as SVG, or at a higher level, or "
                    "only a part of it",
                    withThousands(static_cast<std::uint64_t>(m_region.width())),
                    withThousands(static_cast<std::uint64_t>(m_region.height())), format);
    }

    Status png()
    {
        // Qt paints no further, and most viewers open nothing larger.
        constexpr double longest = 32'000;
        constexpr double mostPixels = 120e6;
        const double fitting =
            std::min(longest / longestSide(), std::sqrt(mostPixels / m_region.width() / m_region.height()));
        const double scale = fitting >= 4 ? 2 : std::min(1.0, fitting);
        if (scale < PicturePainter::leastLegibleZoom) {
            return tooLarge("PNG");
        }
        QImage image(sizeAt(scale), QImage::Format_RGB32);
        if (image.isNull()) {
            return tooLarge(say("the memory that is free"));
        }
        image.fill(m_colours.canvas);
        paint(image, scale);
        QImageWriter writer(&m_buffer, "png");
        writer.setCompression(25);
        return writer.write(image) ? Status() : fail("{}", writer.errorString().toStdString());
    }

    Status pdf()
    {
        // The longest page that readers accept, and the smallest scale that they can still zoom in from.
        constexpr double longest = 14'400;
        constexpr double leastScale = 0.05;
        const double scale = std::min(0.75, longest / longestSide());
        if (scale < leastScale) {
            return tooLarge(say("a PDF page"));
        }
        QPdfWriter writer(&m_buffer);
        writer.setCreator("Shears");
        writer.setResolution(72);
        writer.setPageSize(QPageSize(sizeAt(scale), QPageSize::Point, {}, QPageSize::ExactMatch));
        writer.setPageMargins({});
        paint(writer, scale);
        return {};
    }

    Status svg()
    {
        // That makes about 400 MB, past which no viewer opens it.
        constexpr std::size_t mostNodes = 60'000;
        std::size_t nodes = 0;
        for (const auto& chunk : m_picture.chunks()) {
            chunk->boxes.forEach(m_region, [&nodes](std::uint32_t /*index*/) { ++nodes; });
        }
        if (nodes > mostNodes) {
            return fail(
                "{} cards are too many for SVG; export the picture as DOT, or at a higher level, or only a part of it",
                withThousands(nodes));
        }
        QSvgGenerator generator;
        generator.setOutputDevice(&m_buffer);
        generator.setResolution(96);
        generator.setSize(sizeAt(1));
        generator.setViewBox(QRect(QPoint(), sizeAt(1)));
        generator.setTitle("Shears");
        generator.setDescription("The graph of a model");
        paint(generator, 1);
        // Qt names one font only, which most other machines lack.
        m_buffer.close();
        m_buffer.buffer().replace("font-family=\"Inter\"", "font-family=\"Inter, Helvetica, Arial, sans-serif\"");
        return {};
    }

    Status dot()
    {
        const diagram::DotColours names{[](Category category) { return Theme::of(category).name().toStdString(); },
                                        [this](diagram::Role role) { return m_colours.of(role).name().toStdString(); },
                                        lightTheme().line.name().toStdString()};
        const auto isInRegion = [this](diagram::NodeId node) {
            return m_picture.isPlaced(node) && m_picture.rectOf(node).intersects(m_region);
        };
        m_buffer.write(QByteArray::fromStdString(diagram::toDot(m_picture.diagram(), m_marks, names, isInRegion)));
        return {};
    }

    const diagram::Picture& m_picture;
    const diagram::Marks& m_marks;
    const Theme& m_colours;
    layout::Rect m_region;
    QBuffer m_buffer;
};

} // namespace

Status checkPictureFormat(const Path& file)
{
    const std::string format = formatOf(file);
    if (format != ".svg" && format != ".png" && format != ".pdf" && format != ".dot") {
        return fail("Cannot export to {}: name a .svg, .png, .pdf or .dot file.", quotePath(file));
    }
    return {};
}

std::shared_ptr<diagram::Picture> completePicture(diagram::Diagram drawn, const layout::BandSolver& solver,
                                                  const std::stop_token& stop)
{
    diagram::measure(drawn, canvasFonts().widths);
    auto picture = std::make_shared<diagram::Picture>(std::make_shared<const diagram::Diagram>(std::move(drawn)),
                                                      canvasFonts().widths);
    diagram::layOutInChunks(picture->diagram(), solver, stop,
                            [&](std::shared_ptr<const diagram::Chunk> chunk) { picture->add(std::move(chunk)); });
    return picture;
}

Status exportPicture(const diagram::Picture& picture, const diagram::Marks& marks, const Theme& colours,
                     const std::optional<layout::Rect>& region, const Path& file, bool replace)
{
    constexpr double margin = 24;
    SHEARS_TRY(checkPictureFormat(file));
    const auto bytes =
        Exporter(picture, marks, colours, region.value_or(withLabels(picture).grown(margin))).bytes(formatOf(file));
    if (!bytes) {
        return fail("Cannot export to {}: {}.", quotePath(file), bytes.error().message);
    }
    return saveFile(*picture.diagram().document, file, bytes->toStdString(), replace).map([](auto&&) {});
}

} // namespace shears::ui
