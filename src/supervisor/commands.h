#pragma once

#include <ringside/server.h>

#include <optional>
#include <string>

#include "base/address.h"
#include "config/config.h"

/// The commands that run and inspect a host. Each returns the exit status, or throws a Failure.
namespace ringside {

/// The flags of `up` and of the four roles.
struct HostFlags {
    std::string directory;
    std::string run_directory;
    std::string config_file;
    std::optional<std::uint16_t> port;
    std::optional<unsigned> gates;
    std::optional<unsigned> logics;
    std::optional<unsigned> rooms;

    /// The configuration file, with the other flags laid over it.
    [[nodiscard]] Config configuration(const Catalog& catalog) const;
};

int run_up(const HostFlags& flags, const Catalog& catalog);
/// What `up` does before it starts any process, for a host that systemd runs.
int run_prepare(const HostFlags& flags, const Catalog& catalog);
int run_role(Address process, const HostFlags& flags, const Catalog& catalog);
int run_doctor(HostFlags flags, bool json, const Catalog& catalog);
int run_status(const std::string& directory, bool json);
int run_cluster_status(const std::string& directory, bool json, const Catalog& catalog);
int run_replay_command(const std::string& file, bool check, bool shows_state, bool json,
                       const Catalog& catalog);
int run_audit(const std::string& directory, bool json, const Catalog& catalog);

}  // namespace ringside
