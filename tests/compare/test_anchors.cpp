#include "core/analysis/matching/anchors.h"
#include "core/document/split.h"
#include "core/prune/apply.h"
#include "tests/compare/stacks.h"
#include "tests/support/checks.h"

#include <random>

using namespace shears;
using namespace shears::test;

namespace {

struct Exported {
    Exported(Form form, const std::string& sketch)
        : model(form, sketch, std::nullopt), anchors(model.document()->program())
    {
    }

    Anchor of(const std::string& name) const { return anchors.of(model.value(name)); }

    /// Whether the anchor leads to the value of this name.
    bool finds(const Anchor& anchor, const std::string& name) const
    {
        const auto found = anchors.findValue(anchor);
        return found && found->id == model.value(name);
    }

    TestModel model;
    Anchors anchors;
};

/// Counts where the anchors of one program's results lead in another that has the same names.
struct Landings {
    void add(const Program& from, const Program& to)
    {
        const Anchors before(from);
        const Anchors after(to);
        for (const ValueId value : from.values.ids()) {
            const OpId writer = from.values[value].writer;
            if (!writer || from.ops[writer].kind != OpKind::Compute || from.variableOf(value).isWeight) {
                continue;
            }
            const Anchor anchor = before.of(value);
            const auto landed = after.findValue(anchor);
            present += to.variablesByName.find(anchor.name) ? 1 : 0;
            found += landed && landed->isByName ? 1 : 0;
            if (landed && !landed->isByName) {
                wrong.push_back(fmt::format("{} is taken for {}", anchor.name, labelOf(to, landed->id)));
            }
        }
    }

    int present = 0;
    int found = 0;
    std::vector<std::string> wrong;
};

} // namespace

class TestAnchors : public QObject {
    Q_OBJECT

private slots:
    void everythingIsFoundInItsOwnModel_data() { addBothForms(); }
    void everythingIsFoundInItsOwnModel()
    {
        QFETCH(Form, form);
        const Exported own(form, R"(
            input x c:bool[1]; weight unread
            twin = relu(x); other = relu(x); h = assign(x)
            while c {
                h = tanh(h)
                c = logical_not(c)
            }
            output h)");
        const Program& program = own.model.document()->program();
        for (const ValueId value : program.values.ids()) {
            const auto found = must(own.anchors.findValue(own.anchors.of(value)));

            QVERIFY2(found.isByName && found.id == value, labelOf(program, value).c_str());
        }
        for (const OpId op : program.ops.ids()) {
            QVERIFY(must(own.anchors.findOp(own.anchors.of(op))).id == op);
        }
    }

    void aNameThatNowBelongsToAnotherDoesNotMislead()
    {
        const Exported before(Form::Legacy,
                              "input x; weight u v; a = add(x, Y=u); b = add(a, Y=v); c = relu(b); output c");
        const Exported after(Form::Legacy,
                             "input x; weight u v; b = add(x, Y=v); a = add(b, Y=u); c = relu(a); output c");
        QVERIFY(after.finds(before.of("a"), "b"));
        QVERIFY(after.finds(before.of("u"), "v"));
        QVERIFY(!after.anchors.findValue(before.of("a"))->isByName);
        QVERIFY(after.anchors.findValue(before.of("c"))->isByName);
    }

    void shapesAttributesAndInputNamesMayDiffer_data() { addBothForms(); }
    void shapesAttributesAndInputNamesMayDiffer()
    {
        QFETCH(Form, form);
        const Exported before(form, "input x; weight w; a = matmul(x, Y=w); b = softmax(a) axis=1; output b");
        const Exported after(form, "input y:float32[5x3]; weight w:float32[3x7]; a:float32[5x7] = matmul(y, Y=w);"
                                   "b:float32[5x7] = softmax(a) axis=0; output b");
        QVERIFY(after.finds(before.of("x"), "y"));
        for (const char* name : {"w", "a", "b"}) {
            QVERIFY2(after.finds(before.of(name), name), name);
        }
        QVERIFY(must(after.anchors.findOp(before.anchors.of(before.model.op("softmax")))).id ==
                after.model.op("softmax"));
    }

    void opsAndResultsOfLoopsAreFound_data() { addBothForms(); }
    void opsAndResultsOfLoopsAreFound()
    {
        QFETCH(Form, form);
        const std::string loop = R"(
            input x c:bool[1]
            h = abs(x); g = exp(x)
            while c {
                h = tanh(h); g = relu(g); c = logical_not(c)
            }
            y = subtract(h, Y=g)
            output y)";
        const Exported before(form, loop);
        const Exported after(form, with(loop, "h = abs(x); g = exp(x)", "n = sin(x); g = exp(n); h = abs(n)"));
        QVERIFY(after.finds(before.of("h"), "h") && after.finds(before.of("g"), "g"));
        for (const char* type : {"while", "tanh"}) {
            QVERIFY(must(after.anchors.findOp(before.anchors.of(before.model.op(type)))).id == after.model.op(type));
        }
    }

    void addedOpsNeverMislead_data() { addBothForms(); }
    void addedOpsNeverMislead()
    {
        QFETCH(Form, form);
        constexpr int layers = 30;
        const Exported before(form, stackOf(layers));
        std::mt19937 random(1);
        const auto drawName = [&](std::vector<const char*> stems) {
            // Compilers differ in the order in which they evaluate arguments.
            const auto layer = random() % layers;
            return fmt::format("{}{}", stems[random() % stems.size()], layer);
        };
        std::array<int, 4> found{};
        constexpr int rounds = 15;
        constexpr int tries = 20;
        for (int round = 0; round < 3 * rounds; ++round) {
            std::map<std::string, std::string> added;
            while (std::ssize(added) < 1 + round % 3) {
                const std::string name = drawName({"q", "k", "s", "r", "h"});
                added[name] = name[0] == 'q' || name[0] == 'h' ? "relu" : "tanh";
            }
            const Exported after(form, stackOf(layers, added));
            for (int i = 0; i < tries; ++i) {
                const std::string name = drawName({"q", "k", "s", "r", "h", "wq", "wk"});
                const auto result = after.anchors.findValue(before.of(name));
                QVERIFY2(!result || result->id == after.model.value(name), name.c_str());
                found[added.size()] += result ? 1 : 0;
            }
        }
        QCOMPARE(found[1], rounds * tries);
        QVERIFY2(std::min(found[2], found[3]) > rounds * tries * 9 / 10,
                 fmt::format("{} {}", found[2], found[3]).c_str());
    }

    void anotherNumberOfLayersIsAmbiguous_data() { addBothForms(); }
    void anotherNumberOfLayersIsAmbiguous()
    {
        QFETCH(Form, form);
        const Exported before(form, stackOf(24));
        const Exported more(form, stackOf(25));
        const auto found = more.anchors.findValue(before.of("r10"));
        VERIFY_CONTAINS(errorOf(found), fmt::format("the candidates are '{}' of relu", more.model.var("r10")));
        VERIFY_CONTAINS(errorOf(found), fmt::format("and '{}' of relu", more.model.var("r11")));
        QVERIFY(more.finds(before.of("start"), "start") && more.finds(before.of("end"), "end"));
        QVERIFY(!Exported(form, stackOf(12)).anchors.findValue(before.of("r18")));
    }

    void aNewBackboneDoesNotSwapTheBranchesBehindIt()
    {
        const auto modelOf = [](int low, int high) {
            std::string text = "input x; t = assign(x)\n";
            for (const auto& [count, name] : {std::pair(low, "low"), std::pair(high - low, "high")}) {
                for (int i = 0; i < count; ++i) {
                    text += fmt::format("t = {}(t)\n", low > 20 ? "sin" : "cos");
                }
                text += fmt::format(
                    "{0} = abs(t); {0} = exp({0}); {0}_gate = sigmoid({0}); {0} = sqrt({0}_gate); {0} = tanh({0})\n",
                    name);
            }
            return text + "y = subtract(low, Y=high); output y";
        };
        const Exported before(Form::Legacy, modelOf(10, 60));
        const Exported after(Form::Legacy, modelOf(60, 110));
        const auto found = after.anchors.findValue(before.of("high_gate"));
        QVERIFY(found && found->id == after.model.value("high_gate"));
    }

    void whatIsGoneIsNotFoundInItsTwin_data() { addBothForms(); }
    void whatIsGoneIsNotFoundInItsTwin()
    {
        QFETCH(Form, form);
        const Exported before(form, stackOf(6));
        const Exported after(form, with(stackOf(6), "q3 = multiply", "q3 = divide"));
        QVERIFY(!after.anchors.findValue(before.of("q3")));
        QVERIFY(after.finds(before.of("k3"), "k3"));
        const Exported other(form, "input x; y = relu(x); output y");
        VERIFY_CONTAINS(errorOf(other.anchors.findValue(before.of("q3"))), "nothing takes the place of");
    }

    void mirroredHeadsGoByTheirPositionUnlessTheirShapesObject()
    {
        const std::string heads = "input x; a:float32[2] = tanh(x); b:float32[7] = tanh(x); output a b";
        const Exported before(Form::Legacy, heads);
        QVERIFY(Exported(Form::Legacy, with(heads, "[2]", "[3]")).finds(before.of("a"), "a"));
        const Exported swapped(Form::Legacy, with(heads, "output a b", "output b a"));
        VERIFY_CONTAINS(errorOf(swapped.anchors.findValue(before.of("a"))), "the candidates are");
    }

    /// A cut keeps the names, so whatever is found in it under another name is another tensor.
    void nothingLandsOnAnotherTensorOfAHeadOrATail_data()
    {
        QTest::addColumn<QString>("sample");
        for (const char* name : {"", "mtcnn-pnet", "mobilenet-v1", "ppocr-v2-cls", "ppocr-v4-det", "resnet50",
                                 "blazeface", "onnx-ultraface", "picodet-s"}) {
            QTest::newRow(*name == 0 ? "a stack" : name) << name;
        }
    }
    void nothingLandsOnAnotherTensorOfAHeadOrATail()
    {
        QFETCH(QString, sample);
        auto document = TestModel(Form::Legacy, stackOf(9), std::nullopt).document();
        if (!sample.isEmpty()) {
            SAMPLE_OR_SKIP(folder, sample.toStdString());
            document = must(Document::open(folder));
        }
        const Program& whole = document->program();
        Landings landings;
        const auto ops = listedOps(whole, topBlock);
        constexpr std::size_t mostSplits = 12;
        for (std::size_t i = 2; i + 3 < ops.size(); i += 1 + ops.size() / mostSplits) {
            const auto request = requestOf(*document, fmt::format("--split-after 0:{}", i));
            auto head = request.and_then([&](const Request& cut) { return document->plan(cut); });
            if (const auto tail = head ? tailOf(*document, *head) : Result<Tail>(tl::unexpect, Error())) {
                for (const Plan* part : {&std::as_const(*head), &tail->plan}) {
                    const Program cut = must(applyPlan(whole, *part));
                    landings.add(whole, cut);
                    landings.add(cut, whole);
                }
            }
        }
        COMPARE_TEXT(joined(landings.wrong, "\n"), "");
        QVERIFY(landings.found > landings.present / 2);
    }

    void aTwinDoesNotStandInForAnOutputThatHasMovedOrGone()
    {
        const std::string heads = "input x; weight u v; a = add(x, Y=u); b = add(x, Y=v); output a b";
        const Exported before(Form::Legacy, heads);
        const Exported swapped(Form::Legacy, with(heads, "output a b", "output b a"));
        VERIFY_CONTAINS(errorOf(swapped.anchors.findValue(before.of("a"))), "the candidates are");
        const Exported renamed(Form::Legacy, "input x; weight u v; p = add(x, Y=u); q = add(x, Y=v); output q p");
        VERIFY_CONTAINS(errorOf(renamed.anchors.findValue(before.of("a"))), "the candidates are");
        const Exported alone(Form::Legacy, "input x; weight v; b = add(x, Y=v); output b");
        QVERIFY(!alone.anchors.findValue(before.of("a")));
    }

    void aDamagedAnchorIsRefused()
    {
        const Exported own(Form::Legacy, stackOf(2));
        VERIFY_CONTAINS(errorOf(own.anchors.findValue({.name = "q1", .above = "zz"})), "is damaged");
        Anchor anchor = own.of("wq1");
        anchor.index = -5;
        anchor.among = "9/2 / 0/0 7";
        anchor.route = "nowhere";
        VERIFY_CONTAINS(errorOf(own.anchors.findValue(anchor)), "nothing takes the place");
    }

    /// Files hold anchors, so a release must make and find exactly these.
    void anchorsNeverChange()
    {
        const Anchor anchor = Exported(Form::Legacy, stackOf(8)).of("wk3");
        COMPARE_TEXT(
            fmt::format("{}|{}|{}|{}|{}|{}|{}|{}|{}|{}|{}|{}", anchor.name, anchor.type, anchor.result, anchor.program,
                        anchor.index, anchor.reader, anchor.route, anchor.unique, anchor.among, anchor.depth,
                        anchor.height, anchor.spacing),
            "wk3|weight||4cf3e17e52c474f4|25|elementwise_mul|Y[0]|44411111|2/6 1/1 1/1 1/1|14|21|8 8 - - 8 0 - 0");
        COMPARE_TEXT(anchor.above, "2854effeb434dfd6 fabdba10b67afd2b 73a090a7ce674fc1 ea00242340ab582a "
                                   "a85025f840695f71 a85025f840695f71 b2b60f5ef7d36bce");
        COMPARE_TEXT(anchor.below, "ea6a440cda0b5958 7c95bbfc19369f84 4b6784d9ffb6bb6d 2431466af4b23090 "
                                   "7baa5fdc2eafcd36 13084545dd7ce8ee 9c9f003d8c08a6dc");
    }
};

QTEST_GUILESS_MAIN(TestAnchors)
#include "test_anchors.moc"
