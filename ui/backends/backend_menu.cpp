#include "ui/backends/backend_menu.h"

#include "ui/base/dialogs.h"

#include <QMenu>

namespace shears::ui {

void fillBackendMenu(QMenu& menu, BackendCheck& check, QWidget& dialogParent)
{
    menu.clear();
    const auto add = [&](const QString& text, const std::optional<backends::Backend>& backend) {
        QAction* action = menu.addAction(asLabel(text), &check, [&check, backend] { check.choose(backend); });
        action->setCheckable(true);
        action->setChecked(backend ? check.backend() && check.backend()->argument == backend->argument
                                   : !check.backend());
    };
    add(BackendCheck::tr("None"), std::nullopt);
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
    menu.addAction(BackendCheck::tr("Your own list of op types…"), &check, [&check, &dialogParent] {
        askForFile(dialogParent, {BackendCheck::tr("Open a list of op types")},
                   [&check](const Path& file) { check.loadTable(file); });
    });
}

} // namespace shears::ui
