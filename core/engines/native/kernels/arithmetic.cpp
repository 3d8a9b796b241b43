#include "core/engines/native/kernels.h"
#include "core/ops/geometry.h"
#include "core/ops/paddle2.h"
#include "core/tensor/convert.h"
#include "core/tensor/rearrange.h"

#include <cmath>
#include <cstring>

namespace shears::engines {
namespace {

/// Rows of the result, with how far each operand moves for a row and for a column.
struct Rows {
    std::int64_t count = 0;
    std::int64_t length = 0;
    std::int64_t xRow = 0;
    std::int64_t yRow = 0;
    bool xMoves = true;
    bool yMoves = true;
};

using RowsFunction = std::function<void(const Rows& rows, const std::byte* x, const std::byte* y, std::byte* out)>;

template <typename T, typename Operation>
RowsFunction rowsOf(Operation operation)
{
    using Out = decltype(operation(T(), T()));
    return [operation](const Rows& rows, const std::byte* xBytes, const std::byte* yBytes, std::byte* outBytes) {
        const std::int64_t length = rows.length;
        for (std::int64_t row = 0; row < rows.count; ++row) {
            const T* x = reinterpret_cast<const T*>(xBytes) + row * rows.xRow;
            const T* y = reinterpret_cast<const T*>(yBytes) + row * rows.yRow;
            Out* out = reinterpret_cast<Out*>(outBytes) + row * length;
            if (rows.xMoves && rows.yMoves) {
#pragma omp simd
                for (std::int64_t i = 0; i < length; ++i) {
                    out[i] = operation(x[i], y[i]);
                }
            } else if (const T fixed = rows.xMoves ? *y : *x; rows.xMoves) {
#pragma omp simd
                for (std::int64_t i = 0; i < length; ++i) {
                    out[i] = operation(x[i], fixed);
                }
            } else {
                std::transform(y, y + length, out, [&](T each) { return operation(fixed, each); });
            }
        }
    };
}

Dims nhwc(const Dims& nchw)
{
    return {nchw[0], nchw[2], nchw[3], nchw[1]};
}

Tensor inOrder(const Tensor& tensor, const Dims& dims, bool isChannelsLast, BufferPool* pool)
{
    if (tensor.isChannelsLast == isChannelsLast) {
        return tensor;
    }
    return isChannelsLast ? inChannelsLast(tensor.reshaped(dims), pool) : inUsualOrder(tensor, pool);
}

/// Fills the first result. `xDims` and `yDims` are the operands' sizes at the result's rank.
void combineRows(Work& work, const Tensor& x, Dims xDims, const Tensor& y, Dims yDims, const RowsFunction& combine)
{
    Dims box = work.outline().dims;
    const bool isChannelsLast = box.size() == 4 && (x.isChannelsLast || y.isChannelsLast);
    const auto canLend = [&](const Tensor& operand) {
        return operand.isChannelsLast == isChannelsLast && operand.dims == box && operand.memory.use_count() == 1;
    };
    Tensor& out = canLend(x) ? work.outputOver(x) : canLend(y) ? work.outputOver(y) : work.output();
    out.isChannelsLast = isChannelsLast;
    if (out.count() == 0) {
        return;
    }
    const Tensor first = inOrder(x, xDims, isChannelsLast, work.pool());
    const Tensor second = inOrder(y, yDims, isChannelsLast, work.pool());
    if (isChannelsLast) {
        box = nhwc(box);
        xDims = nhwc(xDims);
        yDims = nhwc(yDims);
    }
    Dims xSteps = broadcastStrides(xDims, box);
    Dims ySteps = broadcastStrides(yDims, box);
    mergeAxes(box, {&xSteps, &ySteps});

    const std::size_t rowAxis = box.size() - 2;
    const std::int64_t length = box.back();
    const auto inSize = static_cast<std::int64_t>(elementSize(x.dtype));
    const auto outSize = static_cast<std::int64_t>(elementSize(out.dtype));
    // The threads share elements rather than rows, since there may be just one row.
    inParallel(out.count(), 1, [&](std::int64_t at, std::int64_t end) {
        while (at < end) {
            std::int64_t xAt = 0;
            std::int64_t yAt = 0;
            std::int64_t rest = at;
            for (std::size_t axis = box.size(); axis-- > 0; rest /= box[axis]) {
                xAt += rest % box[axis] * xSteps[axis];
                yAt += rest % box[axis] * ySteps[axis];
            }
            Rows rows{1,
                      std::min(length - at % length, end - at),
                      xSteps[rowAxis],
                      ySteps[rowAxis],
                      xSteps.back() != 0,
                      ySteps.back() != 0};
            if (rows.length == length) {
                rows.count = std::min(box[rowAxis] - at / length % box[rowAxis], (end - at) / length);
            }
            combine(rows, first.memory.get() + xAt * inSize, second.memory.get() + yAt * inSize,
                    out.memory.get() + at * outSize);
            at += rows.count * rows.length;
        }
    });
}

/// Integers wrap round, as Paddle's do, rather than overflow.
template <typename Operation>
struct Wrapping {
    template <typename T>
    T operator()(T x, T y) const
    {
        if constexpr (std::is_integral_v<T>) {
            return static_cast<T>(Operation()(static_cast<std::uint64_t>(x), static_cast<std::uint64_t>(y)));
        } else {
            return Operation()(x, y);
        }
    }
};

using Add = Wrapping<std::plus<>>;
using Subtract = Wrapping<std::minus<>>;
using Multiply = Wrapping<std::multiplies<>>;

struct Divide {
    template <typename T>
    T operator()(T x, T y) const
    {
        return std::is_integral_v<T> && y == -1 ? Subtract()(T(), x) : x / y;
    }
};

/// The remainder has the divisor's sign, as in Python.
struct Remainder {
    template <typename T>
    T operator()(T x, T y) const
    {
        T rest = 0;
        if constexpr (std::is_integral_v<T>) {
            rest = y == -1 ? 0 : x % y;
        } else {
            rest = std::fmod(x, y);
        }
        return rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest;
    }
};

struct Power {
    template <typename T>
    T operator()(T x, T y) const
    {
        if constexpr (std::is_integral_v<T>) {
            return static_cast<T>(std::llrint(std::pow(static_cast<double>(x), static_cast<double>(y))));
        } else {
            return std::pow(x, y);
        }
    }
};

template <typename Operation>
void combine(Work& work, const Tensor& x, const Tensor& y, Operation operation)
{
    auto dims = alignedDims(work);
    withNumberType(x.dtype, [&]<typename T>(T) {
        combineRows(work, x, std::move(dims.first), y, std::move(dims.second), rowsOf<T>(operation));
    });
}

template <typename Operation>
void arithmetic(Work& work)
{
    combine(work, work.in(), work.in("y"), Operation());
}

template <typename Operation>
void division(Work& work)
{
    if (!isFloating(work.in("y").dtype)) {
        require(std::ranges::count(work.in("y").integers(), 0) == 0, "it divides an integer by zero");
    }
    arithmetic<Operation>(work);
}

void floorDivide(Work& work)
{
    require(!isFloating(work.in().dtype), "its input is {}, which Shears does not handle", work.in());
    division<decltype([](auto x, auto y) { return Divide()(Subtract()(x, Remainder()(x, y)), y); })>(work);
}

template <typename Operation>
void comparison(Work& work)
{
    const DType wide = elementSize(work.in().dtype) < 4 ? DType::Float32 : work.in().dtype;
    combine(work, converted(work.in(), wide), converted(work.in("y"), wide), Operation());
}

/// Paddle takes floats that are very close for equal.
template <bool isWanted, Semantics semantics>
struct NearEquality {
    template <typename T>
    bool operator()(T x, T y) const
    {
        constexpr double gap = semantics == Semantics::Paddle2 ? paddle2::equalityGap : paddle2::laterEqualityGap;
        return (x == y || (std::is_floating_point_v<T> && std::abs(static_cast<double>(Subtract()(x, y))) < gap)) ==
               isWanted;
    }
};

template <bool isWanted>
void equality(Work& work)
{
    if (work.semantics() == Semantics::Paddle2) {
        comparison<NearEquality<isWanted, Semantics::Paddle2>>(work);
    } else {
        comparison<NearEquality<isWanted, Semantics::Paddle3>>(work);
    }
}

/// Paddle 3 passes on a NaN from either operand. Paddle 2 loses one in the operand of the higher rank, or in `x`.
template <typename Beats>
void extremeOfTwo(Work& work)
{
    if (work.semantics() != Semantics::Paddle2) {
        arithmetic<decltype([](auto x, auto y) { return Beats()(x, y) || std::isnan(x) ? x : y; })>(work);
    } else if (work.in().rank() >= work.in("y").rank()) {
        arithmetic<decltype([](auto x, auto y) { return Beats()(x, y) ? x : y; })>(work);
    } else {
        arithmetic<decltype([](auto x, auto y) { return Beats()(y, x) ? y : x; })>(work);
    }
}

template <typename Operation>
void logic(Work& work)
{
    const auto [xDims, yDims] = alignedDims(work);
    combineRows(work, converted(work.in(), DType::Bool), xDims, converted(work.in("y"), DType::Bool), yDims,
                rowsOf<bool>(Operation()));
}

template <typename OnBits, typename OnTruths>
void bitwise(Work& work)
{
    require(!isFloating(work.in().dtype), "its input is {}", work.in());
    if (work.in().dtype == DType::Bool) {
        logic<OnTruths>(work);
        return;
    }
    combine(work, work.in(), work.in("y"), []<typename T>(T x, T y) {
        return static_cast<T>(OnBits()(static_cast<std::int64_t>(x), static_cast<std::int64_t>(y)));
    });
}

/// `makeFormula` is given a value of the element type, and returns the function of an element.
template <typename MakeFormula>
void applyToNumbers(Work& work, const MakeFormula& makeFormula)
{
    withNumberType(work.in().dtype, [&]<typename T>(T type) {
        const auto formula = makeFormula(type);
        const T* x = work.in().data<T>();
        T* out = work.outputOver(work.in()).data<T>();
        inParallel(work.in().count(), 1, [&](std::int64_t first, std::int64_t last) {
            const auto local = formula;
#pragma omp simd
            for (std::int64_t i = first; i < last; ++i) {
                out[i] = local(x[i]);
            }
        });
    });
}

template <typename T>
T narrow(double number)
{
    if constexpr (std::is_integral_v<T>) {
        const auto most = std::nextafter(static_cast<double>(std::numeric_limits<T>::max()), 0);
        require(!std::isnan(number), "one of its attributes is not a number");
        return static_cast<T>(std::clamp(number, -most, most));
    } else {
        return static_cast<T>(number);
    }
}

void scale(Work& work)
{
    const double factor = work.number("scale");
    const double bias = work.number("bias");
    if (factor == 1 && bias == 0) {
        work.give(work.in());
        return;
    }
    applyToNumbers(work, [&]<typename T>(T) {
        const bool addsLast = work.flag("bias_after_scale");
        return [before = addsLast ? T() : narrow<T>(bias), times = narrow<T>(factor),
                after = addsLast ? narrow<T>(bias) : T()](T x) {
            return Add()(Multiply()(Add()(x, before), times), after);
        };
    });
}

void clip(Work& work)
{
    applyToNumbers(work, [&]<typename T>(T) {
        const T least = narrow<T>(work.number("min"));
        const T most = narrow<T>(work.number("max"));
        require(least <= most, "its 'min' is above its 'max'");
        return [=](T x) { return std::min(std::max(x, least), most); };
    });
}

void addAll(Work& work)
{
    const std::vector<Tensor> terms = work.list();
    Tensor& out = work.output();
    std::memset(out.memory.get(), 0, out.byteCount());
    withNumberType(out.dtype, [&]<typename T>(T) {
        for (const Tensor& term : terms) {
            require(term.dims == out.dims, "its inputs {} and {} differ in shape", out, term);
            std::transform(term.data<T>(), term.data<T>() + out.count(), out.data<T>(), out.data<T>(), Add());
        }
    });
}

void choose(Work& work)
{
    Tensor& out = work.output();
    const Tensor condition = broadcastTo(work.in("condition"), out.dims);
    const std::array choices{broadcastTo(work.in("y"), out.dims), broadcastTo(work.in(), out.dims)};
    require(condition.dtype == DType::Bool, "its input is {}, which Shears does not handle", condition);
    // A damaged weight may hold other bytes than 0 and 1, which no bool may.
    const std::byte* takesFirst = condition.memory.get();
    const std::size_t size = elementSize(out.dtype);
    for (std::size_t i = 0, count = static_cast<std::size_t>(out.count()); i < count; ++i) {
        std::memcpy(out.memory.get() + i * size, choices[takesFirst[i] != std::byte() ? 1 : 0].memory.get() + i * size,
                    size);
    }
}

void prelu(Work& work)
{
    const Tensor& x = work.in();
    const Tensor& alpha = work.in("alpha");
    const std::string_view mode = work.oneOf("mode", {"all", "channel", "element"});
    Dims sizes(x.rank(), 1);
    if (mode == "element" && x.rank() > 0) {
        std::copy(x.dims.begin() + 1, x.dims.end(), sizes.begin() + 1);
    } else if (mode == "channel" && x.rank() > 1) {
        const std::size_t axis = work.isNhwc() ? x.rank() - 1 : 1;
        sizes[axis] = x.dims[axis];
    }
    require(alpha.count() == product(sizes) && alpha.dtype == DType::Float32 && x.dtype == DType::Float32,
            "its slopes {} do not fit {}", alpha, x);
    const auto activate = [](float value, float slope) {
        return std::max(value, 0.0F) + slope * std::min(value, 0.0F);
    };
    combineRows(work, x, x.dims, alpha, sizes, rowsOf<float>(activate));
}

void negateLogically(Work& work)
{
    const Tensor x = converted(work.in(), DType::Bool);
    std::transform(x.data<bool>(), x.data<bool>() + x.count(), work.output().data<bool>(), std::logical_not());
}

void testEach(Work& work, bool (*test)(double))
{
    std::ranges::transform(work.in().numbers(), work.output().data<bool>(), test);
}

void addUnary(Kernels& kernels)
{
    kernels.addInAnyOrder({"scale"}, scale);
    kernels.addInAnyOrder({"clip"}, clip);
    kernels.add({"logical_not"}, negateLogically);
    kernels.add({"bitwise_not"}, [](Work& work) {
        require(!isFloating(work.in().dtype), "its input is {}", work.in());
        work.in().dtype == DType::Bool
            ? negateLogically(work)
            : applyToNumbers(work, []<typename T>(T) { return [](T x) { return Subtract()(T(-1), x); }; });
    });
    kernels.add({"isnan_v2"}, [](Work& work) { testEach(work, [](double x) { return std::isnan(x); }); });
    kernels.add({"isinf_v2"}, [](Work& work) { testEach(work, [](double x) { return std::isinf(x); }); });
    kernels.add({"isfinite_v2"}, [](Work& work) { testEach(work, [](double x) { return std::isfinite(x); }); });
    kernels.add({"increment"}, [](Work& work) {
        applyToNumbers(work, [&]<typename T>(T) {
            return [step = narrow<T>(work.number("value"))](T x) { return Add()(x, step); };
        });
    });
    kernels.add({"pow"}, [](Work& work) {
        applyToNumbers(work, [&]<typename T>(T) {
            return [exponent = narrow<T>(work.number("y"))](T x) { return Power()(x, exponent); };
        });
    });
    kernels.add({"square"}, [](Work& work) {
        applyToNumbers(work, []<typename T>(T) { return [](T x) { return Multiply()(x, x); }; });
    });
    kernels.add({"abs"}, [](Work& work) {
        applyToNumbers(work, []<typename T>(T) { return [](T x) { return x <= 0 ? Subtract()(T(), x) : x; }; });
    });
    kernels.add({"sign"}, [](Work& work) {
        applyToNumbers(work, []<typename T>(T) { return [](T x) { return x > 0 ? T(1) : x < 0 ? T(-1) : x; }; });
    });
}

} // namespace

void addArithmetic(Kernels& kernels)
{
    kernels.addInAnyOrder({"elementwise_add"}, arithmetic<Add>);
    kernels.addInAnyOrder({"elementwise_sub"}, arithmetic<Subtract>);
    kernels.addInAnyOrder({"elementwise_mul"}, arithmetic<Multiply>);
    kernels.addInAnyOrder({"elementwise_div"}, division<Divide>);
    kernels.addInAnyOrder({"elementwise_mod"}, division<Remainder>);
    kernels.addInAnyOrder({"elementwise_floordiv"}, floorDivide);
    kernels.addInAnyOrder({"elementwise_pow"}, arithmetic<Power>);
    kernels.addInAnyOrder({"elementwise_max"}, extremeOfTwo<std::greater<>>);
    kernels.addInAnyOrder({"elementwise_min"}, extremeOfTwo<std::less<>>);
    kernels.addInAnyOrder({"equal"}, equality<true>);
    kernels.addInAnyOrder({"not_equal"}, equality<false>);
    kernels.addInAnyOrder({"less_than"}, comparison<std::less<>>);
    kernels.addInAnyOrder({"less_equal"}, comparison<std::less_equal<>>);
    kernels.addInAnyOrder({"greater_than"}, comparison<std::greater<>>);
    kernels.addInAnyOrder({"greater_equal"}, comparison<std::greater_equal<>>);
    kernels.addInAnyOrder({"logical_and"}, logic<std::logical_and<>>);
    kernels.addInAnyOrder({"logical_or"}, logic<std::logical_or<>>);
    kernels.addInAnyOrder({"logical_xor"}, logic<std::not_equal_to<>>);
    kernels.addInAnyOrder({"bitwise_and"}, bitwise<std::bit_and<>, std::logical_and<>>);
    kernels.addInAnyOrder({"bitwise_or"}, bitwise<std::bit_or<>, std::logical_or<>>);
    kernels.addInAnyOrder({"bitwise_xor"}, bitwise<std::bit_xor<>, std::not_equal_to<>>);
    kernels.addInAnyOrder({"prelu"}, prelu);
    kernels.add({"sum"}, addAll);
    kernels.add({"where"}, choose);
    addUnary(kernels);
}

} // namespace shears::engines
