#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>

// The part of ONNX Runtime's C API that the worker uses. That API is a table of functions which only ever grows at its
// end, so their positions are all that is needed, and Shears builds where the runtime's headers cannot be had.

namespace shears::ort {

/// Every release since 1.10 serves this version of the table.
inline constexpr std::uint32_t apiVersion = 10;

struct Allocator;
struct Environment;
struct Options;
struct Session;
struct ShapeInfo;
/// A null status is success.
struct Status;
struct Value;

struct ApiBase {
    void* const* (*table)(std::uint32_t version);
    const char* (*version)();
};

using PathText = const std::filesystem::path::value_type*;

template <std::size_t position, typename Signature>
struct Function {};

inline constexpr Function<2, const char*(const Status*)> getErrorMessage;
inline constexpr Function<3, Status*(int severity, const char* name, Environment**)> createEnv;
inline constexpr Function<6, Status*(const Environment*)> disableTelemetryEvents;
inline constexpr Function<7, Status*(const Environment*, PathText, const Options*, Session**)> createSession;
inline constexpr Function<9, Status*(Session*, const void* options, const char* const*, const Value* const*,
                                     std::size_t, const char* const*, std::size_t, Value**)>
    run;
inline constexpr Function<10, Status*(Options**)> createSessionOptions;
inline constexpr Function<14, Status*(Options*, PathText prefix)> enableProfiling;
inline constexpr Function<23, Status*(Options*, int level)> setSessionGraphOptimizationLevel;
inline constexpr Function<24, Status*(Options*, int)> setIntraOpNumThreads;
inline constexpr Function<48, Status*(Allocator*, const std::int64_t*, std::size_t, int type, Value**)> createTensor;
inline constexpr Function<51, Status*(Value*, void**)> getTensorMutableData;
inline constexpr Function<60, Status*(const ShapeInfo*, int*)> getTensorElementType;
inline constexpr Function<61, Status*(const ShapeInfo*, std::size_t*)> getDimensionsCount;
inline constexpr Function<62, Status*(const ShapeInfo*, std::int64_t*, std::size_t)> getDimensions;
inline constexpr Function<65, Status*(const Value*, ShapeInfo**)> getTensorTypeAndShape;
inline constexpr Function<67, Status*(const Value*, int*)> getValueType;
inline constexpr Function<78, Status*(Allocator**)> getAllocatorWithDefaultOptions;
inline constexpr Function<80, Status*(const Value*, int index, Allocator*, Value**)> getValue;
inline constexpr Function<81, Status*(const Value*, std::size_t*)> getValueCount;
inline constexpr Function<96, void(Value*)> releaseValue;
inline constexpr Function<99, void(ShapeInfo*)> releaseTensorTypeAndShapeInfo;
inline constexpr Function<110, Status*(Session*, Allocator*, char** file)> sessionEndProfiling;
inline constexpr Function<192, Status*(const Value*, int*)> hasValue;

inline constexpr int onlyFatalLogs = 4;
inline constexpr int noOptimisation = 0;
inline constexpr int tensorType = 1;
inline constexpr int sequenceType = 2;

} // namespace shears::ort
