#include "persist/stores/kept_index.h"

#include "persist/redis/reply.h"
#include "persist/stores/layout.h"

namespace ringside {
namespace {

void check_index_reply(const redisReply* reply) { succeeded(reply, "to update the index of kept changes"); }

}  // namespace

void KeptIndex::add(PlayerId player, const std::string& game) {
    link_.send({"HSET", layout::kept_changes_key, layout::kept_member(player, game), mark_},
               check_index_reply);
}

void KeptIndex::remove(PlayerId player, const std::string& game) {
    link_.send({"HDEL", layout::kept_changes_key, layout::kept_member(player, game)}, check_index_reply);
}

void KeptIndex::find_untried(Found found, std::function<void(bool)> done, const std::string& cursor) {
    link_.send({"HSCAN", layout::kept_changes_key, cursor, "COUNT", "256"},
               [this, found = std::move(found), done = std::move(done)](const redisReply* reply) {
                   if (!succeeded(reply, "to list the kept changes")) return done(false);
                   for_each_field(*elements_of(*reply)[1], [&](std::string_view name, std::string_view mark) {
                       FieldReader member{name};
                       const PlayerId player{member.number<std::uint64_t>()};
                       if (member.intact() && mark != mark_) found(player, std::string{member.rest()});
                   });
                   const std::string next{text_of(*elements_of(*reply)[0])};
                   if (next == "0") return done(true);
                   find_untried(found, done, next);
               });
}

}  // namespace ringside
