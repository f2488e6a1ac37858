#include "persist/stores/migration.h"

#include "base/log.h"
#include "persist/redis/reply.h"
#include "persist/stores/layout.h"

namespace ringside {
namespace {

constexpr Duration check_interval = 1min;
constexpr Duration retry_interval = 500ms;
constexpr std::uint64_t ids_per_page = 4096;

bool is_bit_set(std::string_view bitmap, std::uint64_t bit) {
    return bit / 8 < bitmap.size() &&
           (static_cast<unsigned char>(bitmap[bit / 8]) & (0x80U >> (bit % 8))) != 0;
}

}  // namespace

template <class Then>
void Migration::ask(std::vector<std::string> command, Then then) {
    link_.send(std::move(command), [this, then = std::move(then)](const redisReply* reply) {
        if (succeeded(reply, "a step of the migration")) return then(*reply);
        due_at_ = began_at_ + retry_interval;
    });
}

void Migration::advance(TimePoint now) {
    if (now < due_at_ || !link_.available()) return;
    began_at_ = now;
    due_at_ = never;
    stamp_format();
}

// This comes first, so that no host of format 1 starts on the data from here on.
void Migration::stamp_format() {
    ask({"GET", layout::format_key}, [this](const redisReply& stored) {
        if (parse_number<unsigned>(text_of(stored)) >= layout::format_version) return find_progress();
        ask({"SET", layout::format_key, std::to_string(layout::format_version)},
            [this](const redisReply&) { find_progress(); });
    });
}

void Migration::find_progress() {
    ask({"GET", layout::format_1::last_player_key}, [this](const redisReply& counter) {
        const auto last = parse_number<std::uint64_t>(text_of(counter));
        if (!last) return remove_old_keys();
        ask({"GET", layout::format_1::progress_key}, [this, last = *last](const redisReply& progress) {
            log::info("migrating up to {} players to Redis format {}", last, layout::format_version);
            list_players(parse_number<std::uint64_t>(text_of(progress)).value_or(0), last);
        });
    });
}

void Migration::list_players(std::uint64_t first, std::uint64_t last) {
    if (first > last) {
        // A host of format 1 that was left running would count from 1 again if the key were deleted.
        return ask({"SET", layout::format_1::last_player_key, "retired"}, [this](const redisReply&) {
            log::info("Redis has format {} now", layout::format_version);
            remove_old_keys();
        });
    }
    const std::uint64_t end = first + ids_per_page;
    ask({"GETRANGE", layout::format_1::wallets_key, std::to_string(first / 8), std::to_string(end / 8 - 1)},
        [this, first, end, last](const redisReply& bitmap) {
            std::vector<std::string> command{"FCALL", library::function("list_players"), "1",
                                             layout::players_key};
            for (std::uint64_t id = std::max<std::uint64_t>(first, 1); id < end && id <= last; ++id) {
                command.push_back(std::to_string(id));
                command.emplace_back(is_bit_set(text_of(bitmap), id - first) ? layout::has_wallet
                                                                             : layout::id_is_taken);
            }
            ask(std::move(command), [this, end, last](const redisReply&) {
                ask({"SET", layout::format_1::progress_key, std::to_string(end)},
                    [this, end, last](const redisReply&) { list_players(end, last); });
            });
        });
}

void Migration::remove_old_keys() {
    ask({"EXISTS", layout::format_1::progress_key}, [this](const redisReply& exists) {
        due_at_ = began_at_ + check_interval;
        if (exists.integer == 0) return;
        ask({"UNLINK", layout::format_1::wallets_key}, [this](const redisReply&) {
            ask({"UNLINK", layout::format_1::progress_key}, [](const redisReply&) {});
        });
    });
}

}  // namespace ringside
