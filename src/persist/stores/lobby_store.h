#pragma once

#include <ringside/ids.h>
#include <schema/client_generated.h>

#include <optional>

#include "persist/redis/link.h"

namespace ringside {

struct Party {
    std::string code;
    /// Rises with each change of `members`.
    std::uint32_t version = 0;
    /// The leader is the first. None: there is no such party.
    std::vector<PlayerId> members;
};

/// Parties, the codes of private rooms, and the leaderboard. Every call is safe to repeat, and an empty
/// reply means that it should be. A party or code that nobody uses for a day is forgotten.
class LobbyStore {
public:
    template <class Reply>
    using Done = std::function<void(std::optional<Reply>)>;

    enum class PartyStep : std::uint8_t { read, create, join, remove };

    struct PartyReply {
        /// Set when nothing changed.
        std::optional<wire::ErrorCode> refusal;
        Party party;
    };

    explicit LobbyStore(RedisLink& link) : link_(link) {}

    /// `target` is whom `player` removes: itself, or anyone if it leads.
    void party(PartyStep step, const std::string& code, PlayerId player, PlayerId target,
               Done<PartyReply> done);

    /// These two reply with the code's mode, which is empty for an unknown code.
    void save_code(const std::string& code, const std::string& mode, Done<std::string> done);
    void find_code(const std::string& code, Done<std::string> done);
    void forget_code(const std::string& code);

    void leaderboard(PlayerId player, unsigned top, unsigned around, Done<wire::LeaderboardT> done);

private:
    RedisLink& link_;
};

}  // namespace ringside
