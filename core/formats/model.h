#pragma once

#include "core/formats/locate.h"
#include "core/program/model.h"

namespace shears {

/// Protobuf cannot go past this, and real programs stay below a fiftieth of it.
inline constexpr std::uint64_t largestProgram = 2'000'000'000;

/// `picked` is a program, one of its weights or side files, its folder, or an archive that holds it. `weights` names a
/// combined file or a folder of per-variable files, to use instead of those beside the program.
Result<Model> openModel(const Path& picked, const Path& weights = {});

/// A program in any format, by its content. It gets no weights.
Result<Model> readModel(std::string content, const Path& shownAs);

/// "legacy 2.3.0", "PIR version 1".
std::string formatText(const Model& model);
/// These two are FileFormat::plainTitle() and FileFormat::propertiesOf().
std::string plainFormatText(const Model& model);
std::vector<std::pair<std::string, std::string>> propertiesOf(const Model& model);

/// The files that an open model was read from.
std::vector<Path> filesOf(const Model& model);
/// The same for a program in a folder, with the files that it would take its weights from if they were there. This
/// opens the program only where the names in the folder leave that open.
std::vector<Path> filesReadBy(const Path& program, const FolderIndex& folder);
/// The name of the file that holds the weights, or "3 data files". Empty if each weight has a file of its own.
std::string weightsPlace(const Weights& weights);

/// What is wrong with the weights, or why there are none.
Diagnostics weightWarnings(const Model& model);

} // namespace shears
