#pragma once

#include "core/engines/recording.h"
#include "ui/state/input_choice.h"
#include "ui/state/view.h"

namespace shears::ui {

/// Running the model: its inputs, and what the latest run left behind.
class Trial : public QObject {
    Q_OBJECT

public:
    Trial(const Cut& cut, View& view);

    const std::vector<CutEnd>& inputs() const { return m_inputs; }
    const InputChoices& choices() const { return m_choices; }
    InputChoice choiceOf(ValueId input) const;
    /// These run the model with the new inputs.
    void choose(const InputChoices& choices);
    void takeFiles(const std::vector<Path>& files);

    /// `wanted` is kept even if the tensors are too large to keep all.
    void run(ValueId wanted = {});
    /// Asks for the Values panel, and runs the model first if that value needs it.
    void show(ValueId value);
    Job& job() { return m_job; }
    double progress() const { return m_progress; }
    /// Null until a run has ended.
    const std::shared_ptr<const engines::Recording>& recording() const { return m_recording; }
    /// Why the latest run or file came to nothing; else empty.
    const QString& error() const { return m_error; }

    diagram::Overlay overlay() const { return m_overlay; }
    void setOverlay(diagram::Overlay overlay);

    /// The tensors for a plan's inputs. It may run on any thread.
    static Result<std::vector<Tensor>> tensorsFor(const Document& document, std::span<const CutEnd> inputs,
                                                  const InputChoices& choices);

signals:
    void changed();
    void inputsChanged();
    void recordingChanged();
    /// The user has asked for something that the Values panel shows.
    void attentionWanted();

private:
    void followEdits();
    void fail(const QString& message);
    void setRecording(std::shared_ptr<const engines::Recording> recording);
    void showFindings();

    /// That the inputs and the recording are of.
    std::shared_ptr<const Document> m_document;
    const Cut& m_cut;
    View& m_view;
    std::vector<CutEnd> m_inputs;
    InputChoices m_choices;
    std::shared_ptr<const engines::Recording> m_recording;
    diagram::Overlay m_overlay = diagram::Overlay::None;
    QString m_error;
    double m_progress = 0;
    Job m_job;
};

} // namespace shears::ui
