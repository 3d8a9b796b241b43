#pragma once

#include "core/convert/to_legacy/to_legacy.h"
#include "core/document/document.h"

namespace shears {

/// A model that is ready to be saved: edited, cut and in the format that was asked for.
struct Product {
    /// Has the weights and side files, and says which format `program` is in. It may refer to the document.
    std::shared_ptr<const Model> model;
    std::shared_ptr<const Program> program;
    /// The document's ops that have no form in that format. With any, there is nothing to save.
    std::vector<Obstacle> obstacles;
    std::vector<std::string> warnings;
};

/// What a plan keeps, or without one the whole model. These fail on shapes that conflict there.
Result<Product> produce(const Document& document, const Plan* plan);
/// See loneBlock().
Result<Product> produceBlock(const Document& document, BlockId block);

/// One sentence that names the ops among the obstacles.
Error obstaclesError(const Document& document, std::span<const Obstacle> obstacles);

Result<Destination> saveCut(const Document& document, const Plan& plan, const Path& path, const SaveOptions& options);

struct Delivery {
    const Product* product = nullptr;
    Path path;
};

/// The files that saving would write, for each. Fails if two would write the same.
Result<std::vector<Destination>> planDeliveries(std::span<const Delivery> deliveries);
/// Saves all of them, or none.
Result<std::vector<Destination>> deliver(std::span<const Delivery> deliveries, SaveOptions options);

} // namespace shears
