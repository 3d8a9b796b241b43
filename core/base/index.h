#pragma once

#include "core/base/collect.h"

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <utility>
#include <vector>

namespace shears {

/// A position in one kind of table. A default-constructed index points nowhere and is false.
template <typename Tag>
class Index {
public:
    constexpr Index() = default;
    constexpr explicit Index(std::size_t position) : m_position(static_cast<std::uint32_t>(position)) {}

    constexpr std::uint32_t get() const { return m_position; }
    constexpr explicit operator bool() const { return m_position != none; }
    constexpr auto operator<=>(const Index&) const = default;

private:
    static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();
    std::uint32_t m_position = none;
};

/// The indices from 0 up to a count, for range-based loops.
template <typename Id>
class IndexRange {
public:
    struct Iterator {
        std::size_t position;

        Id operator*() const { return Id(position); }
        void operator++() { ++position; }
        bool operator==(const Iterator&) const = default;
    };

    explicit IndexRange(std::size_t count) : m_count(count) {}

    Iterator begin() const { return {0}; }
    Iterator end() const { return {m_count}; }

private:
    std::size_t m_count;
};

/// A vector that only its own kind of index can address.
template <typename Id, typename T>
class Table {
public:
    Table() = default;
    explicit Table(std::size_t count, const T& value = T()) : m_rows(count, value) {}

    decltype(auto) operator[](Id id) { return m_rows[id.get()]; }
    decltype(auto) operator[](Id id) const { return m_rows[id.get()]; }

    Id add(T row)
    {
        m_rows.push_back(std::move(row));
        return Id(m_rows.size() - 1);
    }

    void reserve(std::size_t count) { m_rows.reserve(count); }
    std::size_t size() const { return m_rows.size(); }
    bool empty() const { return m_rows.empty(); }
    bool contains(Id id) const { return id.get() < m_rows.size(); }
    IndexRange<Id> ids() const { return IndexRange<Id>(m_rows.size()); }

    auto begin() { return m_rows.begin(); }
    auto end() { return m_rows.end(); }
    auto begin() const { return m_rows.begin(); }
    auto end() const { return m_rows.end(); }

    bool operator==(const Table&) const = default;

private:
    std::vector<T> m_rows;
};

} // namespace shears

template <typename Tag>
struct std::hash<shears::Index<Tag>> {
    std::size_t operator()(shears::Index<Tag> id) const noexcept { return id.get(); }
};
