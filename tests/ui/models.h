#pragma once

#include <fmt/format.h>

#include <string>

// The sketches that the window's tests share.

namespace shears::test {

inline constexpr const char* detector = R"(
    input image:float32[-1x3] size
    weight w:float32[3]
    a = conv2d(image, Filter=w) strides=[1|1] paddings=[0|0] dilations=[1|1] groups=1
    b = relu(a); c = decode(b); boxes = exp(c)
    scores = sigmoid(b); scaled = rescale(boxes, Y=size)
    found = nms(scaled, Y=scores)
    output found)";

inline constexpr const char* looping = R"(
    input x limit
    h = tanh(x); seed = exp(x); other = sqrt(x); go = less_than(h, Y=limit)
    while go {
        step = sigmoid(seed)
        h = add(h, Y=step)
        go = greater_than(h, Y=limit)
    }
    y = mul(h, Y=other)
    output y)";

/// Equal residual layers of six ops, from `h0` to `hN`, each of which reads `mask`.
inline std::string layers(int count)
{
    std::string sketch = "input x mask; h0 = embed(x)\n";
    for (int i = 1; i <= count; ++i) {
        sketch += fmt::format("weight w{0}; p{0} = matmul(h{1}, Y=w{0}); q{0} = mul(p{0}, Y=mask); r{0} = relu(q{0})\n"
                              "s{0} = softmax(r{0}); t{0} = add(s{0}, Y=h{1}); h{0} = layer_norm(t{0})\n",
                              i, i - 1);
    }
    return sketch + fmt::format("y = argmax(h{}); output y", count);
}

} // namespace shears::test
