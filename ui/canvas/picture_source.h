#pragma once

#include "core/picture/diagram/picture.h"
#include "ui/workspace/workspace.h"

namespace shears::ui {

/// Builds and lays out a diagram in the background, and grows a picture of it as the parts arrive.
class PictureSource : public QObject {
    Q_OBJECT

public:
    explicit PictureSource(Workspace& workspace) : m_solver(workspace.solver), m_job(workspace.errorHandler()) {}

    /// `build` runs on another thread. Whatever was being laid out is dropped.
    void start(std::function<diagram::Diagram()> build);

    /// Returns the latest diagram's picture, which is null until that diagram is built.
    const std::shared_ptr<diagram::Picture>& picture() const { return m_picture; }
    Job& job() { return m_job; }

signals:
    void grown();

private:
    layout::BandSolver m_solver;
    std::shared_ptr<diagram::Picture> m_picture;
    Job m_job;
};

} // namespace shears::ui
