#include "core/formats/model.h"

#include "core/base/text.h"
#include "core/formats/legacy/legacy.h"
#include "core/formats/oddities.h"
#include "core/formats/onnx/onnx.h"
#include "core/formats/packed_models.h"
#include "core/formats/pir/pir.h"

#include <algorithm>

namespace shears {
namespace {

std::uint64_t largestFileOf(FileKind kind)
{
    // The text form is parsed as a whole, before anything in it can be counted.
    constexpr std::uint64_t largestText = 200'000'000;
    if (kind == FileKind::LegacyText) {
        return largestText;
    }
    return kind == FileKind::Onnx ? onnx::largestFile : largestProgram;
}

Result<Model> readProgram(WeightSource source, FileKind kind)
{
    const Path file = source.file;
    auto model = formatOf(kind).read(std::move(source), kind);
    if (!model) {
        return fail("Cannot open {}: {}.", quotePath(file), model.error().message);
    }
    model->programFile = file;
    warnOfOddities(model->program);
    return model;
}

Result<Model> openLocated(const Located& located, const Path& weights)
{
    const Path& file = located.program;
    const std::uint64_t largest = largestFileOf(located.kind);
    if (const auto stamp = stampOf(file); stamp && stamp->size > largest) {
        return fail("Cannot open {}: it has {}, and a program may have {} at most.", quotePath(file),
                    byteSize(stamp->size), byteSize(largest));
    }
    auto model = readProgram({.file = file}, located.kind);
    SHEARS_TRY(model);
    const FolderIndex folder(file.parent_path());
    SHEARS_TRY(formatOf(located.kind).findWeights(*model, folder, weights.empty() ? located.picked : weights));
    model->sideFiles = findSettings(file, folder);
    return model;
}

} // namespace

std::span<const FileFormat* const> allFormats()
{
    static const std::array formats{&legacy::format(), &pir::format(), &onnx::format()};
    return formats;
}

const FileFormat& formatNamed(std::string_view name)
{
    return **std::ranges::find(allFormats(), name, &FileFormat::name);
}

const FileFormat& formatOf(FileKind kind)
{
    return kind == FileKind::Onnx ? onnx::format() : (kind == FileKind::PirProgram ? pir::format() : legacy::format());
}

Result<Model> readModel(std::string content, const Path& shownAs)
{
    const FileKind kind = kindOfContent(std::string_view(content).substr(0, headSize));
    if (!isProgram(kind)) {
        return fail("{}", explainKind(shownAs, kind));
    }
    return readProgram({.file = shownAs, .memory = std::make_shared<const std::string>(std::move(content))}, kind);
}

Result<Model> openModel(const Path& picked, const Path& weights)
{
    if (archiveOnPath(picked).empty()) {
        return locateProgram(picked).and_then([&](const Located& located) { return openLocated(located, weights); });
    }
    const auto packed = locatePackedProgram(picked);
    SHEARS_TRY(packed);
    auto model = openLocated(packed->located, weights);
    SHEARS_TRY(model);
    model->unpacked = packed->folder;
    return model;
}

Result<Tensor> FileFormat::loadResult(const Model& model, OpId op) const
{
    WeightReader reader;
    return load(model, model.program.variables[model.program.ops[op].outputs.front().variable], reader);
}

std::string formatText(const Model& model)
{
    return formatOf(model.program).title(model);
}

std::string plainFormatText(const Model& model)
{
    return formatOf(model.program).plainTitle(model);
}

std::vector<std::pair<std::string, std::string>> propertiesOf(const Model& model)
{
    return formatOf(model.program).propertiesOf(model);
}

std::vector<Path> filesOf(const Model& model)
{
    std::vector<Path> files = model.sideFiles;
    files.push_back(model.programFile);
    if (model.unpacked) {
        files.push_back(model.unpacked->origin());
    }
    std::ranges::transform(model.weights.sources, std::back_inserter(files), &WeightSource::file);
    return files;
}

std::vector<Path> filesReadBy(const Path& program, const FolderIndex& folder)
{
    std::vector<Path> files = formatOf(kindOfFile(program).value_or(FileKind::Unknown)).weightFilesOf(program, folder);
    std::ranges::copy(findSettings(program, folder), std::back_inserter(files));
    files.push_back(program);
    return files;
}

std::string weightsPlace(const Weights& weights)
{
    const auto isListed = [](const WeightSource& source) { return !source.listedAs.empty(); };
    if (const auto count = static_cast<std::size_t>(std::ranges::count_if(weights.sources, isListed)); count > 0) {
        return count > 1 ? counted(count, "data file") : weights.sources.back().listedAs;
    }
    return weights.layout == Weights::Layout::PerVariable ? "" : toUtf8(weights.location.filename());
}

Diagnostics weightWarnings(const Model& model)
{
    Diagnostics warnings;
    for (const std::string& problem : model.weights.problems) {
        warnings.push_back(diagnostic({"weight-mismatch"}, "{}", problem));
    }
    if (const std::vector<std::string>& absent = model.weights.absent; !absent.empty()) {
        warnings.push_back(diagnostic(
            {"no-weights"}, "{} keeps weights in {}, which {} not beside it. A program saved alone still refers to {}.",
            quotePath(model.programFile.filename()), listed(collect(absent, quote)), absent.size() > 1 ? "are" : "is",
            absent.size() > 1 ? "them" : "that file"));
    } else if (!model.weights.found() && std::ranges::any_of(model.program.variables, &Variable::isWeight)) {
        warnings.push_back(diagnostic({"no-weights"},
                                      "No weights were found beside {}, so a cut holds only the program.",
                                      quotePath(model.programFile.filename())));
    }
    return warnings;
}

} // namespace shears
