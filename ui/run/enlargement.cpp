#include "ui/run/enlargement.h"

#include "ui/base/boxes.h"
#include "ui/base/qt_text.h"
#include "ui/run/plane_grid.h"
#include "ui/theme/icons.h"

#include <QKeyEvent>
#include <QToolTip>

namespace shears::ui {
namespace {

/// A feature map has the input's sides, divided by one stride and rounded.
bool isMapOf(const Inspection& inspection, vision::Extent input)
{
    const Planes& planes = inspection.planes;
    const std::int64_t skew = std::abs(planes.height * input.width - planes.width * input.height);
    return inspection.tensor.rank() >= 3 && std::min(planes.height, planes.width) > 1 &&
           skew <= input.height + input.width;
}

} // namespace

Enlargement::Enlargement(QWidget& stage) : QWidget(&stage)
{
    setObjectName("panel");
    setAttribute(Qt::WA_StyledBackground);
    // The graph below must not be dragged or zoomed through this.
    setAttribute(Qt::WA_NoMousePropagation);
    setContextMenuPolicy(Qt::PreventContextMenu);
    setCursor(Qt::ArrowCursor);
    hide();
    auto* closeButton = new QToolButton(this);
    for (const auto& [button, name, text] :
         {std::tuple(m_previous, "back", tr("Previous")), std::tuple(m_next, "forward", tr("Next")),
          std::tuple(closeButton, "close", tr("Back to the graph"))}) {
        button->setIcon(icon(name));
        button->setText(text);
        button->setToolTip(text);
    }
    m_overlaid->setText(tr("Over the picture"));
    m_overlaid->setCheckable(true);
    m_overlaid->setChecked(true);
    m_title->setTextFormat(Qt::PlainText);
    m_title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_view->setFocusPolicy(Qt::NoFocus);
    setFocusPolicy(Qt::StrongFocus);
    vbox({hbox({{m_title, 1}, m_overlaid, m_previous, m_next, closeButton}, nullptr, {12, 4, 6, 0}, 2), {m_view, 1}},
         this, {}, 0);

    stage.installEventFilter(this);
    connect(closeButton, &QToolButton::clicked, this, &Enlargement::leave);
    connect(m_view, &PictureView::clicked, this, &Enlargement::leave);
    connect(m_view, &PictureView::pointedAt, this, &Enlargement::tellElementAt);
    connect(m_overlaid, &QToolButton::clicked, this, &Enlargement::refill);
    connect(m_previous, &QToolButton::clicked, this, [this] { step(-1); });
    connect(m_next, &QToolButton::clicked, this, [this] { step(1); });
}

void Enlargement::showResult(const std::shared_ptr<const PictureResult>& result, std::optional<std::size_t> chosen)
{
    m_inspection = nullptr;
    m_title->setText(shown(toUtf8(result->choice.file.filename())));
    m_view->showResult(result, chosen);
    for (QWidget* button : {m_previous, m_next, m_overlaid}) {
        button->hide();
    }
    bringUp();
}

void Enlargement::showPlane(std::shared_ptr<const Inspection> inspection, std::int64_t plane, ShadeScale scale,
                            std::shared_ptr<const PictureResult> picture)
{
    m_inspection = std::move(inspection);
    m_picture = picture && isMapOf(*m_inspection, picture->choice.steps.size()) ? std::move(picture) : nullptr;
    m_plane = plane;
    m_scale = scale;
    m_overlaid->setVisible(m_picture != nullptr);
    m_previous->setVisible(m_inspection->planes.count > 1);
    m_next->setVisible(m_inspection->planes.count > 1);
    refill();
    bringUp();
}

void Enlargement::bringUp()
{
    setGeometry(parentWidget()->rect());
    raise();
    if (!isVisible()) {
        show();
        setFocus();
    }
}

void Enlargement::refill()
{
    constexpr std::int64_t longestSide = 2048;
    const Shades shades = m_inspection->shadesOf(m_plane, longestSide, longestSide, m_scale);
    const Planes& planes = m_inspection->planes;
    const QString place =
        planes.count > 1 ? qt(positionText(m_inspection->tensor.dims, planes.axes - 2, m_plane)) + "  ·  " : "";
    m_title->setText(place + tr("%1, coloured from %2 to %3")
                                 .arg(qt(dimsText({planes.height, planes.width})), brief(shades.range.darkest),
                                      brief(shades.range.brightest)));
    m_view->showPlane(imageOfShades(shades), m_overlaid->isChecked() ? m_picture : nullptr);
}

void Enlargement::step(std::int64_t by)
{
    m_plane = (m_plane + m_inspection->planes.count + by) % m_inspection->planes.count;
    refill();
}

void Enlargement::tellElementAt(QPointF position)
{
    const QRectF place = m_view->planeRect();
    QString text;
    if (m_inspection && place.contains(position) && m_view->pictureRect().contains(position)) {
        text = elementLabel(*m_inspection, elementIn(m_inspection->planes, m_plane, place, position));
    }
    QToolTip::showText(m_view->mapToGlobal(position.toPoint()), text, m_view);
}

void Enlargement::leave()
{
    hide();
    parentWidget()->setFocus();
}

bool Enlargement::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::Resize) {
        setGeometry(parentWidget()->rect());
    }
    return QWidget::eventFilter(watched, event);
}

bool Enlargement::event(QEvent* event)
{
    // Escape is also the window's key for dropping the selection.
    if (event->type() == QEvent::ShortcutOverride && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape) {
        event->accept();
        return true;
    }
    return QWidget::event(event);
}

void Enlargement::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Escape) {
        leave();
    } else if (m_inspection && (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right)) {
        step(event->key() == Qt::Key_Left ? -1 : 1);
    }
}

} // namespace shears::ui
