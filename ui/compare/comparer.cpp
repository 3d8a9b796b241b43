#include "ui/compare/comparer.h"

#include "core/analysis/shapes/shapes.h"
#include "core/document/best_shapes.h"
#include "core/engines/input_files.h"

namespace shears::ui {
namespace {

using namespace compare;

/// Adds what the user chose, or else made-up data, for each input that `known` lacks.
Result<Inputs> completed(Inputs known, const Document& document, InputChoices choices)
{
    const auto plan = planToWatch(document);
    SHEARS_TRY(plan);
    // Made-up inputs such as `im_shape` describe the known ones.
    for (const auto& [input, tensor] : known) {
        choices[input] = {.dims = tensor.dims};
    }
    const auto tensors = tensorsFor(document, plan->inputs, choices);
    SHEARS_TRY(tensors);
    for (std::size_t i = 0; i < tensors->size(); ++i) {
        known.emplace(plan->inputs[i].value, (*tensors)[i]);
    }
    return known;
}

/// Made-up data gets the sizes that only the second model fixes, so that both can take it.
InputChoices suitingBoth(InputChoices choices, const Program& first, const Program& second,
                         const Comparison& comparison)
{
    for (const auto& [a, b] : comparison.values) {
        if (first.values[a].origin == Origin::Input && second.typeOf(b).shape && !choices.contains(a)) {
            choices[a].dims = likelyDims(refined(first.typeOf(a), dimsOf(*second.typeOf(b).shape)));
        }
    }
    return choices;
}

/// What is not chosen is made up, at sizes that both models take.
Result<RunComparison> runBothOn(const InputChoices& choices, const Document& first, const Document& second,
                                const Comparison& comparison, const DumpOptions& options)
{
    const auto ofFirst = completed({}, first, suitingBoth(choices, first.program(), second.program(), comparison));
    SHEARS_TRY(ofFirst);
    const auto ofSecond = completed(inputsOfSecond(comparison, *ofFirst), second, {});
    SHEARS_TRY(ofSecond);
    return findDivergence(first, *ofFirst, second, *ofSecond, comparison,
                          {.tolerance = options.tolerance, .progress = options.progress});
}

Result<ValueComparison> pairTensorsOn(const InputChoices& choices, const Document& first, const Document& second,
                                      const DumpOptions& options)
{
    // What the user chose comes before the sizes that the second model fixes.
    const InputSource source = [&](const Document& document, std::span<const CutEnd>, Inputs& known) {
        const InputChoices own = &document == &first ? choices : InputChoices();
        std::erase_if(known, [&own](const auto& input) { return own.contains(input.first); });
        return completed(known, document, own).map([&known](Inputs&& all) { known = std::move(all); });
    };
    return compareByValues(first, second, source, options);
}

/// The dump's own inputs come first. Every other one must have been chosen.
Result<ValueComparison> compareDumpOn(const InputChoices& choices, const Document& document, const Path& dump,
                                      const DumpOptions& options)
{
    const auto plan = planToWatch(document);
    SHEARS_TRY(plan);
    const auto arrays = readArrays(dump);
    SHEARS_TRY(arrays);
    Inputs dumped = inputsInDump(*plan, *arrays);
    const InputChoice* picture = pictureAmong(choices);
    const auto told =
        picture != nullptr ? vision::sideInputsFor(picture->steps, plan->inputs) : std::map<ValueId, Tensor>();
    Diagnostics notes;
    for (const CutEnd& input : plan->inputs) {
        if (const auto array = dumped.find(input.value); array != dumped.end()) {
            const auto adapted = engines::adaptedTo(input, array->second);
            if (!adapted) {
                return fail("In {}, {}.", quotePath(dump), adapted.error().message);
            }
            array->second = adapted->tensor;
            append(notes, adapted->notes);
            continue;
        }
        // No device has computed anything from data that Shears made up.
        const auto choice = choices.find(input.value);
        if (!told.contains(input.value) &&
            (choice == choices.end() || choice->second.kind == InputChoice::Kind::MadeUp)) {
            return fail("The dump lacks the input {}. Drop the inputs that it was made from on the window.",
                        quote(input.source));
        }
    }
    const auto inputs = completed(dumped, document, choices);
    SHEARS_TRY(inputs);
    return compareWithDump(document, *inputs, {*arrays}, options).map([&](DumpComparison&& comparison) {
        append(comparison.warnings, notes);
        return ValueComparison{std::move(comparison), {*arrays}, *inputs};
    });
}

template <typename T>
Status store(Result<T> result, std::shared_ptr<const T>& into)
{
    SHEARS_TRY(result);
    into = std::make_shared<const T>(std::move(*result));
    return {};
}

} // namespace

Comparer::Comparer(Workspace& workspace, const Runner& runner) : m_workspace(workspace), m_runner(runner)
{
    connect(&m_results, &Job::runningChanged, this, &Comparer::changed);
    connect(&m_results, &Job::progressed, this, &Comparer::changed);
    connect(&runner, &Runner::inputsChanged, this, &Comparer::followInputs);
    followInputs();
}

void Comparer::compareWithModel(const Path& path)
{
    m_runsBoth = !m_runner.choices().empty();
    m_pairsTensors = false;
    begin(path, false);
}

void Comparer::begin(const Path& subject, bool isDump)
{
    m_subject = subject;
    m_isDump = isDump;
    complete({}, true);
}

void Comparer::runBoth()
{
    m_runsBoth = true;
    complete({m_shown.second, m_shown.comparison}, true);
}

void Comparer::pairTensors()
{
    m_pairsTensors = true;
    runBoth();
}

void Comparer::setTolerance(double tolerance)
{
    if (std::exchange(m_tolerance, tolerance) != tolerance && !m_subject.empty()) {
        complete(m_shown, false);
    }
}

void Comparer::stop()
{
    m_subject.clear();
    m_results.reset();
    show({}, false);
}

void Comparer::followInputs()
{
    const bool isRevised = m_results.follow(m_workspace.cut.revision());
    if (!m_subject.empty()) {
        isRevised ? complete({m_shown.second}, false) : runBoth();
    }
}

void Comparer::complete(const Results& known, bool isAsked)
{
    m_isAsked = isAsked;
    show(known, false);
    m_results.reset();
    m_results.compute([this, known, document = m_workspace.cut.document(), subject = m_subject, isDump = m_isDump,
                       runsBoth = m_runsBoth, pairsTensors = m_pairsTensors, tolerance = m_tolerance,
                       choices = m_runner.choices()](const Job::Context& context) -> Result<Results> {
        const DumpOptions options{.tolerance = tolerance, .progress = context.progress()};
        Results results = known;
        if (isDump) {
            SHEARS_TRY(store(compareDumpOn(choices, *document, subject, options), results.values));
            return results;
        }
        const auto opened = known.second ? known.second : Document::open(subject);
        SHEARS_TRY(opened);
        results.second = *opened;
        const Document& second = **opened;
        const bool isForeign = areForeign(*document, second);
        if (!results.comparison && !isForeign) {
            SHEARS_TRY(store(compareModels(*document, second, options.progress), results.comparison));
        }
        if (runsBoth || isForeign) {
            context.post([this, results] { show(results, false); });
            SHEARS_TRY(pairsTensors || comparesByValues(*document, second)
                           ? store(pairTensorsOn(choices, *document, second, options), results.values)
                           : store(runBothOn(choices, *document, second, *results.comparison, options), results.run));
        }
        return results;
    });
    if (isAsked) {
        emit panelWanted();
    }
}

bool Comparer::hasUsersInputs() const
{
    return std::ranges::any_of(m_runner.choices(),
                               [](const auto& entry) { return entry.second.kind != InputChoice::Kind::MadeUp; });
}

ValueId Comparer::firstDivergence() const
{
    if (dump() != nullptr) {
        return dump()->fault;
    }
    return run() != nullptr && run()->first ? run()->first->values.a : ValueId();
}

void Comparer::show(const Results& results, bool goesThere)
{
    m_shown = results;
    if (comparison() != nullptr) {
        m_marks = marksOf(m_workspace.document(), *comparison(), firstDivergence());
    } else {
        m_marks = dump() != nullptr ? marksOf(m_workspace.document(), *dump()) : Marks();
    }
    diagram::Badges badges;
    for (const OpId op : m_marks.ids()) {
        if (m_marks[op] != diagram::Badge::None) {
            badges.ops.emplace_back(op, m_marks[op]);
        }
    }
    const Item first = firstDivergence()    ? Item(firstDivergence())
                       : badges.ops.empty() ? Item()
                                            : badges.ops.front().first;
    m_workspace.view.setBadges(this, badges.ops.empty() ? nullptr
                                                        : std::make_shared<const diagram::Badges>(std::move(badges)));
    emit changed();
    if (!goesThere) {
        return;
    }
    if (first) {
        m_workspace.view.reveal(first);
    }
    emit answered();
}

void Comparer::step(int direction)
{
    const std::size_t count = m_marks.size();
    const Item& selection = m_workspace.view.selection();
    const OpId current = selection.value() ? opOf(m_workspace.document(), selection.value()) : selection.op();
    std::size_t position = current ? current.get() : direction > 0 ? count - 1 : 0;
    for (std::size_t i = 0; i < count; ++i) {
        position = (position + (direction > 0 ? 1 : count - 1)) % count;
        if (m_marks[OpId(position)] != diagram::Badge::None) {
            m_workspace.view.reveal(OpId(position));
            return;
        }
    }
}

} // namespace shears::ui
