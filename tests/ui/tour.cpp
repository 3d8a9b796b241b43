#include "tests/ui/tour.h"

#include "tests/support/checks.h"
#include "tests/ui/driver.h"
#include "ui/cut/feed_type_dialog.h"
#include "ui/run/input_dialog.h"
#include "ui/run/values_panel.h"

#include <QAction>
#include <QApplication>
#include <QCheckBox>
#include <QDialog>

namespace shears::test {
namespace {

std::string sketchWith(const char* activation)
{
    return fmt::format(R"(
        input image:float32[-1x3x-1x-1] limit
        weight w:float32[1]
        a:float32[-1x3x-1x-1] = multiply(image, Y=w)
        b:float32[-1x3x-1x-1] = {}(a)
        c:float32[-1x3x-1x-1] = softmax(b) axis=1
        d:untyped = mystery(c)
        go = less_than(d, Y=limit)
        while go {{
            go = greater_than(d, Y=limit)
        }}
        e = exp(d)
        output e go)",
                       activation);
}

QDialog& topDialog(Driver& user)
{
    const QList<QDialog*> dialogs = user.window().findChildren<QDialog*>();
    const auto shown = std::ranges::find_if(dialogs, &QWidget::isVisible);
    if (shown == dialogs.end()) {
        throw std::runtime_error("no dialog is open");
    }
    return **shown;
}

} // namespace

void tour(Driver& user, const std::function<void(QWidget&, const QString&)>& look)
{
    const auto visit = [&](QWidget& top, const QString& place) {
        user.settle();
        top.activateWindow();
        Driver::waitUntil([&top] { return top.isActiveWindow(); }, "an active window");
        look(top, place);
    };
    const auto visitDialog = [&](const QString& place) {
        user.settle();
        QDialog& dialog = topDialog(user);
        visit(dialog, place);
        dialog.reject();
    };
    const Scratch scratch;
    user.window().open({scratch / "无"});
    visit(user.window(), "welcome");

    user.window().open({TestModel(Form::Legacy, sketchWith("relu")).writeTo(scratch / "甲")});
    user.settle();
    ui::Workspace& workspace = user.workspace();
    user.click(user.value("d"));
    user.press(Qt::Key_F);
    visit(user.window(), "feed");
    (new ui::FeedTypeDialog(workspace, user.value("d"), &user.page()))->open();
    visitDialog("type of a feed");
    user.press(Qt::Key_Z, Qt::ControlModifier);

    user.click(user.value("b"));
    user.press(Qt::Key_T);
    user.press(Qt::Key_R, Qt::ControlModifier);
    user.model().backend.choose(backends::builtInBackends().front());
    user.model().comparer.compareWithModel(TestModel(Form::Legacy, sketchWith("tanh")).writeTo(scratch / "乙"));
    Driver::waitUntil([&] { return !user.model().comparer.job().isRunning() && user.model().runner.recording(); },
                      "the runs");
    user.search("o");
    workspace.view.reveal(user.op("softmax"));
    Driver::waitUntil([&user] { return user.page().valuesPanel()->inspection() != nullptr; }, "the numbers");
    visit(user.window(), "all panels");

    user.press(Qt::Key_S, Qt::ControlModifier);
    for (QCheckBox* box : topDialog(user).findChildren<QCheckBox*>()) {
        box->setChecked(box->isVisible());
    }
    visitDialog("save");
    user.press(Qt::Key_E, Qt::ControlModifier);
    visitDialog("export");
    user.press(Qt::Key_I, Qt::ControlModifier);
    visitDialog("shapes");
    emit workspace.prompts.nameWanted(user.value("a"), std::nullopt);
    visitDialog("name");
    emit workspace.prompts.attributeWanted(user.op("softmax"), "axis");
    visitDialog("attribute");
    (new ui::InputDialog(workspace, user.model().runner, user.model().runner.inputs().front(), &user.page()))->open();
    visitDialog("made-up input");

    const vision::Picture grey{{8, 8}, std::vector<std::uint8_t>(192, 128)};
    const ui::InputChoice choice{.kind = ui::InputChoice::Kind::Picture,
                                 .picture = std::make_shared<const vision::Picture>(grey),
                                 .steps = {grey.size}};
    user.model().runner.choose({{user.model().runner.inputs().front().value, choice}});
    (new ui::InputDialog(workspace, user.model().runner, user.model().runner.inputs().front(), &user.page()))->open();
    visitDialog("picture input");
    user.window().commands().help->trigger();
    visitDialog("help");
    user.window().close();
    visitDialog("closing");
}

} // namespace shears::test
