#pragma once

#include "core/formats/weights_reader.h"

// Python's pickle is a program that names functions to call. This reads the few forms in which numpy and Paddle write
// dictionaries of arrays, as data. It imports nothing and calls nothing, and it refuses every other form.

namespace shears::pickle {

using ObjectId = std::size_t;

struct Object {
    enum class Kind : std::uint8_t { Other, Integer, Text, Function, Sequence, Dictionary, ElementType, Array };

    Kind kind = Kind::Other;
    /// A truth is 0 or 1.
    std::int64_t integer = 0;
    /// It holds a short text, a function's full name, or the byte order and code of an element type, as in "<f4".
    std::string text;
    /// A dictionary has its keys and values in turn.
    std::vector<ObjectId> items;

    /// A text, or the elements of an array, lie here in the file.
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    /// Protocol 2 has no bytes, so Python 3 writes each as a character in UTF-8.
    bool isEncoded = false;

    Dims dims;
    bool isColumnMajor = false;
};

struct Pickle {
    /// They may hold one another in a circle.
    std::vector<Object> objects;
    ObjectId root = 0;
};

/// Leaves the elements of arrays in the file. It throws a Refusal, whose clause follows the file's name.
Pickle parse(WeightReader& file);

/// Gives the type of an array's elements, or `Unknown` if they are not plain numbers.
DType dtypeOf(const Object& array);
/// Whether the file holds an array's elements just as a tensor does.
bool isStoredPlainly(const Object& array);
Tensor load(const Object& array, WeightReader& file);

} // namespace shears::pickle
