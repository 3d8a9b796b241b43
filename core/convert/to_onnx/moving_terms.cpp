#include "core/convert/to_onnx/terms.h"

#include "core/ops/geometry.h"

#include <numeric>

// A short list of sizes remembers where each of its elements comes from. So a size that is known stays a constant on
// its way through a shape, and one that is not is taken straight from its source.

namespace shears::to_onnx {
namespace {

using Items = std::vector<Item>;

std::optional<Items> itemsOf(Term x)
{
    constexpr std::int64_t longest = 32;
    const Outline outline = x.outline();
    if (x.slot().items || !isIndex(outline.dtype) || outline.isSequence || !outline.dims || x.rank() > 1 ||
        !isKnown(x.dims()) || product(x.dims()) > longest) {
        return x.slot().items;
    }
    if (const auto elements = x.builder().elementsOf(x)) {
        return collect(elements->integers(), [](std::int64_t number) { return Item{number}; });
    }
    Items items(static_cast<std::size_t>(product(x.dims())));
    std::ranges::generate(items, [&x, next = std::int64_t()]() mutable { return Item{next++, x.id()}; });
    return items;
}

bool isFixed(const Item& item)
{
    return !item.source;
}

/// Gives `made`, or a constant if all its items are known.
Term withItems(Term made, const std::optional<Items>& items)
{
    if (!items || made.isConstant() || made.rank() > 1) {
        return made;
    }
    if (std::ranges::all_of(*items, isFixed)) {
        return cast(made.builder().constant(Tensor::of(made.dims(), collect(*items, &Item::number))), made.dtype());
    }
    // A list that is its own source needs no record, and one would make a cast of it go round in a circle.
    if (std::ranges::count(*items, made.id(), &Item::source) == 0) {
        made.slot().items = items;
    }
    return made;
}

Term rawList(Builder& builder, SlotId source)
{
    const Term wide = cast(Term(builder, source), DType::Int64);
    return wide.rank() == 1 ? wide : unsqueeze(wide, {0});
}

Term listOfItems(Builder& builder, const Items& items)
{
    Terms parts;
    for (auto first = items.begin(); first != items.end();) {
        const auto last =
            std::find_if(first, items.end(), [&](const Item& item) { return item.source != first->source; });
        const Dims numbers = collect(std::span(first, last), &Item::number);
        const Term source = first->source ? rawList(builder, first->source) : Term();
        parts.push_back(source ? gather(source, builder.list(numbers), 0) : builder.list(numbers));
        first = last;
    }
    return parts.empty() ? builder.list({}) : concat(parts, 0);
}

bool isCounting(const Dims& numbers)
{
    return std::ranges::equal(numbers, std::views::iota(std::int64_t(), std::ssize(numbers)));
}

/// Does without a node where only the sizes of a constant change.
Term resized(Term x, const Dims& dims)
{
    if (const Variable* weight = x.slot().weight; weight != nullptr && !x.slot().constant.hasData()) {
        return x.builder().weight(*weight, dims);
    }
    return x.builder().constant(x.slot().constant.reshaped(dims));
}

/// Looks back through the nodes that leave the elements in their order.
Term unshaped(Term x)
{
    for (const std::string_view type : {"Reshape", "Squeeze", "Unsqueeze", "Flatten"}) {
        if (const Terms operands = x.operandsOf(type); !operands.empty()) {
            return operands.front();
        }
    }
    return x;
}

Term withAxes(std::string_view type, Term x, const Dims& axes, const Dims& dims)
{
    if (axes.empty()) {
        return x;
    }
    if (x.isConstant()) {
        return resized(x, dims);
    }
    const bool isPlain = std::ranges::count(dims, unknownSize) <= 1 && std::ranges::count(dims, 0) == 0;
    if (isPlain && unshaped(x) != x) {
        return reshape(x, x.builder().list(dims));
    }
    const Outline result{x.dtype(), dims};
    Builder& builder = x.builder();
    return withItems(builder.opset() >= 13 ? builder.add(type, {x, builder.list(axes)}, result)
                                           : builder.add(type, {x}, result, {{"axes", axes}}),
                     itemsOf(x));
}

Dims sortedAxes(const Dims& axes, std::size_t rank)
{
    Dims sorted = collect(axes, [rank](std::int64_t axis) { return static_cast<std::int64_t>(axisIn(axis, rank)); });
    std::ranges::sort(sorted);
    return sorted;
}

Dims sizesIn(Term shape)
{
    Dims dims = knownIn(shape);
    std::ranges::replace_if(dims, [](std::int64_t size) { return size < 0; }, unknownSize);
    return dims;
}

Dims reshapedDims(Term x, const Dims& asked)
{
    Dims old = x.outline().dims.value_or(Dims{unknownSize});
    Dims dims;
    Dims rest;
    for (std::size_t i = 0; i < asked.size(); ++i) {
        const bool copies = asked[i] == 0 && x.outline().dims && i < old.size();
        dims.push_back(copies ? std::exchange(old[i], 1) : asked[i] <= 0 ? unknownSize : asked[i]);
        if (!copies && asked[i] != -1) {
            rest.push_back(dims.back());
        }
    }
    const auto free = std::ranges::find(asked, -1);
    if (free != asked.end() && isKnown(old) && product(rest) > 0) {
        dims[static_cast<std::size_t>(free - asked.begin())] = product(old) / product(rest);
    }
    return dims;
}

/// Puts 0 for the sizes that `x` has in the same place, and -1 for one that is then left open.
Term simplestShape(Term x, Term shape)
{
    std::optional<Items> items = itemsOf(shape);
    if (!items) {
        return shape;
    }
    for (std::int64_t axis = 0; Item & item : *items) {
        const Terms measured = item.source ? Term(x.builder(), item.source).operandsOf("Shape") : Terms();
        item = !measured.empty() && measured.front() == x && item.number == axis ? Item() : item;
        ++axis;
    }
    const auto isOpen = [](const Item& item) { return item.source || item.number < 0; };
    const auto isCopy = [](const Item& item) { return isFixed(item) && item.number == 0; };
    const auto open = std::ranges::find_if(*items, isOpen);
    // Only a size that was measured cannot be 0 or -1 in disguise, and beside a copied 0 nothing could be worked out.
    if (std::ranges::count_if(*items, isOpen) == 1 && open->source &&
        !Term(x.builder(), open->source).operandsOf("Shape").empty() && std::ranges::none_of(*items, isCopy)) {
        *open = {-1};
    }
    return listOfItems(x.builder(), *items);
}

} // namespace

Term shapeOf(Term x)
{
    const std::optional<Dims> dims = x.outline().dims;
    if (dims && isKnown(*dims)) {
        return x.builder().list(*dims);
    }
    const Term shape =
        x.builder().add("Shape", {x}, Outline{DType::Int64, Dims{dims ? std::ssize(*dims) : unknownSize}});
    if (dims) {
        Items& items = shape.slot().items.emplace();
        for (const std::int64_t size : *dims) {
            items.push_back(isKnown(size) ? Item{size} : Item{std::ssize(items), shape.id()});
        }
    }
    return shape;
}

Term sizeOf(Term x, std::int64_t axis)
{
    return pick(shapeOf(x), 0, static_cast<std::int64_t>(axisIn(axis, x.rank())));
}

Term listOf(Builder& builder, const std::vector<Operand>& parts)
{
    Items all;
    Terms lists;
    bool isTracked = true;
    for (const Operand& part : parts) {
        Term term = part.like(builder.list({}));
        term = isIndex(term.dtype()) ? term : cast(term, DType::Int64);
        lists.push_back(term = term.rank() > 1 ? flatten(term) : term);
        const std::optional<Items> items = itemsOf(term);
        isTracked = isTracked && items;
        std::ranges::copy(items.value_or(Items()), std::back_inserter(all));
    }
    if (isTracked) {
        return listOfItems(builder, all);
    }
    return concat(collect(lists, [&builder](Term list) { return rawList(builder, list.id()); }), 0);
}

Dims knownIn(Term list)
{
    if (const auto elements = list.builder().elementsOf(list)) {
        return elements->integers();
    }
    require(isKnown(list.dims()), "the rank of its result is not known");
    const Items items = itemsOf(list).value_or(Items(static_cast<std::size_t>(product(list.dims())), {0, list.id()}));
    return collect(items, [](const Item& item) { return item.source ? unknownInteger : item.number; });
}

Term positions(Term count)
{
    Builder& builder = count.builder();
    return range(builder.number(0, count.dtype()), count, builder.number(1, count.dtype()));
}

Term range(Term start, Term end, Term step)
{
    Builder& builder = start.builder();
    const auto numberIn = [&builder](Term term) {
        const auto elements = builder.elementsOf(term);
        return elements ? elements->numbers().front() : std::nan("");
    };
    const double steps = std::ceil((numberIn(end) - numberIn(start)) / numberIn(step));
    const std::int64_t count = std::abs(steps) < 1e15 ? static_cast<std::int64_t>(std::fmax(steps, 0)) : unknownSize;
    return builder.add("Range", {start, end, step}, Outline{start.dtype(), Dims{count}});
}

Term reshape(Term x, Term shape)
{
    Builder& builder = x.builder();
    shape = simplestShape(x, shape);
    if (!isKnown(shape.dims())) {
        return builder.add("Reshape", {x, shape}, Outline{x.dtype()});
    }
    const Dims asked = knownIn(shape);
    const Dims dims = reshapedDims(x, asked);
    if (x.isConstant() && isKnown(dims)) {
        return resized(x, dims);
    }
    const bool standsAlone = std::ranges::count(asked, unknownInteger) == 0 && std::ranges::count(dims, 0) == 0 &&
                             std::ranges::count(dims, unknownSize) <= 1;
    if (standsAlone) {
        shape = builder.list(dims);
        x = x.outline().dims == dims ? x : unshaped(x);
    }
    const bool copiesAll = std::ranges::count(asked, 0) == std::ssize(asked);
    if ((standsAlone || copiesAll) && x.outline().dims == dims) {
        return x;
    }
    return withItems(builder.add("Reshape", {x, shape}, Outline{x.dtype(), dims}), itemsOf(x));
}

Term reshape(Term x, const std::vector<Operand>& shape)
{
    return reshape(x, listOf(x.builder(), shape));
}

Term unsqueeze(Term x, const Dims& axes)
{
    Dims dims = x.dims();
    const Dims sorted = sortedAxes(axes, dims.size() + axes.size());
    for (const std::int64_t axis : sorted) {
        dims.insert(dims.begin() + axis, 1);
    }
    return withAxes("Unsqueeze", x, sorted, dims);
}

Term squeeze(Term x, const Dims& axes)
{
    Dims dims = x.dims();
    const Dims sorted = sortedAxes(axes, dims.size());
    for (const std::int64_t axis : sorted | std::views::reverse) {
        dims.erase(dims.begin() + axis);
    }
    return withAxes("Squeeze", x, sorted, dims);
}

Term merge(Term x, std::size_t first, std::size_t last)
{
    const Dims dims = x.dims();
    if (last <= first + 1) {
        return last == first ? unsqueeze(x, {static_cast<std::int64_t>(first)}) : x;
    }
    const std::int64_t merged = product(dims, first, last);
    if (first == 1 && last == dims.size()) {
        return x.isConstant()
                   ? resized(x, {dims[0], merged})
                   : x.builder().add("Flatten", {x}, Outline{x.dtype(), Dims{dims[0], merged}}, {{"axis", 1}});
    }
    std::vector<Operand> shape(first, 0.0);
    shape.emplace_back(merged > 0 ? static_cast<double>(merged) : -1);
    for (std::size_t axis = last; axis < dims.size(); ++axis) {
        shape.emplace_back(sizeOf(x, static_cast<std::int64_t>(axis)));
    }
    return reshape(x, shape);
}

Term flatten(Term x)
{
    return x.outline().dims ? merge(x, 0, x.rank()) : reshape(x, {-1.0});
}

Term along(Term list, std::int64_t axis, std::size_t rank)
{
    Dims others(rank);
    std::iota(others.begin(), others.end(), 0);
    others.erase(others.begin() + static_cast<long>(axisIn(axis, rank)));
    return unsqueeze(flatten(list), others);
}

Term transpose(Term x, const Dims& order)
{
    Dims perm = collect(order, [&x](std::int64_t axis) { return static_cast<std::int64_t>(axisIn(axis, x.rank())); });
    if (const Terms before = x.operandsOf("Transpose"); !before.empty()) {
        const auto first = settingOf<Dims>(x.builder().net().nodes[x.slot().node].settings, "perm");
        perm = collect(perm, [&first](std::int64_t axis) { return first[static_cast<std::size_t>(axis)]; });
        x = before.front();
    }
    const Dims dims = collect(perm, [&x](std::int64_t axis) { return x.size(axis); });
    return isCounting(perm) ? x : x.builder().add("Transpose", {x}, Outline{x.dtype(), dims}, {{"perm", perm}});
}

Term swapLastAxes(Term x)
{
    Dims order = allAxes(x);
    std::swap(order.back(), order[order.size() - 2]);
    return transpose(x, order);
}

Term expand(Term x, Term shape)
{
    if (!isKnown(shape.dims())) {
        return x.builder().add("Expand", {x, shape}, Outline{x.dtype()});
    }
    const Dims asked = sizesIn(shape);
    const Dims dims = broadcast(x.dims(), asked);
    const Dims old = padded(x.dims(), dims.size());
    const Dims wanted = padded(asked, dims.size());
    const bool keeps =
        std::ranges::equal(old, wanted, [](auto size, auto to) { return to == 1 || (to == size && isKnown(to)); });
    return keeps && x.rank() == dims.size() ? x : x.builder().add("Expand", {x, shape}, Outline{x.dtype(), dims});
}

Term concat(const Terms& parts, std::int64_t axis)
{
    const Term first = parts.front();
    if (parts.size() == 1) {
        return first;
    }
    Dims dims = first.dims();
    const std::size_t position = axisIn(axis, dims.size());
    std::optional<Items> items = itemsOf(first);
    for (const Term part : parts | std::views::drop(1)) {
        const Dims sizes = part.dims();
        require(sizes.size() == dims.size() && part.dtype() == first.dtype(), "its inputs differ in rank or in type");
        for (std::size_t i = 0; i < dims.size(); ++i) {
            const std::int64_t sum = isKnown(dims[i]) && isKnown(sizes[i]) ? dims[i] + sizes[i] : unknownSize;
            dims[i] = i == position ? sum : std::max(dims[i], sizes[i]);
        }
        if (const std::optional<Items> more = itemsOf(part); items && more) {
            items->insert(items->end(), more->begin(), more->end());
        } else {
            items.reset();
        }
    }
    return withItems(first.builder().add("Concat", parts, Outline{first.dtype(), dims}, {{"axis", position}}), items);
}

Term stack(const Terms& parts, std::int64_t axis)
{
    return concat(collect(parts, [axis](Term part) { return unsqueeze(part, {axis}); }), axis);
}

Terms split(Term x, std::int64_t axis, const Dims& sections)
{
    const std::size_t position = axisIn(axis, x.rank());
    Terms parts;
    std::vector<Outline> outlines;
    const bool folds = x.isConstant() || itemsOf(x) || sections.size() == 1;
    for (std::int64_t start = 0; const std::int64_t section : sections) {
        (*outlines.emplace_back(x.outline()).dims)[position] = section;
        start += section;
        parts.push_back(folds ? slice(x, axis, start - section, start) : Term());
    }
    Builder& builder = x.builder();
    if (folds) {
        return parts;
    }
    return builder.opset() >= 13 ? builder.add("Split", {x, builder.list(sections)}, outlines, {{"axis", position}})
                                 : builder.add("Split", {x}, outlines, {{"axis", position}, {"split", sections}});
}

Term slice(Term x, Term starts, Term ends, const Dims& axes, Term steps)
{
    Builder& builder = x.builder();
    const Dims firsts = knownIn(starts);
    const Dims lasts = knownIn(ends);
    const Dims strides = steps ? knownIn(steps) : Dims(axes.size(), 1);
    Dims dims = x.dims();
    bool takesAll = true;
    for (std::size_t i = 0; i < axes.size(); ++i) {
        std::int64_t& size = dims[axisIn(axes[i], dims.size())];
        const bool isFixed = firsts[i] != unknownInteger && lasts[i] != unknownInteger && strides[i] != unknownInteger;
        constexpr std::int64_t pastAnyEnd = std::numeric_limits<std::int32_t>::max();
        const std::int64_t old = size;
        std::int64_t start = firsts[i];
        size = isFixed && isKnown(size) ? clampSlice(start, lasts[i], strides[i], size) : unknownSize;
        takesAll = takesAll && isFixed && strides[i] == 1 &&
                   (isKnown(old) ? size == old : firsts[i] == 0 && lasts[i] >= pastAnyEnd);
        if (itemsOf(x) && isKnown(size) && x.rank() == 1) {
            Dims taken(static_cast<std::size_t>(size));
            std::ranges::generate(taken, [&] { return std::exchange(start, start + strides[i]); });
            return gather(x, builder.list(taken), 0);
        }
    }
    const bool isDense = std::ranges::count(strides, 1) == std::ssize(strides);
    return takesAll ? x
                    : builder.add("Slice", {x, starts, ends, builder.list(axes), isDense ? Term() : steps},
                                  Outline{x.dtype(), dims});
}

Term slice(Term x, std::int64_t axis, std::int64_t start, std::int64_t end)
{
    return slice(x, x.builder().list({start}), x.builder().list({end}), {axis});
}

Term gather(Term x, Term indices, std::int64_t axis)
{
    Builder& builder = x.builder();
    const auto position = static_cast<long>(axisIn(axis, x.rank()));
    const Dims added = indices.dims();
    Dims dims = x.dims();
    const std::int64_t size = dims[static_cast<std::size_t>(position)];
    dims.insert(dims.erase(dims.begin() + position), added.begin(), added.end());
    const std::optional<Tensor> fixed = builder.elementsOf(indices);
    if (fixed && fixed->dims == Dims{size} && isCounting(fixed->integers())) {
        return x;
    }
    const std::optional<Items> all = fixed && added.size() < 2 ? itemsOf(x) : std::nullopt;
    std::optional<Items> items;
    const auto isInside = [size](std::int64_t index) { return index >= -size && index < size; };
    if (all && std::ranges::all_of(fixed->integers(), isInside)) {
        items = collect(fixed->integers(),
                        [&](std::int64_t index) { return (*all)[static_cast<std::size_t>((index + size) % size)]; });
    }
    return withItems(builder.add("Gather", {x, indices}, Outline{x.dtype(), dims}, {{"axis", position}}), items);
}

Term pick(Term x, std::int64_t axis, std::int64_t position)
{
    if (x.size(axis) == 1) {
        return squeeze(x, {axis});
    }
    return gather(x, x.builder().number(static_cast<double>(position), DType::Int64), axis);
}

Term gatherElements(Term x, Term indices, std::int64_t axis)
{
    return x.builder().add("GatherElements", {x, indices}, Outline{x.dtype(), indices.dims()}, {{"axis", axis}});
}

Term scatterElements(Term x, Term indices, Term updates, std::int64_t axis, Settings settings)
{
    settings.emplace_back("axis", axis);
    return x.builder().add("ScatterElements", {x, indices, updates}, x.outline(), std::move(settings));
}

Term compress(Term x, Term keeps)
{
    Dims dims = x.dims();
    dims.front() = unknownSize;
    return x.builder().add("Compress", {x, keeps}, Outline{x.dtype(), dims}, {{"axis", 0}});
}

Term nonzero(Term x)
{
    const Outline result{DType::Int64, Dims{std::ssize(x.dims()), unknownSize}};
    return swapLastAxes(x.builder().add("NonZero", {cast(x, DType::Bool)}, result));
}

Term pad(Term x, Term paddings, const Operand& value, const char* mode)
{
    const Dims added = knownIn(paddings);
    Dims dims = x.dims();
    for (std::size_t axis = 0; axis < dims.size(); ++axis) {
        const Dims parts{dims[axis], added[axis], added[dims.size() + axis]};
        dims[axis] = isKnown(parts) ? std::reduce(parts.begin(), parts.end()) : unknownSize;
    }
    if (std::ranges::count(added, 0) == std::ssize(added)) {
        return x;
    }
    return x.builder().add("Pad", {x, paddings, value.like(x)}, Outline{x.dtype(), dims}, {{"mode", mode}});
}

} // namespace shears::to_onnx
