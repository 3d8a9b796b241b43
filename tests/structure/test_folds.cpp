#include "core/analysis/structure/folds.h"
#include "tests/support/checks.h"

#include <QTest>
#include <fmt/ranges.h>

#include <array>
#include <random>

using namespace shears;
using namespace shears::test;

namespace {

using Kind = Fold::Kind;

/// A sketch with its folds.
struct Folded {
    Folded(Form form, const std::string& sketch)
        : model(form, sketch, std::nullopt),
          program(model.document()->program()),
          flow(model.document()->flow()),
          folds(findFolds(program, flow))
    {
    }

    /// The folds at the top of all blocks or of their parts, such as "run 3x4, section 5": copies, and ops in each.
    std::string outline() const
    {
        static constexpr std::array names{"part", "layer", "run", "parallel", "copy", "scope", "section"};
        std::vector<std::string> words;
        for (const Fold* fold : outermost()) {
            const std::size_t copies = hasCopies(*fold) ? fold->children.size() : 1;
            words.push_back(fmt::format("{} {}{}", names[static_cast<std::size_t>(fold->kind)],
                                        copies > 1 ? fmt::format("{}x", copies) : "", fold->opCount / copies));
        }
        return fmt::format("{}", fmt::join(words, ", "));
    }

    std::vector<const Fold*> outermost() const
    {
        std::vector<const Fold*> found;
        for (const Fold& fold : folds.all) {
            const bool isInPart = !fold.parent || folds.all[fold.parent].kind == Kind::Part;
            if (isInPart && fold.kind != Kind::Part && fold.kind != Kind::Layer) {
                found.push_back(&fold);
            }
        }
        return found;
    }

    std::string titles() const
    {
        std::vector<std::string> found;
        for (const Fold* fold : outermost()) {
            found.push_back(fold->title);
        }
        return fmt::format("{}", fmt::join(found, "; "));
    }

    static bool hasCopies(const Fold& fold) { return fold.kind == Kind::Run || fold.kind == Kind::Parallel; }
    std::size_t count(Kind kind) const { return std::ranges::count(folds.all, kind, &Fold::kind); }
    FoldId foldOf(const std::string& name) const
    {
        const FoldId fold = folds.innermost[program.values[model.value(name)].writer];
        return fold && folds.all[fold].kind == Kind::Layer ? folds.all[fold].parent : fold;
    }

    TestModel model;
    const Program& program;
    const DataFlow& flow;
    Folds folds;
};

/// Repeats statements. In them {0} is the number of the copy, from `first` on, and {1} that of the one before.
std::string repeat(std::size_t count, const std::string& statements, std::size_t first = 1)
{
    std::string text;
    for (std::size_t number = first; number < first + count; ++number) {
        text += fmt::format(fmt::runtime(statements), number, number - 1) + "\n";
    }
    return text;
}

const std::string start = "input x0 mask\nweight w\n";
const std::string residual = "a{0} = conv2d(x{1}, w); b{0} = relu(a{0}); c{0} = conv2d(b{0}, w); "
                             "d{0} = batch_norm(c{0}); e{0} = add(x{1}, d{0}); x{0} = relu(e{0})";
const std::string transformer =
    "q{0} = matmul(x{1}, w); k{0} = matmul(x{1}, w); v{0} = matmul(x{1}, w); s{0} = matmul(q{0}, k{0}); "
    "m{0} = add(s{0}, bias); p{0} = softmax(m{0}); o{0} = matmul(p{0}, v{0}); r{0} = add(x{1}, o{0}); "
    "n{0} = layer_norm(r{0}); f{0} = matmul(n{0}, w); g{0} = gelu(f{0}); h{0} = matmul(g{0}, w); "
    "t{0} = add(n{0}, h{0}); x{0} = layer_norm(t{0})";

/// Any graph, with stretches that repeat, branches side by side, shared constants, scopes and branching control.
std::string randomSketch(unsigned seed)
{
    static constexpr std::array types{"relu", "conv2d", "depthwise_conv2d", "add", "multiply", "nearest_interp"};
    std::mt19937 random(seed);
    std::string text = "weight w\ninput v0 v1 v2\nk = full()\n";
    std::size_t next = 3;
    const std::size_t size = 20 + random() % 250;
    while (next < size) {
        const unsigned patternSeed = random();
        const std::size_t length = 1 + random() % 8;
        const std::size_t shared = random() % next;
        const std::string scope = random() % 3 == 0 ? fmt::format("/Net_{}/", random() % 3) : "";
        for (std::size_t copies = 1 + random() % 5; copies > 0; --copies) {
            std::mt19937 pattern(patternSeed);
            for (std::size_t i = 0; i < length; ++i, ++next) {
                const std::string_view type = types[pattern() % types.size()];
                const auto operand = [&] {
                    const std::size_t near = next - 1 - std::min<std::size_t>(pattern() % 8 / 3, next - 1);
                    return fmt::format("v{}", random() % 40 == 0 ? random() % next : pattern() % 7 ? near : shared);
                };
                std::string operands = operand();
                if (type == "add" || type == "multiply") {
                    operands += ", " + (pattern() % 4 == 0 ? "k" : operand());
                } else if (type.ends_with("conv2d")) {
                    operands += ", w";
                }
                const std::string path = scope.empty() ? "/" : fmt::format("{}Unit_{}/", scope, copies);
                text += fmt::format("v{0} = {1}({2}) op_namescope=\"{3}\" struct_name=\"{3}\"\n", next, type, operands,
                                    path);
            }
        }
        if (random() % 12 == 0) {
            text += fmt::format("if v0 {{\nv{} = tanh(v{})\n}}\n", next - 1, random() % next);
        }
    }
    return text + fmt::format("output v{} v{}\n", next - 1, 3 + random() % (next - 4));
}

bool isAcyclic(const Folded& folded, const Table<FoldId, bool>& isClosed)
{
    const Program& program = folded.program;
    const auto nodeOf = [&](OpId op) {
        std::size_t node = op.get();
        for (FoldId fold = folded.folds.innermost[op]; fold; fold = folded.folds.all[fold].parent) {
            node = isClosed[fold] ? program.ops.size() + fold.get() : node;
        }
        return node;
    };
    std::vector<std::vector<std::size_t>> readers(program.ops.size() + isClosed.size());
    std::vector<std::size_t> waitingFor(readers.size(), 0);
    for (const OpId op : program.ops.ids()) {
        for (const ValueId value : folded.flow.reads(op)) {
            const OpId writer = program.values[value].writer;
            if (writer && program.ops[writer].block == program.ops[op].block && nodeOf(writer) != nodeOf(op)) {
                readers[nodeOf(writer)].push_back(nodeOf(op));
                ++waitingFor[nodeOf(op)];
            }
        }
    }
    std::vector<std::size_t> done;
    for (std::size_t node = 0; node < readers.size(); ++node) {
        if (waitingFor[node] == 0) {
            done.push_back(node);
        }
    }
    for (std::size_t i = 0; i < done.size(); ++i) {
        for (const std::size_t reader : readers[done[i]]) {
            if (--waitingFor[reader] == 0) {
                done.push_back(reader);
            }
        }
    }
    return done.size() == readers.size();
}

/// The first promise of folds.h that is broken, if any.
std::string faultOf(const Folded& folded)
{
    const Table<FoldId, Fold>& all = folded.folds.all;
    Table<FoldId, std::vector<std::string_view>> types(all.size());
    for (const OpId id : folded.program.ops.ids()) {
        const Op& op = folded.program.ops[id];
        const FoldId innermost = folded.folds.innermost[id];
        if (innermost && (op.kind == OpKind::Parameter || op.kind == OpKind::Fetch || op.kind == OpKind::Yield)) {
            return "an end of the block is in a fold";
        }
        if (innermost && (Folded::hasCopies(all[innermost]) || all[innermost].block != op.block)) {
            return "an op is in the wrong fold";
        }
        for (FoldId fold = innermost; fold && isCounted(op); fold = all[fold].parent) {
            types[fold].push_back(op.type);
        }
    }
    for (const FoldId id : all.ids()) {
        const Fold& fold = all[id];
        if (fold.title.empty() || fold.opCount < types[id].size() ||
            (fold.kind > Kind::Layer && fold.kind != Kind::Copy && fold.opCount < 4)) {
            return "a fold has no title or too few ops";
        }
        for (const FoldId child : fold.children) {
            if (child <= id || all[child].parent != id || (all[child].kind == Kind::Copy) != Folded::hasCopies(fold)) {
                return "a child does not fit its parent";
            }
            if (all[child].handedOn.empty() == (fold.kind == Kind::Run)) {
                return "only the copies of a run hand something on, and all of them";
            }
            if (Folded::hasCopies(fold) && !std::ranges::is_permutation(types[child], types[fold.children[0]])) {
                return "two copies differ";
            }
        }
    }
    return {};
}

} // namespace

class TestFolds : public QObject {
    Q_OBJECT

    static Folded fold(const std::string& sketch)
    {
        QFETCH_GLOBAL(Form, form);
        return {form, sketch};
    }

    /// Gives each statement a scope, in the words of both formats.
    static std::string scoped(const std::string& statements, const std::string& path)
    {
        std::string text;
        for (const QString& statement : QString::fromStdString(statements).split(';')) {
            text += fmt::format("{0} op_namescope=\"{1}\" struct_name=\"{1}\";", statement.toStdString(), path);
        }
        return text;
    }

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<Form>("form");
        QTest::newRow("legacy") << Form::Legacy;
        QTest::newRow("pir") << Form::Pir;
    }

    void leavesSmallProgramsAlone()
    {
        COMPARE_TEXT(fold("input x\noutput x").outline(), "");
        COMPARE_TEXT(fold(start + repeat(2, "a{0} = conv2d(x{1}, w); x{0} = relu(a{0})") + "output x2").outline(), "");
    }

    void findsTheShortestPeriod()
    {
        const Folded folded = fold(start + repeat(8, residual) + "output x8");
        COMPARE_TEXT(folded.outline(), "run 8x6");
        COMPARE_TEXT(folded.titles(), "residual block");
        QCOMPARE(folded.outermost()[0]->category, Category::Layer);
    }

    void endsLayersAtTheirLastNormThoughAllReadAMask()
    {
        // The embeddings end as a layer does, so the ops begin to repeat two steps early.
        const Folded folded = fold("input a b mask\nweight w\nbias = scale(mask); e = add(a, b); x0 = layer_norm(e)\n" +
                                   repeat(4, transformer) + "y = matmul(x4, w)\noutput y");
        COMPARE_TEXT(folded.outline(), "run 4x14");
        COMPARE_TEXT(folded.titles(), "transformer layer");
        std::size_t number = 0;
        for (const FoldId copy : folded.outermost()[0]->children) {
            QCOMPARE(folded.folds.all[copy].handedOn, std::vector{folded.model.value(fmt::format("x{}", ++number))});
        }
        QVERIFY(!folded.foldOf("bias") || folded.folds.all[folded.foldOf("bias")].kind == Kind::Part);
    }

    void handsOnEveryValueThatTheNextCopyReads()
    {
        const std::string cell = "g{0} = matmul(h{1}, w); s{0} = sigmoid(g{0}); c{0} = multiply(c{1}, s{0}); "
                                 "t{0} = tanh(c{0}); h{0} = multiply(s{0}, t{0})";
        const Folded folded = fold("input h0 c0\nweight w\n" + repeat(3, cell) + "output h3");
        COMPARE_TEXT(folded.outline(), "run 3x5");
        QCOMPARE(folded.folds.all[folded.foldOf("h3")].handedOn,
                 (std::vector{folded.model.value("c3"), folded.model.value("h3")}));
    }

    void endsARunAtANearMiss_data()
    {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("after");
        QTest::newRow("another op") << "b{0} = relu" << "b{0} = tanh";
        QTest::newRow("another shortcut") << "add(x{1}, d{0})" << "add(b{0}, d{0})";
        QTest::newRow("a shortcut from further back") << "add(x{1}, d{0})" << "add(x1, d{0})";
        QTest::newRow("swapped operands") << "add(x{1}, d{0})" << "add(d{0}, x{1})";
        QTest::newRow("an input for a weight") << "conv2d(b{0}, w)" << "conv2d(b{0}, mask)";
    }

    void endsARunAtANearMiss()
    {
        QFETCH(QString, before);
        QFETCH(QString, after);
        const std::string odd = QString::fromStdString(residual).replace(before, after).toStdString();
        const Folded folded =
            fold(start + repeat(3, residual) + repeat(1, odd, 4) + repeat(3, residual, 5) + "output x7");
        std::vector<std::size_t> runs;
        for (const Fold& run : folded.folds.all) {
            if (run.kind == Kind::Run) {
                runs.push_back(run.opCount);
            }
        }
        QCOMPARE(runs, (std::vector<std::size_t>{18, 18}));
        QVERIFY(folded.folds.all[folded.foldOf("c4")].kind != Kind::Copy);
    }

    void tellsTheOutputsOfAnOpApart()
    {
        const std::string half = "a{0} = conv2d(x{1}, w); l{0}, r{0} = split(a{0}); x{0} = relu(";
        COMPARE_TEXT(fold(start + repeat(4, half + "l{0})") + repeat(3, half + "r{0})", 5) + "output x7").outline(),
                     "run 4x3, run 3x3");
    }

    void findsWiringThatRepeatsMoreSlowlyThanTheOps()
    {
        const std::string pair = "a{0} = matmul(x{1}, w); b{0} = add(a{0}, a{0}); c{0} = matmul(b{0}, w); "
                                 "x{0} = add(c{0}, x{1})";
        COMPARE_TEXT(fold(start + repeat(5, pair) + "output x5").outline(), "run 5x4");
    }

    void keepsConstantsWithTheirReaders()
    {
        const std::string layer = "a{0} = matmul(x{1}, w); b{0} = add(a{0}, r{0}); x{0} = multiply(b{0}, shared)";
        const Folded folded = fold(start + "shared = full()\n" + repeat(4, "k{0} = full(); r{0} = reshape(k{0})") +
                                   repeat(4, layer) + "output x4");
        COMPARE_TEXT(folded.outline(), "run 4x5");
        QCOMPARE(folded.foldOf("k3"), folded.foldOf("b3"));
        QVERIFY(!folded.foldOf("shared"));
    }

    void keepsAListWithItsReader()
    {
        const std::string layer = "l{0} = combine(x{1}, mask); a{0} = concat(l{0}); b{0} = conv2d(a{0}, w); "
                                  "x{0} = relu(b{0})";
        const Folded folded = fold(start + repeat(3, layer) + "output x3");
        COMPARE_TEXT(folded.outline(), "run 3x4");
        QCOMPARE(folded.foldOf("l2"), folded.foldOf("a2"));
    }

    void gathersInterleavedBranchesWithTheirFeeds()
    {
        std::string operands = "dense";
        for (int branch = 1; branch <= 24; ++branch) {
            operands += fmt::format(", p{}", branch);
        }
        // Every third branch is of another kind, and the file lists all of them layer by layer.
        std::string pools;
        for (int branch = 1; branch <= 24; ++branch) {
            pools += fmt::format("p{0} = {1}(e{0})\n", branch, branch % 3 == 0 ? "tanh" : "relu");
        }
        const Folded folded =
            fold("weight w\ninput dense\n" + repeat(24, "input i{0}") + repeat(24, "e{0} = embedding(i{0}, w)") +
                 pools + fmt::format("y = concat({})\noutput y", operands));
        COMPARE_TEXT(folded.outline(), "parallel 16x2, parallel 8x2");
        QVERIFY(!folded.folds.innermost[folded.program.inputs[0].op]);
        QCOMPARE(folded.folds.innermost[folded.program.inputs[5].op], folded.foldOf("p5"));
    }

    void doesNotTakeTheSourceOfABranchForABranch()
    {
        const auto unit = [](const std::string& from, const std::string& to) {
            return fmt::format("s{1} = sin({0}); c{1} = abs(s{1}); n{1} = exp(c{1}); {1} = relu(n{1})\n", from, to);
        };
        // Without layers there are no parts, which would divide the branches among them.
        const Folded folded = fold("input a b c\n" + unit("c", "top") + unit("a", "l1") + unit("b", "l2") +
                                   unit("top", "l3") + "y = concat(top, l1, l2, l3)\noutput y");
        COMPARE_TEXT(folded.outline(), "section 4, parallel 3x4");
        QCOMPARE(folded.folds.all[folded.foldOf("top")].kind, Kind::Section);
    }

    void namesRunsAndScopesAfterTheSource()
    {
        const std::string head = "p = pool2d(x3); q = matmul(p, w); r = relu(q); s = matmul(r, w); y = softmax(s)";
        const Folded folded = fold(start + repeat(3, scoped(residual, "/Net/Sequential/Unit_{0}/")) +
                                   scoped(head, "/Net/Classifier/Inner/") + "\noutput y");
        COMPARE_TEXT(folded.outline(), "run 3x6");
        COMPARE_TEXT(folded.titles(), "Unit");
        COMPARE_TEXT(folded.folds.all[folded.foldOf("y")].title, "Classifier");
    }

    void splitsAScopeThatAPathLeavesAndEnters()
    {
        const Folded folded = fold(start + scoped("a = relu(x0); b = exp(a); c = abs(b); d = tanh(c)", "/A/") +
                                   scoped("e = sigmoid(d)", "/B/") +
                                   scoped("f = sqrt(e); g = log(f); h = sin(g); y = add(h, a)", "/A/") + "\noutput y");
        COMPARE_TEXT(folded.outline(), "scope 4, scope 4");
        QVERIFY(!folded.foldOf("e"));
    }

    void foldsInsideLoops()
    {
        const Folded folded = fold(start + "while mask {\n" + repeat(3, residual) + "x0 = tanh(x3)\n}\noutput x0");
        COMPARE_TEXT(folded.outline(), "run 3x6");
        QVERIFY(folded.outermost()[0]->block != topBlock);
    }

    void comparesTheBlocksThatCopiesOwn()
    {
        const auto layer = [](const std::string& type) {
            return "a{0} = matmul(x{1}, w); b{0} = relu(a{0})\nif mask {{\nb{0} = " + type +
                   "(b{0})\n}}\nx{0} = sigmoid(b{0})";
        };
        const Folded same = fold(start + repeat(3, layer("tanh")) + "output x3");
        QCOMPARE(same.count(Kind::Copy), 3U);
        QCOMPARE(same.outermost()[0]->opCount, countedOps(same.program));
        const Folded odd = fold(start + repeat(1, layer("tanh")) + repeat(1, layer("exp"), 2) +
                                repeat(1, layer("abs"), 3) + "output x3");
        COMPARE_TEXT(odd.outline(), "");
    }

    void foldsALongChainOfOneOp()
    {
        COMPARE_TEXT(fold(start + repeat(500, "x{0} = relu(x{1})") + "output x500").outline(), "run 500x1");
    }

    void givesATangleOnlySectionsOfComfortableSize()
    {
        static constexpr std::array types{"add", "multiply", "subtract", "maximum", "minimum", "matmul"};
        std::mt19937 random(7);
        std::string sketch = "input x0\n";
        for (std::size_t i = 1; i <= 800; ++i) {
            sketch += fmt::format("x{} = {}(x{}, x{})\n", i, types[random() % types.size()], i - 1,
                                  i - 1 - random() % std::min<std::size_t>(i, 20));
        }
        const Folded folded = fold(sketch + "output x800");
        QCOMPARE(folded.count(Kind::Section), folded.folds.all.size());
        QVERIFY(folded.outermost().size() >= 4 && folded.outermost().size() <= 6);
        for (const Fold& section : folded.folds.all) {
            std::size_t cards = section.opCount;
            for (const FoldId child : section.children) {
                cards -= folded.folds.all[child].opCount - 1;
            }
            QVERIFY(cards >= 2 && cards <= mostCardsAtOnce);
        }
    }

    void keepsItsPromisesOnRandomGraphs()
    {
        std::map<Kind, std::size_t> seen;
        for (unsigned seed = 0; seed < 60; ++seed) {
            const Folded folded = fold(randomSketch(seed));
            const std::string fault = faultOf(folded);
            QVERIFY2(fault.empty(), fmt::format("seed {}: {}", seed, fault).c_str());
            std::mt19937 random(seed);
            for (unsigned oneIn = 1; oneIn <= 4; ++oneIn) {
                Table<FoldId, bool> isClosed(folded.folds.all.size());
                for (const FoldId id : isClosed.ids()) {
                    isClosed[id] = random() % oneIn == 0;
                    ++seen[folded.folds.all[id].kind];
                }
                QVERIFY2(isAcyclic(folded, isClosed), fmt::format("seed {}", seed).c_str());
            }
        }
        QCOMPARE(seen.size(), 7U);
    }
};

QTEST_APPLESS_MAIN(TestFolds)
#include "test_folds.moc"
