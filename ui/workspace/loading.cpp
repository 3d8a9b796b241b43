#include "ui/workspace/loading.h"

#include "core/document/recipe.h"
#include "core/formats/model.h"
#include "core/platform/temporary_folder.h"
#include "ui/base/job.h"
#include "ui/base/qt_text.h"

#include <QCoreApplication>
#include <QDir>
#include <QResource>

namespace shears::ui {
namespace {

/// The example is unpacked as an archive is, so that its settings and its picture are files like any other model's.
Result<std::shared_ptr<const Document>> openExample()
{
    auto folder = TemporaryFolder::create("example");
    SHEARS_TRY(folder);
    for (const QFileInfo& resource : QDir(":/shears/example").entryInfoList()) {
        const Path file = folder->path() / pathOf(resource.fileName());
        auto writer = FileWriter::create(file, file);
        SHEARS_TRY(writer);
        SHEARS_TRY(writer->write(QResource(resource.filePath()).uncompressedData().toStdString()));
        SHEARS_TRY(writer->finish());
    }
    return openModel(folder->path()).map([&](Model&& model) {
        model.unpacked = std::make_shared<const TemporaryFolder>(std::move(*folder));
        return std::make_shared<const Document>(std::move(model));
    });
}

} // namespace

Result<Loaded> load(const Source& source)
try {
    const auto document = source.model.empty() ? openExample() : Document::open(source.model, source.weights);
    SHEARS_TRY(document);
    Loaded loaded{.source = source};
    const auto draft = resolveDraft(**document, source.request, loaded.warnings);
    SHEARS_TRY(draft);
    if (draft->request.cuts() || draft->request.rules == Rules::Paddle || draft->document->isFolded()) {
        SHEARS_TRY(draft->document->plan(draft->request));
    }
    loaded.document = draft->document;
    loaded.request = draft->request;
    loaded.folds = std::make_shared<const Folds>(findFolds((*document)->program(), (*document)->flow()));
    if (constexpr std::size_t mostOpsAtOnce = 5000; loaded.document->program().ops.size() <= mostOpsAtOnce) {
        loaded.summary = std::make_shared<const Summary>(summarise(*loaded.document, *loaded.folds));
    }
    return loaded;
} catch (...) {
    // The model that is named at the start is read before there is a job to catch this.
    return tl::unexpected(currentExceptionError());
}

Path examplePicture(const Loaded& example)
{
    return example.document->model().programFile.parent_path() / "shapes.png";
}

Result<Loaded> reload(const Source& source, const Draft& draft)
{
    auto loaded = load(source);
    SHEARS_TRY(loaded);
    const auto carried = carriedOver(*draft.document, draft.request, *loaded->document, loaded->warnings)
                             .and_then([&](const Recipe& recipe) {
                                 loaded->request = recipe.request;
                                 return draftWith(*loaded->document, recipe.edits, recipe.request);
                             });
    const auto plan = carried.and_then([](const Draft& edited) {
        return edited.document->plan(edited.request).and_then([&](const Plan& made) {
            return edited.document->checkNames(edited.request.cuts() ? &made : nullptr);
        });
    });
    if (!plan) {
        const QString sentence = QCoreApplication::translate(
            "Loading", "%1 Nothing was reloaded, so that the cut and the edits are not lost.");
        return fail("{}", sentence.arg(qt(plan.error().message)).toStdString());
    }
    loaded->document = carried->document;
    loaded->summary = carried->document->edits().empty() ? loaded->summary : nullptr;
    return loaded;
}

} // namespace shears::ui
