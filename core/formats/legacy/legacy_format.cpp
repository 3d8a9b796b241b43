#include "core/formats/legacy/legacy_format.h"

#include "core/formats/legacy/legacy.h"

namespace shears::legacy {
namespace {

constexpr std::string_view paddle2Text = "Paddle 2";
constexpr std::string_view paddle3Text = "Paddle 3";

} // namespace

const FileFormat& format()
{
    static const LegacyFormat instance;
    return instance;
}

std::string LegacyFormat::title(const Model& model) const
{
    const std::string form = say("legacy") + (model.textForm.empty() ? "" : say(" text"));
    return model.program.version.empty() ? form : form + " " + model.program.version;
}

std::string LegacyFormat::plainTitle(const Model& model) const
{
    const std::string& version = model.program.version;
    return fmt::format("PaddlePaddle{}{} ({})", version.empty() ? "" : " ", version,
                       model.textForm.empty() ? ".pdmodel" : say("as text"));
}

Result<Model> LegacyFormat::read(WeightSource file, FileKind kind) const
{
    Model model;
    auto bytes = contentOf(file);
    if (bytes && kind == FileKind::LegacyText) {
        model.textForm = spellingOf(*bytes) == Spelling::Paddle3 ? paddle3Text : paddle2Text;
        bytes = textToBinary(*bytes);
    }
    return std::move(bytes).and_then(legacy::read).map([&](Program&& program) {
        model.program = std::move(program);
        return std::move(model);
    });
}

void LegacyFormat::resolve(Op& op) const
{
    op.definition = &legacyDefinition(op.type);
    op.semantics = Semantics::Paddle2;
}

Result<std::string> LegacyFormat::encode(const Model& source, const Program& program, const Placement& placement) const
{
    std::string bytes = legacy::write(program);
    if (source.textForm.empty() || !placement.keepsLayout) {
        return bytes;
    }
    return binaryToText(bytes, source.textForm == paddle3Text ? Spelling::Paddle3 : Spelling::Paddle2);
}

} // namespace shears::legacy
