#pragma once

#include "core/base/result.h"

#include <filesystem>
#include <functional>
#include <memory>

namespace shears {

/// The folder of the programs that Shears starts for itself.
std::filesystem::path workerFolder();

/// A program that is talked to through its standard input and output. It is killed when this is dropped.
class ChildProcess {
public:
    /// Is called a few times a second while nothing moves. Returning false gives up.
    using Patience = std::function<bool()>;

    /// `program` is given without the extension that the system may need.
    static Result<std::unique_ptr<ChildProcess>> start(const std::filesystem::path& program);

    virtual ~ChildProcess() = default;

    /// These return false if the child has ended, or if the wait was given up.
    virtual bool write(const char* bytes, std::size_t count, const Patience& waits) = 0;
    virtual bool read(char* into, std::size_t count, const Patience& waits) = 0;
};

/// Loads a library for good, and gives the address of one of its functions.
Result<void*> functionInLibrary(const std::filesystem::path& library, const char* name);

void setEnvironmentVariable(const char* name, const char* value);

/// Turns "onnxruntime" into the name that a library's file has on this system.
std::string libraryFileName(const std::string& name);

} // namespace shears
