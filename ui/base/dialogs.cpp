#include "ui/base/dialogs.h"

#include <QFileDialog>

namespace shears::ui {

Dialog::Dialog(const QString& title, const QString& confirmText, QWidget* parent)
    : QDialog(parent), m_cancel(new QPushButton(tr("Cancel"), this)), m_confirm(new QPushButton(confirmText, this))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(title);
    m_cancel->setAutoDefault(false);
    m_confirm->setDefault(true);
    connect(m_cancel, &QPushButton::clicked, this, &QDialog::reject);
}

QLayout* Dialog::buttonRow(std::initializer_list<BoxItem> leading)
{
    return addTo(*hbox(leading), {spacer, m_cancel, m_confirm});
}

void askForFile(QWidget& parent, const FileQuestion& question, const std::function<void(const Path&)>& use)
{
    auto* dialog = new QFileDialog(&parent, question.title, question.start, question.filter);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    if (question.suffixToSave.isEmpty()) {
        dialog->setFileMode(QFileDialog::ExistingFile);
    } else {
        dialog->setAcceptMode(QFileDialog::AcceptSave);
        dialog->setDefaultSuffix(question.suffixToSave);
    }
    QObject::connect(dialog, &QFileDialog::fileSelected, &parent, [use](const QString& file) { use(pathOf(file)); });
    dialog->open();
}

} // namespace shears::ui
