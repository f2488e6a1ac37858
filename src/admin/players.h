#pragma once

#include "admin/admin_client.h"
#include "admin/host_link.h"
#include "admin/saved_data.h"
#include "persist/stores/operator_store.h"

namespace ringside::admin {

/// A request that will fail again as it is. Any other Failure is worth a retry.
struct Refusal : Failure {
    Refusal(int http_status, const std::string& why) : Failure(why), status(http_status) {}

    int status;
};

/// The operator's and the backend's commands on players. They block, each is safe to repeat, and any thread
/// may call them.
class Players {
public:
    Players(const Launch& launch, HostLink& host) : launch_(launch), host_(host) {}

    /// By login name, or by a JWT's subject. `issuer` is the name of a `[jwt.NAME]` table, or empty for any.
    PlayerId by_name(const std::string& name);
    PlayerId by_subject(const std::string& subject, const std::string& issuer);

    Json show(PlayerId player);
    /// A negative `from` counts back from the end.
    Json ledger(PlayerId player, std::int64_t from, std::int64_t count);
    Json export_all(PlayerId player);
    /// Sets one field of a game's saved data, and returns what it was.
    Json set_saved(PlayerId player, const SavedDataView::Edit& edit);
    Json shape_fields() { return store_.shape_fields(); }
    Json grant(PlayerId player, Coins amount, const std::string& reason, const std::string& key);
    void kick(PlayerId player, wire::KickReason reason);
    void ban(PlayerId player, const std::string& reason);
    void unban(PlayerId player) { store_.unban(player); }
    void erase(PlayerId player);

private:
    SavedDataView saved_data() { return SavedDataView{RegisteredShapes::from_fields(store_.shape_fields())}; }
    /// Has logic read the record again. `reason` is for the case that it finds the session revoked.
    void tell_logic(PlayerId player, wire::KickReason reason = wire::KickReason::logged_in_elsewhere) {
        host_.send(control::PlayerChangedT{.player = player, .reason = reason});
    }
    [[nodiscard]] WallTime wall_time() const { return HostStatus::open(launch_.run).wall_time(); }

    const Launch& launch_;
    HostLink& host_;
    OperatorStore store_{
        [this](const std::vector<std::string>& command) { return host_.ask_redis(command); }};
};

}  // namespace ringside::admin
