#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace ringside {

/// A private `redis` has an entry in HostStatus, but no rings.
enum class Role : std::uint8_t { gate, logic, match, room, admin, redis };

inline constexpr std::array all_roles{Role::gate, Role::logic, Role::match,
                                      Role::room, Role::admin, Role::redis};

inline constexpr unsigned max_gates = 8;
inline constexpr unsigned max_logics = 16;
inline constexpr unsigned max_room_servers = 64;

constexpr unsigned max_processes(Role role) {
    return std::array{max_gates, max_logics, 1U, max_room_servers, 1U, 1U}.at(static_cast<std::size_t>(role));
}

constexpr std::string_view name_of(Role role) {
    return std::array{"gate", "logic", "match", "room", "admin", "redis"}.at(static_cast<std::size_t>(role));
}

/// Random, and new whenever a host's shared memory is.
using HostId = std::uint64_t;

/// One process. Services name each other by this alone.
struct Address {
    /// 0 is this host. Only a cluster's matchmaker sees the addresses of other hosts.
    HostId host = 0;
    Role role = Role::gate;
    std::uint8_t index = 0;

    static constexpr Address of(Role role, std::size_t index) {
        return {.role = role, .index = static_cast<std::uint8_t>(index)};
    }
    static constexpr Address gate(std::size_t index) { return of(Role::gate, index); }
    static constexpr Address logic(std::size_t index) { return of(Role::logic, index); }
    static constexpr Address match() { return of(Role::match, 0); }
    static constexpr Address room(std::size_t index) { return of(Role::room, index); }
    static constexpr Address admin() { return of(Role::admin, 0); }

    [[nodiscard]] constexpr Address on(HostId other) const { return {other, role, index}; }

    /// A dense number below `address_slots`, for tables of a host's processes.
    [[nodiscard]] constexpr std::size_t slot() const {
        std::size_t first = 0;
        for (const Role earlier : all_roles) first += earlier < role ? max_processes(earlier) : 0;
        return first + index;
    }

    /// Such as "gate-0".
    [[nodiscard]] std::string name() const {
        return std::string{name_of(role)} + '-' + std::to_string(index);
    }

    auto operator<=>(const Address&) const = default;
};

inline constexpr std::size_t address_slots = Address::of(Role::redis, 0).slot() + 1;

/// Every address of a host, by slot.
inline constexpr auto all_addresses = [] {
    std::array<Address, address_slots> addresses{};
    for (const Role role : all_roles) {
        for (unsigned index = 0; index < max_processes(role); ++index) {
            addresses.at(Address::of(role, index).slot()) = Address::of(role, index);
        }
    }
    return addresses;
}();

}  // namespace ringside
