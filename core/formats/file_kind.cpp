#include "core/formats/file_kind.h"

#include "core/base/text.h"

#include <re2/re2.h>

#include <array>

namespace shears {
namespace {

struct Signature {
    /// The pattern is matched against bytes, and its dots match line ends too.
    Signature(FileKind signatureKind, const std::string& pattern)
        : kind(signatureKind), expression("(?s)" + pattern, RE2::Latin1)
    {
    }

    FileKind kind;
    RE2 expression;
};

std::string adviceFor(FileKind kind)
{
    switch (kind) {
    case FileKind::WeightRecords:
        return say(
            "holds weights, but no program lies beside it; put its .pdmodel, .json or __model__ file in that folder");
    case FileKind::Empty:
        return say("is empty; copy or export the model again");
    case FileKind::Pickle:
        return say("is a Python pickle, such as a training checkpoint, which holds no program and which Shears never "
                   "loads; export the model with paddle.jit.save and open the result");
    case FileKind::LiteModel:
        return say(
            "is a model optimised for Paddle Lite, which cannot be cut; open the Paddle model that it was made from");
    case FileKind::Archive:
    case FileKind::OtherArchive:
        return say("is an archive that Shears cannot open, since it is inside another or is no .tar, .tar.gz or .zip; "
                   "unpack it first");
    case FileKind::LfsPointer:
        return say("is a Git LFS pointer, not the file itself; run 'git lfs pull' in its repository");
    case FileKind::WebPage:
        return say("is a web page, not the file that it shows; download the raw file instead");
    case FileKind::WideText:
        return say("is UTF-16 text, as PowerShell's '>' writes it; save it as UTF-8, or copy the original file");
    case FileKind::OtherJson:
        return say("is JSON, but not a Paddle program; open the model's own .json or .pdmodel file");
    default:
        return say(
            "is not a Paddle model or an ONNX one; open a .pdmodel, .json, __model__ or .onnx file, or the folder "
            "that holds one");
    }
}

} // namespace

bool isProgram(FileKind kind)
{
    return kind == FileKind::LegacyProgram || kind == FileKind::LegacyText || kind == FileKind::PirProgram ||
           kind == FileKind::Onnx;
}

FileKind kindOfContent(std::string_view head)
{
    using enum FileKind;
    static const std::array<Signature, 14> signatures{{
        {Empty, R"(\s*\z)"},
        // A tar file opens with a name, which could look like anything, and then comes the content of its first file.
        {Archive, R"(PK\x03\x04|PK\x05\x06|\x1f\x8b|.{257}ustar(\x00|  \x00))"},
        // The first block, which opens with its index and its parent's.
        {LegacyProgram, R"(\n[\x80-\xff]{0,4}[\x00-\x7f]\x08\x00(\x10|\z))"},
        {PirProgram, R"re(\s*\{.*("base_code"\s*:|"program"\s*:\s*\{\s*"regions"))re"},
        {LegacyText, R"((\s|#[^\n]*\n)*(blocks|version|op_version_map)\s*:?\s*[{<])"},
        {LfsPointer, R"(version https://(git-lfs|hawser)\.)"},
        {LiteModel, R"([\x00-\x03]\x00(v\d+\.\d|[0-9a-f]{7,15}\x00))"},
        {OtherArchive, R"(BZh|\xfd7zXZ|7z\xbc\xaf|Rar!|\x28\xb5\x2f\xfd)"},
        {WeightRecords, R"(\x00{4}[\x00-\x08]\x00{7})"},
        {Pickle, R"(\x80[\x02-\x05]|\(dp\d+\n)"},
        {WideText, R"(\xff\xfe|\xfe\xff)"},
        {WebPage, R"((?i)\s*<(!doctype|html))"},
        {Onnx, R"(\x08[\x01-\x14][\x12\x1a\x22\x28\x32\x3a\x42])"},
        {OtherJson, R"(\s*[{\[])"},
    }};
    head = withoutByteOrderMark(head);
    const re2::StringPiece text(head.data(), head.size());
    for (const Signature& signature : signatures) {
        if (signature.expression.Match(text, 0, text.size(), RE2::ANCHOR_START, nullptr, 0)) {
            return signature.kind;
        }
    }
    return Unknown;
}

Result<FileKind> kindOfFile(const Path& file)
{
    return readFile(file, headSize).map([&file](const std::string& head) {
        // Protobuf allows fields in any order, though few writers make use of that.
        const FileKind kind = kindOfContent(head);
        const bool mayBeOnnx = kind == FileKind::Unknown && head.find_first_of("\x08\x12\x3a\x42") == 0;
        return mayBeOnnx && lowerCase(toUtf8(file.extension())) == ".onnx" ? FileKind::Onnx : kind;
    });
}

std::string explainKind(const Path& file, FileKind kind)
{
    // Lite's older files have no signature to go by.
    if (kind != FileKind::Empty && kind != FileKind::LfsPointer && isNamedLikeLiteModel(file)) {
        kind = FileKind::LiteModel;
    }
    if (kind == FileKind::Unknown && isNamedLikeProgram(file)) {
        return say("{} is named like a model's program, but does not begin like one, so it is damaged or encrypted; "
                   "copy or export the model again.",
                   quotePath(file));
    }
    if (kind == FileKind::Unknown && isNamedLikeArchive(file)) {
        return say("{} is named like an archive, but does not begin like one; download it again.", quotePath(file));
    }
    return fmt::format("{} {}.", quotePath(file), adviceFor(kind));
}

bool isNamedLikeProgram(const Path& file)
{
    const std::string name = lowerCase(toUtf8(file.filename()));
    return name.ends_with(".pdmodel") || name.ends_with(".onnx") || name == "__model__" || name == "model" ||
           name == "model.json" || name == "inference.json";
}

bool isNamedLikeLiteModel(const Path& file)
{
    return lowerCase(toUtf8(file.extension())) == ".nb";
}

bool isNamedLikeArchive(const Path& file)
{
    const std::string name = lowerCase(toUtf8(file.filename()));
    return name.ends_with(".tar") || name.ends_with(".tar.gz") || name.ends_with(".tgz") || name.ends_with(".zip");
}

std::string_view withoutByteOrderMark(std::string_view text)
{
    constexpr std::string_view mark = "\xef\xbb\xbf";
    return text.starts_with(mark) ? text.substr(mark.size()) : text;
}

} // namespace shears
