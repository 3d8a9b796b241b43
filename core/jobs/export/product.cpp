#include "core/jobs/export/product.h"

#include "core/base/text.h"
#include "core/platform/replacement.h"
#include "core/prune/apply.h"
#include "core/prune/lone_block.h"

#include <algorithm>

namespace shears {
namespace {

template <typename T>
std::shared_ptr<const T> unowned(const T& part)
{
    return {std::shared_ptr<const T>(), &part};
}

Result<Product> inSavedFormat(const Document& document, std::shared_ptr<const Program> program)
{
    if (!document.edits().toLegacy) {
        return Product{unowned(document.model()), std::move(program)};
    }
    auto conversion = toLegacy(document.model(), *program);
    SHEARS_TRY(conversion);
    const Table<OpId, OpId> originals = originalsOf(*program, document.program());
    for (Obstacle& obstacle : conversion->obstacles) {
        obstacle.op = obstacle.op ? originals[obstacle.op] : OpId();
        if (!obstacle.op) {
            return tl::unexpected(document.inFile({say("an end of the cut has no legacy form: {}", obstacle.reason)}));
        }
    }
    const auto model = std::make_shared<const Model>(std::move(conversion->model));
    return Product{model, {model, &model->program}, std::move(conversion->obstacles), std::move(conversion->warnings)};
}

Result<Product> fromPruned(const Document& document, Result<Program> pruned)
{
    if (!pruned) {
        return tl::unexpected(document.inFile(pruned.error()));
    }
    return inSavedFormat(document, std::make_shared<const Program>(std::move(*pruned)));
}

/// Drops what only served shapes that are now constants, and keeps what no output needed even before.
Result<Plan> planAfterFolding(const Document& document)
{
    const auto before = document.opened().plan({});
    SHEARS_TRY(before);
    Request request{.keepOutputs = true};
    for (const OpId op : document.program().blocks[topBlock].ops) {
        if (!before->keeps(op) && isCounted(document.program().ops[op])) {
            request.targetOps.push_back(op);
        }
    }
    return document.plan(request);
}

Result<Product> produceFolded(const Document& document)
{
    const auto plan = planAfterFolding(document);
    SHEARS_TRY(plan);
    auto product = produce(document, &*plan);
    std::vector<std::string> dropped;
    for (const Endpoint& input : document.program().inputs) {
        if (std::ranges::count(plan->inputs, input.value, &CutEnd::value) == 0) {
            dropped.push_back(quote(input.name));
        }
    }
    if (product && !dropped.empty()) {
        product->warnings.push_back(
            say("With its shapes folded the model does not read {}, left out of the inputs.", listed(dropped)));
    }
    return product;
}

} // namespace

Result<Product> produce(const Document& document, const Plan* plan)
{
    SHEARS_TRY(document.checkShapes(plan));
    if (plan != nullptr) {
        return fromPruned(document, applyPlan(document.program(), *plan));
    }
    if (document.shapeReport().foldedCount > 0) {
        return produceFolded(document);
    }
    return inSavedFormat(document, unowned(document.program()));
}

Result<Product> produceBlock(const Document& document, BlockId block)
{
    SHEARS_TRY(document.checkShapes(nullptr));
    std::vector<std::string> warnings;
    return fromPruned(document, loneBlock(document.program(), document.flow(), block, warnings))
        .map([&](Product&& product) {
            std::ranges::copy(warnings, std::back_inserter(product.warnings));
            return std::move(product);
        });
}

Error obstaclesError(const Document& document, std::span<const Obstacle> obstacles)
{
    std::vector<std::string> ops;
    for (const Obstacle& obstacle : obstacles) {
        ops.push_back(describe(document.program(), obstacle.op));
    }
    return document.inFile({say("{} {} no legacy form", listed(ops), ops.size() > 1 ? "have" : "has")});
}

Result<Destination> saveCut(const Document& document, const Plan& plan, const Path& path, const SaveOptions& options)
{
    const auto product = produce(document, &plan);
    SHEARS_TRY(product);
    if (!product->obstacles.empty()) {
        return tl::unexpected(obstaclesError(document, product->obstacles));
    }
    return saveModel(*product->model, *product->program, path, options);
}

Result<std::vector<Destination>> planDeliveries(std::span<const Delivery> deliveries)
{
    std::vector<Destination> destinations;
    for (const auto& [product, path] : deliveries) {
        std::vector<std::string_view> weights;
        for (const Variable& variable : product->program->variables) {
            if (variable.isWeight) {
                weights.push_back(variable.name);
            }
        }
        auto destination = planDestination(*product->model, weights, path);
        SHEARS_TRY(destination);
        // Some file systems ignore the letter case.
        const auto stem = [](const Destination& files) {
            std::error_code error;
            const Path program = absolutePath(files.folder / files.program);
            const Path folder = std::filesystem::weakly_canonical(program.parent_path(), error);
            return lowerCase(toUtf8((error ? program.parent_path() : folder) / program.stem()));
        };
        if (std::ranges::count(destinations, stem(*destination), stem) > 0) {
            return fail("Cannot save both parts to {}; give each a destination of its own.",
                        quotePath(destination->folder / destination->program));
        }
        destinations.push_back(std::move(*destination));
    }
    return destinations;
}

Result<std::vector<Destination>> deliver(std::span<const Delivery> deliveries, SaveOptions options)
{
    SHEARS_TRY(deliveries.size() > 1 ? planDeliveries(deliveries) : std::vector<Destination>());
    Replacements replacements;
    options.batch = options.batch != nullptr ? options.batch : &replacements;
    std::vector<Destination> destinations;
    for (const auto& [product, path] : deliveries) {
        auto destination = saveModel(*product->model, *product->program, path, options);
        SHEARS_TRY(destination);
        destinations.push_back(std::move(*destination));
    }
    if (options.progress && !options.progress(1, 1)) {
        return fail("Saving was cancelled, and nothing was written.");
    }
    SHEARS_TRY(replacements.commit());
    return destinations;
}

} // namespace shears
