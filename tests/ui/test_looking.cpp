#include "tests/structure/networks.h"
#include "tests/support/checks.h"
#include "tests/ui/driver.h"
#include "ui/base/language.h"

#include <QApplication>
#include <QCheckBox>
#include <QLabel>
#include <QLineEdit>
#include <QScreen>

using namespace shears;
using namespace shears::test;

namespace {

constexpr const char* chain = "input x; a = relu(x); b = tanh(a); c = sigmoid(b); y = exp(c); output y";

std::string outputsIn(const Path& saved)
{
    return namesOf(must(Document::open(saved))->program().outputs);
}

} // namespace

/// Looking at a model never changes what is saved or proved, and what a panel says goes when it no longer applies.
class TestLooking : public QObject {
    Q_OBJECT

    Driver& open(std::string_view sketch, Form form = Form::Legacy)
    {
        return m_driver.emplace(TestModel(form, sketch).writeTo(*m_scratch / "model"));
    }

    void pin(const char* name, int key = Qt::Key_T)
    {
        m_driver->click(m_driver->value(name));
        m_driver->press(key);
    }

    void waitForProof() { QTRY_VERIFY(m_driver->model().analysis.checkResult()); }
    static QWidget& dialog() { return *QApplication::activeModalWidget(); }
    static ui::LineList& summary() { return *dialog().findChild<ui::LineList*>(); }

    std::optional<Scratch> m_scratch;
    std::optional<Driver> m_driver;

private slots:
    void init() { m_scratch.emplace(); }
    void cleanup()
    {
        m_driver.reset();
        ui::applyLanguage("en");
    }

    void withNothingPinnedAClickIsSaved()
    {
        Driver& user = open(chain);
        user.click(user.value("b"));
        user.saveTo(*m_scratch / "cut");
        COMPARE_TEXT(outputsIn(*m_scratch / "cut"), "b");
    }

    void onceSomethingIsPinnedAClickIsNot()
    {
        Driver& user = open(chain);
        pin("b");
        user.click(user.value("c"));
        user.saveTo(*m_scratch / "cut");
        COMPARE_TEXT(outputsIn(*m_scratch / "cut"), "b");
        user.clickButton("Remove");
        COMPARE_TEXT(namesOf(user.workspace().program(), user.cut().request().targets), "b");
    }

    void saveOffersToAddThePreview()
    {
        Driver& user = open(chain);
        pin("b");
        user.click(user.value("c"));
        user.clickButton("Save cut");
        user.clickLine(summary(), "Add the previewed c as an output");
        COMPARE_TEXT(namesOf(user.workspace().program(), user.cut().request().targets), "b c");
        user.clickButton("Cancel");
    }

    void saveStartsTheProofWhichOutlivesAPreviewAndALanguage()
    {
        Driver& user = open(chain);
        pin("b");
        user.saveTo(*m_scratch / "cut");
        waitForProof();
        VERIFY_CONTAINS(textOf(user.cutPanel()), "Both ran on made-up data in Shears' own executor");
        user.click(user.value("c"));
        VERIFY_CONTAINS(textOf(user.cutPanel()), "the original's values");
        ui::applyLanguage("zh_CN");
        user.settle();
        user.settle();
        VERIFY_CONTAINS(textOf(user.cutPanel()), "与原模型");
        VERIFY_CONTAINS(textOf(user.cutPanel()), "自带的执行器");
    }

    /// Paddle's own rules keep the writer of `a` that comes last, and so lose the first.
    void aFailedProofHasToBeOverruled()
    {
        const Path model =
            TestModel(Form::Legacy, "input x; a = relu(x); b = tanh(a); a = exp(b); y = add(a, Y=b); output y")
                .writeTo(*m_scratch / "model");
        Driver& user = m_driver.emplace();
        user.window().open({model,
                            {},
                            {.flags = {{RequestText::Flag::Target, "a@0:1"}, {RequestText::Flag::Target, "y"}},
                             .rules = Rules::Paddle}});
        user.settle();
        user.clickButton("Save cut");
        waitForProof();
        user.settle();
        QVERIFY(user.model().analysis.hasFailed());
        QVERIFY(!user.button("Save").isEnabled());
        user.clickButton("Save it although it differs from the original");
        QVERIFY(user.button("Save").isEnabled());
        user.clickButton("Cancel");
    }

    void theTailFollowsTheHeadUntilItIsEdited()
    {
        Driver& user = open(chain);
        pin("b");
        user.clickButton("Save cut");
        user.type(ui::pathText(*m_scratch / "front"));
        user.clickButton("Save the rest too, as a second model");
        const QList<QLineEdit*> fields = dialog().findChildren<QLineEdit*>();
        const auto fieldEndingIn = [&](const char* end) {
            const auto found =
                std::ranges::find_if(fields, [&](QLineEdit* field) { return field->text().endsWith(end); });
            return found == fields.end() ? nullptr : *found;
        };
        QLineEdit* head = fieldEndingIn("front");
        QLineEdit* tail = fieldEndingIn("front-tail");
        QVERIFY(head != nullptr && tail != nullptr);
        tail->setFocus();
        user.type(ui::pathText(*m_scratch / "own"));
        head->setFocus();
        user.type(ui::pathText(*m_scratch / "other"));
        QVERIFY(tail->text().endsWith("own"));
        user.clickButton("Cancel");
    }

    void completingIsOfferedOnlyIfTheInputThenGoes()
    {
        Driver& user = open("input x; a = relu(x); b = tanh(a); c = exp(a); d = sin(c); y = add(b, Y=c); output y d");
        pin("b", Qt::Key_F);
        VERIFY_CONTAINS(textOf(user.cutPanel()), "Still needed");
        const Document& document = user.workspace().document();
        QVERIFY(!feedsToComplete(document.program(), document.flow(), *user.cut().plan()).empty());

        m_driver.reset();
        Driver& other =
            open("input x; a = relu(x); b = tanh(a); c = exp(a); d = sin(a); y = add(b, Y=c); z = cos(x); output y z");
        pin("b", Qt::Key_F);
        const Document& second = other.workspace().document();
        QVERIFY(feedsToComplete(second.program(), second.flow(), *other.cut().plan()).empty());
        QVERIFY(textOf(other.cutPanel()).find("Complete the cut") == std::string::npos);
    }

    void anInputThatTheCutSimplyHasIsNoWarning()
    {
        Driver& user = open(pyramidDetector());
        pin("scaled");
        QVERIFY(user.cut().marks().roleOf(user.value("image")) == diagram::Role::None);
        QVERIFY(user.cut().marks().roleOf(user.value("scale_factor")) == diagram::Role::StillNeeded);
        user.clickLine(user.cutPanel(), "scaled", "Rename…");
        user.type("boxes_out");
        user.press(Qt::Key_Return);
        COMPARE_TEXT(user.cut().plan()->outputs.front().name, "boxes_out");
    }

    void theShapeDialogAndTheInspectorListTheInputsOfTheCut()
    {
        Driver& user = open(pyramidDetector());
        pin("boxes");
        user.press(Qt::Key_Escape);
        VERIFY_CONTAINS(textOf(user.inspector()), "image");
        QVERIFY(textOf(user.inspector()).find("scale_factor") == std::string::npos);
        user.press(Qt::Key_I, Qt::ControlModifier);
        QCOMPARE(dialog().findChildren<QLineEdit*>().size(), 1);
        user.clickButton("Cancel");
    }

    void aRefusalOffersTheBlockAndGoesWithTheSelection()
    {
        Driver& user = open(
            "input x c:bool[1]; h = assign(x); while c {; t = tanh(h); h = relu(t); c = logical_not(c); }; output h");
        user.doubleClick(user.op("while"));
        const ValueId inner = resultsOf(user.workspace().program(), user.op("tanh")).front();
        user.click(inner);
        user.press(Qt::Key_T);
        user.clickLine(user.cutPanel(), "Save this block");
        VERIFY_CONTAINS(textOf(summary()), "One run of block 1");
        user.clickButton("Cancel");
        user.click(user.op("relu"));
        QVERIFY(!user.cut().rejection() && !user.cut().marks().isRemoved(user.op("relu")));
    }

    void aSecondWindowOpensOnTheScreen()
    {
        Driver& user = open(chain);
        const QRect room = user.window().screen()->availableGeometry();
        user.window().setGeometry(room);
        user.settle();
        drop(user.window(), {*m_scratch / "model"});
        const QWidgetList windows = QApplication::topLevelWidgets();
        const auto second = std::ranges::find_if(windows, [&](QWidget* window) {
            return window != &user.window() && qobject_cast<ui::MainWindow*>(window) != nullptr;
        });
        QVERIFY(second != windows.end());
        const std::unique_ptr<QWidget> owned(*second);
        QVERIFY(room.contains(owned->geometry()) || owned->minimumSizeHint().width() > room.width());
        QVERIFY(owned->pos().x() < room.left() + 36);
    }
};

QTEST_MAIN(TestLooking)
#include "test_looking.moc"
