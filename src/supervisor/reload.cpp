#include "base/error.h"
#include "config/config_file.h"
#include "supervisor/host_commands.h"
#include "supervisor/reload_report.h"
#include "supervisor/restarts.h"
#include "supervisor/settings.h"

namespace ringside::admin {
namespace {

/// Restarts each process that uses the modes, and commits the draft if all of them come up healthy.
void try_settings(const RunningHost& host, std::unique_ptr<SettingsDraft> draft) {
    draft->begin_trial();
    std::map<Address, std::uint32_t> epochs;
    const auto next_process = [&]() -> std::optional<Address> {
        // It looks again each time, since a process that was starting may have read the old settings.
        for (const Address process : restart_order(host, {Role::room, Role::match, Role::logic})) {
            if (!epochs.contains(process)) return process;
        }
        return std::nullopt;
    };
    while (const std::optional<Address> process = next_process()) {
        const bool is_healthy = restart(host, *process, probation);
        epochs[*process] = host.host_status.entry(*process).epoch;
        if (is_healthy) continue;
        // Those that have taken the draft now restart by themselves, just as if this command had been killed.
        draft.reset();
        bool is_back = true;
        for (const auto& [tried, epoch] : epochs)
            is_back = await_successor(host, tried, epoch, probation) && is_back;
        fail_after_going_back(host, unhealthy(*process), is_back, unhealthy_advice);
    }
    draft->commit();
}

}  // namespace

Json reload_modes(const std::string& directory, const std::string& file, const Catalog& catalog) {
    const RunningHost host{directory};
    const Descriptor lock = lock_restarts(host.run);
    Settings settings = current_settings(host.run);
    if (!file.empty()) settings.source = std::filesystem::absolute(file);
    if (settings.source.empty()) throw Failure{"the host was started with no file. Name one with --config"};
    const Config old = read_config(published_config(host.run), catalog);
    const Config wanted = read_config(settings.source, catalog);

    Config next = old;
    next.modes = wanted.modes;
    settings.config = config_as_toml(next, Secrets::shown);
    auto draft = std::make_unique<SettingsDraft>(host.run, settings);
    const Json report = reload_report({old, current_maps(host.run, old, catalog)},
                                      {wanted, draft->prepare_maps(wanted, catalog)}, settings.flagged_keys);
    try_settings(host, std::move(draft));
    wake_supervisor(directory);
    note_change(host.run, "reloaded the modes and maps from " + settings.source.string());
    return report;
}

}  // namespace ringside::admin
