#include "tests/support/checks.h"
#include "tests/ui/driver.h"
#include "tests/ui/models.h"
#include "ui/canvas/block_graph.h"
#include "ui/lines/line_painter.h"
#include "ui/theme/icons.h"
#include "ui/theme/theme.h"

#include <QApplication>
#include <QPainter>

#include <cmath>

using namespace shears;
using namespace shears::test;
using diagram::Badge;
using diagram::Role;

namespace {

using Triple = std::array<double, 3>;
using Matrix = std::array<Triple, 3>;

/// On linear RGB: usual sight, then full protanopia, deuteranopia and tritanopia (Machado, Oliveira, Fernandes 2009).
constexpr std::array<Matrix, 4> sights{{
    {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
    {{{0.152286, 1.052583, -0.204868}, {0.114503, 0.786281, 0.099216}, {-0.003882, -0.048116, 1.051998}}},
    {{{0.367322, 0.860646, -0.227968}, {0.280085, 0.672501, 0.047413}, {-0.011820, 0.042940, 0.968881}}},
    {{{1.255528, -0.076749, -0.178779}, {-0.078411, 0.930809, 0.147602}, {0.004733, 0.691367, 0.303900}}},
}};

/// In hundredths of Oklab, where about 2 can just be seen.
constexpr double leastDistance = 10;

Triple operator*(const Matrix& matrix, const Triple& colour)
{
    Triple product{};
    std::ranges::transform(matrix, product.begin(), [&](const Triple& row) {
        return row[0] * colour[0] + row[1] * colour[1] + row[2] * colour[2];
    });
    return product;
}

Triple seenWith(const Matrix& sight, const QColor& colour)
{
    const auto linear = [](double c) { return c <= 0.04045 ? c / 12.92 : std::pow((c + 0.055) / 1.055, 2.4); };
    Triple seen = sight * Triple{linear(colour.redF()), linear(colour.greenF()), linear(colour.blueF())};
    std::ranges::transform(seen, seen.begin(), [](double c) { return std::clamp(c, 0.0, 1.0); });
    return seen;
}

Triple oklabOf(const Triple& rgb)
{
    constexpr Matrix toCones{{{0.4122214708, 0.5363325363, 0.0514459929},
                              {0.2119034982, 0.6806995451, 0.1073969566},
                              {0.0883024619, 0.2817188376, 0.6299787005}}};
    constexpr Matrix toLab{{{0.2104542553, 0.7936177850, -0.0040720468},
                            {1.9779984951, -2.4285922050, 0.4505937099},
                            {0.0259040371, 0.7827717662, -0.8086757660}}};
    const Triple cones = toCones * rgb;
    return toLab * Triple{std::cbrt(cones[0]), std::cbrt(cones[1]), std::cbrt(cones[2])};
}

/// For the sight that tells them apart worst.
double distance(const QColor& first, const QColor& second)
{
    double least = 100;
    for (const Matrix& sight : sights) {
        const Triple a = oklabOf(seenWith(sight, first));
        const Triple b = oklabOf(seenWith(sight, second));
        least = std::min(least, 100 * std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]));
    }
    return least;
}

/// As WCAG defines it.
double contrast(const QColor& first, const QColor& second)
{
    const auto luminance = [](const QColor& colour) {
        const Triple rgb = seenWith(sights.front(), colour);
        return 0.2126 * rgb[0] + 0.7152 * rgb[1] + 0.0722 * rgb[2] + 0.05;
    };
    return std::max(luminance(first) / luminance(second), luminance(second) / luminance(first));
}

QImage painted(const std::function<void(QPainter&)>& paint)
{
    QImage image(200, 30, QImage::Format_RGB32);
    image.fill(Qt::white);
    QPainter painter(&image);
    painter.setRenderHint(QPainter::Antialiasing);
    paint(painter);
    return image;
}

/// How many pixels are ink in one and paper in the other, whatever the colour of the ink.
int inkThatDiffers(const QImage& a, const QImage& b)
{
    const auto isInk = [](QRgb pixel) { return qGray(pixel) < 200; };
    int count = 0;
    for (int y = 0; y < a.height(); ++y) {
        for (int x = 0; x < a.width(); ++x) {
            count += isInk(a.pixel(x, y)) != isInk(b.pixel(x, y)) ? 1 : 0;
        }
    }
    return count;
}

template <typename T, typename Measure>
double leastOfAllPairs(const std::vector<T>& all, Measure measure)
{
    double least = std::numeric_limits<double>::max();
    for (std::size_t i = 0; i < all.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            least = std::min<double>(least, measure(all[i], all[j]));
        }
    }
    return least;
}

void addBothThemes()
{
    QTest::addColumn<bool>("isDark");
    QTest::newRow("light") << false;
    QTest::newRow("dark") << true;
}

} // namespace

#define VERIFY_AT_LEAST(what, actual, least)                                                                           \
    do {                                                                                                               \
        const double measured = (actual);                                                                              \
        qInfo("%s: %.1f", what, measured);                                                                             \
        QVERIFY2(measured >= (least), what);                                                                           \
    } while (false)

class TestColours : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { ui::applyTheme("light"); }

    void theSimulationConfusesWhatPeopleDo()
    {
        QVERIFY(distance(0xc22f2f, 0x6b6b00) < 6);
        QVERIFY(distance(0x2563eb, 0x8b3fd9) < 6);
        QVERIFY(distance(Qt::black, Qt::white) > 99);
        QCOMPARE(qRound(contrast(Qt::black, Qt::white)), 21);
    }

    void coloursThatMeanSomethingStayApart_data() { addBothThemes(); }
    void coloursThatMeanSomethingStayApart()
    {
        QFETCH(bool, isDark);
        const ui::Theme& theme = isDark ? ui::darkTheme() : ui::lightTheme();
        const std::map<std::string, std::vector<QColor>> sets{
            {"the cut and the selection", {theme.feed, theme.target, theme.needed, theme.accent}},
            {"kept and removed", {theme.edge, theme.faded(theme.edge)}},
            {"messages", {theme.feed, theme.warning, theme.error}},
            {"verdicts", {theme.of(Badge::Caveat), theme.of(Badge::Unsupported), theme.accent}},
            {"differences",
             {theme.of(Badge::Changed), theme.of(Badge::Added), theme.of(Badge::Removed), theme.of(Badge::Caveat)}},
            {"heat", {ui::Theme::ofHeat(0), ui::Theme::ofHeat(0.5), ui::Theme::ofHeat(1)}},
            {"partitions",
             {ui::tintColour(1), ui::tintColour(2), ui::tintColour(3), ui::tintColour(4), ui::tintColour(5)}},
        };
        for (const auto& [name, colours] : sets) {
            VERIFY_AT_LEAST(name.c_str(), leastOfAllPairs(colours, distance), leastDistance);
        }
    }

    void numbersAsPicturesGetLighterForEverySight()
    {
        for (int step = 1; step <= 32; ++step) {
            const QColor colour = ui::rampColour(step / 32.0);
            QVERIFY(distance(colour, ui::nanColour) >= leastDistance);
            for (const Matrix& sight : sights) {
                QVERIFY(oklabOf(seenWith(sight, colour))[0] >
                        oklabOf(seenWith(sight, ui::rampColour((step - 1) / 32.0)))[0]);
            }
        }
    }

    void textAndMarksStandOut_data() { addBothThemes(); }
    void textAndMarksStandOut()
    {
        QFETCH(bool, isDark);
        const ui::Theme& theme = isDark ? ui::darkTheme() : ui::lightTheme();
        const auto weakest = [](const std::vector<QColor>& inks, const QColor& paper) {
            return contrast(std::ranges::min(inks, {}, [&](const QColor& ink) { return contrast(ink, paper); }), paper);
        };
        VERIFY_AT_LEAST(
            "text",
            weakest({theme.text, theme.dimText, theme.accent, theme.feed, theme.warning, theme.error}, theme.panel),
            4.5);
        VERIFY_AT_LEAST("marks",
                        weakest({theme.target, theme.needed, theme.edge, theme.of(Badge::Caveat)}, theme.canvas), 3);
        std::vector<QColor> headers{ui::Theme::ofHeat(0), ui::Theme::ofHeat(0.5), ui::Theme::ofHeat(1)};
        for (std::size_t i = 0; i < categoryCount; ++i) {
            headers.push_back(ui::Theme::of(static_cast<Category>(i)));
        }
        VERIFY_AT_LEAST("titles", weakest(headers, Qt::white), 4.5);
    }

    void everyMarkHasAShapeOfItsOwn()
    {
        std::vector<QImage> marks;
        for (const Role role : {Role::StillNeeded, Role::Feed, Role::Target, Role::Preview}) {
            marks.push_back(painted([role](QPainter& on) { ui::paintRoleMark(on, {15, 15}, role, ui::theme()); }));
        }
        for (const Badge badge : {Badge::Changed, Badge::Added, Badge::Removed, Badge::Caveat, Badge::Unsupported}) {
            marks.push_back(painted([badge](QPainter& on) { ui::paintBadge(on, {15, 15}, badge, ui::theme()); }));
        }
        VERIFY_AT_LEAST("pixels between marks", leastOfAllPairs(marks, inkThatDiffers), 8);

        using enum ui::Line::Tone;
        for (const auto kind : {ui::Line::Kind::Note, ui::Line::Kind::Title, ui::Line::Kind::Property}) {
            std::vector<QImage> lines;
            for (const auto tone : {Plain, Warning, Error, Good}) {
                lines.push_back(painted([&](QPainter& on) {
                    ui::paintLine(on, {.kind = kind, .tone = tone}, QApplication::font(), {0, 0, 200, 30}, {});
                }));
            }
            VERIFY_AT_LEAST("pixels between tones", leastOfAllPairs(lines, inkThatDiffers), 8);
        }
    }

    void noRingCrossesAMark()
    {
        const Scratch scratch;
        Driver user(TestModel(Form::Legacy, looping).writeTo(scratch.path()));
        ui::Canvas& canvas = user.page().canvas();
        const auto middleOf = [](QWidget& widget, QPointF centre) {
            return widget.grab(QRect(centre.toPoint() - QPoint(4, 4), QSize(8, 8))).toImage();
        };
        const diagram::Badges badges{{{user.op("mul"), Badge::Unsupported}, {user.op("sigmoid"), Badge::Unsupported}}};
        user.view().setBadges(this, std::make_shared<const diagram::Badges>(badges));

        QWidget& blocks = *user.page().blockGraph()->viewport();
        Driver::waitUntil([&] { return !user.page().blockGraph()->screenRectOf(BlockId(1)).isEmpty(); }, "the blocks");
        const QPointF corner = user.page().blockGraph()->screenRectOf(BlockId(1)).topRight();
        const QImage ofBlock = middleOf(blocks, corner);
        user.view().showBlock(BlockId(1));
        QCOMPARE(middleOf(blocks, corner), ofBlock);

        // The cut removes the op, whose badge fades.
        user.view().reveal(user.value("other"));
        user.press(Qt::Key_T);
        for (const Item& item : {Item(user.op("mul")), Item(user.value("other"))}) {
            user.view().select({});
            user.pointAt(item);
            const QRectF rect = *canvas.screenRectOf(item);
            const QPointF mark = item.op() ? rect.topRight() : QPointF(rect.left() - 3, rect.center().y());
            const QImage alone = middleOf(canvas, mark);
            user.view().select(item);
            QCOMPARE(middleOf(canvas, mark), alone);
        }
    }
};

QTEST_MAIN(TestColours)
#include "test_colours.moc"
