#pragma once

#include "core/document/request_text.h"
#include "core/jobs/export/save.h"
#include "core/tensor/numpy_files.h"

#include <map>

namespace shears::test {

enum class Form { Legacy, Pir };

/// The files of a model, made from a sketch (sketch.h has the language). Faults in a test's own set-up throw.
class TestModel {
public:
    /// Without a seed there is no weights file.
    TestModel(Form form, std::string_view sketch, std::optional<unsigned> weightSeed = 1);

    const std::string& programBytes() const { return m_program; }
    const std::string& weightBytes() const { return m_weights; }
    /// "model.pdmodel" or "model.json".
    Path programName() const;

    /// Read from the bytes, without touching the disk.
    std::shared_ptr<const Document> document() const { return m_document; }
    /// Makes the folder if it is missing, and returns the program's file.
    Path writeTo(const Path& folder) const;

    /// How a user names the last value of a top-level name: "a" in legacy, "%5" in PIR.
    std::string var(const std::string& name) const;
    ValueId value(const std::string& name) const;
    /// Takes "B:I", or a type that one op has.
    OpId op(std::string_view text) const;

    /// Takes flags as the command line spells them. "$a" stands for `var("a")`.
    Result<Request> request(std::string_view flags) const;
    Result<Plan> plan(std::string_view flags) const;

private:
    Form m_form;
    std::string m_program;
    std::string m_weights;
    std::map<std::string, std::int64_t> m_ids;
    std::shared_ptr<const Document> m_document;
};

/// Takes flags as the command line spells them, without quoting.
RequestText requestText(std::string_view flags);
Result<Request> requestOf(const Document& document, std::string_view flags);

struct SaveOptions {
    bool replace = false;
    Progress progress;
};

/// Plans the files of an export and commits them. It returns the program's file.
Result<Path> saveExport(const Result<Export>& prepared, const Destinations& destinations,
                        const SaveOptions& options = {});
Result<Path> saveCut(const Document& document, const Plan& plan, const Path& destination,
                     const SaveOptions& options = {});
/// Prepares the whole model with its edits, or one of its blocks.
Result<Export> exportWhole(const Document& document, BlockId block = {});

void writeNpz(const Path& file, const NamedTensors& tensors);

/// Makes the folders above the file too.
void writeFile(const Path& file, std::string_view bytes);

std::string bytesOf(const Path& file);

/// The value of a result that has to be one.
template <typename T>
T must(Result<T> result)
{
    if (!result) {
        throw std::runtime_error(result.error().message);
    }
    return std::move(*result);
}

} // namespace shears::test
