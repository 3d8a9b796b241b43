#include "core/formats/paddle_format.h"

#include "core/analysis/shapes/rules.h"
#include "core/base/text.h"
#include "core/formats/checkpoint.h"
#include "core/platform/links.h"

#include <algorithm>

namespace shears {
namespace {

bool declaresWeight(const Program& program, std::string_view name = {})
{
    return std::any_of(program.variables.begin(), program.variables.end(), [name](const Variable& variable) {
        return variable.isWeight && (name.empty() || variable.name == name);
    });
}

Weights weightsInFolder(const Model& model, const FolderIndex& folder)
{
    const Program& program = model.program;
    if (!declaresWeight(program)) {
        return {};
    }
    for (const std::string& name : combinedWeightsNames(model.programFile)) {
        if (const Path file = folder.find(name); !file.empty() && !declaresWeight(program, name)) {
            return indexCombinedWeights(program, {.file = file});
        }
    }
    Weights weights = indexWeightFiles(program, folder.path());
    const Path checkpoint = folder.find(stemOf(model.programFile) + ".pdparams");
    return weights.found() || checkpoint.empty() ? weights : indexCheckpoint(program, {.file = checkpoint});
}

} // namespace

std::unique_ptr<ShapeRules> PaddleFormat::shapeRules(const Program& program) const
{
    return definitionRules(program);
}

Result<std::string> PaddleFormat::contentOf(const WeightSource& file)
{
    return (file.memory ? *file.memory : readFile(file.file)).map([](std::string&& content) {
        content.erase(0, content.size() - withoutByteOrderMark(content).size());
        return std::move(content);
    });
}

Status PaddleFormat::findWeights(Model& model, const FolderIndex& folder, const Path& named) const
{
    if (named.empty()) {
        model.weights = weightsInFolder(model, folder);
    } else if (isFolder(named)) {
        model.weights = weightsInFolder(model, FolderIndex(named));
        if (!model.weights.found()) {
            return fail("The folder {} holds none of the weights of {}.", quotePath(named),
                        quotePath(model.programFile));
        }
    } else if (!isFile(named)) {
        return fail("There is no file or folder {} to take weights from.", quotePath(named));
    } else if (kindOfFile(named) == FileKind::Pickle) {
        model.weights = indexCheckpoint(model.program, {.file = named});
    } else if (declaresWeight(model.program, toUtf8(named.filename()))) {
        model.weights = indexWeightFiles(model.program, named.parent_path());
    } else {
        model.weights = indexCombinedWeights(model.program, {.file = named});
    }
    return {};
}

std::vector<Path> PaddleFormat::weightFilesOf(const Path& program, const FolderIndex& folder) const
{
    std::vector<Path> files;
    for (const std::string& name : combinedWeightsNames(program)) {
        const Path found = folder.find(name);
        files.push_back(found.empty() ? folder.path() / toPath(name) : found);
        if (!found.empty()) {
            return files;
        }
    }
    const auto model = kindOfFile(program).and_then([&](FileKind kind) { return read({.file = program}, kind); });
    if (!model) {
        return files;
    }
    for (const Variable& variable : model->program.variables) {
        if (const auto file = variable.isWeight ? fileOfWeight(variable.name) : std::nullopt) {
            files.push_back(folder.path() / *file);
        }
    }
    return declaresWeight(model->program) ? files : std::vector<Path>();
}

Result<Tensor> PaddleFormat::load(const Model& model, const Variable& weight, WeightReader& reader) const
{
    const Weights& weights = model.weights;
    const auto found = weights.records.find(weight.name);
    if (found == weights.records.end()) {
        return fail("No weights were found for {}, and its weight {} is needed.", quotePath(model.programFile),
                    quote(weight.name));
    }
    const WeightRecord& record = found->second;
    if (record.problem) {
        return tl::unexpected(Error{weights.problems[*record.problem]});
    }
    if (weight.type.kind != TypeKind::Tensor) {
        return fail("In {}, the weight {} is not a dense tensor.", quotePath(model.programFile), quote(weight.name));
    }
    SHEARS_TRY(reader.select(weights.sources[record.source]));
    auto tensor = unlessRefused([&] {
        const Type stored = storedType(reader, record);
        Tensor loaded = Tensor::allocate(stored.dtype, dimsOf(stored.shape.value_or(Shape())));
        require(loaded.byteCount() == record.payloadSize &&
                    reader.read(record.offset + record.size - record.payloadSize,
                                reinterpret_cast<char*>(loaded.memory.get()), loaded.byteCount()),
                "its file has changed");
        return loaded;
    });
    if (!tensor) {
        return fail("Cannot read the weight {} from {}: {}.", quote(weight.name),
                    quotePath(weights.sources[record.source].file), tensor.error().message);
    }
    return tensor;
}

Status PaddleFormat::store(Model& model, VariableId id, const Tensor& contents) const
{
    Weights& weights = model.weights;
    if (!weights.found() && declaresWeight(model.program)) {
        return fail("no weights were found, so none can be added or changed");
    }
    if (!weights.found()) {
        weights.layout = Weights::Layout::Combined;
        weights.location = model.programFile.parent_path() / toPath(combinedWeightsNames(model.programFile).front());
    }
    Variable& variable = model.program.variables[id];
    if (weights.layout == Weights::Layout::PerVariable && !fileOfWeight(variable.name)) {
        return fail("each weight has a file of its own, and {} cannot name one", quote(variable.name));
    }
    variable.isWeight = variable.isPersistent = true;
    variable.type = {.dtype = contents.dtype, .shape = shapeOf(contents.dims)};
    variable.elements.reset();
    addRecord(weights, variable.name, contents);
    return {};
}

void PaddleFormat::readSmallWeights(Model& model) const
{
    // Longer lists of floats are biases and the like, of which a model has thousands.
    constexpr std::size_t mostFloats = 8;
    Program& program = model.program;
    // What a run writes into a weight is still there in the next.
    Table<VariableId, bool> isWritten(program.variables.size(), false);
    for (const ValueId value : program.values.ids()) {
        if (program.values[value].origin != Origin::Weight) {
            isWritten[program.storageOf(value)] = true;
        }
    }
    WeightReader reader;
    for (const VariableId id : program.variables.ids()) {
        Variable& weight = program.variables[id];
        const auto count = weight.isWeight && !isWritten[weight.storage] ? smallCount(weight.type) : std::nullopt;
        if (!count || (isFloating(weight.type.dtype) && *count > mostFloats)) {
            continue;
        }
        const auto numbers = load(model, weight, reader).and_then([](const Tensor& tensor) {
            return unlessRefused([&] { return tensor.numbers(); });
        });
        if (numbers) {
            weight.elements = std::make_shared<const std::vector<double>>(*numbers);
        }
    }
}

Result<ModelFiles> PaddleFormat::write(const Model& source, const Program& program, const Placement& placement) const
{
    auto bytes = encode(source, program, placement);
    if (!bytes) {
        return fail("Cannot save a cut of {}: {}.", quotePath(source.programFile), bytes.error().message);
    }
    ModelFiles files{Patchwork(std::move(*bytes))};
    const std::vector<VariableId> declared = weightsInFileOrder(program);
    if (declared.empty()) {
        return files;
    }
    const Weights& weights = source.weights;
    const bool hasOwnFiles = weights.layout == Weights::Layout::PerVariable;
    files.rivals = combinedWeightsNames(placement.program);
    if (!weights.found() || placement.programOnly) {
        // Beside the source's own files, each of which holds one weight by name, the program would find the right ones.
        const auto isRenamed = [&](VariableId weight) {
            const std::string_view name = program.variables[weight].name;
            const auto record = weights.records.find(name);
            return record != weights.records.end() && !record->second.isMissing() &&
                   weights.sources[record->second.source].file != weights.location / fileOfWeight(name).value_or("");
        };
        if (!hasOwnFiles || resolvedPath(weights.location) != resolvedPath(placement.program.parent_path()) ||
            std::ranges::any_of(declared, isRenamed)) {
            for (const VariableId weight : declared) {
                files.rivals.emplace_back(program.variables[weight].name);
            }
        }
        return files;
    }

    const bool combines = !hasOwnFiles || !placement.keepsLayout;
    if (combines) {
        const Path own = weights.location.filename();
        const auto sought = std::ranges::find(files.rivals, lowerCase(toUtf8(own)), lowerCase);
        const bool keepsName = placement.keepsLayout && sought != files.rivals.end();
        files.weights.emplace_back(keepsName ? own : toPath(files.rivals.front()), Patchwork());
        files.rivals.erase(keepsName ? sought : files.rivals.begin(), files.rivals.end());
    }
    for (const VariableId weight : declared) {
        const std::string_view name = program.variables[weight].name;
        const auto record = weights.records.find(name);
        if (record == weights.records.end()) {
            return badWeight(say("The files do not hold {}.", quote(name)));
        }
        if (record->second.problem) {
            return badWeight(weights.problems[*record->second.problem]);
        }
        if (!combines) {
            files.weights.emplace_back(*fileOfWeight(name), Patchwork());
        }
        if (record->second.bareType) {
            files.weights.back().second.append(denseRecordHeader(*record->second.bareType));
        }
        // Saving copies ranges of the opened files only, and a weight that Shears has made is in none of them.
        if (const auto& memory = weights.sources[record->second.source].memory) {
            files.weights.back().second.append(
                std::string_view(*memory).substr(record->second.offset, record->second.size));
        } else {
            files.weights.back().second.append(record->second);
        }
    }
    return files;
}

} // namespace shears
