#pragma once

#include "core/jobs/export/export.h"

// A model's settings are files that its exporter wrote beside it, mostly in YAML. They go along when it is saved.

namespace shears {

using Renames = std::map<std::string, std::string, std::less<>>;

/// The names that settings may hold, and that a save changes.
struct SettingsChanges {
    Renames files;
    Renames inputs;
    Renames outputs;
};

/// Replaces those names in YAML or JSON, and leaves every other byte as it is. A word such as `image` has many meanings
/// there, so it counts as an input's name only below a key that speaks of inputs or their shapes. Text that does not
/// parse comes back unchanged.
std::string withNamesChanged(const std::string& text, const SettingsChanges& changes);

/// Whether settings name the files of a program beside this one, and none of this one's.
bool describesAnotherModel(const std::string& text, const Path& program);

/// Whether this is the `.pdiparams.info` in which paddle.jit.load looks up each weight. It also loads without one.
bool isWeightList(const Path& file);
/// Whether such a file has all of the program's weights. paddle.jit.load fails if it has not, or if there are none.
bool listsWeightsOf(const std::string& pickle, const Program& program);

/// Finds a model's class names and its dictionary of characters in its settings, as `labels` and `character`. Each has
/// one entry on a line.
std::map<std::string, std::string> metadataOf(const Model& model);

/// Tells what the settings may still say of the model as it was opened.
Diagnostics diagnoseSettings(const Document& document, const ExportPart& part);

} // namespace shears
