#include "ui/edit/recipe_files.h"

#include "core/jobs/export/save.h"
#include "ui/base/dialogs.h"

namespace shears::ui {
namespace {

FileQuestion recipeQuestion(const QString& title, const Loaded& loaded, const Path& name = {})
{
    const Path folder = loaded.isExample() ? Path() : knownFolderOf(loaded.document->model().programFile);
    return {title, pathText(name.empty() ? folder : folder / name),
            RecipeFiles::tr("Recipes (*.shears);;All files (*)"), name.empty() ? "" : "shears"};
}

} // namespace

void RecipeFiles::askToSave(QWidget& parent)
{
    askForFile(parent, recipeQuestion(tr("Save the cut and the edits as a recipe"), m_workspace.loaded, "cut.shears"),
               [this](const Path& file) { save(file); });
}

void RecipeFiles::askToApply(QWidget& parent)
{
    askForFile(parent, recipeQuestion(tr("Apply a recipe"), m_workspace.loaded),
               [this](const Path& file) { apply(file); });
}

void RecipeFiles::save(const Path& file)
{
    const Draft draft{m_workspace.cut.document(), m_workspace.cut.savedRequest()};
    // The dialog has asked before it gives a name that is taken.
    m_job.start(
        [file, draft](const Job::Context&) {
            return saveFile(*draft.document, file, recipeText(*draft.document, draft.request), true).map([](auto&&) {});
        },
        [this, file] { m_workspace.tell(tr("Saved the recipe %1").arg(shown(toUtf8(file))), Line::Tone::Good); });
}

void RecipeFiles::apply(const Path& file)
{
    m_job.start([this, file, document = m_workspace.cut.document()](const Job::Context& context) -> Status {
        Diagnostics warnings;
        const auto draft = resolveDraft(document->opened(), {.recipe = toUtf8(file)}, warnings);
        SHEARS_TRY(draft);
        SHEARS_TRY(draft->document->plan(draft->request));
        context.post([this, draft, warnings, name = shown(toUtf8(file.filename()))] {
            m_workspace.cut.change(*draft, tr("Apply %1").arg(name));
            QStringList sentences{tr("Applied %1.").arg(name)};
            for (const Diagnostic& warning : warnings) {
                sentences << qt(warning.message());
            }
            m_workspace.tell(sentences.join(' '), warnings.empty() ? Line::Tone::Good : Line::Tone::Warning);
        });
        return {};
    });
}

} // namespace shears::ui
