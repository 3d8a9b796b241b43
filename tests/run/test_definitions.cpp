#include "core/engines/native/kernels.h"
#include "tests/support/checks.h"

#include <QFile>
#include <QRegularExpression>

#include <set>

using namespace shears;
using namespace shears::test;

namespace {

/// Returns the types in the table under the heading "Ops" of docs/running.md.
std::set<std::string> typesInTheManual()
{
    QFile page(SHEARS_CHECKOUT "/docs/running.md");
    const QString text = page.open(QIODevice::ReadOnly | QIODevice::Text) ? QString::fromUtf8(page.readAll()) : "";
    const QString table = text.section("\n## Ops\n", 1).section("\n|---", 1).section("\n\n", 0, 0);
    std::set<std::string> types;
    for (const QRegularExpressionMatch& match : QRegularExpression("`([^`]+)`").globalMatch(table)) {
        types.insert(match.captured(1).toStdString());
    }
    return types;
}

const Op& opOfType(const Program& program, std::string_view type)
{
    return *std::ranges::find(program.ops, type, &Op::type);
}

} // namespace

class TestDefinitions : public QObject {
    Q_OBJECT

private slots:
    void theManualListsTheOpsThatRun()
    {
        std::set<std::string> listed = typesInTheManual();
        std::vector<std::string> unlisted;
        for (const OpDefinition& definition : allOpDefinitions()) {
            const std::string type(definition.legacy.empty() ? definition.pir : definition.legacy);
            if (engines::Kernels::all().find(definition) != nullptr && listed.erase(type) == 0) {
                unlisted.push_back(type);
            }
        }
        COMPARE_TEXT(joined(unlisted), "");
        const std::vector<std::string> withoutKernel(listed.begin(), listed.end());
        COMPARE_TEXT(joined(withoutKernel), "");
    }

    void eachTypeIsDefinedOnce()
    {
        for (const OpDefinition& definition : allOpDefinitions()) {
            QVERIFY2(definition.legacy.empty() || &legacyDefinition(definition.legacy) == &definition,
                     definition.legacy.data());
            QVERIFY2(definition.pir.empty() || &pirDefinition(definition.pir) == &definition, definition.pir.data());
        }
    }

    void aKernelForAnUnknownTypeIsAnError()
    {
        engines::Kernels kernels;
        const auto idle = [](engines::Work&) {};
        kernels.add({"relu"}, idle);
        QVERIFY(kernels.find(pirDefinition("relu_")) != nullptr);
        QVERIFY_THROWS_EXCEPTION(std::logic_error, kernels.add({"rleu"}, idle));
        QVERIFY_THROWS_EXCEPTION(std::logic_error, kernels.add({"relu"}, idle));
    }

    void aReaderResolvesTypesByItsOwnSpelling()
    {
        const char* sketch = "input x; a = add_n(x); b = sum(a); output b";
        const TestModel inLegacy(Form::Legacy, sketch);
        const TestModel inPir(Form::Pir, sketch);
        const Op& legacySum = opOfType(inLegacy.document()->program(), "sum");
        const Op& pirSum = opOfType(inPir.document()->program(), "sum");
        QVERIFY(legacySum.definition->pir == "add_n" && legacySum.semantics == Semantics::Paddle2);
        QVERIFY(pirSum.definition->legacy == "reduce_sum" && pirSum.semantics == Semantics::Paddle3);
    }

    void anAttributeHidesItsDefault()
    {
        const TestModel model(Form::Legacy, "input x; a = leaky_relu(x); b = leaky_relu(a) alpha=0.5; output b");
        const Program& program = model.document()->program();
        std::vector<double> slopes;
        for (const OpId op : program.ops.ids()) {
            if (program.ops[op].kind == OpKind::Compute) {
                const Binding binding(program, op, *program.ops[op].definition, false);
                slopes.push_back(Call(binding, {}).number("negative_slope"));
            }
        }
        QCOMPARE(slopes, std::vector({0.02, 0.5}));
    }
};

QTEST_APPLESS_MAIN(TestDefinitions)
#include "test_definitions.moc"
