#include "core/document/command_text.h"
#include "core/prune/why.h"
#include "tests/support/checks.h"

#include <numeric>
#include <random>

using namespace shears;
using namespace shears::test;

namespace {

using Digest = std::uint64_t;
using Digests = std::map<ValueId, Digest>;

Digest mixed(Digest a, Digest b)
{
    const Digest product = (a + 0x632be59bd9b4e019) * 0x9e3779b97f4a7c15 + b * 0xd6e8feb86659fd93;
    return product ^ (product >> 29U);
}

Digest digestOf(std::string_view text)
{
    return std::hash<std::string_view>()(text);
}

/// Runs a program on digests instead of tensors. It goes by variables, and so does not trust how reads were numbered.
class Interpreter {
public:
    /// The values in `given` are put in the place of the program's own.
    Interpreter(const Program& program, Digests given)
        : m_program(program), m_given(std::move(given)), m_memory(program.variables.size())
    {
        for (const ValueId id : program.values.ids()) {
            if (program.values[id].origin == Origin::Weight && !program.values[id].writer) {
                at(program.values[id].variable) = digestOf(program.variableOf(id).name);
                settle(id);
            }
        }
        runBlock(topBlock);
    }

    Digests written;
    std::map<OpId, Digest> fetched;

private:
    Digest& at(VariableId variable) { return m_memory[m_program.variables[variable].storage]; }

    void settle(ValueId value)
    {
        Digest& held = at(m_program.values[value].variable);
        held = m_given.contains(value) ? m_given.at(value) : held;
        written[value] = held;
    }

    std::vector<Digest> operandsOf(OpId op)
    {
        std::vector<Digest> operands;
        for (const Input& input : m_program.ops[op].inputs) {
            operands.push_back(at(input.variable));
        }
        return operands;
    }

    /// Returns what the block yields.
    std::vector<Digest> runBlock(BlockId block)
    {
        for (const OpId id : m_program.blocks[block].ops) {
            runOp(id);
            for (const ValueId result : resultsOf(m_program, id)) {
                settle(result);
            }
        }
        const OpId yield = m_program.yieldOf(block);
        return yield ? operandsOf(yield) : std::vector<Digest>();
    }

    void runOp(OpId id)
    {
        const Op& op = m_program.ops[id];
        const std::vector<Digest> operands = operandsOf(id);
        std::vector<Digest> results;
        if (op.kind == OpKind::Fetch) {
            fetched[id] = operands.front();
        } else if (op.kind == OpKind::Feed || op.kind == OpKind::Parameter) {
            results = {digestOf(m_program.variables[op.outputs.front().variable].name)};
        } else if (op.type == "assign") {
            results = operands;
        } else if (op.type == "while") {
            results = runLoop(op, operands);
        } else if (!op.blocks.empty()) {
            const std::size_t arm = operands.front() % 2;
            results = arm < op.blocks.size() ? runBlock(op.blocks[arm]) : results;
        } else {
            const Digest all = std::accumulate(operands.begin(), operands.end(), digestOf(op.type), mixed);
            for (std::size_t i = 0; i < op.outputs.size(); ++i) {
                results.push_back(mixed(all, i));
            }
        }
        for (std::size_t i = 0; i < results.size(); ++i) {
            at(op.outputs[i].variable) = results[i];
        }
    }

    std::vector<Digest> runLoop(const Op& op, std::vector<Digest> state)
    {
        constexpr int mostTurns = 3;
        const bool isByName = m_program.format->name() == "legacy";
        const std::vector<VariableId>& parameters = m_program.blocks[op.blocks.front()].parameters;
        for (int turn = 0; turn < mostTurns && state.front() % 4 != 0; ++turn) {
            for (std::size_t i = 0; i < parameters.size(); ++i) {
                at(parameters[i]) = state[i + 1];
            }
            state = runBlock(op.blocks.front());
            if (isByName) {
                state = {at(op.inputs.front().variable)};
            }
        }
        return {state.begin() + 1, isByName ? state.begin() + 1 : state.end()};
    }

    const Program& m_program;
    Digests m_given;
    Table<VariableId, Digest> m_memory;
};

/// Few names and many writes, so that values clash.
class Generator {
public:
    explicit Generator(unsigned seed) : m_random(seed) {}

    std::string sketch() { return "input a b; weight w; c = f(a); d = g(b, w)\n" + block(0) + "output c d"; }

    Request request(const Program& program)
    {
        std::vector<ValueId> values;
        for (const ValueId value : program.values.ids()) {
            if (checkTarget(program, value)) {
                values.push_back(value);
            }
        }
        Request request;
        for (std::size_t count = below(3); count > 0; --count) {
            request.feeds.push_back({values[below(values.size())]});
        }
        for (std::size_t count = below(4); count > 0; --count) {
            request.targets.push_back({values[below(values.size())]});
        }
        return request;
    }

private:
    std::size_t below(std::size_t limit) { return m_random() % limit; }

    std::string block(int depth)
    {
        std::string text;
        for (std::size_t count = 1 + below(depth == 0 ? 9 : 4); count > 0; --count) {
            text += statement(depth) + "\n";
        }
        return text;
    }

    std::string statement(int depth)
    {
        const std::string_view names = "abcdw";
        const std::size_t first = below(names.size());
        const char result = names[first];
        const char second = names[(first + 1 + below(names.size() - 1)) % names.size()];
        const char operand = names[below(names.size())];
        const int type = ++m_types;
        switch (below(depth < 2 ? 8 : 5)) {
        case 0:
            return fmt::format("{}, {} = op{}({})", result, second, type, operand);
        case 1:
            return fmt::format("{0} = op{1}_({0}, {2})", result, type, operand);
        case 2:
            return fmt::format("{} = assign({})", result, operand);
        case 5:
            return fmt::format("while {} {{\n{}}}", operand, block(depth + 1));
        case 6:
            return fmt::format("if {} {{\n{}}}", operand, block(depth + 1));
        case 7: {
            const std::string firstArm = block(depth + 1);
            return fmt::format("if {} {{\n{}}} else {{\n{}}}", operand, firstArm, block(depth + 1));
        }
        default:
            return fmt::format("{} = op{}({}, {})", result, type, second, operand);
        }
    }

    std::mt19937 m_random;
    int m_types = 0;
};

/// Empty if the cut has every property.
std::string faultOf(const Document& original, const Request& request)
{
    const Plan plan = must(original.plan(request));
    const auto saved = reopenedCut(original, plan);
    const Program& cut = saved->program();
    if (namesOf(plan.outputs) != namesOf(cut.outputs) || namesOf(plan.inputs) != namesOf(cut.inputs)) {
        return "the saved ends are not the planned ones";
    }

    Digests fed;
    for (const Pick& feed : request.feeds) {
        fed[feed.value] = mixed(1, feed.value.get());
    }
    const Interpreter expected(original.program(), fed);
    Digests inputs;
    for (std::size_t i = 0; i < plan.inputs.size(); ++i) {
        inputs[cut.inputs[i].value] = expected.written.at(plan.inputs[i].value);
        if (explain(original.program(), plan, plan.inputs[i].value).values.empty()) {
            return "nothing explains the input " + plan.inputs[i].name;
        }
    }
    const Interpreter actual(cut, inputs);
    for (std::size_t i = 0; i < plan.outputs.size(); ++i) {
        if (actual.fetched.at(cut.outputs[i].op) != expected.written.at(plan.outputs[i].value)) {
            return fmt::format("the output {} differs in: {}", plan.outputs[i].name, listing(cut));
        }
    }

    const Plan again = must(saved->plan({}));
    if (again.opCount != countedOps(cut)) {
        return fmt::format("only {} are needed of: {}", keptTypes(cut, again), listing(cut));
    }
    if (again.weights.size() != plan.weights.size()) {
        return "the saved weights are not the planned ones";
    }
    return {};
}

} // namespace

class TestRandomCuts : public QObject {
    Q_OBJECT

private slots:
    void cutsComputeTheSameAndHoldNothingDead_data() { addBothForms(); }
    void cutsComputeTheSameAndHoldNothingDead()
    {
        QFETCH(Form, form);
        for (unsigned seed = 0; seed < 300; ++seed) {
            Generator generator(seed);
            const std::string sketch = generator.sketch();
            const auto document = TestModel(form, sketch).document();
            for (int i = 0; i < 8; ++i) {
                const Request request = generator.request(document->program());
                if (const std::string fault = faultOf(*document, request); !fault.empty()) {
                    const std::string command = commandFor(*document, request, {"out"}, Shell::Posix);
                    QFAIL(fmt::format("seed {}: {}\n{}\n{}", seed, fault, command, sketch).c_str());
                }
            }
        }
    }

    void everyValueCanBeSpelt_data() { addBothForms(); }
    void everyValueCanBeSpelt()
    {
        QFETCH(Form, form);
        for (unsigned seed = 0; seed < 100; ++seed) {
            const std::string sketch = Generator(seed).sketch();
            const auto document = TestModel(form, sketch).document();
            Diagnostics warnings;
            for (const ValueId value : document->program().values.ids()) {
                if (!checkTarget(document->program(), value)) {
                    continue;
                }
                for (const Purpose purpose : {Purpose::Feed, Purpose::Target}) {
                    const std::string text = document->names().spell(value, purpose);
                    QVERIFY2(document->names().findValue(text, purpose, warnings) == value,
                             (text + " in\n" + sketch).c_str());
                }
            }
        }
    }
};

QTEST_APPLESS_MAIN(TestRandomCuts)
#include "test_random_cuts.moc"
