#include "ui/canvas/picture_source.h"

#include "ui/theme/theme.h"

namespace shears::ui {

void PictureSource::start(std::function<diagram::Diagram()> build)
{
    releaseLater(std::exchange(m_picture, nullptr));
    m_job.start([this, build = std::move(build), fonts = canvasFonts().widths](const Job::Context& context) {
        const auto built = std::make_shared<diagram::Diagram>(build());
        diagram::measure(*built, fonts);
        context.post([this, picture = std::make_shared<diagram::Picture>(built, fonts)] {
            m_picture = picture;
            if (picture->isComplete()) {
                emit grown();
            }
        });
        diagram::layOutInChunks(*built, m_solver, context.stop,
                                [&](const std::shared_ptr<const diagram::Chunk>& chunk) {
                                    context.post([this, chunk] {
                                        m_picture->add(chunk);
                                        emit grown();
                                    });
                                });
        return Status();
    });
}

} // namespace shears::ui
