#pragma once

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/stubs/common.h>

#include <string>
#include <string_view>

// All that differs between versions of protobuf.

namespace shears::legacy {

/// Receives what protobuf's text parser finds wrong. Lines are counted from 0.
class ErrorCollector : public google::protobuf::io::ErrorCollector {
    virtual void noteError(int line, std::string_view message) = 0;

#if GOOGLE_PROTOBUF_VERSION >= 4022000
    void RecordError(int line, int /*column*/, absl::string_view message) final
    {
        noteError(line, {message.data(), message.size()});
    }
#else
    void AddError(int line, int /*column*/, const std::string& message) final { noteError(line, message); }
#endif
};

} // namespace shears::legacy
