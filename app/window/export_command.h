#pragma once

#include "app/options/model_options.h"
#include "core/picture/diagram/levels.h"
#include "core/picture/layout/band.h"
#include "ui/workspace/loading.h"

namespace shears::app {

struct PictureOptions {
    std::string file;
    std::uint32_t block = 0;
    bool ofBlockGraph = false;
    std::optional<diagram::Level> level;
    bool isLeftToRight = false;
    bool onlyKept = false;
    bool isDark = false;
    bool force = false;
};

/// Returns the option for --export.
CLI::Option* addPictureOptions(CLI::App& program, PictureOptions& options);

Status exportCommand(const ui::Loaded& loaded, const PictureOptions& options, const layout::BandSolver& solver);

} // namespace shears::app
