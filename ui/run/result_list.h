#pragma once

#include "ui/lines/line_list.h"
#include "ui/run/runner.h"

namespace shears::ui {

/// Lists what a run has found in a picture, beside that picture.
class ResultList : public LineList {
    Q_OBJECT

public:
    ResultList(Runner& runner, QWidget* parent = nullptr);

    /// The user has clicked this finding, to see it alone.
    std::optional<std::size_t> chosen() const { return m_chosen; }

signals:
    void chosenChanged();

private:
    void refill();
    Line lineOfFinding(const vision::Reading& reading, std::size_t index);
    void addControls(Lines& lines, const vision::Reading& reading);

    Runner& m_runner;
    std::optional<std::size_t> m_chosen;
};

} // namespace shears::ui
