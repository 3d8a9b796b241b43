#pragma once

#include "ui/cut/cut_analysis.h"
#include "ui/lines/line_list.h"

namespace shears::ui {

/// Shows what the cut keeps, its feeds and targets, the inputs that it still needs, and what can be done about them.
class CutPanel : public LineList {
    Q_OBJECT

public:
    CutPanel(Workspace& workspace, CutAnalysis& analysis, QWidget* parent = nullptr);

    /// Shows a message until the cut next changes.
    void tell(const QString& message, Line::Tone tone);
    /// Shows an action at the top, from now on.
    void offer(const QString& text, std::function<void()> act);

signals:
    /// Its lines may now need another height.
    void refilled();

private:
    void refill();
    void addSummary(Lines& lines);
    void freezeSideInputs(const Request& request, const QString& undoText);
    void addRejection(Lines& lines);
    void addSuggestions(Lines& lines);
    void addFeeds(Lines& lines);
    void addInputs(Lines& lines);
    void addTargets(Lines& lines);
    void addStillNeeded(Lines& lines);
    void addExplanation(Lines& lines);
    void addEdits(Lines& lines);
    void addCheck(Lines& lines);
    void addAllWarnings(Lines& lines);
    /// Lists the places of the inputs that the cut has from the model.
    std::vector<std::size_t> ownInputs(bool areStillNeeded) const;
    Line inputLine(std::size_t position);
    Line pinnedLine(ValueId value, Purpose purpose, std::size_t index);
    Line changing(const QString& text, const QString& undoText, const Request& request);
    void showExplanation();
    QString namesOf(std::span<const ValueId> values) const;

    Workspace& m_workspace;
    CutAnalysis& m_analysis;
    std::optional<Line> m_message;
    std::optional<Line> m_offer;
    Diagnostics m_fileWarnings = m_workspace.document().warnings();
    std::size_t m_opCount = countedOps(m_workspace.program());
    bool m_isTraining = isTrainingProgram(m_workspace.program());
};

/// Appends a title such as "Keeps 198 of 213 ops", with a bar and the size of the weights.
void addKeptLines(Lines& lines, const Document& document, const Plan& plan, std::size_t opCount);

} // namespace shears::ui
