#include "ui/support/backend_menu.h"

#include "ui/base/qt_text.h"

#include <QFileDialog>
#include <QMenu>

namespace shears::ui {

void fillBackendMenu(QMenu& menu, SupportCheck& check, QWidget& dialogParent)
{
    menu.clear();
    const auto add = [&](const QString& text, const std::optional<backends::Backend>& backend) {
        QAction* action = menu.addAction(asLabel(text), &check, [&check, backend] { check.choose(backend); });
        action->setCheckable(true);
        action->setChecked(backend ? check.backend() && check.backend()->argument == backend->argument
                                   : !check.backend());
    };
    add(SupportCheck::tr("None"), std::nullopt);
    std::string family;
    for (const backends::Backend& backend : backends::builtInBackends()) {
        if (std::exchange(family, backend.name().substr(0, backend.name().find(':'))) != family) {
            menu.addSeparator();
        }
        add(qt(backend.title()), backend);
    }
    menu.addSeparator();
    if (check.backend() && check.backend()->kind == backends::Backend::Kind::Users) {
        add(qt(check.backend()->title()), check.backend());
    }
    menu.addAction(SupportCheck::tr("Your own list of op types…"), &check, [&check, &dialogParent] {
        auto* dialog = new QFileDialog(&dialogParent, SupportCheck::tr("Open a list of op types"));
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->setFileMode(QFileDialog::ExistingFile);
        QObject::connect(dialog, &QFileDialog::fileSelected, &check,
                         [&check](const QString& file) { check.loadTable(pathOf(file)); });
        dialog->open();
    });
}

} // namespace shears::ui
