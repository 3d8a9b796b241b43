#pragma once

#include <fmt/format.h>

#include <array>
#include <string>

// Sketches of small networks with the structure of real ones.

namespace shears::test {

/// Writes the statements of a network layer by layer. Maps are square, and the batch is open.
class NetworkSketch {
public:
    struct Map {
        std::string name;
        int channels = 0;
        int side = 0;
    };

    Map image(int side = 64)
    {
        Map map{"image", 3, side};
        add("input " + typed(map));
        return map;
    }

    /// Adds a convolution with its norm and activation, whose result has this name.
    Map layer(const std::string& name, const Map& from, int channels, int stride = 1)
    {
        const Map raw = convolution(name + "_conv", from, channels, stride);
        return apply(name, "relu", apply(name + "_norm", "batch_norm", raw));
    }

    Map convolution(const std::string& name, const Map& from, int channels, int stride = 1)
    {
        Map map{name, channels, from.side / stride};
        add(fmt::format("weight {}_w:float32[{}x{}x3x3]", name, channels, from.channels));
        add(fmt::format("{} = conv2d(Input={}, Filter={}_w) strides=[{}|{}] paddings=[1|1]", typed(map), from.name,
                        name, stride, stride));
        return map;
    }

    Map residual(const std::string& name, const Map& from)
    {
        return sum(name, from, layer(name + "_b", layer(name + "_a", from, from.channels), from.channels));
    }

    Map apply(const std::string& name, const char* type, const Map& from)
    {
        Map map{name, from.channels, from.side};
        add(fmt::format("{} = {}({})", typed(map), type, from.name));
        return map;
    }

    Map sum(const std::string& name, const Map& a, const Map& b)
    {
        Map map{name, a.channels, a.side};
        add(fmt::format("{} = add({}, Y={})", typed(map), a.name, b.name));
        return map;
    }

    Map enlarged(const std::string& name, const Map& from)
    {
        Map map{name, from.channels, from.side * 2};
        add(fmt::format("{} = nearest_interp({}) scale=2.0", typed(map), from.name));
        return map;
    }

    /// Adds a stem and three stages, whose results are c2, c3 and c4.
    std::array<Map, 3> backbone()
    {
        const Map c2 = residual("c2", layer("down2", layer("stem", image(), 4, 2), 8, 2));
        const Map c3 = residual("c3", layer("down3", c2, 16, 2));
        return {c2, c3, residual("c4", layer("down4", c3, 32, 2))};
    }

    /// Adds a pyramid over the last two stages, whose results are p3 and p4.
    std::array<Map, 2> pyramid()
    {
        const auto stages = backbone();
        const Map p4 = layer("p4", stages[2], 8);
        return {sum("p3", layer("lateral", stages[1], 8), enlarged("up", p4)), p4};
    }

    void add(const std::string& statements) { m_text += statements + "\n"; }
    const std::string& text() const { return m_text; }

private:
    static std::string typed(const Map& map)
    {
        return fmt::format("{}:float32[-1x{}x{}x{}]", map.name, map.channels, map.side, map.side);
    }

    std::string m_text;
};

inline std::string classifier()
{
    NetworkSketch net;
    net.backbone();
    net.add(R"(
        pooled:float32[-1x32x1x1] = pool2d(c4) global_pooling=true pooling_type="avg" ksize=[1|1]
        features:float32[-1x32] = flatten(pooled) start_axis=1 stop_axis=3
        dropped:float32[-1x32] = dropout(features) is_test=true
        weight fc:float32[32x10]
        logits:float32[-1x10] = matmul(dropped, Y=fc); y:float32[-1x10] = softmax(logits)
        output y)");
    return net.text();
}

inline std::string segmenter()
{
    NetworkSketch net;
    net.convolution("logits", net.layer("mixed", net.pyramid()[0], 8), 2);
    net.add("mask:int64[-1x8x8] = argmax(logits) axis=1; output mask");
    return net.text();
}

/// Its heads give `head3` and `head4`. With `decodes`, `boxes` and `scores` follow from the image alone.
inline std::string pyramidDetector(bool decodes = true)
{
    NetworkSketch net;
    const auto levels = net.pyramid();
    net.convolution("head3", net.layer("tower3", levels[0], 8), 6);
    net.convolution("head4", net.layer("tower4", levels[1], 8), 6);
    net.add("input scale_factor:float32[-1x1]");
    if (!decodes) {
        net.add(R"(b3, s3 = yolo_box(head3, ImgSize=scale_factor); b4, s4 = yolo_box(head4, ImgSize=scale_factor)
                   b = concat(b3, b4); s = concat(s3, s4); found = multiclass_nms3(BBoxes=b, Scores=s); output found)");
        return net.text();
    }
    net.add(R"(
        flat3:float32[-1x64x6] = reshape(head3); flat4:float32[-1x16x6] = reshape(head4)
        all:float32[-1x80x6] = concat(flat3, flat4) axis=1
        sizes:float32[-1x80x4], classes:float32[-1x80x2] = split(all) axis=2
        boxes:float32[-1x80x4] = exp(sizes); scores:float32[-1x80x2] = sigmoid(classes)
        scaled:float32[-1x80x4] = divide(boxes, Y=scale_factor)
        found:float32[-1x6] = multiclass_nms3(BBoxes=scaled, Scores=scores)
        output found)");
    return net.text();
}

} // namespace shears::test
