#include "ui/state/trial.h"

#include "ui/base/qt_text.h"

namespace shears::ui {

Trial::Trial(const Cut& cut, View& view) : m_document(cut.document()), m_cut(cut), m_view(view)
{
    connect(&cut, &Cut::documentChanged, this, &Trial::followEdits);
    connect(&cut, &Cut::requestChanged, this, [this, forInference = cut.request().forInference]() mutable {
        if (std::exchange(forInference, m_cut.request().forInference) != m_cut.request().forInference) {
            m_job.cancel();
            setRecording(nullptr);
        }
    });
    connect(&m_job, &Job::runningChanged, this, &Trial::changed);
    connect(&m_job, &Job::failed, this, &Trial::fail);
    followEdits();
}

void Trial::followEdits()
{
    const auto old = std::exchange(m_document, m_cut.document());
    m_inputs.clear();
    const Program& program = m_document->program();
    for (const Endpoint& input : program.inputs) {
        const std::string name = labelOf(program, input.value);
        m_inputs.push_back({input.value, name, name, program.typeOf(input.value)});
    }
    std::erase_if(m_choices, [&](const auto& choice) {
        return old->program().typeOf(choice.first) != program.typeOf(choice.first);
    });
    if (old->edits().shapes != m_cut.edits().shapes || old->edits().attributes != m_cut.edits().attributes) {
        m_job.cancel();
        setRecording(nullptr);
    }
    emit inputsChanged();
    emit changed();
}

InputChoice Trial::choiceOf(ValueId input) const
{
    const auto choice = m_choices.find(input);
    return choice == m_choices.end() ? InputChoice() : choice->second;
}

void Trial::choose(const InputChoices& choices)
{
    for (const auto& [input, choice] : choices) {
        m_choices[input] = choice;
    }
    // Values of other inputs must not pass for those of these.
    setRecording(nullptr);
    emit inputsChanged();
    run();
}

void Trial::takeFiles(const std::vector<Path>& files)
{
    emit attentionWanted();
    if (!m_document->program().format->isRunnable) {
        return;
    }
    m_job.start([this, files, document = m_document, inputs = m_inputs](const Job::Context& context) {
        InputChoices all;
        for (const Path& file : files) {
            std::vector<CutEnd> open;
            std::ranges::copy_if(inputs, std::back_inserter(open),
                                 [&](const CutEnd& input) { return !all.contains(input.value); });
            auto choices = choicesFromFile(*document, open.empty() ? inputs : open, file);
            if (!choices) {
                context.post([this, message = qt(choices.error().message)] { fail(message); });
                return;
            }
            all.merge(*choices);
        }
        context.post([this, all] { choose(all); });
    });
}

Result<std::vector<Tensor>> Trial::tensorsFor(const Document& document, std::span<const CutEnd> inputs,
                                              const InputChoices& choices)
{
    std::map<ValueId, engines::Supply> supplies;
    for (const CutEnd& input : inputs) {
        if (const auto choice = choices.find(input.value); choice != choices.end()) {
            const auto supply = choice->second.supplyFor(input);
            SHEARS_TRY(supply);
            supplies.emplace(input.value, *supply);
        }
    }
    return engines::supplyInputs(document, inputs, supplies);
}

void Trial::run(ValueId wanted)
{
    if (!m_document->program().format->isRunnable) {
        emit attentionWanted();
        emit changed();
        return;
    }
    m_error.clear();
    m_progress = 0;
    m_job.start([this, wanted, document = m_document, choices = m_choices,
                 forInference = m_cut.request().forInference](const Job::Context& context) {
        const auto report = [this](int percent) {
            m_progress = percent / 100.0;
            emit changed();
        };
        const auto recording = engines::planForEverything(*document, forInference).and_then([&](const Plan& plan) {
            return tensorsFor(*document, plan.inputs, choices).and_then([&](const std::vector<Tensor>& inputs) {
                return engines::record(*document, plan, inputs,
                                       {.wanted = wanted, .progress = context.progress(report)})
                    .map([](engines::Recording&& made) {
                        return std::make_shared<const engines::Recording>(std::move(made));
                    });
            });
        });
        context.post([this, recording] { recording ? setRecording(*recording) : fail(qt(recording.error().message)); });
    });
    emit attentionWanted();
    emit changed();
}

void Trial::show(ValueId value)
{
    if (!m_recording && !m_job.isRunning() && m_document->program().values[value].origin != Origin::Weight) {
        run(value);
    }
    emit attentionWanted();
}

void Trial::fail(const QString& message)
{
    m_error = message;
    emit changed();
}

void Trial::setRecording(std::shared_ptr<const engines::Recording> recording)
{
    m_recording = std::move(recording);
    showFindings();
    emit recordingChanged();
    emit changed();
}

void Trial::setOverlay(diagram::Overlay overlay)
{
    m_overlay = overlay;
    if (!m_recording && !m_job.isRunning() && overlay != diagram::Overlay::None) {
        run();
    }
    showFindings();
    emit changed();
}

void Trial::showFindings()
{
    if (!m_recording) {
        m_view.setFindings({});
        return;
    }
    const Table<OpId, double>& amounts =
        m_overlay == diagram::Overlay::Time ? m_recording->seconds : m_recording->bytes;
    m_view.setFindings({{m_recording, &m_recording->data}, m_overlay, {m_recording, &amounts}});
}

} // namespace shears::ui
