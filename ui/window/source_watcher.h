#pragma once

#include "core/formats/model.h"

#include <QObject>

namespace shears::ui {

/// Calls `changed` once, when the model's files differ from what they are now and have stopped changing. The watching
/// ends with `owner`.
void whenRewritten(const Model& model, QObject& owner, const std::function<void()>& changed);

} // namespace shears::ui
