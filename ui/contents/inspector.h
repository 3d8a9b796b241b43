#pragma once

#include "ui/backends/backend_check.h"
#include "ui/lines/line_list.h"
#include "ui/run/runner.h"

namespace shears::ui {

/// Shows all that is known of the selection, or of the model while nothing is selected.
class Inspector : public LineList {
    Q_OBJECT

public:
    Inspector(Workspace& workspace, Runner& runner, const BackendCheck& backend, QWidget* parent = nullptr);

private:
    void refill();
    void addModel(Lines& lines);
    void addEnds(Lines& lines);
    void addEndsOfCut(Lines& lines, const Plan& plan);
    void addAmount(Lines& lines, const Amount& amount);
    void addMetadata(Lines& lines);
    void addOpTypes(Lines& lines, std::span<const TypeCount> types);
    void reorder(int group, std::size_t from, std::size_t to);
    void addOp(Lines& lines, OpId id);
    /// Paddle's bookkeeping goes to a list of its own.
    void addAttributes(Lines& lines, Lines& bookkeeping, OpId op);
    void addValue(Lines& lines, ValueId id);
    void addFold(Lines& lines, FoldId id);
    void addSection(Lines& lines, const QString& title, std::size_t count,
                    const std::function<Line(std::size_t)>& make);
    template <typename Id>
    void addItems(Lines& lines, const QString& title, std::span<const Id> items);
    QString fateText(OpId op) const;

    Workspace& m_workspace;
    Runner& m_runner;
    const BackendCheck& m_backend;
    bool m_showsBookkeeping = false;
};

} // namespace shears::ui
