#pragma once

#include "core/engines/recording.h"
#include "ui/run/input_choice.h"
#include "ui/run/picture_result.h"
#include "ui/workspace/workspace.h"

namespace shears::ui {

/// Runs the model on the inputs that the user chose, and keeps what the latest run recorded.
class Runner : public QObject {
    Q_OBJECT

public:
    explicit Runner(Workspace& workspace);

    const std::vector<CutEnd>& inputs() const { return m_inputs; }
    const InputChoices& choices() const { return m_choices; }
    InputChoice choiceOf(ValueId input) const
    {
        return m_choices.contains(input) ? m_choices.at(input) : InputChoice();
    }
    /// The number grows with each `inputsChanged`, so it is the key of whatever is derived from the inputs.
    int inputsVersion() const { return m_inputsVersion; }
    // These two run the model with the new inputs. A file may also hold labels.
    void choose(const InputChoices& choices);
    void takeFiles(const std::vector<Path>& files);

    /// `wanted` is kept even if the tensors are too large to keep all.
    void run(ValueId wanted = {});
    /// Asks for the Values panel, and runs the model first if that value needs it.
    void show(ValueId value);
    /// Selects the first op whose result holds a NaN, if there is one, and brings it on screen.
    void revealFirstNan();
    Job& job() { return m_recording; }
    /// The pointer is null until a run has ended.
    const std::shared_ptr<const engines::Recording>& recording() const { return m_recording.value(); }
    /// Returns why the latest run or input file failed, or else an empty text.
    const QString& error() const { return m_recording.error(); }

    /// The pointer is null unless the latest run was on a picture.
    const std::shared_ptr<const PictureResult>& result() const { return m_result.value(); }
    Job& reading() { return m_result; }
    void setThreshold(double threshold);

    diagram::Overlay overlay() const { return m_overlay; }
    void setOverlay(diagram::Overlay overlay);

signals:
    void changed();
    /// The user has chosen other inputs, or there is a new revision of the model.
    void inputsChanged();
    void recordingChanged();
    void resultChanged();
    /// The user has asked for something that the Values panel shows.
    void panelWanted();

private:
    /// Only the inputs' shapes, the attributes and the dropping of training ops change what a run computes.
    using Key = std::pair<Edits, bool>;

    void followRevision();
    void dropStaleRecording();
    void showRecording();
    void readResult();
    void showOverlay();

    Workspace& m_workspace;
    std::vector<CutEnd> m_inputs;
    InputChoices m_choices;
    int m_inputsVersion = 0;
    diagram::Overlay m_overlay = diagram::Overlay::None;
    Derived<Key, engines::Recording> m_recording{[this] { showRecording(); }};
    vision::ReadingOptions m_readingOptions;
    Derived<std::shared_ptr<const engines::Recording>, PictureResult> m_result{[this] { emit resultChanged(); }};
};

} // namespace shears::ui
