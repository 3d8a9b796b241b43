#include "ui/run/runner.h"

#include "core/engines/engine.h"

namespace shears::ui {

Runner::Runner(Workspace& workspace) : m_workspace(workspace)
{
    connect(&workspace.cut, &CutEditor::revisionChanged, this, &Runner::followRevision);
    connect(&workspace.cut, &CutEditor::requestChanged, this, &Runner::dropStaleRecording);
    connect(&m_recording, &Job::runningChanged, this, &Runner::changed);
    connect(&m_recording, &Job::progressed, this, &Runner::changed);
    followRevision();
}

void Runner::followRevision()
{
    const Program& program = m_workspace.program();
    for (const CutEnd& old : std::exchange(m_inputs, {})) {
        if (old.type != program.typeOf(old.value)) {
            m_choices.erase(old.value);
        }
    }
    for (const Endpoint& input : program.inputs) {
        const std::string name = labelOf(program, input.value);
        if (!program.frozen.contains(input.value)) {
            m_inputs.push_back({input.value, name, name, program.typeOf(input.value)});
        }
    }
    dropStaleRecording();
    emit inputsChanged();
    emit changed();
}

void Runner::dropStaleRecording()
{
    const CutEditor& cut = m_workspace.cut;
    const Edits& all = cut.edits();
    const Edits ofValues{.shapes = all.shapes,
                         .attributes = all.attributes,
                         .constants = all.constants,
                         .bypassed = all.bypassed,
                         .dropsQuantisation = all.dropsQuantisation};
    if (m_recording.follow({ofValues, cut.request().forInference})) {
        showRecording();
    }
}

void Runner::choose(const InputChoices& choices)
{
    // Arrays that told how an earlier input was resized would misplace the boxes in a new picture.
    if (const InputChoice* picture = pictureAmong(choices)) {
        for (const auto& [input, tensor] : vision::sideInputsFor(picture->steps, m_inputs)) {
            m_choices.erase(input);
        }
    }
    for (const auto& [input, choice] : choices) {
        m_choices[input] = choice;
    }
    ++m_inputsVersion;
    // Values of other inputs must not pass for those of these.
    m_recording.reset();
    showRecording();
    emit inputsChanged();
    run();
}

void Runner::takeFiles(const std::vector<Path>& files)
{
    emit panelWanted();
    if (!engines::canRun(m_workspace.document())) {
        return;
    }
    struct Taken {
        InputChoices choices;
        std::shared_ptr<const vision::Labels> labels;
    };

    const auto read = [files, document = m_workspace.cut.document(),
                       inputs = m_inputs](const Job::Context&) -> Result<Taken> {
        Taken taken;
        std::vector<Path> others;
        for (const Path& file : files) {
            if (!isLabelFile(file)) {
                others.push_back(file);
                continue;
            }
            const auto labels = vision::readLabels(file);
            SHEARS_TRY(labels);
            taken.labels = std::make_shared<const vision::Labels>(*labels);
        }
        return choicesFromFiles(*document, inputs, others).map([&](const InputChoices& choices) {
            return Taken{choices, taken.labels};
        });
    };
    m_recording.start(read, [this](const Taken& taken) {
        m_readingOptions.labels = taken.labels ? taken.labels : m_readingOptions.labels;
        if (!taken.choices.empty() || (!recording() && pictureAmong(m_choices) != nullptr)) {
            choose(taken.choices);
        } else {
            m_recording.reset(recording());
            readResult();
        }
    });
}

void Runner::setThreshold(double threshold)
{
    m_readingOptions.threshold = threshold;
    readResult();
}

void Runner::readResult()
{
    const InputChoice* picture = pictureAmong(m_choices);
    if (m_result.follow(recording())) {
        emit resultChanged();
    }
    if (recording() && picture != nullptr) {
        m_result.compute([document = m_workspace.document().unfolded().shared_from_this(), latest = recording(),
                          choice = *picture, options = m_readingOptions](const Job::Context&) {
            return resultOf(*document, *latest, choice, options);
        });
    }
}

void Runner::run(ValueId wanted)
{
    if (engines::canRun(m_workspace.document())) {
        m_recording.compute([wanted, document = m_workspace.document().unfolded().shared_from_this(),
                             choices = m_choices,
                             forInference = m_workspace.cut.request().forInference](const Job::Context& context) {
            return engines::planForEverything(*document, forInference).and_then([&](const Plan& plan) {
                return tensorsFor(*document, plan.inputs, choices).and_then([&](const std::vector<Tensor>& inputs) {
                    return engines::record(*document, plan, inputs, {.wanted = wanted, .progress = context.progress()});
                });
            });
        });
    }
    emit panelWanted();
    emit changed();
}

void Runner::show(ValueId value)
{
    if (!recording() && !job().isRunning() && m_workspace.program().values[value].origin != Origin::Weight) {
        run(value);
    }
    emit panelWanted();
}

void Runner::revealFirstNan()
{
    if (recording() && recording()->firstNan) {
        m_workspace.view.reveal(recording()->firstNanOp);
    }
}

void Runner::setOverlay(diagram::Overlay overlay)
{
    m_overlay = overlay;
    if (!recording() && !job().isRunning() && overlay != diagram::Overlay::None) {
        run();
    }
    showOverlay();
    emit changed();
}

void Runner::showRecording()
{
    showOverlay();
    readResult();
    emit recordingChanged();
    emit changed();
}

void Runner::showOverlay()
{
    diagram::Findings findings;
    if (const auto& latest = recording()) {
        const auto& amounts = m_overlay == diagram::Overlay::Time ? latest->seconds : latest->bytes;
        findings = {{latest, &latest->data}, m_overlay, {latest, &amounts}};
    }
    m_workspace.view.setFindings(findings);
}

} // namespace shears::ui
