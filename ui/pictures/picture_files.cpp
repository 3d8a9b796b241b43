#include "ui/pictures/picture_files.h"

#include "core/base/text.h"
#include "core/vision/base/picture_headers.h"

#include <QBuffer>
#include <QImageReader>
#include <QImageWriter>
#include <QTransform>

namespace shears::ui {
namespace {

QByteArray formatNamedBy(const Path& file)
{
    return QByteArray::fromStdString(lowerCase(toUtf8(file.extension()))).mid(1);
}

/// Qt reads more, such as SVG, which can name other files and is no photograph.
bool isOfPixels(const QByteArray& format)
{
    static const QList<QByteArray> formats{"bmp", "gif", "jpeg", "jpg",  "pbm", "pgm",
                                           "png", "ppm", "tif",  "tiff", "webp"};
    return formats.contains(format);
}

QImage upright(const QImage& image, int orientation)
{
    // Each takes a stored place to where it is shown, in the order of EXIF's numbers.
    static const std::array<QTransform, 8> moves{{{1, 0, 0, 1, 0, 0},
                                                  {-1, 0, 0, 1, 0, 0},
                                                  {-1, 0, 0, -1, 0, 0},
                                                  {1, 0, 0, -1, 0, 0},
                                                  {0, 1, 1, 0, 0, 0},
                                                  {0, 1, -1, 0, 0, 0},
                                                  {0, -1, -1, 0, 0, 0},
                                                  {0, -1, 1, 0, 0, 0}}};
    // Qt would multiply the colours by their alpha on the way, so that is dropped first.
    const QImage opaque = image.convertToFormat(QImage::Format_ARGB32).convertToFormat(QImage::Format_RGB32);
    return opaque.transformed(moves.at(static_cast<std::size_t>(orientation - 1)))
        .convertToFormat(QImage::Format_RGB32);
}

} // namespace

bool isNamedLikePicture(const Path& file)
{
    // These two do not open, and are then told so as pictures.
    return isOfPixels(formatNamedBy(file)) || formatNamedBy(file) == "heic" || formatNamedBy(file) == "avif";
}

Result<vision::Picture> readPicture(const Path& file)
{
    constexpr std::uint64_t largestFile = 4 * vision::mostPixels;
    const auto bytes = readFile(file, largestFile);
    SHEARS_TRY(bytes);
    QByteArray content = QByteArray::fromRawData(bytes->data(), std::ssize(*bytes));
    QBuffer buffer(&content);
    buffer.open(QIODevice::ReadOnly);
    QImageReader reader(&buffer);
    if (!isOfPixels(reader.format())) {
        return fail("{} is not a picture that Shears reads; save it as PNG, JPEG, WebP, BMP or TIFF.", quotePath(file));
    }
    if (const QSize size = reader.size(); std::int64_t{size.width()} * size.height() > vision::mostPixels) {
        return fail("{} has more than {} pixels, which is the limit.", quotePath(file),
                    withThousands(vision::mostPixels));
    }
    // The limit above is the one that counts, and a pixel may take eight bytes.
    QImageReader::setAllocationLimit(8 * vision::mostPixels >> 20);
    reader.setAutoTransform(true);
    const bool isTurnedByQt = reader.transformation() != QImageIOHandler::TransformationNone;
    const QImage image = upright(reader.read(), isTurnedByQt ? 1 : vision::orientationOf(*bytes));
    if (image.isNull() || vision::isUnfinishedJpeg(*bytes)) {
        return fail("The picture {} is cut short or damaged.", quotePath(file));
    }
    vision::Picture picture{{image.height(), image.width()}};
    picture.rgb.reserve(static_cast<std::size_t>(3 * picture.size.area()));
    for (int row = 0; row < image.height(); ++row) {
        for (const QRgb pixel : std::span(reinterpret_cast<const QRgb*>(image.constScanLine(row)),
                                          static_cast<std::size_t>(image.width()))) {
            for (const int channel : {qRed(pixel), qGreen(pixel), qBlue(pixel)}) {
                picture.rgb.push_back(static_cast<std::uint8_t>(channel));
            }
        }
    }
    return picture;
}

Result<std::string> encodePicture(const QImage& image, const Path& file)
{
    constexpr int jpegQuality = 92;
    const QByteArray format = formatNamedBy(file);
    QBuffer buffer;
    QImageWriter writer(&buffer, format);
    writer.setQuality(format == "png" ? -1 : jpegQuality);
    if (!isOfPixels(format) || !writer.write(image)) {
        return fail("Cannot draw {}: name a .png or a .jpg file.", quotePath(file));
    }
    return buffer.data().toStdString();
}

QImage viewOf(const vision::Picture& picture)
{
    return {picture.rgb.data(), static_cast<int>(picture.size.width), static_cast<int>(picture.size.height),
            3 * picture.size.width, QImage::Format_RGB888};
}

} // namespace shears::ui
