#include "ui/window/source_watcher.h"

#include "core/platform/temporary_folder.h"

#include <QTimer>

namespace shears::ui {

void whenRewritten(const Model& model, QObject& owner, const std::function<void()>& changed)
{
    // An export writes all its files, so a few of them are enough.
    constexpr std::size_t mostFiles = 3;
    std::vector<Path> files{model.unpacked ? model.unpacked->origin() : model.programFile};
    for (const WeightSource& source : model.weights.sources) {
        if (!source.memory && files.size() < mostFiles) {
            files.push_back(source.file);
        }
    }
    const auto stamps = [files] {
        std::vector<std::optional<FileStamp>> all;
        for (const Path& file : files) {
            const auto stamp = stampOf(file);
            all.push_back(stamp ? std::optional(*stamp) : std::nullopt);
        }
        return all;
    };
    const auto opened = stamps();
    if (!opened.front()) {
        return;
    }

    // Exporters replace files and whole folders, which the system's notices lose track of, as they do on shared drives.
    constexpr int milliseconds = 700;
    auto* timer = new QTimer(&owner);
    timer->callOnTimeout(&owner, [=, latest = opened]() mutable {
        const auto before = std::exchange(latest, stamps());
        if (latest == before && latest != opened && latest.front()) {
            timer->stop();
            changed();
        }
    });
    timer->start(milliseconds);
}

} // namespace shears::ui
