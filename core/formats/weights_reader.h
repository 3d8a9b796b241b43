#pragma once

#include "core/program/program.h"
#include "core/program/weights.h"
#include "core/tensor/tensor.h"

namespace shears {

/// The program's weights, each name once, in the order in which Paddle reads them from a combined file.
std::vector<VariableId> weightsInFileOrder(const Program& program);

// These read the records' headers, never their payload. What does not match the program goes into `problems`, and
// marks the records that cannot be trusted because of it.
Weights indexCombinedWeights(const Program& program, WeightSource source);
/// Finds no weights if none of the files is there.
Weights indexWeightFiles(const Program& program, const Path& folder);

/// Fails if the source's file has changed since it was indexed.
Status checkUnchanged(const WeightSource& source);

/// Reads from a source, after a check that it has not changed since it was indexed.
class WeightReader {
public:
    static Result<WeightReader> open(const WeightSource& source);
    /// Opens a source for the first time, and notes the stamp that later checks compare with.
    static Result<WeightReader> openAndStamp(WeightSource& source);
    /// Goes over to a source, unless it is the one that was selected last.
    Status select(const WeightSource& source);

    std::uint64_t size() const { return m_memory ? m_memory->size() : m_file.stamp().size; }
    bool read(std::uint64_t offset, char* into, std::size_t count);

private:
    static Result<WeightReader> openUnchecked(const WeightSource& source);

    const WeightSource* m_selected = nullptr;
    FileReader m_file;
    std::shared_ptr<const std::string> m_memory;
};

/// What the header of a dense tensor's record states.
Type storedType(WeightReader& reader, const WeightRecord& record);

/// The header of a dense tensor's record, which its payload follows.
std::string denseRecordHeader(const Type& type);

/// Adds a weight that Shears has made, in the place of any of that name.
void addRecord(Weights& weights, std::string_view name, const Tensor& contents);

} // namespace shears
