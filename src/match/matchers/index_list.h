#pragma once

#include <cstdint>
#include <vector>

namespace ringside {

inline constexpr std::uint32_t no_index = UINT32_MAX;

struct IndexLinks {
    std::uint32_t previous = no_index;
    std::uint32_t next = no_index;
};

/// A doubly linked list of some of a vector's nodes, each of which has `IndexLinks links`.
struct IndexList {
    std::uint32_t first = no_index;
    std::uint32_t last = no_index;

    [[nodiscard]] bool empty() const { return first == no_index; }

    /// After `no_index` means at the front.
    template <class Node>
    void insert_after(std::vector<Node>& nodes, std::uint32_t previous, std::uint32_t index) {
        std::uint32_t& forward = previous == no_index ? first : nodes[previous].links.next;
        const std::uint32_t next = previous == last ? no_index : forward;
        nodes[index].links = {previous, next};
        forward = index;
        (next == no_index ? last : nodes[next].links.previous) = index;
    }

    template <class Node>
    void erase(std::vector<Node>& nodes, std::uint32_t index) {
        const auto [previous, next] = nodes[index].links;
        (previous == no_index ? first : nodes[previous].links.next) = next;
        (next == no_index ? last : nodes[next].links.previous) = previous;
    }
};

}  // namespace ringside
