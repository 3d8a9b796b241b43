#include "ui/cut/feed_type_dialog.h"

#include "ui/base/tab_order.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>

namespace shears::ui {

FeedTypeDialog::FeedTypeDialog(Workspace& workspace, ValueId feed, QWidget* parent)
    : Dialog(tr("Type of %1").arg(shown(labelOf(workspace.program(), feed))), tr("Apply"), parent)
{
    const Pick& pick = *std::ranges::find(workspace.cut.request().feeds, feed, &Pick::value);

    auto* dtype = new QComboBox(this);
    for (const DType known : plainDTypes()) {
        dtype->addItem(qt(nameOf(known)));
    }
    const Type& declared = workspace.program().typeOf(feed);
    dtype->setCurrentText(qt(nameOf(pick.dtype == DType::Unknown ? declared.dtype : pick.dtype)));
    auto* shape =
        new QLineEdit(qt(shapeArgument(pick.shape.value_or(declared.shape.value_or(Shape{Dimension{}})))), this);
    shape->setToolTip(tr("Sizes with commas between, and -1 for one that may vary: -1,3,224,224"));
    auto* form = new QFormLayout(this);
    form->setContentsMargins(margins);
    form->addRow(tr("&Element type"), dtype);
    form->addRow(tr("&Shape"), shape);
    form->addRow(buttonRow());
    tabInReadingOrder(*this);

    connect(shape, &QLineEdit::textChanged, this,
            [this](const QString& text) { m_confirm->setEnabled(parseShape(typedSizes(text)).has_value()); });
    connect(m_confirm, &QPushButton::clicked, this, [=, this, cut = &workspace.cut] {
        Request request = cut->request();
        Pick& typed = *std::ranges::find(request.feeds, feed, &Pick::value);
        typed.dtype = dtypeNamed(dtype->currentText().toStdString());
        typed.shape = parseShape(typedSizes(shape->text()));
        accept();
        cut->change(request, tr("Set the type of a feed"));
    });
}

} // namespace shears::ui
