#include "ui/window/welcome_page.h"

#include "ui/base/boxes.h"
#include "ui/base/settings.h"
#include "ui/theme/icons.h"

#include <QAction>
#include <QDir>
#include <QPushButton>
#include <QStyle>

namespace shears::ui {

std::vector<Path> recentModels()
{
    return collect(settings::recentFiles.get(), pathOf);
}

WelcomePage::WelcomePage(const Commands& commands, QWidget* parent) : QWidget(parent)
{
    constexpr int width = 620;
    setObjectName("welcome");
    setAttribute(Qt::WA_StyledBackground);
    m_dropArea->setObjectName("dropArea");
    QBoxLayout* inside = vbox({}, m_dropArea, {32, 40, 32, 40}, 10);
    const auto addLabel = [&](const QString& text, const char* style) {
        auto* label = new QLabel(text, m_dropArea);
        label->setObjectName(style);
        label->setAlignment(Qt::AlignCenter);
        inside->addWidget(label);
        return label;
    };
    addLabel({}, "")->setPixmap(icon("shears").pixmap(56));
    addLabel(tr("Drop a PaddlePaddle or ONNX model here"), "headline");
    addLabel(tr("Its folder, its .tar or .zip, or its .pdmodel, .json, __model__ or .onnx file"), "dim");

    QBoxLayout* buttons = hbox({spacer});
    for (QAction* action : {commands.open, commands.openFolder, commands.openExample}) {
        auto* button = new QPushButton(action->iconText(), m_dropArea);
        button->setAutoDefault(true);
        button->setDefault(action == commands.open);
        connect(button, &QPushButton::clicked, action, &QAction::trigger);
        buttons->addWidget(button);
    }
    buttons->addStretch();
    inside->addSpacing(12);
    inside->addLayout(buttons);

    m_error->setObjectName("error");
    m_error->setTextFormat(Qt::PlainText);
    m_error->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_error->setWordWrap(true);
    m_error->setContentsMargins(12, 8, 12, 0);
    m_error->hide();
    m_files->setObjectName("welcome");
    m_files->setAccessibleName(tr("Recent models"));

    for (QWidget* part : QWidgetList{m_dropArea, m_error, m_files}) {
        part->setFixedWidth(width);
    }
    auto* row = new QHBoxLayout(this);
    addTo(*row, {spacer, vbox({{nullptr, 3}, m_dropArea, m_error, m_files, {nullptr, 4}}), spacer},
          row->contentsMargins());
    list(tr("Recent"), recentModels());
}

void WelcomePage::list(const QString& title, const std::vector<Path>& paths)
{
    Lines lines{heading(title)};
    for (const Path& path : paths) {
        // Most programs are called "inference" or "model", so the folder says more.
        const Path folder = path.parent_path();
        lines.push_back({.text = QDir::toNativeSeparators(shown(toUtf8(folder.filename() / path.filename()))),
                         .detail = QDir::toNativeSeparators(shown(toUtf8(folder.parent_path()))),
                         .click = {.act = [this, path] { emit picked(path); }}});
    }
    m_files->setLines(std::move(lines));
    m_files->setFixedHeight(std::min(m_files->contentHeight() + 4, 250));
    m_files->setVisible(!paths.empty());
}

void WelcomePage::showError(const QString& message, const std::vector<Path>& choices)
{
    m_error->setText(message);
    m_error->setVisible(!message.isEmpty());
    choices.empty() ? list(tr("Recent"), recentModels()) : list(tr("Open one of them"), choices);
}

void WelcomePage::setArmed(bool isArmed)
{
    m_dropArea->setProperty("armed", isArmed);
    style()->unpolish(m_dropArea);
    style()->polish(m_dropArea);
}

} // namespace shears::ui
