#pragma once

#include "core/formats/wire.h"
#include "core/tensor/refusal.h"

#include <onnx/onnx_pb.h>

#include <map>
#include <vector>

// ONNX's messages, as the library declares them. What cannot be read is refused.

namespace shears::onnx {

namespace proto = ::onnx;

inline constexpr std::string_view defaultDomain = "ai.onnx";

/// These fields are newer than the library's schema, so it has no names for them.
inline constexpr int nodeOverloadField = 8;
inline constexpr int functionDefaultsField = 11;
inline constexpr int functionOverloadField = 13;

/// The messages that may hold tensors.
enum class Message { Model, Training, Function, Graph, Node, Attribute, SparseTensor, Tensor, Other };

/// The kind of message that the field of that number holds.
Message childOf(Message parent, int field);

/// Finds the messages of one kind within a record, however deep they lie.
std::vector<std::string_view> recordsIn(Message kind, std::string_view record, Message wanted);

inline void requireSound(bool isSound)
{
    require(isSound, "it is cut short or damaged; copy or export it again");
}

template <typename Visit>
void forEachField(std::string_view message, Visit&& visit)
{
    requireSound(wire::forEachField(message, visit));
}

template <typename Parsed>
Parsed parsed(std::string_view bytes)
{
    Parsed message;
    requireSound(wire::parse(message, bytes));
    return message;
}

/// The last field of that number, which is the one that counts; its own number is 0 if there is none.
wire::Field fieldOf(std::string_view message, int number);
std::vector<wire::Field> fieldsOf(std::string_view message, int number);
/// Takes one field with its tag, as Variable::source holds it.
wire::Field asField(std::string_view whole);

/// The name in a graph's input, output, value info or initializer, or in a node's output.
std::string_view nameIn(const wire::Field& record);

/// The graphs among a node's attributes, in their order, each with its attribute's name.
std::vector<std::pair<std::string_view, std::string_view>> graphsOf(std::string_view node);

/// Gives "ai.onnx" for the empty domain, which means the same.
std::string_view domainNamed(std::string_view domain);

struct FunctionKey {
    std::string_view domain;
    std::string_view name;
    std::string_view overload;

    auto operator<=>(const FunctionKey&) const = default;
};

/// The local function that a node calls, if the model has one.
FunctionKey calledBy(std::string_view node);
FunctionKey keyOf(std::string_view function);
std::map<FunctionKey, std::string_view> functionsOf(std::string_view model);

} // namespace shears::onnx
