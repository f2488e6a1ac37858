#pragma once

#include "process/host_state.h"

/// What a reload and an upgrade share. Both restart processes one at a time, which ends no match.
namespace ringside::admin {

/// How long a process that has become ready must stay so.
inline constexpr Duration probation = 100ms;

/// Throws a Failure while another reload or upgrade is running.
Descriptor lock_restarts(const RunDirectory& run);

/// The processes of these roles that run now, in that order.
std::vector<Address> restart_order(const RunningHost& host, std::initializer_list<Role> roles);

/// False unless the process that follows `epoch` becomes ready, and stays so for `trial`.
bool await_successor(const RunningHost& host, Address process, std::uint32_t epoch, Duration trial);
bool restart(const RunningHost& host, Address process, Duration trial);

/// `cause` starts the sentence, and `advice` follows it.
[[noreturn]] void fail_after_going_back(const RunningHost& host, const std::string& cause, bool is_back,
                                        std::string_view advice);

inline constexpr std::string_view unhealthy_advice = "See its log, and check that Redis answers";
inline std::string unhealthy(Address process) { return process.name() + " did not come up healthy"; }

}  // namespace ringside::admin
