#include "ui/theme/theme.h"

#include "core/picture/diagram/labels.h"

#include <QApplication>
#include <QFile>
#include <QFontMetricsF>
#include <QPalette>

namespace shears::ui {
namespace {

QColor along(std::initializer_list<QRgb> stops, double level)
{
    const double place = std::clamp(level, 0.0, 1.0) * static_cast<double>(stops.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    return mix(stops.begin()[below], stops.begin()[below + 1], place - static_cast<double>(below));
}

/// The colours are in the order of the enumeration. All are dark enough for white text.
constexpr std::array<QRgb, categoryCount> categoryColours{
    0x3a5683, // Layer
    0x8f5a2a, // Activation
    0x3b7a4b, // Pooling
    0x2c7873, // Normalisation
    0x4b5568, // Arithmetic
    0x5d5a93, // Logic
    0x826354, // Shape
    0x87702f, // Tensor
    0x8a3d8c, // Detection
    0x2a6f8e, // Sequence
    0x6b6b24, // Quantisation
    0x6d48a8, // Control
    0x6f7782, // Constant
    0x7a4a78, // Loss
    0x5f6b7f, // Gradient
    0x5c6e35, // Optimizer
    0x454a52, // Other
};

const Theme* current = nullptr;

QPalette paletteOf(const Theme& colours)
{
    QPalette palette(colours.window);
    palette.setColor(QPalette::Window, colours.window);
    palette.setColor(QPalette::Base, colours.panel);
    palette.setColor(QPalette::AlternateBase, colours.window);
    palette.setColor(QPalette::Button, colours.card);
    palette.setColor(QPalette::ToolTipBase, colours.card);
    palette.setColor(QPalette::Highlight, colours.accent);
    palette.setColor(QPalette::HighlightedText, colours.isDark ? colours.canvas : Qt::white);
    palette.setColor(QPalette::Link, colours.accent);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, colours.text);
        palette.setColor(QPalette::Disabled, role, mix(colours.dimText, colours.window, 0.4));
    }
    palette.setColor(QPalette::PlaceholderText, colours.dimText);
    return palette;
}

QString styleSheetOf(const Theme& colours)
{
    QFile file(":/shears/style.qss");
    QString sheet = file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
    const std::initializer_list<std::pair<const char*, QColor>> names{
        {"@window", colours.window},
        {"@panel", colours.panel},
        {"@canvas", colours.canvas},
        {"@card", colours.card},
        {"@line", colours.line},
        {"@outline", colours.outline},
        {"@text", colours.text},
        {"@dim", colours.dimText},
        {"@accent", colours.accent},
        {"@onAccent", colours.isDark ? colours.canvas : Qt::white},
        {"@hover", mix(colours.window, colours.text, 0.08)},
        {"@chosen", mix(colours.panel, colours.accent, 0.16)},
        {"@error", colours.error},
    };
    for (const auto& [name, colour] : names) {
        sheet.replace(name, colour.name());
    }
    return sheet;
}

QFont windowFont()
{
    QFont font = QApplication::font();
    // Left to choose, a system that is not Chinese draws many characters in their Japanese forms.
    font.setFamilies(
        {"Inter", font.family(), "Noto Sans CJK SC", "Microsoft YaHei UI", "PingFang SC", "WenQuanYi Micro Hei"});
    font.setPixelSize(13);
    // Shaping would show the name conv_3x3 as conv_3×3.
    font.setStyleStrategy(QFont::PreferNoShaping);
    return font;
}

QFont pixelFont(int size, QFont::Weight weight)
{
    QFont font = QApplication::font();
    font.setPixelSize(size);
    font.setWeight(weight);
    // Unhinted and unkerned, a text is as wide as its characters together, at any zoom.
    font.setHintingPreference(QFont::PreferNoHinting);
    font.setKerning(false);
    font.setStyleStrategy(QFont::StyleStrategy(QFont::PreferNoShaping | QFont::NoSubpixelAntialias));
    return font;
}

diagram::FontWidths widthsOf(const QFont& font)
{
    const QFontMetricsF metrics(font);
    diagram::FontWidths widths;
    for (char c = ' '; c <= '~'; ++c) {
        widths.ascii[static_cast<std::size_t>(c)] = static_cast<float>(metrics.horizontalAdvance(QChar(c)));
    }
    widths.narrow = static_cast<float>(metrics.horizontalAdvance(QChar(u'×')));
    widths.wide = static_cast<float>(font.pixelSize());
    return widths;
}

} // namespace

QColor Theme::of(Category category)
{
    return categoryColours[static_cast<std::size_t>(category)];
}

QColor Theme::of(const Fold& fold)
{
    // These are in the order of the parts.
    constexpr std::array<QRgb, static_cast<std::size_t>(Part::Forward) + 1> colours{
        0,        0x5f6b7f, 0x87702f, 0x3a5683, 0x2c7873, 0x5c6e35, 0x826354, 0x5d5a93,
        0x2a6f8e, 0x8f5a2a, 0x8a3d8c, 0x7a4a78, 0x5f6b7f, 0x5c6e35, 0x3a5683};
    return fold.kind == Fold::Kind::Part ? QColor(colours[static_cast<std::size_t>(fold.part)]) : of(fold.category);
}

QColor Theme::of(diagram::Role role) const
{
    // The entries are in the order of the enumeration.
    const std::array colours{outline, needed, feed, feed, target, target, target};
    return colours[static_cast<std::size_t>(role)];
}

QColor Theme::of(const diagram::Diagram& diagram, const diagram::Node& node) const
{
    if (!node.hasCard()) {
        return edge;
    }
    if (node.heat) {
        return ofHeat(*node.heat);
    }
    return node.kind == diagram::Node::Kind::Fold ? of(diagram.folds->all[node.fold])
                                                  : of(diagram::categoryOf(diagram, node));
}

QColor Theme::ofHeat(double heat)
{
    // All are dark enough for a white title.
    return along({0x66758b, 0xa36806, 0x6a1b86}, heat);
}

QColor Theme::of(diagram::Badge badge) const
{
    // The entries are in the order of the enumeration.
    const std::array colours{outline, needed, feed, text, QColor(isDark ? 0xf2b632 : 0xc48100), error};
    return colours[static_cast<std::size_t>(badge)];
}

QColor tintColour(std::uint32_t tint)
{
    constexpr std::array<QRgb, 5> hues{0x56b4e9, 0xe69f00, 0x009e73, 0xa01e58, 0x4b4bd0};
    return hues[(tint + hues.size() - 1) % hues.size()];
}

QColor rampColour(double level)
{
    return along({0x1b1646, 0x2a5a9a, 0x1f9c92, 0x7ccf5c, 0xfbea4b}, level);
}

QColor Theme::faded(const QColor& colour) const
{
    return mix(colour, canvas, isDark ? 0.58 : 0.78);
}

QColor mix(const QColor& from, const QColor& to, double amount)
{
    const auto between = [amount](int a, int b) { return qRound(a + (b - a) * amount); };
    return {between(from.red(), to.red()), between(from.green(), to.green()), between(from.blue(), to.blue())};
}

const Theme& lightTheme()
{
    static const Theme light{.isDark = false,
                             .window = 0xf3f4f6,
                             .panel = 0xffffff,
                             .canvas = 0xfafbfc,
                             .card = 0xffffff,
                             .pill = 0xeff2f6,
                             .endPill = 0xdde3ec,
                             .line = 0xdfe2e7,
                             .outline = 0xc3c9d3,
                             .edge = 0x727b8a,
                             .text = 0x1d232d,
                             .dimText = 0x626b7a,
                             .accent = 0x176af6,
                             .feed = 0x117268,
                             .target = 0xd9560b,
                             .needed = 0x7a1f8f,
                             .warning = 0x996800,
                             .error = 0x9f111a};
    return light;
}

const Theme& darkTheme()
{
    static const Theme dark{.isDark = true,
                            .window = 0x22252b,
                            .panel = 0x1d2025,
                            .canvas = 0x16181c,
                            .card = 0x2a2e36,
                            .pill = 0x23272e,
                            .endPill = 0x363c47,
                            .line = 0x32363e,
                            .outline = 0x49505c,
                            .edge = 0x7d8694,
                            .text = 0xe4e7ec,
                            .dimText = 0x9ba3b0,
                            .accent = 0x6c9dff,
                            .feed = 0x2ed4bb,
                            .target = 0xff944c,
                            .needed = 0xc566bb,
                            .warning = 0xeebb40,
                            .error = 0xff776c};
    return dark;
}

const Theme& theme()
{
    return current != nullptr ? *current : lightTheme();
}

void applyTheme(const QString& name)
{
    // Qt 6.4 cannot be asked for the desktop's scheme, but its first palette shows it.
    static const bool isDesktopDark = QApplication::palette().color(QPalette::Window).lightness() < 128;
    if (current == nullptr) {
        QApplication::setStyle("Fusion");
    }
    current = name == "dark" || (name != "light" && isDesktopDark) ? &darkTheme() : &lightTheme();
    QApplication::setPalette(paletteOf(*current));
    qApp->setStyleSheet(styleSheetOf(*current));
    // This comes last, since each new style brings back the desktop's own fonts for menus, labels and lists.
    static const QFont font = windowFont();
    QApplication::setFont(font);
}

const CanvasFonts& canvasFonts()
{
    static const CanvasFonts fonts = [] {
        CanvasFonts made{pixelFont(12, QFont::DemiBold), pixelFont(11, QFont::Normal), pixelFont(11, QFont::Medium)};
        made.widths = {widthsOf(made.title), widthsOf(made.row), widthsOf(made.pill)};
        return made;
    }();
    return fonts;
}

} // namespace shears::ui
