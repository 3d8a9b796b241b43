#pragma once

#include <cstdint>
#include <string>
#include <vector>

// What the engine and its worker say to each other. Both are of one build, so numbers go as they lie in memory.
//
//     Load:  the library, the model's file, the threads, the Mode; the answer is an error, which may be empty
//     Run:   the number of inputs, each a name and a tensor; the number of outputs, each a name
//            The answer is an error. If that is empty, each output follows as its Kind and a number of tensors, and
//            then the number of timed nodes, each a name and its microseconds
//
// A tensor is ONNX's code of its type, its sizes and its bytes.

namespace shears::engines::protocol {

enum class Command : std::uint8_t { Load, Run };

enum class Mode : std::uint8_t {
    /// These are the runtime's default settings.
    Optimised,
    /// Every node runs as it is written.
    Plain,
    /// So it does here, and the one run that the session serves is timed.
    Timed,
    /// That run follows one that prepares the kernels.
    TimedWarm,
};

enum class Kind : std::uint8_t { Tensor, Sequence, Other };

class Channel {
public:
    virtual ~Channel() = default;

    /// These do not return if the other side is gone.
    virtual void write(const void* bytes, std::size_t count) = 0;
    virtual void read(void* into, std::size_t count) = 0;

    template <typename Number>
    void put(Number number)
    {
        write(&number, sizeof number);
    }

    template <typename List>
    void putList(const List& list)
    {
        put(list.size());
        write(list.data(), list.size() * sizeof(typename List::value_type));
    }

    template <typename Number = std::size_t>
    Number take()
    {
        Number number{};
        read(&number, sizeof number);
        return number;
    }

    template <typename List = std::string>
    List takeList()
    {
        List list(take(), {});
        read(list.data(), list.size() * sizeof(typename List::value_type));
        return list;
    }
};

} // namespace shears::engines::protocol
