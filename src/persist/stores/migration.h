#pragma once

#include "base/time.h"
#include "persist/redis/link.h"

namespace ringside {

/// Brings Redis from format 1 to the present one, in the background, while players are served.
///
/// Format 1 counted players' ids from 1, and marked wallets in a bitmap. Its records need no change, but the
/// audit finds them only once they are listed in `layout::players_key`. Each step is safe to repeat, so the
/// migration may be interrupted, or run by several hosts at once.
class Migration {
public:
    explicit Migration(RedisLink& link) : link_(link) {}

    /// Looks for old data when that is due. It looks again once a minute, since an old backup may be
    /// restored.
    void advance(TimePoint now);

private:
    template <class Then>
    void ask(std::vector<std::string> command, Then then);

    void stamp_format();
    void find_progress();
    void list_players(std::uint64_t first, std::uint64_t last);
    void remove_old_keys();

    RedisLink& link_;
    TimePoint began_at_;
    /// `never` while it runs.
    TimePoint due_at_;
};

}  // namespace ringside
