#include "core/base/text.h"
#include "core/formats/legacy/legacy.h"
#include "core/formats/legacy/protobuf_versions.h"
#include "core/formats/wire.h"

#include "program_desc.pb.h"

#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/dynamic_message.h>
#include <google/protobuf/text_format.h>
#include <re2/re2.h>

#include <map>

namespace shears::legacy {
namespace {

namespace pb = google::protobuf;

template <typename Items>
void renameAll(Items& items)
{
    static const std::map<std::string, std::string> renames{{"lod_tensor", "dense_tensor"},
                                                            {"lod_level", "legacy_lod_level"},
                                                            {"LOD_TENSOR", "DENSE_TENSOR"},
                                                            {"LOD_TENSOR_ARRAY", "DENSE_TENSOR_ARRAY"}};
    for (auto& item : items) {
        if (const auto renamed = renames.find(item.name()); renamed != renames.end()) {
            item.set_name(renamed->second);
        }
    }
}

/// Gives the schema with the names that Paddle 3 gave its fields.
pb::FileDescriptorProto renamedSchema()
{
    pb::FileDescriptorProto file;
    proto::ProgramDesc::descriptor()->file()->CopyTo(&file);
    for (pb::DescriptorProto& message : *file.mutable_message_type()) {
        renameAll(*message.mutable_field());
        for (pb::DescriptorProto& nested : *message.mutable_nested_type()) {
            renameAll(*nested.mutable_field());
        }
        for (pb::EnumDescriptorProto& enumeration : *message.mutable_enum_type()) {
            renameAll(*enumeration.mutable_value());
        }
    }
    return file;
}

std::unique_ptr<pb::Message> newProgram(Spelling spelling)
{
    if (spelling == Spelling::Paddle2) {
        return std::make_unique<proto::ProgramDesc>();
    }
    static pb::DescriptorPool pool;
    static pb::DynamicMessageFactory factory;
    static const pb::Descriptor* renamed = pool.BuildFile(renamedSchema())->FindMessageTypeByName("ProgramDesc");
    return std::unique_ptr<pb::Message>(factory.GetPrototype(renamed)->New());
}

struct FirstError : ErrorCollector {
    std::string text;

    void noteError(int line, std::string_view message) override
    {
        if (text.empty()) {
            text = say("line {}: {}", line + 1, printable(message.substr(0, 200)));
        }
    }
};

} // namespace

Spelling spellingOf(std::string_view text)
{
    static const RE2 renamedKind(R"(type\s*:\s*DENSE_TENSOR)", RE2::Latin1);
    return RE2::PartialMatch({text.data(), text.size()}, renamedKind) ? Spelling::Paddle3 : Spelling::Paddle2;
}

Result<std::string> textToBinary(std::string_view text)
{
    const auto program = newProgram(spellingOf(text));
    FirstError error;
    pb::TextFormat::Parser parser;
    parser.RecordErrorsTo(&error);
    if (!parser.ParseFromString(std::string(text), program.get())) {
        if (error.text.ends_with('.')) {
            error.text.pop_back();
        }
        return fail("its text is cut short or damaged ({})", error.text);
    }
    return program->SerializeAsString();
}

std::string binaryToText(std::string_view bytes, Spelling spelling)
{
    const auto program = newProgram(spelling);
    std::string text;
    if (wire::parse(*program, bytes)) {
        pb::TextFormat::PrintToString(*program, &text);
    }
    return text;
}

} // namespace shears::legacy
