#include "core/document/command_text.h"
#include "core/document/draft.h"
#include "core/document/recipe.h"
#include "tests/support/checks.h"

using namespace shears;
using namespace shears::test;

namespace {

using Flag = RequestText::Flag;
using Flag::InputOrder, Flag::OutputOrder, Flag::Rename, Flag::Set, Flag::Target;
using Flags = decltype(RequestText::flags);

constexpr const char* layers = R"(
    input x n; weight a:float32[4] b:float32[5]
    h = f(x, a) ratio=0.5 count=3 mode="up" on=true sizes=[1|2]
    y = g(h, b, n); z = relu(h)
    output y z)";

Result<Draft> draftOf(const Document& document, const Flags& flags, bool foldsShapes = false)
{
    Diagnostics warnings;
    return resolveDraft(document, {.flags = flags, .foldsShapes = foldsShapes}, warnings);
}

/// The whole model, as it opens after saving.
std::shared_ptr<const Document> saved(const Draft& draft, const Path& folder)
{
    must(saveExport(exportWhole(*draft.document), {folder}));
    return must(Document::open(folder));
}

std::string shapeOfOutput(const Document& document)
{
    return shapeText(document.program().typeOf(document.program().outputs.front().value).shape);
}

} // namespace

class TestEdits : public QObject {
    Q_OBJECT

private slots:
    void renamingAWeightMovesItInTheFile_data() { addBothForms(); }
    void renamingAWeightMovesItInTheFile()
    {
        QFETCH(Form, form);
        const Scratch scratch;
        const TestModel model(form, layers);
        const Flags flags{{Rename, "a=b"},    {Rename, "b=a"},   {Rename, "x=图 像"},
                          {Rename, "y=prob"}, {InputOrder, "n"}, {OutputOrder, "z"}};
        const auto document = saved(must(draftOf(*model.document(), flags)), scratch.path());
        COMPARE_TEXT(joined(document->warnings()), "");
        COMPARE_TEXT(namesOf(document->program().inputs), "n 图 像");
        COMPARE_TEXT(namesOf(document->program().outputs), "z prob");
        const std::size_t first = model.document()->model().weights.records.at("a").size;
        QVERIFY(bytesOf(scratch / "model.pdiparams") ==
                model.weightBytes().substr(first) + model.weightBytes().substr(0, first));
    }

    void badNamesAreRefused_data() { addBothForms(); }
    void badNamesAreRefused()
    {
        QFETCH(Form, form);
        const TestModel model(form, layers);
        const auto refusal = [&](const Flags& flags) { return errorOf(draftOf(*model.document(), flags)); };
        VERIFY_CONTAINS(errorOf(exportWhole(*must(draftOf(*model.document(), {{Rename, "x=a"}})).document)),
                        "'x' cannot be renamed to 'a'");
        VERIFY_CONTAINS(refusal({{Rename, "x=q"}, {Rename, "y=q"}}), "both 'x' and 'y' would be named 'q'");
        VERIFY_CONTAINS(refusal({{Rename, "x="}}), "cannot be empty");
        VERIFY_CONTAINS(refusal({{Rename, "x=a\nb"}}), "cannot be a name");
        VERIFY_CONTAINS(refusal({{Rename, "x"}}), "OLD=NEW");
        VERIFY_CONTAINS(errorOf(checkOrder(*must(draftOf(*model.document(), {{InputOrder, "y"}})).document, nullptr)),
                        "is not one");
    }

    void anAttributeKeepsItsType_data() { addBothForms(); }
    void anAttributeKeepsItsType()
    {
        QFETCH(Form, form);
        const Scratch scratch;
        const TestModel model(form, layers);
        const Flags flags{{Set, "f.ratio=2"},
                          {Set, "f.count=-7"},
                          {Set, "f.mode=down"},
                          {Set, "f.on=False"},
                          {Set, "f.sizes=[3,4,5]"}};
        const auto document = saved(must(draftOf(*model.document(), flags)), scratch / "edited");
        const std::vector<Attribute> attributes = document->program().attributes(model.op("f"));
        QVERIFY(findAttribute(attributes, "ratio")->items.front() == Scalar(2.0F));
        COMPARE_TEXT(valueText(*findAttribute(attributes, "sizes")), "[3, 4, 5]");

        const Flags back{{Set, "f.ratio=0.5"},
                         {Set, "f.count=3"},
                         {Set, "f.mode=\"up\""},
                         {Set, "f.on=true"},
                         {Set, "f.sizes=[1,2]"}};
        QVERIFY(saved(must(draftOf(*document, back)), scratch / "back")->program().attributes(model.op("f")) ==
                model.document()->program().attributes(model.op("f")));
        // A real number leaves the recorded sizes alone, so the very bytes come back.
        const auto doubled = saved(must(draftOf(*model.document(), {{Set, "f.ratio=2"}})), scratch / "doubled");
        saved(must(draftOf(*doubled, {{Set, "f.ratio=0.5"}})), scratch / "halved");
        saved(must(draftOf(*model.document(), {})), scratch / "plain");
        QVERIFY(bytesOf(scratch / "halved" / model.programName()) == bytesOf(scratch / "plain" / model.programName()));

        for (const char* wrong : {"f.ratio=big", "f.ratio=1e60", "f.count=1.5", "f.count=3000000000", "f.on=1",
                                  "f.sizes=3", "f.count=[3]"}) {
            VERIFY_CONTAINS(errorOf(draftOf(*model.document(), {{Set, wrong}})), " takes ");
        }
        VERIFY_CONTAINS(errorOf(draftOf(*model.document(), {{Set, "f.ration=1"}})), "the nearest: 'ratio'");
    }

    void anAttributeOutlivesTheTrimmingOfItsLoop()
    {
        const Scratch scratch;
        const TestModel model(Form::Legacy, R"(
            input s p q
            outputs=y = recurrent(inputs=s initial_states=p initial_states=q) )"
                                            R"(ex_states=["p0"|"q0"] states=["p1"|"q1"] reverse=false {
                var s y
                y = emit(p0); p1 = step(p0, s); q1 = step(q0, s)
            }
            output y)");
        const Draft draft = must(draftOf(*model.document(), {{Set, "recurrent.reverse=true"}, {Target, "y"}}));
        const auto cut = reopenedCut(*draft.document, must(draft.document->plan(draft.request)));
        const std::vector<Attribute> attributes = cut->program().attributes(must(cut->names().findOp("recurrent")));
        COMPARE_TEXT(valueText(*findAttribute(attributes, "states")), "[p1]");
        COMPARE_TEXT(valueText(*findAttribute(attributes, "reverse")), "true");
    }

    void aSaveWithoutWeightsCanBeCancelled()
    {
        const Scratch scratch;
        const TestModel model(Form::Legacy, "input x; y = relu(x); output y");
        const SaveOptions cancelled{.progress = [](std::uint64_t, std::uint64_t) { return false; }};
        VERIFY_CONTAINS(errorOf(saveExport(exportWhole(*model.document()), {scratch / "out"}, cancelled)), "cancelled");
        COMPARE_TEXT(filesIn(scratch.path()), "");
    }

    void shapesFollowThroughALoop_data() { addBothForms(); }
    void shapesFollowThroughALoop()
    {
        QFETCH(Form, form);
        const Scratch scratch;
        const TestModel model(form, R"(
            input x go:bool[1]
            h = relu(x)
            while go {; h = tanh(h); go = logical_not(go); }
            y = exp(h)
            output y)");
        COMPARE_TEXT(shapeOfOutput(*saved(must(draftOf(*model.document(), {{Flag::Shape, "x=-1,7"}})), scratch.path())),
                     "?×7");
        VERIFY_CONTAINS(errorOf(draftOf(*model.document(), {{Flag::Shape, "x=7"}})), "takes 2 sizes, not 1");
    }

    void anInputWithoutAShapeAttributeGetsOne()
    {
        const Scratch scratch;
        std::string program = TestModel(Form::Pir, "input x:float32[-1x3]; y = relu(x); output y").programBytes();
        const std::size_t at = program.find("\"shape\"");
        writeFile(scratch / "m.json", at == std::string::npos ? program : program.replace(at, 7, "\"other\""));
        const auto document = must(Document::open(scratch / "m.json"));
        const auto fixed = saved(must(draftOf(*document, {{Flag::Shape, "x=2,3"}})), scratch / "out");
        const std::vector<Attribute> attributes = fixed->program().attributes(OpId(0));
        QVERIFY(findAttribute(attributes, "shape")->items == (std::vector<Scalar>{std::int64_t(2), std::int64_t(3)}));
    }

    void theFirstOpThatShapesCannotPassIsNamed()
    {
        const auto edited = [](const char* op, const char* shape) {
            const TestModel model(Form::Legacy, fmt::format("input x; a = relu(x); {}; y = exp(b); output y", op));
            return must(draftOf(*model.document(), {{Flag::Shape, shape}})).document;
        };
        VERIFY_CONTAINS(errorOf(edited("b = reshape2(a) shape=[2|3]", "x=4,3")->checkShapes(nullptr)),
                        "conflict at reshape2 (0:2)");
        VERIFY_CONTAINS(errorOf(edited("b = reshape2(a) shape=[2|3]", "x=-1,3")->checkShapes(nullptr)),
                        "if 'x' is 6×3");
        VERIFY_CONTAINS(errorOf(edited("b = reshape2(a) shape=[2|-1]", "x=-1,3")->checkShapes(nullptr)),
                        "batch of 2 baked in");
        QVERIFY(edited("b = reshape2(a) shape=[-1|3]", "x=-1,3")->checkShapes(nullptr));

        const auto lost = edited("b = odd(a)", "x=4,3");
        VERIFY_CONTAINS(joined(lost->editWarnings(nullptr)), "cannot follow past odd (0:2)");
        COMPARE_TEXT(shapeOfOutput(*lost), "?×?");
    }

    void foldingDropsShapeArithmeticAndNothingElse()
    {
        const Scratch scratch;
        const TestModel model(Form::Legacy, R"(
            input x:float32[-1x3]
            s:int32[2] = shape(Input=x); idle = tanh(x); y:float32[-1x-1] = reshape2(x, Shape=s)
            output y)");
        const auto document = saved(must(draftOf(*model.document(), {{Flag::Shape, "x=4,3"}}, true)), scratch.path());
        COMPARE_TEXT(listing(document->program()), "s = assign_value(); idle = tanh(x); y = reshape2(s, x)");
        VERIFY_CONTAINS(joined(must(draftOf(*model.document(), {}, true)).document->editWarnings(nullptr)),
                        "shape (0:1) could not be folded");
    }

    void foldingNeverReliesOnARecordedShape_data() { addBothForms(); }
    void foldingNeverReliesOnARecordedShape()
    {
        QFETCH(Form, form);
        const TestModel model(form, R"(
            input x:float32[2x3]
            a:float32[2x3] = odd(x); s:int32[2] = shape(Input=a); t:int32[2] = shape(Input=x)
            output s t)");
        const Draft draft = must(draftOf(*model.document(), {}, true));
        QCOMPARE(draft.document->shapeReport().foldedCount, 1U);
        QVERIFY(draft.document->shapeReport().unfolded ==
                std::vector{model.document()->program().values[model.value("s")].writer});
    }

    void recordedTypesFollowAnAttribute()
    {
        const Scratch scratch;
        const TestModel model(Form::Legacy, R"(
            input x:float32[2x3]
            a:float32[3x2] = reshape2(x) shape=[3|2]; b:int32[3x2] = cast(a) out_dtype=2; y:int32[3x2] = abs(b)
            output y)");
        const Draft draft =
            must(draftOf(*model.document(), {{Set, "reshape2.shape=[1,6]"}, {Set, "cast.out_dtype=3"}}));
        const auto document = saved(draft, scratch.path());
        COMPARE_TEXT(fullText(document->program().typeOf(document->program().outputs.front().value)), "int64 1×6");
        COMPARE_TEXT(joined(draft.document->editWarnings(nullptr)), "");
        VERIFY_CONTAINS(
            errorOf(exportWhole(*must(draftOf(*model.document(), {{Set, "reshape2.shape=[4,2]"}})).document)),
            "conflict at reshape2 (0:1)");
    }

    void recordedShapesFollowAFeedThatIsGivenAnother_data() { addBothForms(); }
    void recordedShapesFollowAFeedThatIsGivenAnother()
    {
        QFETCH(Form, form);
        const TestModel model(form, "input x; a = relu(x); b = tanh(a); y = exp(b); output y");
        const auto cut = reopenedCut(*model.document(), must(model.plan("--feed $a --shape $a=-1,5")));
        const Program& program = cut->program();
        COMPARE_TEXT(shapeOfOutput(*cut), "?×5");
        const ValueId between = program.ops[must(cut->names().findOp("tanh"))].outputs.front().value;
        COMPARE_TEXT(shapeText(program.typeOf(between).shape), "?×5");
    }

    void theCopiedCommandHasTheEdits()
    {
        const TestModel model(Form::Legacy, layers);
        const Draft draft = must(draftOf(
            *model.document(), {{Target, "h"}, {Rename, "h=it's"}, {Set, "f.mode=a b"}, {Flag::Shape, "x=4,3"}}));
        VERIFY_CONTAINS(
            commandFor(*draft.document, draft.request, {"head", "tail"}, Shell::Posix),
            R"( --target h --shape 'x=4,3' --rename 'h=it'\''s' --set '0:2.mode="a b"' -o head --tail tail)");
    }

    void aRecipeHoldsTheCutAndTheEdits_data() { addBothForms(); }
    void aRecipeHoldsTheCutAndTheEdits()
    {
        QFETCH(Form, form);
        const Scratch scratch;
        const TestModel model(form, layers);
        const Draft draft = must(draftOf(*model.document(), {{Target, model.var("h")},
                                                             {Rename, "x=image"},
                                                             {Set, "f.ratio=0.1"},
                                                             {Flag::Shape, "x=4,3"},
                                                             {InputOrder, "n"}}));
        std::string text = "\xef\xbb\xbf";
        for (const char c : recipeText(*draft.document, draft.request)) {
            text += c == '\n' ? std::string("\r\n") : std::string(1, c);
        }
        writeFile(scratch / "cut.shears", text);
        Diagnostics warnings;
        const Recipe recipe = must(loadRecipe(*model.document(), scratch / "cut.shears", warnings));
        QVERIFY(recipe.edits == draft.document->edits() && recipe.request == draft.request && warnings.empty());
    }

    void aRecipeOfTheFirstVersionFindsShiftedNamesAndRefusesTwins()
    {
        const Scratch scratch;
        const TestModel first(Form::Legacy, "input x; t0 = relu(x); t1 = tanh(t0); t2 = exp(t1); output t2");
        writeFile(scratch / "cut.shears", recipeText(*first.document(), must(first.request("--target t1"))));
        const auto apply = [&](const char* sketch, Diagnostics& warnings) {
            return loadRecipe(*TestModel(Form::Legacy, sketch).document(), scratch / "cut.shears", warnings);
        };
        Diagnostics warnings;
        COMPARE_TEXT(must(apply("input x; t1 = relu(x); t2 = tanh(t1); t3 = exp(t2); output t3", warnings))
                         .request.targets.at(0)
                         .source,
                     "t2");
        VERIFY_CONTAINS(joined(warnings), "'t1' is now 't2'");
        VERIFY_CONTAINS(
            errorOf(
                apply("input x; a = relu(x); b = tanh(a); c = exp(b); d = tanh(a); e = exp(d); y = f(c, e); output y",
                      warnings)),
            "Cannot apply the recipe");
    }

    void badRecipesGetOneSentence()
    {
        const Scratch scratch;
        const TestModel model(Form::Legacy, layers);
        const auto refusal = [&](const std::string& text) {
            Diagnostics warnings;
            writeFile(scratch / "bad.shears", text);
            return errorOf(loadRecipe(*model.document(), scratch / "bad.shears", warnings));
        };
        VERIFY_CONTAINS(refusal("{\n\"shears_recipe\": 1,\n,}"), "not valid JSON, on line 3");
        VERIFY_CONTAINS(refusal(std::string(100'000, '[')), "not a recipe");
        VERIFY_CONTAINS(refusal(R"({"shears_recipe": 2})"), "version 2");
        VERIFY_CONTAINS(refusal(R"({"shears_recipe": 1, "target": ["h"]})"), "'target' is unknown");
        VERIFY_CONTAINS(refusal(R"({"shears_recipe": 1, "targets": [7]})"), "wrong form");
        VERIFY_CONTAINS(refusal(R"({"shears_recipe": 1, "anchors": [{"var": "h", "depth": 1e30}]})"), "form (depth)");
        VERIFY_CONTAINS(refusal(R"({"shears_recipe": 1, "targets": [{"var": "hh"}]})"), "'hh'");
        COMPARE_TEXT(refusal(R"({"shears_recipe": 1, "targets": [{"var": "h"}]})"), "(no error)");
    }
};

QTEST_GUILESS_MAIN(TestEdits)
#include "test_edits.moc"
