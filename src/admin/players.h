#pragma once

#include <nlohmann/json.hpp>

#include "admin/saved_data.h"
#include "base/error.h"
#include "match/admin_commands.h"
#include "persist/redis/blocking.h"

namespace ringside::admin {

using Json = nlohmann::ordered_json;

/// A request that will fail again as it is. Any other Failure is worth a retry.
struct Refusal : Failure {
    Refusal(int http_status, const std::string& why) : Failure(why), status(http_status) {}

    int status;
};

/// The operator's and the backend's commands on players. They block, and each is safe to repeat.
class Players {
public:
    Players(const Launch& launch, AdminCommands& desk) : launch_(launch), desk_(desk) {}

    /// By login name, or by a JWT's subject. `issuer` is the name of a `[jwt.NAME]` table, or empty for any.
    PlayerId by_name(const std::string& name);
    PlayerId by_subject(const std::string& subject, const std::string& issuer);

    Json show(PlayerId player);
    /// A negative `from` counts back from the end.
    Json ledger(PlayerId player, std::int64_t from, std::int64_t count);
    Json export_all(PlayerId player);
    /// Sets one field of a game's saved data, and returns what it was.
    Json set_saved(PlayerId player, const SavedDataView::Edit& edit);
    /// The fields of `layout::shapes_key`.
    Json shape_fields();
    Json grant(PlayerId player, Coins amount, const std::string& reason, const std::string& key);
    void kick(PlayerId player, wire::KickReason reason);
    void ban(PlayerId player, const std::string& reason);
    void unban(PlayerId player);
    void erase(PlayerId player);

private:
    /// Strings, numbers, null, and arrays of them.
    Json ask(std::vector<std::string> command);
    /// Returns the verdict.
    std::string step(const char* function, PlayerId player, const std::vector<std::string>& arguments = {});
    std::map<std::string, std::string> record(PlayerId player);
    SavedDataView saved_data() { return SavedDataView{RegisteredShapes::from_fields(shape_fields())}; }
    PlayerId owner_of(const std::string& key);

    const Launch& launch_;
    AdminCommands& desk_;
    BlockingRedis redis_{launch_.redis};
};

}  // namespace ringside::admin
