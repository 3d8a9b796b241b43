#include "ui/state/loading.h"

#include "core/formats/weights_reader.h"

#include <QResource>

namespace shears::ui {
namespace {

std::string resource(const char* name)
{
    return QResource(name).uncompressedData().toStdString();
}

Result<std::shared_ptr<const Document>> openExample()
{
    return readModel(resource(":/shears/example/model.pdmodel"), "example.pdmodel").map([](Model&& model) {
        auto weights = std::make_shared<const std::string>(resource(":/shears/example/model.pdiparams"));
        model.weights =
            indexCombinedWeights(model.program, {.file = "example.pdiparams", .memory = std::move(weights)});
        return std::make_shared<const Document>(std::move(model));
    });
}

} // namespace

Result<Loaded> load(const Source& source)
{
    const auto document = source.model.empty() ? openExample() : Document::open(source.model, source.weights);
    if (!document) {
        return fail(document);
    }
    Loaded loaded{.source = source, .document = *document};
    const auto request = resolveRequest(**document, source.request, loaded.warnings);
    if (!request) {
        return fail(request);
    }
    if (request->cuts() || request->rules == Rules::Paddle) {
        SHEARS_TRY((*document)->plan(*request));
    }
    loaded.request = *request;
    loaded.folds = std::make_shared<const Folds>(findFolds((*document)->program(), (*document)->flow()));
    return loaded;
}

} // namespace shears::ui
